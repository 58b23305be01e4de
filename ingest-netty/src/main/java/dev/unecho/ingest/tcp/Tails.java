package dev.unecho.ingest.tcp;

import dev.unecho.ingest.Budget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The memory of all lines whose end has not come. Safe for any thread.
 *
 * <p>TCP cannot refuse a line, only wait. If all paid byte by byte, many long lines could each take
 * a part of the budget, and none would ever end. So one that finds no room among the short lines
 * waits for its turn at enough to hold the longest, and can then always finish.
 */
public final class Tails {
  private static final long FREE_BYTES = 4 << 10;
  private static final long SHORT_LINES_BYTES = 4 << 20;

  /** A record of the greatest size, with the room that it takes to grow and its copy in a batch. */
  private static final long LONG_LINE_BYTES = 48 << 20;

  private final Budget shortLines = new Budget(SHORT_LINES_BYTES);
  private final Budget longLines;

  /** A second long line would overdraw the budget for as long as the first one's sender likes. */
  private final Semaphore turn = new Semaphore(1);

  /** Takes the room for a long line from a budget that other protocols share. */
  public Tails(Budget longLines) {
    this.longLines = longLines;
  }

  Budget longLines() {
    return longLines;
  }

  Room newRoom() {
    return new Room();
  }

  /** One connection's right to hold a tail. Its event loop owns it. */
  final class Room {
    private long lastBytes;
    private long shortBytes;
    private @Nullable CompletableFuture<?> longRoom;

    /** Pays for a tail of this size, and says whether the connection may read on. */
    boolean cover(long bytes) {
      if (bytes < lastBytes) {
        releaseShort();
        releaseLong();
      }
      lastBytes = bytes;
      if (!hasLongRoom() && (bytes <= FREE_BYTES || growShort(bytes))) {
        // The room that it may have waited for can be held by another rule's sink for ever.
        releaseLong();
        return true;
      }
      longRoom = longRoom == null ? reserveLong() : longRoom;
      if (!hasLongRoom()) {
        return false;
      }
      releaseShort();
      return true;
    }

    private boolean hasLongRoom() {
      return longRoom != null && longRoom.isDone();
    }

    /** Whether it has the turn for a long line, which others may be waiting for. */
    boolean isLong() {
      return longRoom != null;
    }

    private boolean growShort(long bytes) {
      boolean grown = shortLines.tryReserve(bytes - shortBytes);
      shortBytes = grown ? bytes : shortBytes;
      return grown;
    }

    private @Nullable CompletableFuture<?> reserveLong() {
      if (!turn.tryAcquire()) {
        return null;
      }
      CompletableFuture<?> free = longLines.tryReserveAhead(LONG_LINE_BYTES);
      if (free == null) {
        turn.release();
      }
      return free;
    }

    private void releaseShort() {
      shortLines.release(shortBytes);
      shortBytes = 0;
    }

    private void releaseLong() {
      if (longRoom != null) {
        longRoom = null;
        longLines.release(LONG_LINE_BYTES);
        turn.release();
      }
    }
  }
}
