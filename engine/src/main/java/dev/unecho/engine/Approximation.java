package dev.unecho.engine;

import dev.unecho.filters.FilterDesign;
import dev.unecho.filters.TimedFilter;
import java.math.BigDecimal;
import java.util.List;

/**
 * The filters that a rule needs in approximate mode, and how they share memory.
 *
 * @param rate the greatest share of unique records that may be dropped
 */
record Approximation(Rule rule, double rate) {
  /** The memory without a bound, since a filter cannot grow: some 100 million keys at 0.001. */
  static final long DEFAULT_BYTES = 256 << 20;

  /** However long the silence, the window's filter gets this share of the memory. */
  private static final double LEAST_WINDOW_SHARE = 0.125;

  Approximation {
    FilterDesign.checkRate(rate);
    rule = Sizing.plainest(rule);
    if (rule.eventTime()) {
      throw new IllegalArgumentException("approximate mode works on arrival time only");
    }
  }

  /** The window's keys and, with max-silence, the passes within the silence. */
  List<RecentKeys> recentKeys(long bytes) {
    if (bytes > TimedFilter.MAX_BYTES) {
      throw new IllegalArgumentException("approximate mode takes at most 32 GiB for each shard");
    }
    long windowBytes = (long) (bytes * windowShare());
    var window =
        new RecentKeys(rule.windowMicros(), rate, windowBytes, rule.mode() == Mode.INACTIVITY);
    return hasSilence()
        ? List.of(window, new RecentKeys(rule.maxSilenceMicros(), rate, bytes - windowBytes, true))
        : List.of(window);
  }

  /** The memory in which the filters hold so many entries each. */
  long bytesFor(long windowEntries, long passEntries) {
    double forWindow = TimedFilter.bytesFor(windowEntries, rate) / windowShare();
    double forPasses =
        hasSilence() ? TimedFilter.bytesFor(passEntries, rate) / (1 - windowShare()) : 0;
    return Math.max(Geometry.MIN_BYTES, (long) Math.ceil(Math.max(forWindow, forPasses)) + 1);
  }

  String words(ApproximateSize size) {
    return "approximate=%s %s"
        .formatted(BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString(), size.words());
  }

  private boolean hasSilence() {
    return rule.maxSilenceMicros() != Rule.NO_LIMIT;
  }

  /** If all keys are new, each filter holds them in proportion to its length of time. */
  private double windowShare() {
    double window = (double) rule.windowMicros();
    return hasSilence()
        ? Math.max(LEAST_WINDOW_SHARE, window / (window + rule.maxSilenceMicros()))
        : 1;
  }
}
