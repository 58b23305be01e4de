package dev.unecho.bench.lab;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.unecho.bench.harness.Digits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the raw results as CSV. The names of columns with times end in {@code _ns}. */
final class LabFiles {
  private static final String SHARE = "yes,asked,rate,rate_low,rate_high";
  private static final String TIME = "event_ns,event_low_ns,event_high_ns";

  private final Path directory;
  private final List<Experiment> experiments;

  private LabFiles(Path directory, List<Experiment> experiments) {
    this.directory = directory;
    this.experiments = experiments;
  }

  static void write(Path directory, List<Experiment> experiments) throws IOException {
    var files = new LabFiles(directory, experiments);
    files.write(
        "trials.csv",
        "filter,target_rate,bits_per_key,slack,model_peak_rate,model_mean_rate,false_positives,"
            + "outside_window,rate,rate_low,rate_high,false_negatives,inside_window,"
            + TIME,
        experiment -> experiment.trials().stream().map(LabFiles::trial));
    files.write(
        "matches.csv",
        "peer,peer_rate,peer_event_ns,filter,rate,bits_per_key,event_ns,hashing_ns",
        experiment ->
            experiment.matches().stream().map(match -> match(match, experiment.hashingNanos())));
    files.write(
        "approximate.csv",
        "target_rate,bits_per_key,slack," + SHARE + ",false_negatives," + TIME,
        experiment -> experiment.approximateTrials().stream().map(LabFiles::approximate));
    files.writePortraits("ages.csv", "filter,age_in_windows," + SHARE, LabFiles::ages);
    files.writePortraits(
        "phases.csv", "filter,phase,model_rate," + SHARE + ",longest_call_ns", LabFiles::phases);
    files.writePortraits("latency.csv", "filter,percentile,latency_ns", LabFiles::latencies);
    files.write(
        "engine.csv",
        "filter_bits," + TIME + ",wasted_searches_per_event",
        experiment -> experiment.engineTrials().stream().map(LabFiles::engine));
  }

  private static List<String> trial(Trial trial) {
    Share falseNegatives = trial.outcome().falseNegatives();
    return row(
        trial.filter().name(),
        trial.targetRate(),
        trial.bitsPerKey(),
        trial.slack(),
        trial.forecast().peakRate(),
        trial.forecast().meanRate(),
        trial.outcome().falsePositives(),
        falseNegatives.hits(),
        falseNegatives.trials(),
        trial.outcome());
  }

  private static List<String> match(Match match, double hashingNanos) {
    Trial peer = match.peer();
    Trial fastest = match.fastest();
    return row(
        peer.filter().name(),
        peer.rate(),
        peer.nanos(),
        fastest.filter().name(),
        fastest.rate(),
        fastest.bitsPerKey(),
        fastest.nanos(),
        hashingNanos);
  }

  private static List<String> approximate(ApproximateTrial trial) {
    Replay.Outcome outcome = trial.outcome();
    return row(
        trial.targetRate(),
        trial.bitsPerKey(),
        trial.slack(),
        outcome.falsePositives(),
        outcome.falseNegatives().hits(),
        outcome);
  }

  private static List<String> engine(EngineTrial trial) {
    return row(trial.filterBits(), trial.outcome(), trial.wastedSearches());
  }

  private static Stream<List<String>> ages(Portrait portrait) {
    return IntStream.range(0, Answers.AGES.size())
        .mapToObj(
            i -> row(portrait.filter(), Answers.AGES.get(i), portrait.answers().byAge().get(i)));
  }

  private static Stream<List<String>> phases(Portrait portrait) {
    return IntStream.range(0, Phases.COUNT)
        .mapToObj(
            phase ->
                row(
                    portrait.filter(),
                    Phases.middle(phase),
                    portrait.forecast().rateByPhase().applyAsDouble(Phases.middle(phase)),
                    portrait.answers().byPhase().get(phase),
                    portrait.latency().longestNanosByPhase().get(phase)));
  }

  private static Stream<List<String>> latencies(Portrait portrait) {
    return Latency.PERCENTILES.stream()
        .map(at -> row(portrait.filter(), at, portrait.latency().nanos().getValueAtPercentile(at)));
  }

  /** A share and an outcome each fill several cells. */
  private static List<String> row(Object... values) {
    return Arrays.stream(values).flatMap(value -> cells(value).stream()).toList();
  }

  private static List<String> cells(Object value) {
    if (value instanceof Share share) {
      return row(share.hits(), share.trials(), share.value(), share.low(), share.high());
    }
    if (value instanceof Replay.Outcome outcome) {
      return row(outcome.nanos().mean(), outcome.nanos().low(), outcome.nanos().high());
    }
    return List.of(value instanceof Double number ? decimal(number) : value.toString());
  }

  private static String decimal(double value) {
    return Double.isFinite(value) ? Digits.atMost(6, value) : "";
  }

  private void writePortraits(
      String name, String header, Function<Portrait, Stream<List<String>>> rows)
      throws IOException {
    write(name, header, experiment -> experiment.portraits().stream().flatMap(rows));
  }

  private void write(String name, String header, Function<Experiment, Stream<List<String>>> rows)
      throws IOException {
    try (CsvWriter csv =
        CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(directory.resolve(name))) {
      csv.writeRecord(("window," + header).split(","));
      for (Experiment experiment : experiments) {
        Stream<List<String>> ownRows = rows.apply(experiment);
        String window = Integer.toString(experiment.window());
        ownRows.forEach(
            row -> csv.writeRecord(Stream.concat(Stream.of(window), row.stream()).toList()));
      }
    }
  }
}
