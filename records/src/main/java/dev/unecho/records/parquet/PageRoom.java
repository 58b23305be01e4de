package dev.unecho.records.parquet;

import dev.unecho.records.TemporaryFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory and the temporary files that all readers of one table share. Any thread. */
final class PageRoom implements AutoCloseable {
  /**
   * The most that has to be in memory in one piece: a page that the library decodes, or a part of a
   * footer.
   */
  static final int MAX_PIECE_BYTES = 32 << 20;

  private static final long MEMORY_BYTES = 32 << 20;

  /** Indexes of dictionaries are kept apart, since each spares many reads of a page on disk. */
  private static final long INDEX_BYTES = 16 << 20;

  private static final int COLUMN_OVERHEAD_BYTES = 12 << 10;

  /** What each reader may hold beyond that, in windows, for all its columns. */
  private static final int SHARED_OUT_BYTES = 4 << 20;

  private static final int LEAST_COLUMN_BYTES = 1 << 10;

  private final Path directory;
  private final List<FileChannel> files = new ArrayList<>();
  private long freeBytes = MEMORY_BYTES;
  private long freeIndexBytes = INDEX_BYTES;
  private int columnBytes = SHARED_OUT_BYTES;
  private @Nullable FileChannel pages;
  private long pagesEnd;

  PageRoom(Path directory) {
    this.directory = directory;
  }

  static IOException tooLarge(String piece) {
    return new IOException(
        "%s is larger than the limit of %d MiB".formatted(piece, MAX_PIECE_BYTES >> 20));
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

  /** As {@link #take}, for a table with a number for each value of a dictionary. */
  synchronized boolean takeForIndex(long bytes) {
    boolean granted = bytes <= freeIndexBytes;
    freeIndexBytes -= granted ? bytes : 0;
    return granted;
  }

  /** Call it before any page is read. A wide table has less room for pages. */
  synchronized void shareOutAmong(int columns) {
    columnBytes = Math.max(LEAST_COLUMN_BYTES, SHARED_OUT_BYTES / Math.max(1, columns));
    freeBytes -= (long) columns * COLUMN_OVERHEAD_BYTES;
    freeIndexBytes += Math.min(0, freeBytes);
  }

  /** The most that a column may put in one buffer without asking. */
  int columnBytes() {
    return columnBytes;
  }

  /** The file for pages that memory cannot hold. */
  synchronized FileChannel pages() throws IOException {
    pages = pages == null ? newFile() : pages;
    return pages;
  }

  /** Returns where in {@link #pages} the caller may keep so many bytes. */
  synchronized long reserve(long bytes) {
    pagesEnd += bytes;
    return pagesEnd - bytes;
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
