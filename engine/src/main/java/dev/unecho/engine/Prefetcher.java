package dev.unecho.engine;

import dev.unecho.filters.BucketFilter;
import org.agrona.UnsafeApi;

/**
 * Brings memory into the cache. Java has no prefetch instruction, but independent loads overlap,
 * and the fewer instructions lie between them, the more do. So addresses are gathered first, and
 * then read in a loop that does nothing else.
 *
 * <p>The store's thread owns the prefetcher.
 */
final class Prefetcher {
  private final long[] wanted = new long[2 * Round.CAPACITY];

  /** Takes in every load, so that the compiler cannot drop it. */
  @SuppressWarnings("UnusedVariable")
  private long sink;

  void set(int index, long addressOrLocation) {
    wanted[index] = addressOrLocation;
  }

  /** Reads the first so many as addresses. */
  void fetch(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += UnsafeApi.getByte(wanted[i]);
    }
    sink += sum;
  }

  /** Reads the first so many as locations in a filter. */
  void fetch(int count, BucketFilter filter) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += filter.touch(wanted[i]);
    }
    sink += sum;
  }

  /** Reads one address and one location. */
  void fetchPair(long address, BucketFilter filter, long location) {
    sink += filter.touch(location) + UnsafeApi.getByte(address);
  }
}
