package dev.unecho.ingest;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that all connections together may hold of request bodies, lines whose end has not come,
 * and huge records that wait for a sink. Safe for any thread.
 *
 * <p>Small reservations could keep a large one out for ever. So one at a time may be made ahead,
 * which overdraws the budget and thus turns the others away until enough has come back.
 */
public final class Budget {
  private final long capacityBytes;
  private long usedBytes;
  private CompletableFuture<?> repaid = CompletableFuture.completedFuture(null);

  /** A budget of which nothing is used. */
  public Budget(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** Takes the bytes if they are free, and says whether they were. */
  public synchronized boolean tryReserve(long bytes) {
    boolean free = bytes <= freeBytes();
    usedBytes += free ? bytes : 0;
    return free;
  }

  /**
   * Takes the bytes even if they are not free yet. They are released like any others.
   *
   * @return what completes once they may be used, or null if the budget is overdrawn already
   */
  public synchronized @Nullable CompletableFuture<?> tryReserveAhead(long bytes) {
    if (freeBytes() < 0) {
      return null;
    }
    usedBytes += bytes;
    if (freeBytes() < 0) {
      repaid = new CompletableFuture<>();
    }
    return repaid;
  }

  /** Counts bytes that are in use already, free or not. */
  synchronized void charge(long bytes) {
    usedBytes += bytes;
  }

  /** Gives back bytes that were reserved. */
  public synchronized void release(long bytes) {
    usedBytes -= bytes;
    if (freeBytes() >= 0) {
      repaid.complete(null);
    }
  }

  /** The bytes that are free at this moment; negative while it is overdrawn. */
  public synchronized long freeBytes() {
    return capacityBytes - usedBytes;
  }
}
