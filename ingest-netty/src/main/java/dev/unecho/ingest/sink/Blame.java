package dev.unecho.ingest.sink;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Tells a record on which a sink always fails from an outage, when both draw a 500. The delivery
 * thread owns it.
 *
 * <p>A record is blamed once it has failed alone for a while. In an outage that is wrong, so the
 * while doubles with each record until the sink takes one. If the sink takes the very next request,
 * the blame was right and more such records are likely, so for some minutes the while is short.
 */
final class Blame {
  private static final long BRIEF_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long WARY_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final int MOST_REMEMBERED = 1024;
  private static final int MOST_DOUBLINGS = 12;

  private final long patienceNanos;

  /** A producer sends a refused record again, which must not hold up the others again. */
  private final Set<Long> blamed = new HashSet<>();

  private int blamedInARow;
  private boolean justBlamed;
  private boolean failing;
  private long failingSinceNanos;
  private boolean wary;
  private long warySinceNanos;

  Blame(Duration patience) {
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
  }

  /** Hears that the sink has taken a request. */
  void taken(long nowNanos) {
    if (justBlamed) {
      wary = true;
      warySinceNanos = nowNanos;
    }
    blamedInARow = 0;
    endedOtherwise();
  }

  /** Hears of an outcome that was no 500, which restarts the while. */
  void endedOtherwise() {
    justBlamed = false;
    failing = false;
  }

  /** Hears that a record drew a 500 alone, and says whether to count it as refused. */
  boolean fallsOn(long recordHash, long nowNanos) {
    justBlamed = false;
    if (blamed.contains(recordHash)) {
      return true;
    }
    if (!failing) {
      failing = true;
      failingSinceNanos = nowNanos;
    }
    wary &= nowNanos - warySinceNanos < WARY_NANOS;
    long firstWhileNanos = wary ? Math.min(BRIEF_NANOS, patienceNanos) : patienceNanos;
    if ((nowNanos - failingSinceNanos) >> blamedInARow < firstWhileNanos) {
      return false;
    }
    if (blamed.size() == MOST_REMEMBERED) {
      blamed.clear();
    }
    blamed.add(recordHash);
    blamedInARow = Math.min(blamedInARow + 1, MOST_DOUBLINGS);
    justBlamed = true;
    failing = false;
    return true;
  }
}
