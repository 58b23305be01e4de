package dev.unecho.cli;

import dev.unecho.engine.Rule;
import dev.unecho.engine.Sizing;
import dev.unecho.pipeline.plan.Plan;
import dev.unecho.pipeline.plan.Sample;
import dev.unecho.pipeline.plan.Traffic;
import dev.unecho.records.Input;
import dev.unecho.records.Limits;
import dev.unecho.records.RecordReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code unecho plan}. */
@Command(
    name = "plan",
    description = "Works out the memory that a rate, a window and a key size need.",
    modelTransformer = PlanCommand.WithoutSizes.class,
    footer = {
      "",
      "Examples:",
      "  unecho plan --rate 50k --window 10m --key-size uuid",
      "  unecho plan --keys 80m --key-size 24 --approximate 0.0001",
      "  unecho plan --key id --time ts --window 1h sample.ndjson",
      "  unecho plan --key id --rate 50k --window 1h sample.csv"
    })
final class PlanCommand implements Callable<Integer> {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final String UUID_SIZE = "uuid";

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      parameterConsumer = FileWords.class,
      description = "A sample of the records, or - for standard input. It gives keys and repeats.")
  List<Path> files = List.of();

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = CountConverter.class,
      description = "Records a second at the peak, as in 50k. Without a sample, all count as new.")
  @Nullable Long rate;

  @Option(
      names = "--keys",
      paramLabel = "N",
      converter = CountConverter.class,
      description = "In place of --rate: the keys in a window or, with none, in all, as in 80m.")
  @Nullable Long keys;

  @Option(
      names = "--key-size",
      paramLabel = "BYTES",
      description = "The mean length of a key, as in 24, or uuid (default), which packs into 16.")
  @Nullable String keySize;

  @Option(
      names = "--approximate",
      paramLabel = "RATE",
      description = "The share of unique records that approximate mode may drop. Default: 0.001.")
  double approximate = 0.001;

  @Mixin final RuleOptions rule = new RuleOptions();
  @Mixin final RecordOptions records = new RecordOptions();

  /** The memory is the answer here, and is for the usual filter. */
  static final class WithoutSizes implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (String name : List.of("--memory", "--filter", "--filter-bits")) {
        command.remove(command.findOption(name));
      }
      return command;
    }
  }

  @Override
  public Integer call() {
    Rule judged = rule.rule(rule.time != null);
    UsageException.require(rate == null || rate > 0, "--rate must be at least 1");
    try {
      Traffic traffic = files.isEmpty() ? steady(judged) : sample(judged);
      var report = new PlanReport(spec, judged, approximate);
      System.out.print(report.of(traffic, Plan.of(judged, traffic, approximate)));
    } catch (IllegalArgumentException outOfRange) {
      throw new UsageException(String.valueOf(outOfRange.getMessage()));
    }
    return 0;
  }

  private Traffic steady(Rule judged) {
    UsageException.require(rate == null || keys == null, "give --rate or --keys, not both");
    if (keys != null) {
      UsageException.require(keys > 0, "--keys must be at least 1");
      return Traffic.steady((double) keys, window(judged), storedKeyBytes());
    }
    if (rate == null || window(judged) == Rule.NO_LIMIT) {
      throw new UsageException(
          "give --rate and --window, as in --rate 50k --window 10m, or --keys, or a sample file");
    }
    return Traffic.steady((double) rate, MICROS_PER_SECOND, storedKeyBytes());
  }

  private Traffic sample(Rule judged) {
    UsageException.require(
        keys == null && keySize == null,
        "a sample gives the keys; leave out --keys and --key-size");
    UsageException.require(rate == null || !judged.eventTime(), "give --time or --rate, not both");
    UsageException.require(
        rate != null || judged.eventTime() || window(judged) == Rule.NO_LIMIT,
        "a window on a sample needs --time FIELD, or --rate to say how fast its records come");
    try (var reader = RecordReader.open(Input.all(files), records.readOptions(), rule.fields());
        var progress = Progress.start("plan", reader.totalBytes(), reader::bytesRead, false)) {
      Sample sample =
          Sample.read(reader, judged, rate == null ? 0 : (double) MICROS_PER_SECOND / rate);
      if (sample.skipped() > 0) {
        progress.print(
            "left out " + sample.skipped() + " records, the first at " + sample.firstProblem());
      }
      return sample;
    }
  }

  private static long window(Rule judged) {
    return Sizing.plainest(judged).windowMicros();
  }

  private int storedKeyBytes() {
    if (keySize == null || keySize.equalsIgnoreCase(UUID_SIZE)) {
      return Sizing.UUID_BYTES;
    }
    int length = keySize.matches("\\d{1,8}") ? Integer.parseInt(keySize) : 0;
    UsageException.require(
        length > 0 && length <= Limits.RECORD_BYTES,
        "--key-size takes a number of bytes up to 16777216, as in 24, or the word uuid");
    return Sizing.storedKeyBytes(new byte[length], 0, length);
  }
}
