package dev.unecho.bench.lab;

import static dev.unecho.bench.harness.Digits.count;

import dev.unecho.bench.harness.Digits;
import dev.unecho.bench.harness.Unit;

/** Figures as the console and the page spell them. */
final class Wording {
  private Wording() {}

  static String number(double value) {
    return Double.isFinite(value) ? Digits.atMost(3, value) : "–";
  }

  static String percent(double share) {
    return Double.isFinite(share) ? number(100 * share) + "%" : "–";
  }

  static String interval(Share share) {
    return percent(share.value())
        + " ("
        + percent(share.low())
        + " to "
        + percent(share.high())
        + ")";
  }

  static String speed(Replay.Outcome outcome) {
    return Unit.PER_SECOND.format(1e9 / outcome.nanos().mean());
  }

  static String summary(Trial trial) {
    return summary(trial.filter().name(), trial.targetRate(), trial.bitsPerKey(), trial.outcome());
  }

  static String summary(ApproximateTrial trial) {
    return summary("approximate mode", trial.targetRate(), trial.bitsPerKey(), trial.outcome());
  }

  private static String summary(String name, double target, double bits, Replay.Outcome outcome) {
    return "%-16s target %-6s measured %-9s %5s bits a key  %10s  %s false negatives"
        .formatted(
            name,
            percent(target),
            percent(outcome.falsePositives().value()),
            number(bits),
            speed(outcome),
            count(outcome.falseNegatives().hits()));
  }

  static String summary(EngineTrial trial) {
    return "exact engine     %2s bits of filter a key  %10s"
        .formatted(trial.filterBits(), speed(trial.outcome()));
  }

  static String summary(Match match, double hashingNanos) {
    return "%s at %s runs %s times as fast as %s at %s; without the hashing, %s times"
        .formatted(
            match.fastest().filter().name(),
            percent(match.fastest().rate()),
            number(match.speedUp(0)),
            match.peer().filter().name(),
            percent(match.peer().rate()),
            number(match.speedUp(hashingNanos)));
  }
}
