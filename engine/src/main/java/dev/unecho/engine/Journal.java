package dev.unecho.engine;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.agrona.BitUtil;
import org.agrona.collections.LongArrayList;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The changes whose records are not yet delivered, each written before it is made. A change names
 * its entry by key and time, never by address, so it can be undone after the entry has moved, and
 * undoing it twice does no harm.
 *
 * <pre>
 *   journal:  | head (8) ... | committed (8) ... | ring of changes | room for one that overruns |
 *   change:   | check (4) | kind (2) | entry header (2) | key, padded | time (8) | time before (8) |
 *   head and committed:  | check (24 bits) | position (40) |
 * </pre>
 *
 * <p>The shard's thread owns the journal, but for {@link #commit}.
 */
final class Journal implements AutoCloseable {
  /** What a change did to its entry. */
  enum Kind {
    APPENDED(0),
    MOVED_FIRST(1),
    MOVED_LAST(2);

    private final short code;

    Kind(int code) {
      this.code = (short) code;
    }
  }

  /** Takes back one change, to the entry of the batch's only key. */
  interface Undo {
    void undo(KeyBatch key, Track track, Kind kind, long timeMicros, long beforeMicros);
  }

  private static final Kind[] KINDS = {Kind.APPENDED, Kind.MOVED_FIRST, Kind.MOVED_LAST};
  private static final int HEAD = 0;
  private static final int COMMITTED = BitUtil.CACHE_LINE_LENGTH;
  private static final int RING = 2 * BitUtil.CACHE_LINE_LENGTH;
  private static final int KIND = 4;
  private static final int ENTRY = 6;
  private static final int MAX_CHANGE_BYTES = changeBytes(KeyForm.MAX_PLAIN_BYTES);
  private static final int POSITION_BITS = 40;
  private static final long POSITION_MASK = (1L << POSITION_BITS) - 1;

  private static final int LEAST_CAPACITY = 4 << 10;

  /** For all shards: so much that a file seldom has to grow, which a full disk would prevent. */
  private static final int SHARED_FILE_CAPACITY = 4 << 20;

  private static final int MAX_CAPACITY = 1 << 30;

  private final @Nullable Path file;
  private Region region;
  private UnsafeBuffer buffer;
  private int capacity;
  private long head;
  private volatile long committed;

  /** How far the head can go before it must look at {@link #committed} again. */
  private long limit;

  private Journal(@Nullable Path file, Region region) {
    this.file = file;
    this.region = region;
    buffer = region.buffer();
    capacity = buffer.capacity() - bytes(0);
  }

  static Journal inMemory() {
    return new Journal(null, Region.inMemory(bytes(LEAST_CAPACITY)));
  }

  static Journal create(Path file, int shards) throws IOException {
    var journal = new Journal(file, Region.inMemory(bytes(0)));
    journal.moveTo(BitUtil.findNextPositivePowerOfTwo(SHARED_FILE_CAPACITY / shards));
    return journal;
  }

  /** Opens what a killed process left, or returns null if any of it is missing or damaged. */
  static @Nullable Journal recover(Path file, KeyBatch key) throws IOException {
    long capacity = Files.exists(file) ? Files.size(file) - bytes(0) : 0;
    if (capacity < LEAST_CAPACITY || capacity > MAX_CAPACITY || Long.bitCount(capacity) != 1) {
      return null;
    }
    var journal = new Journal(file, Region.mapping(file, bytes((int) capacity)));
    if (journal.resume(key)) {
      return journal;
    }
    journal.close();
    return null;
  }

  /** The mark that covers all changes so far. */
  long mark() {
    return head;
  }

  void write(Kind kind, KeyBatch keys, int index, Track track, long timeMicros, long beforeMicros) {
    int header = keys.header(index) | track.flag();
    int bytes = changeBytes(Entry.keyBytes(header));
    if (head + bytes > limit) {
      makeRoom(bytes);
    }
    int at = offset(head);
    buffer.putInt(at, check(head, keys.hash(index), kind.code, header, timeMicros, beforeMicros));
    buffer.putShort(at + KIND, kind.code);
    Entry.writeKey(entry(at), header, keys.bytes(), keys.offset(index));
    buffer.putLong(at + bytes - 2 * Long.BYTES, timeMicros);
    buffer.putLong(at + bytes - Long.BYTES, beforeMicros);
    head += bytes;
    buffer.putLongRelease(HEAD, sealed(head));
    VarHandle.storeStoreFence();
  }

  synchronized void commit(long mark) {
    State.Part.checkMark(mark, head);
    if (mark > committed) {
      buffer.putLongRelease(COMMITTED, sealed(mark));
      committed = mark;
    }
  }

  /** Undoes all that is not committed, the newest first. */
  synchronized void rollBack(Tracks tracks, KeyBatch key, Undo undo) {
    var offsets = new LongArrayList();
    for (long position = committed; position < head; position += bytesAt(offset(position))) {
      offsets.addLong(offset(position));
    }
    for (int change = offsets.size() - 1; change >= 0; change--) {
      int at = (int) offsets.getLong(change);
      key.load(entry(at));
      undo.undo(key, tracks.at(entry(at)), KINDS[buffer.getShort(at + KIND)], time(at), before(at));
    }
    commit(head);
  }

  @Override
  public synchronized void close() {
    committed = Long.MAX_VALUE;
    region.close();
  }

  private boolean resume(KeyBatch key) {
    long sealedHead = buffer.getLong(HEAD);
    long sealedCommitted = buffer.getLong(COMMITTED);
    long position = sealedCommitted & POSITION_MASK;
    committed = position;
    head = position + ((sealedHead - position) & POSITION_MASK);
    if (sealedHead != sealed(head) || sealedCommitted != sealed(position)) {
      return false;
    }
    while (position < head && isWhole(position, key)) {
      position += bytesAt(offset(position));
    }
    return position == head;
  }

  private boolean isWhole(long position, KeyBatch key) {
    int at = offset(position);
    int header = Entry.header(entry(at));
    if (Entry.keyBytes(header) > KeyForm.MAX_PLAIN_BYTES) {
      return false;
    }
    key.load(entry(at));
    int kind = buffer.getShort(at + KIND);
    return buffer.getInt(at) == check(position, key.hash(0), kind, header, time(at), before(at));
  }

  private synchronized void makeRoom(int bytes) {
    if (head + bytes > committed + capacity) {
      if (capacity == MAX_CAPACITY) {
        throw new StateException("too many keys await delivery; commit more often", null);
      }
      try {
        moveTo(2 * capacity);
      } catch (IOException e) {
        throw StateException.of("cannot enlarge the journal " + file, e);
      }
    }
    limit = committed + capacity;
  }

  /**
   * Copies the open changes to a ring of another size, which then replaces this one in one step.
   */
  private void moveTo(int newCapacity) throws IOException {
    Path next = file == null ? null : file.resolveSibling(file.getFileName() + ".next");
    Region larger;
    if (next == null) {
      larger = Region.inMemory(bytes(newCapacity));
    } else {
      Files.deleteIfExists(next);
      larger = Region.mapping(next, bytes(newCapacity));
    }
    for (long position = committed; position < head; position += bytesAt(offset(position))) {
      int at = offset(position);
      larger.buffer().putBytes(offset(position, newCapacity), buffer, at, bytesAt(at));
    }
    larger.buffer().putLong(HEAD, sealed(head));
    larger.buffer().putLong(COMMITTED, sealed(committed));
    if (next != null) {
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
    region.close();
    region = larger;
    buffer = larger.buffer();
    capacity = newCapacity;
  }

  private long entry(int at) {
    return buffer.addressOffset() + at + ENTRY;
  }

  private long time(int at) {
    return buffer.getLong(at + bytesAt(at) - 2 * Long.BYTES);
  }

  private long before(int at) {
    return buffer.getLong(at + bytesAt(at) - Long.BYTES);
  }

  private int bytesAt(int at) {
    return changeBytes(Entry.keyBytes(Entry.header(entry(at))));
  }

  private int offset(long position) {
    return offset(position, capacity);
  }

  private static int offset(long position, int capacity) {
    return RING + (int) (position & (capacity - 1));
  }

  private static int changeBytes(int keyBytes) {
    return ENTRY + Entry.HEADER_BYTES + BitUtil.align(keyBytes, Long.BYTES) + 2 * Long.BYTES;
  }

  private static int bytes(int capacity) {
    return RING + capacity + MAX_CHANGE_BYTES;
  }

  /** The position counts, so that a change from an earlier lap of the ring does not pass. */
  private static int check(long position, long hash, int kind, int header, long time, long before) {
    return Entry.checksum(
        hash + (position << Integer.SIZE), kind << Character.SIZE | header, time, before);
  }

  private static long sealed(long position) {
    long low = position & POSITION_MASK;
    return ((low + 1) * 0x9E3779B97F4A7C15L & ~POSITION_MASK) | low;
  }
}
