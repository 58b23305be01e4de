package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.TOO_MANY_REQUESTS;

import dev.unecho.ingest.Budget;
import dev.unecho.ingest.http.HttpProtocol.Posts;
import java.util.concurrent.CompletableFuture;

/**
 * One request's right to hold its body, as it came and inflated. Its event loop owns it.
 *
 * <p>A client pays for what it has sent, not for what it announces. Only when the budget runs short
 * does a long body reserve all that it may need, and wait until that is free. Short bodies have a
 * budget of their own, so neither kind keeps the other out.
 */
final class BodyRoom {
  private static final long SHORT_BYTES = 1 << 20;

  private final Budget shortBodies;
  private final Budget longBodies;
  private final long knownBytes;
  private final Runnable whenFree;
  private long usedBytes;
  private long shortBytes;
  private long longBytes;
  private boolean waiting;
  private long waitStartNanos;

  /**
   * Room that is not paid for yet.
   *
   * @param knownBytes all that the request will take, or 0 if that is unknown
   * @param whenFree is run when a wait is over, on any thread, and must not block
   */
  BodyRoom(Posts posts, long knownBytes, Runnable whenFree) {
    this.shortBodies = posts.shortBodies();
    this.longBodies = posts.longBodies();
    this.knownBytes = knownBytes;
    this.whenFree = whenFree;
  }

  /** Pays for a block. If that begins a wait, the caller adds no more than it has in hand. */
  void take(long bytes) throws Refusal {
    usedBytes += bytes;
    long missingBytes = usedBytes - shortBytes - longBytes;
    if (missingBytes <= 0) {
      return;
    }
    if (usedBytes > Posts.LONG_BODIES_BYTES) {
      // What is yet to be inflated will take it past the limit, so a retry is no use.
      throw Body.tooLarge();
    }
    if (Math.max(usedBytes, knownBytes) > SHORT_BYTES) {
      payAsLong();
    } else if (shortBodies.tryReserve(missingBytes)) {
      shortBytes += missingBytes;
    } else if (!reserveLong(missingBytes)) {
      throw full();
    }
  }

  /** A body of unknown size has begun as a short one, and now leaves their budget to them. */
  private void payAsLong() throws Refusal {
    if (!reserveLong(usedBytes - longBytes) && !reserveAhead()) {
      throw full();
    }
    releaseShort();
  }

  private boolean reserveLong(long bytes) {
    boolean free = longBodies.tryReserve(bytes);
    longBytes += free ? bytes : 0;
    return free;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The action only hands over to the event loop.
  private boolean reserveAhead() {
    long bytes = (knownBytes > 0 ? knownBytes : Posts.LONG_BODIES_BYTES) - longBytes;
    CompletableFuture<?> free = bytes > 0 ? longBodies.tryReserveAhead(bytes) : null;
    if (free != null) {
      longBytes += bytes;
      waiting = true;
      waitStartNanos = System.nanoTime();
      free.thenRun(whenFree);
    }
    return free != null;
  }

  boolean isWaiting() {
    return waiting;
  }

  long waitedNanos(long nowNanos) {
    return nowNanos - waitStartNanos;
  }

  void endWait() {
    waiting = false;
  }

  /** Lets the room of blocks that were read serve for others. */
  void reuse(long bytes) {
    usedBytes -= bytes;
  }

  /** Gives back what is paid for and not in use. */
  void trim() {
    long spareBytes = Math.min(longBytes, Math.max(0, shortBytes + longBytes - usedBytes));
    longBodies.release(spareBytes);
    longBytes -= spareBytes;
  }

  void release() {
    releaseShort();
    longBodies.release(longBytes);
    longBytes = 0;
  }

  private void releaseShort() {
    shortBodies.release(shortBytes);
    shortBytes = 0;
  }

  static Refusal full() {
    return new Refusal(TOO_MANY_REQUESTS, "too many bytes are in flight; try again");
  }
}
