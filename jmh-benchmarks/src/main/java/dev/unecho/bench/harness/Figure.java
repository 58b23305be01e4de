package dev.unecho.bench.harness;

import java.util.List;

/**
 * One contender's result.
 *
 * @param samples the repeats, each of equal work; none if the contender was skipped
 * @param note what a reader must know to judge the figure, or why there is none
 */
public record Figure(String contender, Role role, List<Double> samples, String note) {
  /** Whether there is a result. */
  public boolean measured() {
    return !samples.isEmpty();
  }
}
