package dev.unecho.bench.harness;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.openjdk.jmh.util.ListStatistics;

/** A mean, and the ends of its error bar. */
public record Estimate(double mean, double low, double high) {
  private static final double CONFIDENCE = 0.95;

  /** Rates are averaged by their times, so that the mean is all the work over all the time. */
  public static Estimate of(List<Double> samples, Unit unit) {
    DoubleUnaryOperator toCost = unit == Unit.PER_SECOND ? value -> 1 / value : value -> value;
    ListStatistics costs =
        new ListStatistics(samples.stream().mapToDouble(toCost::applyAsDouble).toArray());
    double mean = costs.getMean();
    double least = costs.getMin();
    double most = costs.getMax();
    // A handful of samples says little about their distribution, so their range is shown instead.
    if (samples.size() > 5) {
      double error = costs.getMeanErrorAt(CONFIDENCE);
      least = Math.max(least, mean - error);
      most = Math.min(most, mean + error);
    }
    double one = toCost.applyAsDouble(least);
    double other = toCost.applyAsDouble(most);
    return new Estimate(toCost.applyAsDouble(mean), Math.min(one, other), Math.max(one, other));
  }
}
