package dev.unecho.loadgen.workload;

import java.util.Locale;

/** The patterns of repeats. Time advances by one tick for each event. */
public enum Workload {
  /**
   * At-least-once delivery: 95% of the keys are new, and 5% repeat an earlier event, at a
   * log-uniform distance of up to one window.
   */
  RETRY("95% new keys, and 5% repeats from up to a window back") {
    @Override
    public KeySequence keys(long windowTicks, long seed) {
      return new Retries(windowTicks, Mixer.bits(seed, 0));
    }

    @Override
    public long liveKeys(long windowTicks) {
      return windowTicks;
    }

    @Override
    public long allKeys(long windowTicks, long events) {
      return events;
    }
  },

  /** An alert flood: Zipf with exponent 1, over 100,000 keys. */
  STORM("100,000 keys, a few of them very frequent") {
    @Override
    public KeySequence keys(long windowTicks, long seed) {
      return new Zipf((int) liveKeys(windowTicks), Mixer.bits(seed, 0));
    }

    @Override
    public long liveKeys(long windowTicks) {
      return 100_000;
    }
  },

  /** The worst case, mostly repeats and none in cache: uniform over half a window of keys. */
  SCATTER("mostly repeats, spread evenly over half a window of keys") {
    @Override
    public KeySequence keys(long windowTicks, long seed) {
      long stream = Mixer.bits(seed, 0);
      long keys = liveKeys(windowTicks);
      return tick -> Mixer.below(Mixer.bits(stream, tick), keys);
    }

    @Override
    public long liveKeys(long windowTicks) {
      return Math.max(1, windowTicks / 2);
    }
  };

  private final String summary;

  Workload(String summary) {
    this.summary = summary;
  }

  /** The keys of this workload. The same arguments give the same keys. */
  public abstract KeySequence keys(long windowTicks, long seed);

  /** How many keys a deduplicator must have room for. */
  public abstract long liveKeys(long windowTicks);

  /** The most keys that so many events have in all. */
  public long allKeys(long windowTicks, long events) {
    return liveKeys(windowTicks);
  }

  /** The pattern, in a few words. */
  public String summary() {
    return summary;
  }

  /** The workload with a name, in any letter case. */
  public static Workload named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
