package dev.unecho.records.parquet;

import dev.unecho.records.BulkInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A range of a file as a stream. It leaves the channel as it is, so many may be open at once. */
final class FileSlice extends BulkInputStream {
  /** The JDK copies each read through a native buffer of its size, and keeps that buffer. */
  static final int MAX_TRANSFER_BYTES = 256 << 10;

  private final FileChannel channel;
  private final long end;
  private long position;

  FileSlice(FileChannel channel, long position, long length) {
    this.channel = channel;
    this.position = position;
    end = position + length;
  }

  /** Where in the file the next read begins. */
  long position() {
    return position;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (position >= end) {
      return -1;
    }
    int wanted = (int) Math.min(Math.min(length, MAX_TRANSFER_BYTES), end - position);
    int count = channel.read(ByteBuffer.wrap(bytes, offset, wanted), position);
    if (count < 0) {
      throw new EOFException("a page lies beyond its end");
    }
    position += count;
    return count;
  }
}
