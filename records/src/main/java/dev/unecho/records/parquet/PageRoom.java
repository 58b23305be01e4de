package dev.unecho.records.parquet;

import dev.unecho.records.TemporaryFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The memory and the temporary files that all readers of one table share. Any thread. */
final class PageRoom implements AutoCloseable {
  /** The most that has to be in memory in one piece: a page that the library decodes. */
  static final int MAX_PIECE_BYTES = 32 << 20;

  private static final long MEMORY_BYTES = 32 << 20;

  private final Path directory;
  private final List<FileChannel> files = new ArrayList<>();
  private long freeBytes = MEMORY_BYTES;

  PageRoom(Path directory) {
    this.directory = directory;
  }

  Path directory() {
    return directory;
  }

  /** Returns whether the caller may keep so many more bytes in memory. */
  synchronized boolean take(long bytes) {
    boolean granted = bytes <= freeBytes;
    freeBytes -= granted ? bytes : 0;
    return granted;
  }

  /** Opens a file that lasts as long as this room. */
  synchronized FileChannel newFile() throws IOException {
    FileChannel file = TemporaryFile.open(directory);
    files.add(file);
    return file;
  }

  @Override
  public synchronized void close() {
    files.forEach(ParquetFile::release);
  }
}
