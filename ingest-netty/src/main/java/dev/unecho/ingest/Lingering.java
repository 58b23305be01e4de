package dev.unecho.ingest;

import com.google.common.primitives.Longs;
import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Lets a busy event loop poll for a moment before it sleeps, because to wake a thread costs more
 * than to answer a short command. Its event loop owns it.
 *
 * <p>Polling has to pay for itself: a poll that finds work earns the time of the wake-up that it
 * spared, and one that finds none spends its own. So a loop whose requests come further apart than
 * a wake-up takes soon runs out of credit, and then only tries a single poll now and then.
 */
final class Lingering implements SelectStrategy {
  /** About what a sleep costs the loop and the client that ends it, together. */
  private static final long WAKE_UP_NANOS = 20_000;

  private static final long MOST_CREDIT_NANOS = 5 * WAKE_UP_NANOS;

  /** What each sleep earns, so that a loop finds out when polling would pay again. */
  private static final long TRIAL_NANOS = 200;

  private final LongSupplier nanos;
  private long creditNanos;
  private long polledNanos;
  private boolean missed;

  Lingering(LongSupplier nanos) {
    this.nanos = nanos;
  }

  @Override
  public int calculateStrategy(IntSupplier poll, boolean hasTasks) throws Exception {
    long now = nanos.getAsLong();
    if (missed) {
      earn(polledNanos - now);
      missed = false;
    }
    if (hasTasks) {
      return poll.get();
    }
    if (creditNanos <= 0) {
      earn(TRIAL_NANOS);
      return SELECT;
    }
    polledNanos = now;
    int ready = poll.get();
    missed = ready == 0;
    earn(missed ? 0 : WAKE_UP_NANOS);
    return ready;
  }

  /** The debt is bounded too, since a thread can lose its core in the middle of a poll. */
  private void earn(long amountNanos) {
    creditNanos =
        Longs.constrainToRange(creditNanos + amountNanos, -WAKE_UP_NANOS, MOST_CREDIT_NANOS);
  }
}
