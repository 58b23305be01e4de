package dev.unecho.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.bench.harness.Machine;
import dev.unecho.bench.harness.Position;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.SuiteResult;
import dev.unecho.bench.harness.Unit;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private final StringWriter console = new StringWriter();
  @TempDir Path folder;

  private int execute(String... args) {
    PrintWriter writer = new PrintWriter(console);
    return Main.commandLine().setOut(writer).setErr(writer).execute(args);
  }

  private Path results(String name, double unechoSeconds) throws IOException {
    Run run =
        new Run(
            new Run.Settings(folder, 1, false, Pattern.compile("")),
            folder.resolve("scratch"),
            new PrintWriter(console));
    Scoreboard board = run.compare("Files", "<large>", Unit.SECONDS).headline();
    board.add(Role.UNECHO, "Unecho", List.of(unechoSeconds));
    board.add(Role.PEER, "Slow", List.of(9.0));
    board.add(Role.PEER, "Quick", List.of(3.0, 5.0));
    board.add(Role.REFERENCE, "Yardstick", List.of(0.1));
    board.skip("Absent", "not on the PATH");
    for (Position.Axis axis : Position.Axis.values()) {
      run.compareAt(axis.title(), new Position(axis, 100), Unit.SECONDS)
          .add(Role.UNECHO, "Unecho", List.of(1.0, 2.0));
    }
    run.step(List.of(folder + "/bin/unecho", folder + "/scratch/a b"));
    Path out = folder.resolve(name);
    new SuiteResult(
            "engine", "run", "2026-01-01", Machine.current(), 90, 1, run.steps(), run.comparisons())
        .write(out);
    return out;
  }

  @Test
  void aRatioIsAgainstTheBestPeer() throws IOException {
    Path results = results("results", 2);

    assertThat(execute("report", results.toString())).isZero();
    assertThat(results.resolve("headline.md"))
        .content()
        .contains("| Unecho | 2.0 s | Quick | 4.0 s | 2.00× | 1.50× to 2.50× |");
    assertThat(results.resolve("headline.svg")).content().contains("2.00×", "&lt;large&gt;");
    assertThat(Files.readString(results.resolve("report.html")))
        .contains("90% busy", "skipped", "not on the PATH", "bin/unecho &quot;a b&quot;", "p99")
        .doesNotContain("<large>", folder.toString());
  }

  @Test
  void runsStandSideBySideAndALossIsNamed() throws IOException {
    execute(
        "report",
        results("old", 8).toString(),
        results("new", 1).toString(),
        "--out",
        folder.toString());

    assertThat(folder.resolve("headline.md"))
        .content()
        .containsPattern("Unecho \\[old].*0.50×, a loss")
        .containsPattern("Unecho \\[new].*4.00×");
    assertThat(folder.resolve("report.html"))
        .content()
        .containsSubsequence(">Slow [old]", ">Slow [new]", ">Quick [old]", ">Quick [new]");
  }

  @Test
  void aDamagedOrEmptyFolderGetsAMessage() throws IOException {
    assertThat(execute("report", folder.toString())).isEqualTo(1);
    Files.writeString(folder.resolve("engine.json"), "{}");
    assertThat(execute("report", folder.toString())).isEqualTo(1);

    assertThat(console.toString())
        .contains("holds no results", "run its suite again")
        .doesNotContain("\tat ");
  }

  @Test
  void aPatternThatMatchesNothingIsAnErrorAndReplacesNothing() throws IOException {
    Path results = results("results", 2);
    String engine = Files.readString(results.resolve("engine.json"));

    assertThat(execute("run", "engine", "kafka", "--only", "typo", "--out", results.toString()))
        .isEqualTo(2);

    assertThat(console.toString()).contains("No case matches 'typo'");
    assertThat(results.resolve("engine.json")).hasContent(engine);
  }

  @Test
  void aRunReplacesOnlyItsOwnFile() throws IOException {
    Path results = results("results", 2);
    String engine = Files.readString(results.resolve("engine.json"));

    assertThat(
            execute(
                "run", "parts", "--quick", "--only", "hash/komihash", "--out", results.toString()))
        .as("%s", console)
        .isZero();
    assertThat(results.resolve("engine.json")).hasContent(engine);
    assertThat(
            SuiteResult.read(results.resolve("parts.json"))
                .comparisons()
                .get(0)
                .figures()
                .get(0)
                .samples())
        .hasSize(6)
        .allMatch(rate -> rate > 0);
  }
}
