package dev.unecho.engine;

import com.dynatrace.hash4j.hashing.Hasher64;
import java.util.Arrays;

/**
 * Up to 64 of one shard's keys from a batch: those whose cache misses are to overlap. A set of them
 * is the bits of a {@code long}. The shard's thread owns the round.
 */
final class Round {
  /** What a shard is to do with the keys. */
  enum Action {
    JUDGE,
    PEEK,
    FORGET
  }

  static final int CAPACITY = Long.SIZE;

  private static final int STAMPS = 1 << 11;

  private final int shard;
  private final int shards;
  private final Hasher64 hasher;
  private final Lookup[] lookups = new Lookup[CAPACITY];
  private final int[] stamps = new int[STAMPS];
  private int stamp;
  private int size;

  Round(int shard, int shards, Hasher64 hasher) {
    this.shard = shard;
    this.shards = shards;
    this.hasher = hasher;
    Arrays.setAll(lookups, key -> new Lookup());
  }

  /** Takes the shard's next keys from an index on, and returns where the next round starts. */
  int choose(KeyBatch batch, int from) {
    if (!hasher.equals(batch.hasher())) {
      throw new IllegalArgumentException("the batch was made by another deduplicator");
    }
    int keys = 0;
    int index = from;
    for (; index < batch.size() && keys < lookups.length; index++) {
      lookups[keys].take(batch, index);
      keys +=
          (shards == 1 || batch.shard(index, shards) == shard) && !batch.isWithdrawn(index) ? 1 : 0;
    }
    size = keys;
    return index;
  }

  int size() {
    return size;
  }

  /** The set of all the keys. */
  long all() {
    return size == 0 ? 0 : -1L >>> (Long.SIZE - size);
  }

  Lookup get(int key) {
    return lookups[key];
  }

  /** The first key of a set. */
  Lookup first(long keys) {
    return lookups[Long.numberOfTrailingZeros(keys)];
  }

  /**
   * Those of a set that equal no earlier one in it. Now and then it leaves out one that does not.
   */
  long firstOccurrences(long keys) {
    long first = 0;
    int current = ++stamp;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      int slot = (int) first(rest).keyHash & (STAMPS - 1);
      first |= stamps[slot] == current ? 0 : Long.lowestOneBit(rest);
      stamps[slot] = current;
    }
    return first;
  }
}
