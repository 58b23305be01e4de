package dev.unecho.records;

import java.util.Arrays;
import java.util.Comparator;

/**
 * Puts the members of each object in a key into one order, whatever order they were written in: by
 * a hash of the name, then by the name, then as written. Sorting by hash is sorting plain numbers.
 * Stored keys depend on this order. One thread at a time.
 */
final class MemberSorter {
  private static final int PLACE_BITS = 24;
  private static final long PLACE_MASK = (1L << PLACE_BITS) - 1;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final int FIRST_CAPACITY = 16;
  private static final int KEPT_CAPACITY = 1 << 16;

  private final ByteBuilder unsorted = new ByteBuilder();

  // The members of all open objects, outermost first. A rank is a hash above the member's place.
  private long[] ranks = new long[FIRST_CAPACITY];
  private int[] starts = new int[FIRST_CAPACITY];
  private int count;

  /** For each open object, the place of its first member. */
  private int[] firsts = new int[FIRST_CAPACITY];

  private int depth;

  void clear() {
    count = 0;
    depth = 0;
    if (ranks.length > KEPT_CAPACITY) {
      resize(FIRST_CAPACITY);
    }
  }

  void open() {
    if (depth == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * depth);
    }
    firsts[depth++] = count;
  }

  /** Notes a member that starts with the name in this range of the key. */
  void add(byte[] key, int start, int nameEnd) {
    if (count == ranks.length) {
      resize(count + count / 2);
    }
    ranks[count] = (hash(key, start, nameEnd) & ~PLACE_MASK) | count;
    starts[count++] = start;
  }

  private void resize(int capacity) {
    ranks = Arrays.copyOf(ranks, capacity);
    starts = Arrays.copyOf(starts, capacity);
  }

  /** Sorts the members of the innermost object, which reach to the end of the key. */
  void close(ByteBuilder key) {
    int first = firsts[--depth];
    if (count - first > 1) {
      sort(key.bytes(), first);
      if (!isInOrder(first)) {
        rearrange(key, first);
      }
    }
    count = first;
  }

  /** The places of the only open object's members, in their order. */
  int[] order(byte[] key) {
    sort(key, 0);
    int[] places = new int[count];
    for (int i = 0; i < count; i++) {
      places[i] = place(ranks[i]);
    }
    return places;
  }

  private void sort(byte[] key, int first) {
    Arrays.sort(ranks, first, count);
    if (hasCollision(key, first)) {
      breakTies(key, first);
    }
  }

  private boolean isInOrder(int first) {
    for (int i = first; i < count; i++) {
      if (place(ranks[i]) != i) {
        return false;
      }
    }
    return true;
  }

  private void rearrange(ByteBuilder key, int first) {
    int from = starts[first];
    int to = key.length();
    unsorted.append(key.bytes(), from, to - from);
    key.truncate(from);
    for (int i = first; i < count; i++) {
      int place = place(ranks[i]);
      int end = place + 1 < count ? starts[place + 1] : to;
      key.append(unsorted.bytes(), starts[place] - from, end - starts[place]);
    }
    unsorted.reset();
  }

  private boolean hasCollision(byte[] key, int first) {
    for (int i = first + 1; i < count; i++) {
      if ((ranks[i] ^ ranks[i - 1]) >>> PLACE_BITS == 0
          && compareNames(key, place(ranks[i]), place(ranks[i - 1])) != 0) {
        return true;
      }
    }
    return false;
  }

  private void breakTies(byte[] key, int first) {
    long[] sorted =
        Arrays.stream(ranks, first, count)
            .boxed()
            .sorted(
                Comparator.<Long>comparingLong(rank -> rank >> PLACE_BITS)
                    .thenComparing((one, other) -> compareNames(key, place(one), place(other))))
            .mapToLong(Long::longValue)
            .toArray();
    System.arraycopy(sorted, 0, ranks, first, sorted.length);
  }

  private int compareNames(byte[] key, int one, int other) {
    int oneEnd = KeyWriter.textEnd(key, starts[one]);
    int otherEnd = KeyWriter.textEnd(key, starts[other]);
    return Arrays.compare(key, starts[one], oneEnd, key, starts[other], otherEnd);
  }

  private static int place(long rank) {
    return (int) (rank & PLACE_MASK);
  }

  private static long hash(byte[] bytes, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Words.at(bytes, at) & Words.firstBytes(Math.min(to - at, Long.BYTES));
      hash = (Long.rotateLeft(hash, Integer.SIZE) ^ word) * MULTIPLIER;
    }
    return hash;
  }
}
