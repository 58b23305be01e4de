package dev.unecho.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT {
  @TempDir Path folder;

  @Test
  void aReleaseRunsThroughALinkFromAPathWithSpacesAndWritesNothingThere() throws Exception {
    Path release = Files.createDirectory(folder.resolve("my programs"));
    Path temporary = Files.createDirectory(folder.resolve("my scratch"));
    shell("cp -R \"$0/bin\" 'my programs' && ln -s \"$0/cli/target/lib\" 'my programs'");
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("my programs/bin/unecho"));
    List<Path> before = filesIn(release);
    var command = new ProcessBuilder(link.toString(), "filter", "--key", "größe");
    command.environment().put("TMPDIR", temporary.toString());
    command.environment().put("LC_ALL", "C");

    for (int run = 0; run < 2; run++) {
      assertThat(Unecho.run(command, "{\"größe\":1}\n{\"größe\":1}\n"))
          .isEqualTo(new Unecho.Result(0, "{\"größe\":1}\n", ""));
    }

    assertThat(filesIn(release)).isEqualTo(before);
    assertThat(filesIn(temporary))
        .as("the class-data archive")
        .singleElement()
        .satisfies(archive -> assertThat(archive).isNotEmptyFile());
  }

  @Test
  void aRunOpensNoConnectionAndWritesNothingAtHome() throws Exception {
    Path home = Files.createDirectory(folder.resolve("home"));
    // More keys than the first state holds, so that a Chronicle Map is opened.
    String lines = IntStream.range(0, 300_000).mapToObj(i -> i + "\n").collect(joining());
    var command =
        Programs.command(
            "strace", "--seccomp-bpf", "-f", "-o", "trace", "-e", "connect,sendto,sendmsg,execve");
    command
        .command()
        .addAll(Unecho.command(folder, "filter", "--state", "st", "-o", "out").command());
    command.directory(folder.toFile());
    command.environment().put("HOME", home.toString());
    command.environment().put("UNECHO_JAVA_OPTS", "-Duser.home=" + home);

    assertThat(Unecho.run(command, lines)).isEqualTo(new Unecho.Result(0, "", ""));

    assertThat(Files.readString(folder.resolve("trace")))
        .contains("java\"")
        .doesNotContain("AF_INET");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aTerminalGetsABarAndASummary() throws Exception {
    // The input stays open until the bar has been drawn.
    String job =
        "(echo a; echo a; for i in $(seq 600); do grep -q MiB screen && break; sleep 0.1; done) | \"$UNECHO\" filter -o out";
    var command = Programs.command("script", "--quiet", "--flush", "--command", job, "screen");
    command.environment().put("UNECHO", Unecho.LAUNCHER.toString());
    command.environment().put("SHELL", "/bin/sh");

    String screen = Unecho.run(command.directory(folder.toFile()), "").stdout();

    assertThat(screen).contains("\rfilter", "2 read, 1 passed, 1 duplicates");
  }

  @ParameterizedTest
  @CsvSource({
    "--key id small.log -o out, true",
    "small.log large.log, false",
    "--arrival-time large.log small.log, false",
    "-o small.log, false",
    "small.log -, false",
    "small.log /dev/stdin, false",
    "small.log small.log.GZ, false",
    "small.log --state=seen, false"
  })
  void onlyAJobThatIsSurelyShortGoesWithoutTheOptimizingCompiler(String words, boolean isShort)
      throws Exception {
    shell("echo a | tee small.log >small.log.GZ && head -c 17000000 /dev/urandom >large.log");
    var command = Unecho.command(folder, ("filter " + words).split(" "));
    command.environment().put("UNECHO_JAVA_OPTS", "-XX:+PrintCommandLineFlags --dry-run");

    String flags = Unecho.run(command, "").stdout();

    assertThat(flags).contains("UseSerialGC");
    assertThat(flags.contains("TieredStopAtLevel=1")).isEqualTo(isShort);
  }

  @Test
  void theScriptsPassShellcheck() throws Exception {
    var command =
        Programs.command("shellcheck", "-x", "bin/unecho", "bin/unecho-bench", "bin/launch.sh");
    assertThat(Programs.output(command.directory(Unecho.ROOT.toFile()))).isEmpty();
  }

  private void shell(String script) throws Exception {
    var command = new ProcessBuilder("sh", "-c", script, Unecho.ROOT.toString());
    assertThat(Unecho.run(command.directory(folder.toFile()), ""))
        .isEqualTo(new Unecho.Result(0, "", ""));
  }

  private static List<Path> filesIn(Path top) throws IOException {
    try (var files = Files.walk(top)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
