package dev.unecho.engine;

import java.util.Arrays;

/**
 * Where recent lookups ended, so that a key that repeats often skips the filter and the directory.
 * It gives a guess like any other: the key is still compared. When too few lookups gain, it rests
 * for a while and costs nothing.
 *
 * <pre>
 *   slot:  | part of the place (18 bits) | bucket (27) | offset of the entry (19) |
 * </pre>
 *
 * <p>The store's thread owns it, and must clear it whenever a bucket gives up its page.
 */
final class HotKeys {
  private static final int OFFSET_BITS = Integer.numberOfTrailingZeros(Page.MAX_BYTES);
  private static final int BUCKET_MASK = (1 << Ledger.BUCKET_BITS) - 1;
  private static final long CHECK_MASK = -1L << (Ledger.BUCKET_BITS + OFFSET_BITS);

  /** Never in an empty slot, so that one matches no place. */
  private static final long USED = Long.MIN_VALUE;

  /** More would not stay in the second-level cache. */
  private static final int MAX_SLOTS = 1 << 15;

  private static final int MAX_SLOTS_IN_ALL = 8 * MAX_SLOTS;
  private static final int TRIAL_ROUNDS = 64;
  private static final int REST_ROUNDS = 2048;

  /** A hit saves about as much time as this many lookups spend here. */
  private static final int LOOKUPS_PER_HIT = 4;

  private final long[] slots;
  private boolean empty = true;

  /** Counts up through a rest, to zero, and on through a trial. */
  private int rounds;

  private int gain;

  /** Small pages rotate often, and so get few slots to clear. */
  HotKeys(int pageBytes, int shards) {
    int most = Math.min(pageBytes / 2, MAX_SLOTS_IN_ALL / shards);
    slots = new long[Math.min(MAX_SLOTS, Integer.highestOneBit(most))];
  }

  /** Gives a guess to those of the keys that have one here, and returns their set. */
  long recall(Round round, long keys, Buckets buckets) {
    if (++rounds <= 0) {
      return 0;
    }
    long hits = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      long place = round.first(rest).place;
      long difference = (slots[slot(place)] ^ (place | USED)) & CHECK_MASK;
      // No branch, which would often be mispredicted: the sign is set if there is no difference.
      hits |= Long.lowestOneBit(rest) & (((difference >>> 1) - 1) >> (Long.SIZE - 1));
    }
    for (long rest = hits; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long slot = slots[slot(lookup.place)];
      lookup.bucket = (int) (slot >>> OFFSET_BITS) & BUCKET_MASK;
      lookup.entry = pageAddress(buckets, lookup) + (slot & (Page.MAX_BYTES - 1));
      assert buckets.get(lookup.bucket).holds(lookup.entry);
    }
    weigh(Long.bitCount(keys), Long.bitCount(hits));
    return hits;
  }

  /** Notes the guesses that a search has made. */
  void note(Round round, long guessed, Buckets buckets) {
    if (rounds < 0) {
      return;
    }
    empty = false;
    for (long rest = guessed; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long offset = lookup.entry - pageAddress(buckets, lookup);
      slots[slot(lookup.place)] =
          ((lookup.place | USED) & CHECK_MASK) | (long) lookup.bucket << OFFSET_BITS | offset;
    }
  }

  void clear() {
    if (!empty) {
      Arrays.fill(slots, 0);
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
    return (int) place & (slots.length - 1);
  }

  private static long pageAddress(Buckets buckets, Lookup lookup) {
    return Page.address(buckets.get(lookup.bucket).handle());
  }
}
