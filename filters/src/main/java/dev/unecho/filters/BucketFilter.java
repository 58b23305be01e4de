package dev.unecho.filters;

/**
 * Bloom filters for a number of partitions, each a ring of {@link #BUCKETS} buckets. The caller
 * decides which bucket a key goes to, and when a bucket is cleared. Hashes must be well mixed in
 * their low 48 bits; the high bits are left for choosing the partition.
 *
 * <p>One thread at a time owns a filter.
 */
public interface BucketFilter extends AutoCloseable {
  /** The number of buckets in a partition. */
  int BUCKETS = 8;

  /**
   * Where a key's bits are. Working this out ahead leaves the other calls so short that the cache
   * misses of many overlap.
   */
  default long locate(int partition, long hash) {
    return partition;
  }

  /** Adds a located key to one bucket. */
  void addAt(long location, int bucket, long hash);

  /** Returns the buckets that may hold a located key: bit {@code b} stands for bucket {@code b}. */
  int bucketsAt(long location, long hash);

  /** Adds a key to one bucket. */
  default void add(int partition, int bucket, long hash) {
    addAt(locate(partition, hash), bucket, hash);
  }

  /** Returns the buckets that may hold a key. */
  default int buckets(int partition, long hash) {
    return bucketsAt(locate(partition, hash), hash);
  }

  /** Empties one bucket. */
  void clear(int partition, int bucket);

  /**
   * Starts to bring a key's bits into the cache. Java has no prefetch instruction, but a loop of
   * independent loads does the same, so long as the caller uses the meaningless result.
   */
  default long touch(long location) {
    return 0;
  }

  /** Frees the memory. The filter must not be used again. */
  @Override
  void close();
}
