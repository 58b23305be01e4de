package dev.unecho.loadgen.workload;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.LongArrayList;

/**
 * Numbers lines in order of first appearance. They are packed into blocks, since an object for each
 * would take many times a short line's size.
 *
 * <pre>
 *   extent:  | block (19 bits) | start (20) | length (25) |
 * </pre>
 *
 * <p>One thread numbers the lines, and then any may read them.
 */
final class DistinctLines {
  private static final int LENGTH_BITS = 25;
  private static final int START_BITS = 20;
  private static final int BLOCK_BYTES = (1 << START_BITS) - 1;
  private static final int NONE = -1;
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private final Int2IntHashMap numberByHash = new Int2IntHashMap(1 << 10, 0.8f, NONE);
  private final LongArrayList extents = new LongArrayList();
  private final List<byte[]> blocks = new ArrayList<>(List.of(new byte[0]));
  private int used;

  int numberOf(byte[] bytes, int start, int length) {
    // A line whose hash is taken by another has the next that is free.
    for (int hash = HASHER.hashBytesToInt(bytes, start, length); ; hash++) {
      int number = numberByHash.putIfAbsent(hash, extents.size());
      if (number == NONE) {
        keep(bytes, start, length);
        return extents.size() - 1;
      }
      long extent = extents.getLong(number);
      int from = start(extent);
      if (Arrays.equals(block(extent), from, from + length(number), bytes, start, start + length)) {
        return number;
      }
    }
  }

  int length(int number) {
    return (int) extents.getLong(number) & ((1 << LENGTH_BITS) - 1);
  }

  void write(int number, byte[] into, int offset) {
    long extent = extents.getLong(number);
    System.arraycopy(block(extent), start(extent), into, offset, length(number));
  }

  private void keep(byte[] bytes, int start, int length) {
    if (used + length > blocks.get(blocks.size() - 1).length) {
      blocks.add(new byte[Math.max(BLOCK_BYTES, length)]);
      used = 0;
    }
    int block = blocks.size() - 1;
    System.arraycopy(bytes, start, blocks.get(block), used, length);
    extents.addLong(((long) block << START_BITS | used) << LENGTH_BITS | length);
    used += length;
  }

  private byte[] block(long extent) {
    return blocks.get((int) (extent >>> (START_BITS + LENGTH_BITS)));
  }

  private static int start(long extent) {
    return (int) (extent >>> LENGTH_BITS) & ((1 << START_BITS) - 1);
  }
}
