package dev.unecho.tables.spill;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Numbered heaps of small items, in no order. Each is a chain of blocks in the scratch space, so
 * the Java heap holds only its last link.
 *
 * <pre>
 * block:  | link to the previous block: 8 | whole items ... |
 * link:   | address: 48 bits | length: 16 bits |     0 ends the chain
 * </pre>
 */
final class Bins {
  static final int MAX_BLOCK_BYTES = 16 << 10;
  private static final int LINK_BYTES = Long.BYTES;
  private static final int LENGTH_BITS = 16;
  private static final int MIN_BLOCK_BYTES = 256;
  private static final int FILLER_BYTES = 4 << 20;

  interface BlockVisitor {
    /** The items lie between the buffer's position and its limit. */
    void visit(ByteBuffer items) throws IOException;
  }

  private final Scratch scratch;
  private final AtomicLongArray lastLinks;
  private final AtomicLongArray sizes;
  private final int blockBytes;

  Bins(Scratch scratch, int count) {
    this.scratch = scratch;
    lastLinks = new AtomicLongArray(count);
    sizes = new AtomicLongArray(count);
    blockBytes = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, FILLER_BYTES / count));
  }

  /** The bytes of a bin's items, once every filler has been closed. */
  long size(int bin) {
    return sizes.get(bin);
  }

  /** Visits a bin's blocks, once every filler has been closed. */
  void read(int bin, BlockVisitor visitor) throws IOException {
    ByteBuffer block = ByteBuffer.allocate(blockBytes);
    for (long link = lastLinks.get(bin); link != 0; link = block.getLong(0)) {
      int length = (int) (link & ((1 << LENGTH_BITS) - 1));
      scratch.read(link >>> LENGTH_BITS, block.array(), 0, length);
      visitor.visit(block.limit(length).position(LINK_BYTES));
    }
  }

  /** One thread's open block for each bin, side by side in one array. */
  final class Filler {
    private byte[] blocks = new byte[lastLinks.length() * blockBytes];
    private final int[] itemBytes = new int[lastLinks.length()];

    byte[] blocks() {
      return blocks;
    }

    /** Returns where in {@link #blocks} the caller is to put an item of this length. */
    int claim(int bin, int length) throws IOException {
      if (LINK_BYTES + itemBytes[bin] + length > blockBytes) {
        flush(bin);
      }
      int at = bin * blockBytes + LINK_BYTES + itemBytes[bin];
      itemBytes[bin] += length;
      return at;
    }

    void close() throws IOException {
      for (int bin = 0; bin < itemBytes.length; bin++) {
        if (itemBytes[bin] > 0) {
          flush(bin);
        }
      }
      blocks = new byte[0];
    }

    private void flush(int bin) throws IOException {
      int length = LINK_BYTES + itemBytes[bin];
      long address = scratch.reserve(length);
      long previous = lastLinks.getAndSet(bin, address << LENGTH_BITS | length);
      ByteBuffer.wrap(blocks).putLong(bin * blockBytes, previous);
      scratch.write(address, blocks, bin * blockBytes, length);
      sizes.addAndGet(bin, itemBytes[bin]);
      itemBytes[bin] = 0;
    }
  }
}
