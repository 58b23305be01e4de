package dev.unecho.pipeline.counts;

import dev.unecho.records.TemporaryFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.agrona.ExpandableArrayBuffer;

/** Sorted tallies in a temporary file that has no name, written once and then read once. */
final class TallyFile extends Run implements Closeable {
  private static final int BUFFER_BYTES = 32 << 10;

  /** How many merges the tallies have been through. */
  final int level;

  private final FileChannel file;
  private final ExpandableArrayBuffer buffer = new ExpandableArrayBuffer(BUFFER_BYTES);
  private int from;
  private int to;
  private long size;

  TallyFile(int level) throws IOException {
    this.level = level;
    file = TemporaryFile.open(TemporaryFile.defaultDirectory());
  }

  void add(Tally tally) throws IOException {
    if (to + tally.storedBytes() > buffer.capacity()) {
      flush();
    }
    tally.write(buffer, to);
    to += tally.storedBytes();
    size++;
  }

  private void flush() throws IOException {
    Channels.newOutputStream(file).write(buffer.byteArray(), 0, to);
    to = 0;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Ends the writing. */
  Run rewound() throws IOException {
    flush();
    file.position(0);
    return this;
  }

  @Override
  boolean advance() throws IOException {
    if (size == 0) {
      return false;
    }
    if (to - from < Tally.HEAD_BYTES || to - from < Tally.storedBytes(buffer, from)) {
      refill();
    }
    from += head.read(buffer, from).storedBytes();
    size--;
    return true;
  }

  /** Each tally fits the buffer, since it was written from there. */
  private void refill() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(buffer.byteArray(), from, to - from).compact();
    do {
      if (file.read(bytes) < 0) {
        throw new EOFException();
      }
      to = bytes.position();
    } while (to < Tally.HEAD_BYTES || to < Tally.storedBytes(buffer, 0));
    from = 0;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
