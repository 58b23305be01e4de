package dev.unecho.records.parquet;

import dev.unecho.records.RecordException;
import dev.unecho.records.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Bytes that wait for the end of an output, in a temporary file if they are many. One thread. */
final class Backlog {
  private static final int MEMORY_BYTES = 256 << 10;

  private final Path directory;
  private final ByteArrayOutputStream latest = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private long size;

  Backlog(Path directory) {
    this.directory = directory;
  }

  long size() {
    return size;
  }

  void add(byte[] bytes, int length) {
    latest.write(bytes, 0, length);
    size += length;
    if (size > MEMORY_BYTES) {
      try {
        file = file == null ? TemporaryFile.open(directory) : file;
        latest.writeTo(Channels.newOutputStream(file));
        latest.reset();
      } catch (IOException e) {
        throw RecordException.cannot("keep a large Parquet footer in " + directory, e);
      }
    }
  }

  /** Gives all that was added, once. Closing the stream gives up the file. */
  InputStream read() throws IOException {
    return file == null
        ? new ByteArrayInputStream(latest.toByteArray())
        : new BufferedInputStream(Channels.newInputStream(file.position(0)));
  }
}
