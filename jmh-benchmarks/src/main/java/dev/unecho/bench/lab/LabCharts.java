package dev.unecho.bench.lab;

import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Position;
import dev.unecho.bench.report.LineChart;
import dev.unecho.bench.report.LineChart.Point;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The charts of one experiment. A filter has the same colour in each. */
final class LabCharts {
  private static final String RATE = "False positives";
  private static final String AGE = "Age of the key, in windows";
  private static final String PHASE = "Phase, from one rotation to the next";
  private static final double NANOS_PER_MICRO = 1e3;

  private final Experiment experiment;

  LabCharts(Experiment experiment) {
    this.experiment = experiment;
  }

  LineChart rateAgainstMemory() {
    var chart = new LineChart("False positives against memory", "Bits a key of window", RATE);
    frontier(chart, Trial::bitsPerKey);
    chart.model("floor: log2(1 / rate)", floor(Trial::floorBits));
    return chart;
  }

  LineChart rateAgainstTime() {
    var chart = new LineChart("False positives against time", "Nanoseconds an event", RATE);
    frontier(chart, Trial::nanos);
    chart.model("floor: hashing alone", floor(rate -> experiment.hashingNanos()));
    return chart;
  }

  /** The whole range of ages, down to the false-positive rate. */
  LineChart yesByAge() {
    var chart = shares("The chance of yes, by age", AGE, "Answered yes").logY();
    return byAge(chart, 0, Double.MAX_VALUE, (share, age) -> new Point(age, share.value()));
  }

  LineChart yesAtTheEdge() {
    var chart = shares("The window's edge, close up", AGE, "Answered yes").fromZero();
    return byAge(chart, 0.9, 1.25, (share, age) -> new Point(age, share.value()));
  }

  LineChart falseNegatives() {
    var chart = shares("False negatives, by age", AGE, "Answered no").fromZero();
    return byAge(chart, 0, 1, (share, age) -> share.others().at(age));
  }

  LineChart rateByPhase(Portrait portrait) {
    var chart = shares("By phase: " + portrait.filter(), PHASE, RATE).fromZero();
    experiment.portraits().forEach(each -> chart.line(each.filter(), List.of()));
    List<Share> shares = portrait.answers().byPhase();
    chart.line(portrait.filter(), points(shares, (share, phase) -> share.at(Phases.middle(phase))));
    chart.model(
        "model",
        IntStream.rangeClosed(0, 2 * Phases.COUNT)
            .mapToDouble(step -> step / (2.0 * Phases.COUNT))
            .mapToObj(at -> new Point(at, portrait.forecast().rateByPhase().applyAsDouble(at)))
            .toList());
    return chart;
  }

  LineChart latencyPercentiles() {
    var chart = new LineChart("Latency across rotations", "Percentile", "Microseconds");
    chart.logX().logY().xLabels(Position.Axis.PERCENTILE::describe);
    for (Portrait portrait : experiment.portraits()) {
      chart.line(
          portrait.filter(),
          points(
              Latency.PERCENTILES,
              (percentile, i) ->
                  new Point(
                      100 / (100 - percentile),
                      portrait.latency().nanos().getValueAtPercentile(percentile)
                          / NANOS_PER_MICRO)));
    }
    return chart;
  }

  LineChart longestCallByPhase() {
    var chart = new LineChart("The longest call, by phase", PHASE, "Microseconds").logY();
    for (Portrait portrait : experiment.portraits()) {
      chart.line(
          portrait.filter(),
          points(
              portrait.latency().longestNanosByPhase(),
              (nanos, phase) -> new Point(Phases.middle(phase), nanos / NANOS_PER_MICRO)));
    }
    return chart;
  }

  LineChart engineSpeed() {
    var chart =
        new LineChart(
            "The exact engine's speed", "Bits of filter a key (0: none)", "Events a second");
    chart
        .fromZero()
        .line("exact engine", points(experiment.engineTrials(), (trial, i) -> speed(trial)));
    return chart;
  }

  private static Point speed(EngineTrial trial) {
    Estimate nanos = trial.outcome().nanos();
    return new Point(trial.filterBits(), 1e9 / nanos.mean(), 1e9 / nanos.high(), 1e9 / nanos.low());
  }

  private List<Point> floor(DoubleUnaryOperator leastCost) {
    return experiment.trials().stream()
        .map(Trial::rate)
        .sorted()
        .map(rate -> new Point(leastCost.applyAsDouble(rate), rate))
        .toList();
  }

  /** The axis spans few decades, so 2, 3 and 5 times each power of ten get a label too. */
  private static String oneTwoThreeFive(double value) {
    String label = Wording.number(value);
    return label.matches("[0.]*[1235]0*") ? label : " ";
  }

  private void frontier(LineChart chart, ToDoubleFunction<Trial> cost) {
    chart.logX().logY().yLabels(Wording::percent).xLabels(LabCharts::oneTwoThreeFive).everyXTick();
    for (Portrait portrait : experiment.portraits()) {
      chart.line(
          portrait.filter(),
          experiment.trialsOf(portrait.filter()).stream()
              .sorted(Comparator.comparingDouble(Trial::targetRate))
              .map(trial -> trial.outcome().falsePositives().at(cost.applyAsDouble(trial)))
              .toList());
    }
  }

  private LineChart byAge(
      LineChart chart, double from, double to, BiFunction<Share, Double, Point> point) {
    for (Portrait portrait : experiment.portraits()) {
      List<Point> all =
          points(portrait.answers().byAge(), (share, i) -> point.apply(share, Answers.AGES.get(i)));
      chart.line(
          portrait.filter(), all.stream().filter(at -> at.x() >= from && at.x() <= to).toList());
    }
    return chart;
  }

  private static LineChart shares(String title, String xTitle, String yTitle) {
    return new LineChart(title, xTitle, yTitle).yLabels(Wording::percent);
  }

  private static <T> List<Point> points(List<T> values, BiFunction<T, Integer, Point> point) {
    return IntStream.range(0, values.size()).mapToObj(i -> point.apply(values.get(i), i)).toList();
  }
}
