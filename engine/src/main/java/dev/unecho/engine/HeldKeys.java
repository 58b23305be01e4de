package dev.unecho.engine;

import dev.unecho.filters.TimedFilter;
import java.util.Arrays;

/**
 * The keys that approximate mode has judged tentatively. A filter cannot undo, so they are held
 * here, by their whole hashes, until they are committed.
 *
 * <p>It is a queue, with a hash index whose chains run from newer entries to older ones. An entry
 * that has left the queue ends its chain, so nothing is ever taken out of the index. The shard's
 * thread owns it.
 */
final class HeldKeys {
  private static final int FIRST_CAPACITY = 64;
  private static final long REMOVED = Long.MIN_VALUE;

  private long[] hashes = new long[FIRST_CAPACITY];
  private long[] times = new long[FIRST_CAPACITY];
  private long[] marks = new long[FIRST_CAPACITY];
  private long[] olderInChain = new long[FIRST_CAPACITY];
  private long[] newestInChain = new long[FIRST_CAPACITY];

  // Positions count from 1, so that a zero in the index is before the queue.
  private long first = 1;
  private long end = 1;

  boolean isEmpty() {
    return first == end;
  }

  void add(long hash, long timeMicros, long mark) {
    if (end - first == hashes.length) {
      grow();
    }
    int slot = slot(end);
    hashes[slot] = hash;
    times[slot] = timeMicros;
    marks[slot] = mark;
    link(end++);
  }

  /** Whether the key is held with a time that lies within a window of now. */
  boolean holds(long hash, long nowMicros, long windowMicros) {
    long position = find(hash, newestInChain[slot(hash)]);
    long time = position < first ? REMOVED : times[slot(position)];
    return time != REMOVED && nowMicros - time <= windowMicros;
  }

  void remove(long hash) {
    long position = find(hash, newestInChain[slot(hash)]);
    while (position >= first) {
      times[slot(position)] = REMOVED;
      position = find(hash, olderInChain[slot(position)]);
    }
  }

  /**
   * Moves the keys up to a mark into a filter, a round at a time.
   *
   * @return what the prefetching loaded, which the caller must keep
   */
  long release(long mark, TimedFilter filter) {
    long touched = 0;
    while (first < end && marks[slot(first)] <= mark) {
      long stop = first;
      while (stop < Math.min(end, first + Round.CAPACITY) && marks[slot(stop)] <= mark) {
        touched += filter.touch(hashes[slot(stop++)]);
      }
      for (; first < stop; first++) {
        if (times[slot(first)] != REMOVED) {
          filter.addAsOf(hashes[slot(first)], times[slot(first)]);
        }
      }
    }
    return touched;
  }

  void clear() {
    first = end;
  }

  private long find(long hash, long from) {
    long position = from;
    while (position >= first && hashes[slot(position)] != hash) {
      position = olderInChain[slot(position)];
    }
    return position;
  }

  private void link(long position) {
    int chain = slot(hashes[slot(position)]);
    olderInChain[slot(position)] = newestInChain[chain];
    newestInChain[chain] = position;
  }

  private void grow() {
    hashes = twice(hashes);
    times = twice(times);
    marks = twice(marks);
    olderInChain = new long[hashes.length];
    newestInChain = new long[hashes.length];
    for (long position = first; position < end; position++) {
      link(position);
    }
  }

  /** A ring followed by itself has every entry where a ring of twice the size wants it. */
  private static long[] twice(long[] ring) {
    long[] doubled = Arrays.copyOf(ring, 2 * ring.length);
    System.arraycopy(ring, 0, doubled, ring.length, ring.length);
    return doubled;
  }

  private int slot(long positionOrHash) {
    return (int) positionOrHash & (hashes.length - 1);
  }
}
