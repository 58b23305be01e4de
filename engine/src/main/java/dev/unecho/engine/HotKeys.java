package dev.unecho.engine;

import java.util.Arrays;

/**
 * Where recent lookups ended, so that a key that repeats often skips the filter and the directory.
 * It gives a guess like any other: the key is still compared. When too few lookups gain, it rests
 * for a while and costs nothing.
 *
 * <pre>
 *   slot:  | used (1 bit) | part of the place (31) | bucket (32) | address of the entry (64) |
 * </pre>
 *
 * <p>The store's thread owns it, and must clear it whenever a bucket gives up its page.
 */
final class HotKeys {
  private static final int SLOT_WORDS = 2;
  private static final long USED = Long.MIN_VALUE;
  private static final long MARK_MASK = -1L << Integer.SIZE;

  /** More would not stay in the second-level cache. */
  private static final int MAX_SLOTS = 1 << 14;

  private static final int MAX_SLOTS_IN_ALL = 8 * MAX_SLOTS;
  private static final int TRIAL_ROUNDS = 64;
  private static final int REST_ROUNDS = 2048;

  /** A hit saves about as much time as this many lookups spend here. */
  private static final int LOOKUPS_PER_HIT = 4;

  private final long[] words;
  private boolean empty = true;

  /** Counts up through a rest, to zero, and on through a trial. */
  private int rounds;

  private int gain;

  /** Small pages rotate often, and so get few slots to clear. */
  HotKeys(int pageBytes, int shards) {
    int most = Math.min(pageBytes / 2, MAX_SLOTS_IN_ALL / shards);
    words = new long[SLOT_WORDS * Math.min(MAX_SLOTS, Integer.highestOneBit(most))];
  }

  /** Returns those of the keys that have a guess here. The others are given a meaningless one. */
  long recall(Round round, long keys) {
    if (++rounds <= 0) {
      return 0;
    }
    long hits = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      int slot = slot(lookup.place);
      lookup.bucket = (int) words[slot];
      lookup.entry = words[slot + 1];
      // No branch, which would often be mispredicted: the sign is set if there is no difference.
      long difference = (words[slot] ^ mark(lookup.place)) >>> Integer.SIZE;
      hits |= Long.lowestOneBit(rest) & ((difference - 1) >> (Long.SIZE - 1));
    }
    weigh(Long.bitCount(keys), Long.bitCount(hits));
    return hits;
  }

  /** Notes the guesses that a search has made. */
  void note(Round round, long guessed) {
    for (long rest = rounds < 0 ? 0 : guessed; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      int slot = slot(lookup.place);
      words[slot] = mark(lookup.place) | lookup.bucket;
      words[slot + 1] = lookup.entry;
      empty = false;
    }
  }

  void clear() {
    if (!empty) {
      Arrays.fill(words, 0);
      empty = true;
    }
  }

  private void weigh(int lookups, int hits) {
    gain += LOOKUPS_PER_HIT * hits - lookups;
    if (rounds == TRIAL_ROUNDS) {
      rounds = gain < 0 ? -REST_ROUNDS : 0;
      gain = 0;
    }
  }

  private int slot(long place) {
    return ((int) place * SLOT_WORDS) & (words.length - 1);
  }

  /** Never zero, so that an empty slot matches no place. */
  private static long mark(long place) {
    return (place | USED) & MARK_MASK;
  }
}
