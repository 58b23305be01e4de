package dev.unecho.pipeline;

import org.HdrHistogram.Histogram;

/** The running totals of one rule. Any thread may add or read; writers add a batch at a time. */
public final class Counters {
  private static final int SIGNIFICANT_DIGITS = 2;

  private final Histogram latencyMicros = new Histogram(SIGNIFICANT_DIGITS);
  private Stats stats = Stats.NONE;
  private long sinkErrors;

  /** Starts from zero. */
  public Counters() {}

  /** Counts records whose fate is final. */
  public synchronized void add(Stats more) {
    stats = stats.plus(more);
  }

  /** Counts records that each took this long. */
  synchronized void addLatency(long micros, long records) {
    if (records > 0) {
      latencyMicros.recordValueWithCount(Math.max(micros, 0), records);
    }
  }

  synchronized void addSinkError() {
    sinkErrors++;
  }

  /** The totals so far. */
  public synchronized Stats stats() {
    return stats;
  }

  /** How many attempts to write to an output failed or were refused. */
  public synchronized long sinkErrors() {
    return sinkErrors;
  }

  /** A copy of the times from publication to delivery, in microseconds, one for each record. */
  public synchronized Histogram latency() {
    return latencyMicros.copy();
  }
}
