package dev.unecho.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class EstimateTest {
  private static Estimate estimate(Unit unit, Double... samples) {
    return Estimate.of(List.of(samples), unit);
  }

  @Test
  void aMeanRateIsAllTheWorkOverAllTheTime() {
    assertThat(estimate(Unit.PER_SECOND, 1.0, 4.0)).isEqualTo(new Estimate(1.6, 1, 4));
  }

  @Test
  void enoughSamplesGiveStudentsInterval() {
    Estimate estimate = estimate(Unit.SECONDS, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0);

    assertThat(estimate.low()).isCloseTo(3.5 - 1.9633, within(0.001));
    assertThat(estimate.high()).isCloseTo(3.5 + 1.9633, within(0.001));
  }
}
