package dev.unecho.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unecho.cli.Unecho.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The release and a fresh clone, in awkward places, on each supported Java. */
@EnabledIfSystemProperty(named = "unecho.release", matches = ".+", disabledReason = "-Dquick")
class PackageIT {
  private static final String NAME = "unecho-" + System.getProperty("unecho.release");
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\(([\\w./-]+)[#)]");
  private static final String FIRST = "{\"id\":1,\"v\":1}\n";
  private static final String SECOND = "{\"id\":1,\"v\":2}\n";

  @TempDir static Path top;
  private static Path release;

  @BeforeAll
  static void unpackReadOnlyUnderAPathWithSpaces() throws Exception {
    release = top.resolve("my tools/" + NAME);
    shell(
        "mkdir 'my tools' && tar -xzf \"$1\" -C 'my tools' && chmod -R a-w 'my tools'"
            + " && ln -s 'my tools'/*/bin/unecho link && chmod a+rx . 'my tools'",
        Unecho.ROOT.resolve("cli/target/" + NAME + ".tar.gz"));
  }

  @AfterAll
  static void allowRemoval() throws Exception {
    shell("chmod -R u+w .");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void theReleaseRunsThroughALinkForAnOrdinaryUser(int java) throws Exception {
    var launcher = new ArrayList<>(shell("id -u").equals("0\n") ? AS_NOBODY : List.of());
    launcher.add(top.resolve("link").toString());
    new Installation(launcher, java).runsEachCommand();
  }

  @Test
  void aFreshCloneBuildsItselfAndRuns() throws Exception {
    assumeTrue(Files.exists(Unecho.ROOT.resolve(".git")), "this is no git checkout");
    shell("git -c safe.directory='*' clone --quiet \"file://$1\" 'my clone'", Unecho.ROOT);
    List<String> launcher = List.of(top.resolve("my clone/bin/unecho").toString());

    // The tests' own build has shown that the oldest Java can build it.
    var newest = new Installation(launcher, 25);
    ProcessBuilder first = newest.command("filter");
    first.environment().put("HOME", System.getProperty("user.home"));
    Result built = Unecho.run(first, "a\na\n");
    assertThat(built.stdout()).as(built.stderr()).isEqualTo("a\n");
    assertThat(built.stderr()).startsWith("unecho: building").doesNotContain("WARNING");
    newest.runsEachCommand();
    new Installation(launcher, 17).runsEachCommand();
    assertThat(shell("git -C 'my clone' status --porcelain")).isEmpty();
  }

  @Test
  void theReleaseNamesEachLibrarysLicenceAndHoldsNoBenchmarkOrTestLibrary() throws IOException {
    String notices = Files.readString(release.resolve("THIRD-PARTY.txt"));
    assertThat(release.resolve("LICENSE")).content().contains("Apache License");
    assertThat(release.resolve("bin").toFile().list()).doesNotContain("unecho-bench");
    assertThat(release.resolve("lib").toFile().list())
        .noneMatch(jar -> jar.matches("(caffeine|duckdb|rocksdb|jmh|xchart|fastcsv).*"))
        .noneMatch(jar -> jar.matches(".*(junit|jazzer|broker|analytics|tests).*"))
        .filteredOn(jar -> !jar.startsWith("unecho-"))
        .isNotEmpty()
        .allSatisfy(jar -> assertThat(notices).contains(":" + jar.split("-\\d")[0] + ":"));
  }

  @Test
  void eachLinkInTheManualLeadsToAFileOfTheRelease() throws IOException {
    List<Path> pages;
    try (Stream<Path> files = Files.walk(release)) {
      pages = files.filter(file -> file.toString().endsWith(".md")).toList();
    }
    var targets = new ArrayList<Path>();
    for (Path page : pages) {
      RELATIVE_LINK
          .matcher(Files.readString(page))
          .results()
          .forEach(link -> targets.add(page.resolveSibling(link.group(1))));
    }
    assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    String complete =
        ". \"$1\"; offer() { COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); COMP_LINE=\"$*\";"
            + " _complete_unecho; echo \"${COMPREPLY[@]}\"; };"
            + " offer unecho fil; offer unecho filter --win";
    assertThat(shell(complete, release.resolve("completion/unecho.bash")))
        .isEqualTo("filter\n--window\n");
  }

  private static String shell(String script, Path... arguments) throws Exception {
    var command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
    for (Path argument : arguments) {
      command.add(argument.toString());
    }
    Result result = Unecho.run(new ProcessBuilder(command).directory(top.toFile()), "");
    assertThat(result.exit()).as(result.stderr()).isZero();
    return result.stdout();
  }

  /** A launcher and a Java, with a working folder, a home and a temporary folder of their own. */
  private static final class Installation {
    private final List<String> launcher;
    private final Path javaHome;
    private final Path folder;

    Installation(List<String> launcher, int java) throws Exception {
      this.launcher = launcher;
      javaHome = Jdks.home(java);
      folder = Files.createTempDirectory(top, "work");
      shell("cd \"$1\" && mkdir home tmp && chmod -R a+rwx .", folder);
    }

    ProcessBuilder command(String arguments) {
      var words = new ArrayList<>(launcher);
      words.addAll(List.of(arguments.split(" ")));
      var command = new ProcessBuilder(words).directory(folder.toFile());
      command.environment().put("JAVA_HOME", javaHome.toString());
      command.environment().put("HOME", folder.resolve("home").toString());
      command.environment().put("TMPDIR", folder.resolve("tmp").toString());
      return command;
    }

    /** The state and the compressor bring in the libraries that a newer Java warns about. */
    void runsEachCommand() throws Exception {
      assertThat(Unecho.run(command("filter --key id --state a -o a.json.zst"), FIRST + SECOND))
          .isEqualTo(new Result(0, "", ""));
      assertThat(Unecho.run(command("latest --key id --by v - a.json.zst"), SECOND))
          .isEqualTo(new Result(0, SECOND, ""));
      try (ServeProcess serve =
          ServeProcess.start(
              command("serve --key id --window 1h --memory 16m --state b --http 0"))) {
        serve.deliver("/events", FIRST + SECOND);
        assertThat(serve.stop()).isZero();
        assertThat(serve.stdout()).isEqualTo(FIRST);
        assertThat(serve.stderr().lines()).allMatch(line -> line.startsWith("unecho: "));
      }
      assertThat(folder.resolve("home")).isEmptyDirectory();
    }
  }
}
