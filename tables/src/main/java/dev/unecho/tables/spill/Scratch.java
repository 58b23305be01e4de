package dev.unecho.tables.spill;

import dev.unecho.records.RecordException;
import dev.unecho.records.TemporaryFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One range of addresses, of which the first lie in memory off the heap and the rest in a temporary
 * file, which has a hole in their place. Any thread may use it, on ranges that it has reserved or
 * been handed.
 */
public final class Scratch implements Closeable {
  private static final int SLAB_BYTES = 4 << 20;
  private static final long DEFAULT_MEMORY_BYTES = 1 << 30;

  private final @Nullable Long givenBytes;
  private long sharedBytes;
  private long setAsideBytes;
  private long memoryBytes;
  private final Path directory;
  private final Map<Long, ByteBuffer> slabs = new ConcurrentHashMap<>();
  private final AtomicLong reserved = new AtomicLong();
  private @Nullable FileChannel file;

  /** Takes memory only as it is used, and opens a file in the directory only when that runs out. */
  public Scratch(@Nullable Long givenBytes, Path directory) {
    this.givenBytes = givenBytes;
    this.directory = directory;
    sharedBytes = givenBytes == null ? DEFAULT_MEMORY_BYTES : givenBytes;
    memoryBytes = sharedBytes;
  }

  /**
   * Makes do with what another leaves of the memory that was given, and moves any excess to disk.
   * Call it while no other thread uses this.
   */
  public void shareWith(LongUnaryOperator other) {
    if (givenBytes != null) {
      sharedBytes = Math.min(sharedBytes, other.applyAsLong(givenBytes));
      shrink();
    }
  }

  /**
   * Gives up so much in all, beyond what is shared, or returns false if that leaves nothing. Call
   * it while no other thread uses this.
   */
  public boolean setAside(long bytes) {
    if (givenBytes == null) {
      return true;
    }
    if (bytes >= sharedBytes) {
      return false;
    }
    setAsideBytes = Math.max(setAsideBytes, bytes);
    shrink();
    return true;
  }

  private void shrink() {
    long left = Math.max(1, sharedBytes - setAsideBytes);
    if (left >= memoryBytes) {
      return;
    }
    slabs.forEach((index, slab) -> spillExcess(index * SLAB_BYTES, slab, left));
    memoryBytes = left;
    if (slabs.keySet().removeIf(index -> index * SLAB_BYTES >= left)) {
      // Nothing else frees direct memory.
      System.gc();
    }
  }

  /** A slab may reach past the memory in use. That part is stale: the file has its addresses. */
  private void spillExcess(long start, ByteBuffer slab, long left) {
    int used = (int) Math.min(slab.capacity(), memoryBytes - start);
    int kept = (int) Math.max(0, Math.min(used, left - start));
    for (ByteBuffer excess = slab.duplicate().limit(used).position(kept); excess.hasRemaining(); ) {
      spill(excess, start + excess.position());
    }
  }

  /** Returns how much went to disk. */
  public long spilledBytes() {
    return Math.max(0, reserved.get() - memoryBytes);
  }

  /** Returns where temporary files go. */
  public Path directory() {
    return directory;
  }

  long memoryBytes() {
    return memoryBytes;
  }

  /** Gives up all addresses, so that their memory and their part of the file serve again. */
  void clear() {
    reserved.set(0);
  }

  long reserve(long length) {
    return reserved.getAndAdd(length);
  }

  void write(long address, byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      long at = address + done;
      int count = span(at, length - done);
      if (at < memoryBytes) {
        slab(at).put((int) (at % SLAB_BYTES), bytes, offset + done, count);
      } else {
        count = spill(ByteBuffer.wrap(bytes, offset + done, count), at);
      }
      done += count;
    }
  }

  void read(long address, byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      long at = address + done;
      int count = span(at, length - done);
      if (at < memoryBytes) {
        slab(at).get((int) (at % SLAB_BYTES), bytes, offset + done, count);
      } else {
        count = file().read(ByteBuffer.wrap(bytes, offset + done, count), at);
      }
      if (count < 0) {
        throw new EOFException("a temporary file was cut short");
      }
      done += count;
    }
  }

  /** How many of the wanted bytes lie together, in one slab or in the file. */
  private int span(long address, int wanted) {
    long room = Math.min(SLAB_BYTES - address % SLAB_BYTES, memoryBytes - address);
    return (int) Math.min(wanted, room > 0 ? room : wanted);
  }

  private ByteBuffer slab(long address) {
    return slabs.computeIfAbsent(
        address / SLAB_BYTES,
        index ->
            ByteBuffer.allocateDirect(
                (int) Math.min(SLAB_BYTES, memoryBytes - index * SLAB_BYTES)));
  }

  private int spill(ByteBuffer bytes, long position) {
    try {
      return file().write(bytes, position);
    } catch (IOException e) {
      throw RecordException.failure(
          "cannot spill to %s (%s); raise --memory or name another --temp-dir"
              .formatted(directory, e.getMessage()),
          e);
    }
  }

  private synchronized FileChannel file() throws IOException {
    if (file == null) {
      file = TemporaryFile.open(directory);
    }
    return file;
  }

  @Override
  public synchronized void close() throws IOException {
    slabs.clear();
    if (file != null) {
      file.close();
    }
  }
}
