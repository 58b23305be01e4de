package dev.unecho.engine;

import dev.unecho.filters.TimedFilter;

/**
 * The keys of one window, in approximate mode: those in a filter, and those held until they are
 * committed. The shard's thread owns it.
 */
final class RecentKeys {
  /** The mark of keys that are remembered for good at once. */
  static final long FINAL = 0;

  private final TimedFilter filter;
  private final HeldKeys held = new HeldKeys();
  private final long windowMicros;
  private final boolean renews;

  @SuppressWarnings("unused") // Written so that the compiler keeps the loads.
  private long touched;

  /** If it renews, each sighting of a key starts the key's window again. */
  RecentKeys(long windowMicros, double rate, long bytes, boolean renews) {
    this.windowMicros = windowMicros;
    this.renews = renews;
    filter = new TimedFilter(windowMicros, rate, bytes, renews);
  }

  TimedFilter filter() {
    return filter;
  }

  void prefetch(Round round) {
    long sum = 0;
    for (int key = 0; key < round.size(); key++) {
      sum += filter.touch(round.get(key).keyHash);
    }
    touched = sum;
  }

  boolean contains(long hash) {
    return (!held.isEmpty() && held.holds(hash, filter.now(), windowMicros))
        || filter.mightContain(hash);
  }

  /** Returns whether the key was there, and adds it if it was not or if sightings renew. */
  boolean sight(long hash, long mark) {
    if (mark == FINAL && held.isEmpty()) {
      return filter.add(hash);
    }
    boolean seen = contains(hash);
    if (!seen || renews) {
      add(hash, mark);
    }
    return seen;
  }

  void add(long hash, long mark) {
    if (mark == FINAL) {
      filter.addAsOf(hash, filter.now());
    } else {
      held.add(hash, filter.now(), mark);
    }
  }

  /** Replays a sighting whose verdict is known. */
  void restore(long hash, boolean passed) {
    if (passed || renews) {
      add(hash, FINAL);
    }
  }

  void remove(long hash) {
    held.remove(hash);
    filter.remove(hash);
  }

  void commit(long mark) {
    touched = held.release(mark, filter);
  }

  void rollBack() {
    held.clear();
  }
}
