package dev.unecho.bench.parts;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import dev.unecho.filters.BucketFilter;
import dev.unecho.filters.GuavaBucketFilter;
import dev.unecho.filters.InterleavedBloomFilter;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The engine's use of its filters for a new key: ask all buckets, add to one, and rotate. */
public class BucketFilterBenchmark extends PartBenchmark {
  private static final int KEYS_PER_BUCKET = 160;
  private static final int BITS_PER_KEY = 16;

  @Param({"interleaved", "guava"})
  public String kind;

  /** The keys in all buckets together. */
  @Param("8000000")
  public int keys;

  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] hashes = new long[BATCH];
  private BucketFilter filter;
  private int[] added;

  /** Builds the filter, with all buckets but the open one full. */
  @Setup
  public void fill() {
    int partitions = Math.max(1, keys / BUCKETS / KEYS_PER_BUCKET);
    added = new int[partitions];
    filter =
        kind.equals("guava")
            ? new GuavaBucketFilter(partitions, KEYS_PER_BUCKET, BITS_PER_KEY)
            : new InterleavedBloomFilter(partitions, KEYS_PER_BUCKET, BITS_PER_KEY);
    for (int partition = 0; partition < partitions; partition++) {
      // Partitions of a running engine are at all phases of rotation.
      int count = (BUCKETS - 1) * KEYS_PER_BUCKET + random.nextInt(KEYS_PER_BUCKET);
      for (int i = 0; i < count; i++) {
        add(partition, random.nextLong());
      }
    }
  }

  /** Takes a batch of new keys. */
  @Benchmark
  public long askAndAdd() {
    long sum = 0;
    for (int i = 0; i < BATCH; i++) {
      hashes[i] = random.nextLong();
      sum += filter.touch(filter.locate(partitionOf(hashes[i]), hashes[i]));
    }
    for (long hash : hashes) {
      sum += filter.buckets(partitionOf(hash), hash);
      add(partitionOf(hash), hash);
    }
    return sum;
  }

  /** Fails the benchmark if the filter has lost a key of the last batch. */
  @TearDown
  public void verify() {
    for (long hash : hashes) {
      if (filter.buckets(partitionOf(hash), hash) == 0) {
        throw new IllegalStateException(kind + " gave a false negative");
      }
    }
    filter.close();
  }

  private void add(int partition, long hash) {
    int count = added[partition]++;
    int bucket = count / KEYS_PER_BUCKET % BUCKETS;
    if (count % KEYS_PER_BUCKET == 0) {
      filter.clear(partition, bucket);
    }
    filter.add(partition, bucket, hash);
  }

  private int partitionOf(long hash) {
    return (int) (((hash >>> 32) * added.length) >>> 32);
  }
}
