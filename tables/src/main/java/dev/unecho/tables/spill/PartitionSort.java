package dev.unecho.tables.spill;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Sorts one partition after another, and reports the rows that are beaten. One thread.
 *
 * <p>A partition that outgrows the cache is first split by hash. What is still too large has a key
 * with very many rows, and is sorted in runs. Both happen in a workspace that each partition uses
 * anew, so the spill file is written only once.
 */
final class PartitionSort implements Closeable {
  private static final int MIN_AREA_BYTES = 2 * Bins.MAX_BLOCK_BYTES;
  private static final int MAX_AREA_BYTES = 4 << 20;
  private static final int PARTS_PER_AREA = 8;
  private static final int MAX_PARTS = 256;
  private static final int RADIX_BITS = 8;

  private final boolean orderLosers;
  private final RankSort.Visitor visitor;
  private final int maxAreaBytes;
  private final Scratch workspace;
  private final Runs runs;

  private byte[] area = new byte[MIN_AREA_BYTES];
  private int areaBytes;

  /** For each entry, its hash above its offset in the area. */
  private long[] slots = new long[1024];

  private long[] spare = new long[0];
  private int count;

  private final byte[] best = new byte[Bins.MAX_BLOCK_BYTES];
  private long rank;

  /** The workspace is this one's to close. */
  PartitionSort(Scratch workspace, boolean orderLosers, RankSort.Visitor visitor) {
    this.workspace = workspace;
    this.orderLosers = orderLosers;
    this.visitor = visitor;
    maxAreaBytes =
        (int) Math.max(MIN_AREA_BYTES, Math.min(MAX_AREA_BYTES, workspace.memoryBytes()));
    runs = new Runs(workspace, maxAreaBytes / Bins.MAX_BLOCK_BYTES);
  }

  void sort(Bins partitions, int partition) throws IOException {
    long bytes = partitions.size(partition);
    if (bytes <= maxAreaBytes) {
      partitions.read(partition, this::add);
      finish();
      return;
    }
    int partCount = (int) Math.min(MAX_PARTS, bytes * PARTS_PER_AREA / maxAreaBytes);
    workspace.clear();
    Bins parts = new Bins(workspace, partCount);
    Bins.Filler filler = parts.new Filler();
    partitions.read(partition, entries -> split(entries, filler, partCount));
    filler.close();
    for (int part = 0; part < partCount; part++) {
      parts.read(part, this::add);
      finish();
    }
  }

  private static void split(ByteBuffer entries, Bins.Filler parts, int count) throws IOException {
    byte[] bytes = entries.array();
    int end = entries.arrayOffset() + entries.limit();
    for (int at = entries.arrayOffset() + entries.position(), length; at < end; at += length) {
      length = Entry.length(bytes, at);
      int part = (int) ((Integer.toUnsignedLong(Entry.hash(bytes, at)) * count) >>> Integer.SIZE);
      System.arraycopy(bytes, at, parts.blocks(), parts.claim(part, length), length);
    }
  }

  private void add(ByteBuffer entries) throws IOException {
    int length = entries.remaining();
    if (areaBytes + length > maxAreaBytes) {
      spillRun();
    }
    if (areaBytes + length > area.length) {
      area = Arrays.copyOf(area, Math.min(maxAreaBytes, 2 * area.length));
    }
    entries.get(area, areaBytes, length);
    for (int end = areaBytes + length;
        areaBytes < end;
        areaBytes += Entry.length(area, areaBytes)) {
      if (count == slots.length) {
        slots = Arrays.copyOf(slots, count + count / 2);
      }
      slots[count++] = (long) Entry.hash(area, areaBytes) << Integer.SIZE | areaBytes;
    }
  }

  /** Sorts and visits what was added. */
  private void finish() throws IOException {
    rank = 0;
    if (!runs.isEmpty()) {
      spillRun();
      runs.drain(this::visit);
      return;
    }
    sortByHash();
    for (int from = 0, to; from < count; from = to) {
      to = endOfHash(from);
      if (to - from > 1) {
        orderWithinHash(from, to);
        for (int i = from; i < to; i++) {
          visit(area, (int) slots[i]);
        }
      }
    }
    clear();
  }

  private void visit(byte[] bytes, int at) throws IOException {
    if (rank > 0 && Entry.sameKey(best, 0, bytes, at)) {
      visitor.beaten(
          Entry.row(bytes, at), ++rank, Entry.row(best, 0), Entry.sameRank(best, 0, bytes, at));
    } else {
      System.arraycopy(bytes, at, best, 0, Entry.length(bytes, at));
      rank = 1;
    }
  }

  private void spillRun() throws IOException {
    sortByHash();
    for (int from = 0, to; from < count; from = to) {
      to = endOfHash(from);
      orderWithinHash(from, to);
    }
    Runs.Writer run = runs.newRun(areaBytes);
    for (int i = 0; i < count; i++) {
      run.add(area, (int) slots[i]);
    }
    run.finish();
    clear();
  }

  private void clear() {
    count = 0;
    areaBytes = 0;
  }

  /** A radix sort, lowest digit first. */
  private void sortByHash() {
    if (spare.length < slots.length) {
      spare = new long[slots.length];
    }
    int mask = (1 << RADIX_BITS) - 1;
    for (int shift = Integer.SIZE; shift < Long.SIZE; shift += RADIX_BITS) {
      int[] starts = new int[mask + 2];
      for (int i = 0; i < count; i++) {
        starts[((int) (slots[i] >>> shift) & mask) + 1]++;
      }
      for (int digit = 0; digit <= mask; digit++) {
        starts[digit + 1] += starts[digit];
      }
      for (int i = 0; i < count; i++) {
        spare[starts[(int) (slots[i] >>> shift) & mask]++] = slots[i];
      }
      long[] sorted = spare;
      spare = slots;
      slots = sorted;
    }
  }

  private int endOfHash(int from) {
    int to = from + 1;
    while (to < count && (slots[to] ^ slots[from]) >>> Integer.SIZE == 0) {
      to++;
    }
    return to;
  }

  private void orderWithinHash(int from, int to) {
    if (orderLosers || !moveBestFirst(from, to)) {
      mergeSort(from, to);
    }
  }

  /** Returns false if different keys share the hash, so that they have yet to be parted. */
  private boolean moveBestFirst(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long slot = slots[i];
      if (!Entry.sameKey(area, (int) slots[from], area, (int) slot)) {
        return false;
      }
      if (precedes(slot, slots[from])) {
        slots[i] = slots[from];
        slots[from] = slot;
      }
    }
    return true;
  }

  /** The JDK sorts no primitives by a comparator. */
  private void mergeSort(int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(from, middle);
    mergeSort(middle, to);
    System.arraycopy(slots, from, spare, from, middle - from);
    for (int left = from, right = middle, out = from; left < middle; out++) {
      slots[out] =
          right < to && precedes(slots[right], spare[left]) ? slots[right++] : spare[left++];
    }
  }

  private boolean precedes(long slot, long other) {
    return Entry.compare(area, (int) slot, area, (int) other) < 0;
  }

  @Override
  public void close() throws IOException {
    workspace.close();
  }
}
