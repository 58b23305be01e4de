package dev.unecho.tables.spill;

import dev.unecho.records.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A run of bytes in the scratch space. One thread writes and closes it; after that any may read it,
 * or change bytes that no other is using.
 */
public final class Spool extends OutputStream {
  private static final int BLOCK_BYTES = 256 << 10;

  private final Scratch scratch;
  private final byte[] tail = new byte[BLOCK_BYTES];
  private long[] blocks = new long[16];
  private long size;
  private boolean closed;

  /** Starts empty. */
  public Spool(Scratch scratch) {
    this.scratch = scratch;
  }

  public long size() {
    return size;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = span(size, length - done);
      System.arraycopy(bytes, offset + done, tail, (int) (size % BLOCK_BYTES), count);
      done += count;
      size += count;
      if (size % BLOCK_BYTES == 0) {
        store(BLOCK_BYTES);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed && size % BLOCK_BYTES > 0) {
      store((int) (size % BLOCK_BYTES));
    }
    closed = true;
  }

  private void store(int length) throws IOException {
    int block = (int) ((size - 1) / BLOCK_BYTES);
    if (block == blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * block);
    }
    blocks[block] = scratch.reserve(length);
    scratch.write(blocks[block], tail, 0, length);
  }

  /** Copies bytes out. */
  public void read(long position, byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0, count; done < length; done += count) {
      count = span(position + done, length - done);
      scratch.read(address(position + done), bytes, offset + done, count);
    }
  }

  /** Changes one byte. */
  public void set(long position, byte value) throws IOException {
    scratch.write(address(position), new byte[] {value}, 0, 1);
  }

  /** Returns a stream of all the bytes. */
  public InputStream newStream() {
    return new BulkInputStream() {
      private long position;

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = (int) Math.min(length, size - position);
        Spool.this.read(position, bytes, offset, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  private long address(long position) {
    return blocks[(int) (position / BLOCK_BYTES)] + position % BLOCK_BYTES;
  }

  private static int span(long position, int wanted) {
    return (int) Math.min(wanted, BLOCK_BYTES - position % BLOCK_BYTES);
  }
}
