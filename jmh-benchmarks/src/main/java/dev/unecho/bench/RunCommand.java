package dev.unecho.bench;

import dev.unecho.bench.harness.Machine;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scratch;
import dev.unecho.bench.harness.SuiteResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Runs suites, and saves one raw file for each. */
@Command(
    name = "run",
    description = "Measures suites beside their peers, and replaces their raw files.",
    footer = "%nExample: unecho-bench run engine --only 'retry/uuid/(unecho|caffeine)$'")
final class RunCommand implements Callable<Integer> {
  @ParentCommand private Main main;
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "SUITE",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all but spill.")
  private List<Suites> suites = List.of();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where raw files go. Default: results, or nowhere with --only.")
  private @Nullable Path out;

  @Option(names = "--seed", paramLabel = "N", description = "The seed for all data. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--quick",
      description = "Take under five minutes, with fewer cases, small sizes and short warm-ups.")
  private boolean quick;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Measure only the cases whose names contain a match.")
  private Pattern only = Pattern.compile("");

  private boolean measuredAny;

  @Override
  public Integer call() {
    int status = 0;
    for (Suites suite : suites.isEmpty() ? Suites.usual() : suites) {
      try (Scratch scratch = new Scratch()) {
        measure(suite, scratch.path());
      } catch (Exception failure) {
        // The other suites' minutes are not to be lost with it.
        spec.commandLine()
            .getErr()
            .println("unecho-bench: " + suite + " failed: " + main.describe(failure));
        status = 1;
      }
    }
    if (status == 0 && !measuredAny) {
      throw new ParameterException(
          spec.commandLine(),
          "No case matches '" + only + "'. docs/benchmarks.md lists their names.");
    }
    return status;
  }

  private void measure(Suites suite, Path scratch) throws Exception {
    PrintWriter console = spec.commandLine().getOut();
    Path root = Path.of(System.getProperty("unecho.root", "")).toAbsolutePath().normalize();
    Run run = new Run(new Run.Settings(root, seed, quick, only), scratch, console);
    int busyPercent = (int) Math.round(100 * Machine.busyShare());
    long start = System.nanoTime();
    suite.create().measure(run);
    if (run.comparisons().isEmpty()) {
      return;
    }
    measuredAny = true;
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    String date = LocalDate.now(ZoneOffset.UTC).toString();
    SuiteResult result =
        new SuiteResult(
            suite.toString(),
            command(suite),
            date,
            Machine.current(),
            busyPercent,
            seconds,
            run.steps(),
            run.comparisons());
    console.println(suite + " took " + seconds + " s");
    result.doubts().forEach(doubt -> console.println(suite + ": " + doubt));

    // A few cases must not take the place of a whole suite's results by accident.
    if (out != null || only.pattern().isEmpty()) {
      result.write(out == null ? Path.of("results") : out);
    }
  }

  private String command(Suites suite) {
    return "bin/unecho-bench run "
        + suite
        + " --seed "
        + seed
        + (quick ? " --quick" : "")
        + (only.pattern().isEmpty() ? "" : " --only '" + only + "'");
  }
}
