package dev.unecho.records.parquet;

import dev.unecho.records.RecordException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.LongPredicate;

/**
 * One inflated page after another. A page lies in memory if the {@link PageRoom} allows. If not, it
 * lies in a temporary file and is seen through a small window. One thread at a time.
 */
final class PageBytes extends OutputStream {
  private static final int MAX_WINDOW_BYTES = 16 << 10;
  private static final int LOOKUP_BYTES = 512;

  private final PageRoom room;
  private final LongPredicate mayHold;
  private final int windowBytes;
  private long placeInFile;
  private long roomInFile;
  private boolean onDisk;
  private byte[] window = new byte[0];
  private int windowStart;
  private int windowEnd;
  private int length;
  private int mostBytes;

  PageBytes(PageRoom room) {
    this(room, room::take);
  }

  /** Asks {@code mayHold} before it takes more memory than a window. */
  PageBytes(PageRoom room, LongPredicate mayHold) {
    this.mayHold = mayHold;
    this.room = room;
    windowBytes = Math.min(MAX_WINDOW_BYTES, room.columnBytes());
  }

  /** Begins a page of at most so many bytes. */
  void begin(int most) {
    long capacity = most + most / 16L;
    if (most > window.length && (most <= windowBytes || mayHold.test(capacity - window.length))) {
      window = new byte[(int) capacity];
    }
    onDisk = most > window.length;
    if (onDisk && most > roomInFile) {
      roomInFile = 2L * most;
      placeInFile = room.reserve(roomInFile);
    }
    mostBytes = most;
    length = 0;
    windowStart = 0;
    windowEnd = 0;
  }

  boolean isInMemory() {
    return !onDisk;
  }

  int length() {
    return length;
  }

  /** Lengthens a page in memory, and returns where in {@link #bytes} the caller is to fill it. */
  int claim(int count) {
    int at = Objects.checkFromIndexSize(length, count, mostBytes);
    length += count;
    windowEnd = onDisk ? 0 : length;
    return at;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    int at = claim(count);
    if (!onDisk) {
      System.arraycopy(bytes, offset, window, at, count);
      return;
    }
    try {
      for (int done = 0; done < count; ) {
        int part = Math.min(count - done, FileSlice.MAX_TRANSFER_BYTES);
        done +=
            room.pages()
                .write(ByteBuffer.wrap(bytes, offset + done, part), placeInFile + at + done);
      }
    } catch (IOException e) {
      throw RecordException.cannot("keep a large Parquet page in " + room.directory(), e);
    }
  }

  private InputStream slice(int position, int count) throws IOException {
    return new FileSlice(room.pages(), placeInFile + position, count);
  }

  /** The array that {@link #at} points into. */
  byte[] bytes() {
    return window;
  }

  /** Brings a range of the page into {@link #bytes} until the next call, and returns its index. */
  int at(int position, int count) {
    if (position < windowStart || count > windowEnd - position || count < 0) {
      slide(position, count);
    }
    return position - windowStart;
  }

  int intAt(int position) {
    int at = at(position, Integer.BYTES);
    return Plain.intAt(window, at);
  }

  /** Where the value at a position ends, given its width as {@link Plain} has it. */
  int endOfValue(int position, int width) {
    int start = width == Plain.VARIABLE ? position + Integer.BYTES : position;
    int size = width == Plain.VARIABLE ? intAt(position) : width;
    return Objects.checkFromIndexSize(start, size, length) + size;
  }

  /** Reads far ahead only if the reader goes on from where it was, and not in a dictionary. */
  private void slide(int position, int count) {
    Objects.checkFromIndexSize(position, count, length);
    boolean onward = position >= windowStart && position <= windowEnd;
    int ahead =
        Math.min(onward ? windowBytes : Math.min(windowBytes, LOOKUP_BYTES), length - position);
    int wanted = Math.max(count, ahead);
    try {
      if (wanted > window.length) {
        window = newPiece(wanted, "a value");
      }
      slice(position, wanted).readNBytes(window, 0, wanted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    windowStart = position;
    windowEnd = position + wanted;
  }

  /** A range as a stream, which is good until the next page. */
  InputStream stream(int position, int count) throws IOException {
    Objects.checkFromIndexSize(position, count, length);
    return onDisk
        ? new BufferedInputStream(slice(position, count), windowBytes / 2)
        : new ByteArrayInputStream(window, position, count);
  }

  /** A range in one piece, for a decoder that cannot do with less. */
  ByteBuffer whole(int position, int count) throws IOException {
    Objects.checkFromIndexSize(position, count, length);
    if (!onDisk) {
      return ByteBuffer.wrap(window, position, count).slice();
    }
    byte[] piece = newPiece(count, "a page in an encoding that cannot be read in parts");
    slice(position, count).readNBytes(piece, 0, count);
    return ByteBuffer.wrap(piece);
  }

  private static byte[] newPiece(int count, String what) throws IOException {
    if (count > PageRoom.MAX_PIECE_BYTES) {
      throw PageRoom.tooLarge(what);
    }
    return new byte[count];
  }
}
