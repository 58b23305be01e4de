package dev.unecho.filters;

import java.util.Objects;
import org.agrona.UnsafeApi;

/**
 * The Bloom filters of all buckets, interleaved off the heap so that one cache miss answers for
 * them all. A key picks one line of its partition, and a few bytes in it. Each byte holds one bit
 * of every bucket's filter, so the AND of those bytes is the set of buckets that may hold the key.
 *
 * <pre>
 *   line (64 bytes)
 *   +----------+----------+-----+----------+
 *   | 76543210 | 76543210 | ... | 76543210 |    bit b of each byte belongs to bucket b
 *   +----------+----------+-----+----------+
 * </pre>
 *
 * <p>Each bucket is thus a blocked filter with 64-bit blocks (Putze, Sanders and Singler, 2007). It
 * needs more bits than a classic one for the same rate, and has no second miss.
 */
public final class InterleavedBloomFilter implements BucketFilter {
  private static final int LINE_BYTES = BUCKETS * Long.BYTES;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LINE_MIXER = 0x9E3779B97F4A7C15L;

  private final OffHeap memory;
  private final long base;
  private final long lines;
  private final int probes;

  /** A location is a line's offset. None is left once it is closed, so that every access fails. */
  private long locations;

  /** Sizes each bucket for a number of keys, at a number of bits for each. */
  public InterleavedBloomFilter(int partitions, long keysPerBucket, double bitsPerKey) {
    lines = lines(keysPerBucket, bitsPerKey);
    probes = probes(bitsPerKey);
    memory = OffHeap.zeroed(partitions * bytesPerPartition(keysPerBucket, bitsPerKey));
    base = memory.address();
    locations = (partitions * lines - 1) * LINE_BYTES + 1;
  }

  /** The memory that one partition takes. */
  public static long bytesPerPartition(long keysPerBucket, double bitsPerKey) {
    return lines(keysPerBucket, bitsPerKey) * LINE_BYTES;
  }

  /**
   * How many bits a key picks in its block: the even number that gives the lowest rate, but four up
   * to 16 bits a key, where six gain little and cost time.
   */
  static int probes(double bitsPerKey) {
    return bitsPerKey < 5 ? 2 : bitsPerKey < 17 ? 4 : bitsPerKey < 27 ? 6 : 8;
  }

  private static long lines(long keysPerBucket, double bitsPerKey) {
    return Math.max(1, (long) Math.ceil(keysPerBucket * bitsPerKey / Long.SIZE));
  }

  @Override
  public long locate(int partition, long hash) {
    return (partition * lines + ((((hash * LINE_MIXER) >>> 32) * lines) >>> 32)) * LINE_BYTES;
  }

  @Override
  public void addAt(long location, int bucket, long hash) {
    long line = line(location);
    int bit = 1 << bucket;
    setPair(line, hash, bit);
    if (probes > 2) {
      setPair(line, hash >>> 12, bit);
    }
    if (probes > 4) {
      setPair(line, hash >>> 24, bit);
    }
    if (probes > 6) {
      setPair(line, hash >>> 36, bit);
    }
  }

  @Override
  public int bucketsAt(long location, long hash) {
    long line = line(location);
    int buckets = pair(line, hash);
    if (probes > 2) {
      buckets &= pair(line, hash >>> 12);
    }
    if (probes > 4) {
      buckets &= pair(line, hash >>> 24);
    }
    if (probes > 6) {
      buckets &= pair(line, hash >>> 36);
    }
    return buckets & 0xFF;
  }

  @Override
  public void clear(int partition, int bucket) {
    long first = line(partition * lines * LINE_BYTES);
    long others = ~(EACH_BYTE << bucket);
    for (long line = first; line < first + lines * LINE_BYTES; line += LINE_BYTES) {
      for (int word = 0; word < LINE_BYTES; word += Long.BYTES) {
        UnsafeApi.putLong(line + word, UnsafeApi.getLong(line + word) & others);
      }
    }
  }

  @Override
  public long touch(long location) {
    return UnsafeApi.getLong(line(location));
  }

  @Override
  public void close() {
    locations = 0;
    memory.close();
  }

  private static int pair(long line, long bits) {
    return UnsafeApi.getByte(position(line, bits)) & UnsafeApi.getByte(position(line, bits >>> 6));
  }

  private static void setPair(long line, long bits, int bit) {
    set(position(line, bits), bit);
    set(position(line, bits >>> 6), bit);
  }

  private static void set(long position, int bit) {
    UnsafeApi.putByte(position, (byte) (UnsafeApi.getByte(position) | bit));
  }

  private static long position(long line, long bits) {
    return line + (bits & (LINE_BYTES - 1));
  }

  private long line(long location) {
    return base + Objects.checkIndex(location, locations);
  }
}
