package dev.unecho.ingest;

import java.util.concurrent.locks.ReentrantLock;

/**
 * The turn to work on a huge record. Framing and keying one take several times its size, which no
 * budget sees, so only one event loop in the process does that at a time.
 */
public final class HugeRecord {
  /** A record is huge if it is longer than this. */
  public static final int BYTES = 512 << 10;

  private static final ReentrantLock TURN = new ReentrantLock();

  private HugeRecord() {}

  /** Waits for the turn if a record of this size needs it, unless this thread has it. */
  public static void begin(long bytes) {
    if (bytes > BYTES && !TURN.isHeldByCurrentThread()) {
      TURN.lock();
    }
  }

  /** Gives up the turn, if this thread has it. */
  public static void end() {
    if (TURN.isHeldByCurrentThread()) {
      TURN.unlock();
    }
  }
}
