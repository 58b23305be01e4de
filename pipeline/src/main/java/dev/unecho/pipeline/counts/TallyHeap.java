package dev.unecho.pipeline.counts;

import java.util.Arrays;
import org.agrona.ExpandableArrayBuffer;
import org.jspecify.annotations.Nullable;

/** Tallies in the order of their coming, in one array, so that the collector has nothing to do. */
final class TallyHeap {
  private static final int SLOTS = 1 << 16;

  private final ExpandableArrayBuffer tallies = new ExpandableArrayBuffer();
  private final Tally one = new Tally();
  private final Tally other = new Tally();

  /** For each slot of hashes, where its latest tally lies; past the end if it has none. */
  private final int[] latest = new int[SLOTS];

  /** For each tally, its hash above its place. */
  private long[] index = new long[Long.SIZE];

  private int size;
  private int length;

  TallyHeap() {
    clear();
  }

  long footprintBytes() {
    return length + (long) size * Long.BYTES;
  }

  void add(Tally tally) {
    if (size == index.length) {
      index = Arrays.copyOf(index, 2 * size);
    }
    index[size++] = (long) tally.hash << Integer.SIZE | length;
    latest[tally.hash & (SLOTS - 1)] = length;
    tally.write(tallies, length);
    length += tally.storedBytes();
  }

  /** The latest tally with another's key, unless a further key has taken its slot since. */
  @Nullable Tally latestLike(Tally tally) {
    int at = latest[tally.hash & (SLOTS - 1)];
    return at < length && one.read(tallies, at).compareKeys(tally) == 0 ? one : null;
  }

  /** Keeps the changes to what {@link #latestLike} gave. */
  void update(Tally tally) {
    tally.writeHead(tallies, latest[tally.hash & (SLOTS - 1)]);
  }

  void clear() {
    size = 0;
    length = 0;
    Arrays.fill(latest, Integer.MAX_VALUE);
  }

  /** The tallies in order. Nothing may be added until the heap is cleared. */
  Run sorted() {
    Arrays.sort(index, 0, size);
    for (int from = 0; from < size; ) {
      from = sortWithinHash(from);
    }
    return new Run() {
      private int next;

      @Override
      boolean advance() {
        if (next == size) {
          return false;
        }
        head.read(tallies, (int) index[next++]);
        return true;
      }
    };
  }

  /** Sorts the tallies that share a hash, which are mostly in order, and returns their end. */
  private int sortWithinHash(int from) {
    int to = from + 1;
    boolean inOrder = true;
    for (; to < size && (index[to] ^ index[from]) >>> Integer.SIZE == 0; to++) {
      inOrder = inOrder && compare(index[to - 1], index[to]) <= 0;
    }
    if (!inOrder) {
      Long[] entries = new Long[to - from];
      Arrays.setAll(entries, i -> index[from + i]);
      Arrays.sort(entries, this::compare);
      for (int i = 0; i < entries.length; i++) {
        index[from + i] = entries[i];
      }
    }
    return to;
  }

  private int compare(long entry, long otherEntry) {
    return one.read(tallies, (int) entry).compareTo(other.read(tallies, (int) otherEntry));
  }
}
