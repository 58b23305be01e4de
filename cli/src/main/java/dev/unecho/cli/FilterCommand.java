package dev.unecho.cli;

import dev.unecho.engine.Rule;
import dev.unecho.pipeline.Stats;
import dev.unecho.pipeline.filter.Destinations;
import dev.unecho.pipeline.filter.FilterJob;
import dev.unecho.records.Fields;
import dev.unecho.records.Input;
import dev.unecho.records.RecordReader;
import dev.unecho.records.ZstdWindow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code unecho filter}. */
@Command(
    name = "filter",
    description = "Copies files or standard input to standard output, without the repeats.",
    footer = {
      "",
      "Without --window, a key is remembered for good. Without --memory, the state grows as far as"
          + " it needs, onto disk.",
      "",
      "Examples:",
      "  unecho filter --key id events.ndjson.gz -o unique.ndjson",
      "  unecho filter --key device,reading --time taken_at --window 10s readings.csv",
      "  tail -f app.log | unecho filter --window 1m --mode inactivity",
      "  unecho filter --key id --state seen/ monday.ndjson -o monday.new.ndjson"
    })
final class FilterCommand implements Callable<Integer> {
  private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

  /** After a signal. An output that nobody reads must not keep the process from ending. */
  private static final int PATIENCE_SECONDS = 5;

  /** Millions of counts take a while to merge. */
  private static final int COUNTS_PATIENCE_SECONDS = 60;

  @Parameters(
      paramLabel = "FILE",
      parameterConsumer = FileWords.class,
      description = "The inputs, in order; .gz and .zst too. Default, or -: standard input.")
  List<Path> files = List.of();

  @Mixin final EngineOptions engine = new EngineOptions();
  @Mixin final RecordOptions records = new RecordOptions();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = {
        "Write what passed here, as in unique.csv. The file appears whole or not at all, so it may"
            + " be an input too. Default: standard output."
      })
  Path out = Path.of("-");

  @Mixin final OutputOptions outputs = new OutputOptions();
  @Mixin final CountsOption counts = new CountsOption();

  @Override
  public Integer call() throws InterruptedException {
    long startNanos = System.nanoTime();
    Fields fields = engine.rule.fields();
    List<Input> inputs = Input.all(files);
    var to =
        new Destinations(
            out,
            outputs.duplicates,
            outputs.rejects,
            counts.file(engine),
            outputs.stats,
            engine.state);
    requireClock(inputs);
    boolean live = !inputs.stream().allMatch(FilterCommand::isAtRest);
    to.check(files, live);
    ZstdWindow window = ZstdWindow.allowedFor(inputs, engine.rule.memoryBytes);
    Stats stats;
    try (var onSignal = new OnSignal();
        var reader =
            RecordReader.open(inputs, records.readOptions().withZstdWindow(window), fields);
        var seen = engine.openStaged(fields.definition(reader.format()), reader);
        var progress =
            Progress.start("filter", reader.totalBytes(), reader::bytesRead, to.printsRecords())) {
      var job = new FilterJob(reader, seen, to, live, progress::print);
      onSignal.run(job::stop, to.counts() == null ? PATIENCE_SECONDS : COUNTS_PATIENCE_SECONDS);
      job.run();
      stats = job.stats();
    }
    if (Progress.isWatched()) {
      Errors.print(summary(stats, System.nanoTime() - startNanos));
    }
    return 0;
  }

  /** A file is read in an instant, so a window on its arrival would swallow repeats days apart. */
  private void requireClock(List<Input> inputs) {
    Rule rule = engine.rule();
    boolean timed =
        rule.windowMicros() != Rule.NO_LIMIT || rule.maxSilenceMicros() != Rule.NO_LIMIT;
    UsageException.require(
        !timed
            || rule.eventTime()
            || engine.arrivalTime
            || inputs.stream().noneMatch(FilterCommand::isAtRest),
        "a window on a file needs --time FIELD, or --arrival-time to go by when records are read");
  }

  private static boolean isAtRest(Input input) {
    return input.path() == null ? Files.isRegularFile(STANDARD_INPUT) : input.isRegularFile();
  }

  static String summary(Stats stats, long nanos) {
    return String.format(
        Locale.ROOT,
        "%,d read, %,d passed, %,d duplicates%s%s in %.1f s",
        stats.read(),
        stats.passed(),
        stats.duplicates(),
        ifAny(stats.rejected(), "rejected"),
        ifAny(stats.unkeyed(), "unkeyed"),
        nanos / 1e9);
  }

  private static String ifAny(long count, String what) {
    return count == 0 ? "" : String.format(Locale.ROOT, ", %,d %s", count, what);
  }
}
