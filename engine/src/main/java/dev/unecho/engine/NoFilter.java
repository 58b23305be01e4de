package dev.unecho.engine;

import dev.unecho.filters.BucketFilter;

/** Sends every lookup to every bucket. */
final class NoFilter implements BucketFilter {
  @Override
  public void addAt(long location, int bucket, long hash) {}

  @Override
  public int bucketsAt(long location, long hash) {
    return (1 << BUCKETS) - 1;
  }

  @Override
  public void clear(int partition, int bucket) {}

  @Override
  public void close() {}
}
