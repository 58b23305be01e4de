package dev.unecho.ingest;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Lets a busy event loop poll for a moment before it sleeps, because to wake a thread costs more
 * than to answer a short command. Its event loop owns it.
 *
 * <p>Polling has to pay for itself: a poll that finds work earns the time of the wake-up that it
 * spared, and one that finds none spends its own. So a loop whose requests come further apart than
 * a wake-up takes soon runs out of credit, and then only tries again now and then.
 */
final class Lingering implements SelectStrategy {
  /** About what a sleep costs the loop and the client that ends it, together. */
  private static final long WAKE_UP_NANOS = 20_000;

  /** Enough for the lull while a client with many connections reads all its replies. */
  private static final long MOST_CREDIT_NANOS = 20 * WAKE_UP_NANOS;

  /** After so many sleeps, a loop is given credit to find out whether polling would pay again. */
  private static final int SLEEPS_PER_TRIAL = 16;

  private final LongSupplier nanos;
  private long creditNanos;
  private long polledNanos;
  private boolean missed;
  private int sleeps;

  Lingering(LongSupplier nanos) {
    this.nanos = nanos;
  }

  @Override
  public int calculateStrategy(IntSupplier poll, boolean hasTasks) throws Exception {
    long now = nanos.getAsLong();
    creditNanos -= missed ? now - polledNanos : 0;
    missed = false;
    if (hasTasks) {
      return poll.get();
    }
    if (creditNanos <= 0) {
      sleeps = (sleeps + 1) % SLEEPS_PER_TRIAL;
      creditNanos = sleeps == 0 ? WAKE_UP_NANOS : 0;
      return SELECT;
    }
    polledNanos = now;
    int ready = poll.get();
    missed = ready == 0;
    creditNanos = Math.min(creditNanos + (missed ? 0 : WAKE_UP_NANOS), MOST_CREDIT_NANOS);
    return ready;
  }
}
