package dev.unecho.ingest;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Lets a busy event loop poll for a moment before it sleeps, because to wake a thread costs a
 * client more than a short command costs to answer. A loop whose last sleep was long does not poll,
 * so an idle server spends nothing on this. Its event loop owns it.
 */
final class Lingering implements SelectStrategy {
  private static final long POLL_NANOS = 50_000;

  /** A sleep that is shorter than this, with the work that ended it, shows a busy loop. */
  private static final long BRIEF_SLEEP_NANOS = 4 * POLL_NANOS;

  private final LongSupplier nanos;
  private long sinceNanos;
  private boolean slept;
  private boolean worked;
  private boolean busy;

  Lingering(LongSupplier nanos) {
    this.nanos = nanos;
  }

  @Override
  public int calculateStrategy(IntSupplier poll, boolean hasTasks) throws Exception {
    long now = nanos.getAsLong();
    busy = slept ? now - sinceNanos < BRIEF_SLEEP_NANOS : busy;
    sinceNanos = slept || worked ? now : sinceNanos;
    slept = !hasTasks && !(busy && now - sinceNanos < POLL_NANOS);
    if (slept) {
      sinceNanos = now;
      return SELECT;
    }
    int ready = poll.get();
    worked = hasTasks || ready > 0;
    return ready;
  }
}
