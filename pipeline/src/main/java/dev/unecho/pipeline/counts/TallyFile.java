package dev.unecho.pipeline.counts;

import dev.unecho.records.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Sorted tallies in a temporary file that has no name, written once and then read once. */
final class TallyFile implements Closeable {
  private static final int BUFFER_BYTES = 32 << 10;

  /** How many merges the tallies have been through. */
  final int level;

  private final FileChannel file;
  private final OutputStream out;
  private long size;

  TallyFile(int level) throws IOException {
    this.level = level;
    file = TemporaryFile.open(TemporaryFile.defaultDirectory());
    out = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
  }

  void add(Tally tally) throws IOException {
    tally.writeTo(out);
    size++;
  }

  long size() {
    return size;
  }

  /** Ends the writing. */
  Merge.Source read() throws IOException {
    out.flush();
    var in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    return () -> size-- > 0 ? Tally.readFrom(in) : null;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
