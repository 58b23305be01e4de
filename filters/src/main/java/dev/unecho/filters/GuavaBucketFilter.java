package dev.unecho.filters;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One Guava {@link BloomFilter} for each bucket, on the heap. An empty bucket has none. */
public final class GuavaBucketFilter implements BucketFilter {
  private final List<@Nullable BloomFilter<Long>> filters;
  private final long keysPerBucket;
  private final double rate;

  /** Sizes each bucket for a number of keys, at a number of bits for each. */
  public GuavaBucketFilter(int partitions, long keysPerBucket, double bitsPerKey) {
    filters = new ArrayList<>(Collections.nCopies(partitions * BUCKETS, null));
    this.keysPerBucket = keysPerBucket;
    // Guava takes a rate, from which it derives the bits: this is that formula's inverse.
    rate = Math.exp(-bitsPerKey * Math.log(2) * Math.log(2));
  }

  @Override
  public void addAt(long location, int bucket, long hash) {
    int partition = (int) location;
    BloomFilter<Long> filter = filters.get(partition * BUCKETS + bucket);
    if (filter == null) {
      filter = BloomFilter.create(Funnels.longFunnel(), keysPerBucket, rate);
      filters.set(partition * BUCKETS + bucket, filter);
    }
    filter.put(hash);
  }

  @Override
  public int bucketsAt(long location, long hash) {
    int partition = (int) location;
    int buckets = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      BloomFilter<Long> filter = filters.get(partition * BUCKETS + bucket);
      if (filter != null && filter.mightContain(hash)) {
        buckets |= 1 << bucket;
      }
    }
    return buckets;
  }

  @Override
  public void clear(int partition, int bucket) {
    filters.set(partition * BUCKETS + bucket, null);
  }

  @Override
  public void close() {
    filters.clear();
  }
}
