package dev.unecho.bench.lab;

import dev.unecho.bench.harness.Digits;
import dev.unecho.filters.FilterDesign;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Compares sliding-window filters, and writes CSV files and a page of charts. */
@Command(
    name = "lab",
    description = "Compares sliding-window filters beside an exact oracle, and draws the results.",
    sortOptions = false,
    footer = "%nExample: unecho-bench lab --filters cuckoo,guava --trace keys.txt --out my-lab")
public final class LabCommand implements Callable<Integer> {
  private static final int USUAL_WINDOW = 1_000_000;
  private static final int MOST_WINDOW = 100_000_000;
  private static final int MOST_ENGINE_BITS = 64;

  @Spec private CommandSpec spec;

  @Option(
      names = "--filters",
      paramLabel = "NAME",
      split = ",",
      description = {
        "Any of interleaved, guava, split-block, age-partitioned, stable, cuckoo and layered, or"
            + " the name of your own class. Default: those seven."
      })
  private List<String> filters = Candidate.usualNames();

  @Option(
      names = "--rates",
      paramLabel = "RATE",
      split = ",",
      description = "The false-positive rates to size for. Default: 0.03,0.01,0.001,0.0001.")
  private List<Double> rates = List.of(0.03, 0.01, 0.001, 0.0001);

  @Option(
      names = "--windows",
      paramLabel = "EVENTS",
      split = ",",
      description = "The windows, as in 100000,8000000. Default: 1000000, or a tenth of the trace.")
  private List<Integer> windows = List.of();

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      description = "The synthetic keys: retry (default), storm or scatter.")
  private @Nullable Workload workload;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Your own keys, one on each line, plain or as .gz or .zst.")
  private @Nullable Path trace;

  @Option(
      names = "--close-rate",
      paramLabel = "RATE",
      description = "The rate at which ages, phases and latency are charted. Default: 0.001.")
  private double closeRate = 0.001;

  @Option(
      names = "--arrivals",
      paramLabel = "N",
      description = "The keys due each second, for latency. Default: 250000.")
  private long keysPerSecond = 250_000;

  @Option(
      names = "--engine-bits",
      paramLabel = "N",
      split = ",",
      description = "The sizes of the exact engine's filter. Default: 0,2,4,8,12,16,24,32.")
  private List<Integer> engineBits = List.of(0, 2, 4, 8, 12, 16, 24, 32);

  @Option(names = "--no-engine", description = "Leave out the engine, exact and approximate.")
  private boolean noEngine;

  @Option(names = "--seed", paramLabel = "N", description = "For keys and hashes. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the CSV files and index.html go. Default: results/lab.")
  private Path out = Path.of("results", "lab");

  @Override
  public Integer call() throws IOException {
    Settings settings = settings();
    TraceFile keys = trace == null ? null : new TraceFile(trace);
    List<Events> streams = new ArrayList<>();
    for (int window : windows.isEmpty() ? List.of(usualWindow(keys)) : windows) {
      streams.add(keys == null ? Events.of(workload(), window, seed) : keys.events(window));
    }
    Files.createDirectories(out);

    PrintWriter console = spec.commandLine().getOut();
    var page = new LabPage(settings, source(), command());
    List<Experiment> experiments = new ArrayList<>();
    for (Events events : streams) {
      console.println("Window of " + Digits.count(events.window()) + " events, " + source());
      Experiment experiment = Experiment.run(events, settings, console);
      experiments.add(experiment);
      page.add(experiment);
    }
    LabFiles.write(out, experiments);
    page.write(out.resolve("index.html"));
    console.println("Wrote " + out.resolve("index.html") + ", and CSV files beside it.");
    return 0;
  }

  private Settings settings() {
    require(trace == null || workload == null, "Give --trace or --workload, not both.");
    require(
        windows.stream().allMatch(window -> window >= 1 && window <= MOST_WINDOW),
        "A window must be from 1 to " + MOST_WINDOW + " events.");
    require(keysPerSecond > 0, "--arrivals must be above 0.");
    require(
        engineBits.stream().allMatch(bits -> bits >= 0 && bits <= MOST_ENGINE_BITS),
        "--engine-bits must be from 0 to " + MOST_ENGINE_BITS + ".");
    try {
      return new Settings(
          filters.stream().distinct().map(Candidate::named).toList(),
          rates.stream().distinct().map(FilterDesign::checkRate).toList(),
          FilterDesign.checkRate(closeRate),
          keysPerSecond,
          noEngine ? List.of() : engineBits.stream().distinct().sorted().toList(),
          seed);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }

  private static int usualWindow(@Nullable TraceFile keys) {
    return keys == null ? USUAL_WINDOW : keys.usualWindow();
  }

  private Workload workload() {
    return workload == null ? Workload.RETRY : workload;
  }

  private String source() {
    return trace == null ? "the " + workload() + " workload" : "the trace " + trace.getFileName();
  }

  private String command() {
    Stream<String> options =
        spec.commandLine().getParseResult().matchedOptions().stream()
            .filter(option -> !option.longestName().equals("--out"))
            .distinct()
            .map(option -> option.longestName() + "=" + String.join(",", option.stringValues()));
    return String.join(" ", Stream.concat(Stream.of("bin/unecho-bench lab"), options).toList());
  }
}
