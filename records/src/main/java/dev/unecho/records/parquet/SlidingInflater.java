package dev.unecho.records.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Inflates a block of Snappy or LZ4 from a stream into a page. The libraries want both sides whole
 * in memory, and a page may have hundreds of megabytes. One thread.
 *
 * <p>Both formats alternate literal bytes with copies of earlier output. Input and output share an
 * array, so that a short literal and a short copy are one move from a computed place. A branch
 * between them would be mispredicted so often as to double the time.
 *
 * <pre>
 * | the latest output: 256 KiB | the next input: 64 KiB |
 * </pre>
 */
final class SlidingInflater {
  private static final int HISTORY_BYTES = 64 << 10;
  private static final int OUTPUT_BYTES = 4 * HISTORY_BYTES;
  private static final int MOVE_BYTES = 4 * Long.BYTES;
  private static final int SNAPPY_SHORT_LITERAL = 60;
  private static final int LZ4_LONG = 15;
  private static final int MIN_COPY_BYTES = 4;

  /** By Snappy's tag: the bytes that it stands for, and those that it takes. */
  private static final int[] LENGTHS = new int[1 << Byte.SIZE];

  private static final int[] SIZES = new int[1 << Byte.SIZE];

  /** By Snappy's tag: which of the next bytes are a distance, and what the tag adds to that. */
  private static final int[] DISTANCE_MASKS = {0, 0xFF, 0xFFFF, 0};

  private static final int[] DISTANCES = new int[1 << Byte.SIZE];

  static {
    for (int tag = 0; tag < LENGTHS.length; tag++) {
      int kind = tag & 3;
      LENGTHS[tag] = kind == 1 ? MIN_COPY_BYTES + (tag >> 2 & 7) : (tag >> 2) + 1;
      SIZES[tag] = 1 + (kind == 0 ? LENGTHS[tag] : 1 << (kind - 1));
      DISTANCES[tag] = kind == 1 ? (tag >> 5) << Byte.SIZE : 0;
    }
  }

  private final byte[] bytes = new byte[OUTPUT_BYTES + HISTORY_BYTES];
  private InputStream in = InputStream.nullInputStream();
  private @Nullable PageBytes page;
  private int inputAt;
  private int inputEnd;
  private int written;
  private int outputEnd;

  private void begin(InputStream from, PageBytes into) {
    in = from;
    page = into;
    inputAt = inputEnd;
    written = 0;
    outputEnd = 0;
  }

  void inflateSnappy(InputStream from, PageBytes into) throws IOException {
    begin(from, into);
    // The block opens with its length, which the page's header has given already.
    boolean inLength = true;
    while (inLength) {
      inLength = next() > Byte.MAX_VALUE;
    }
    while (hasInput()) {
      int tag = next();
      int length = LENGTHS[tag];
      if ((tag & 3) != 0) {
        copy(DISTANCES[tag] + number(SIZES[tag] - 1), length);
      } else {
        literal(
            length <= SNAPPY_SHORT_LITERAL ? length : 1 + number(length - SNAPPY_SHORT_LITERAL));
      }
      moveShortOnes();
    }
    flush();
  }

  /** Goes on until an element is long, overlaps itself, reaches far, or is near a buffer's end. */
  private void moveShortOnes() {
    byte[] buffer = bytes;
    int at = inputAt;
    int to = outputEnd;
    for (int last = inputEnd - MOVE_BYTES; at < last && to <= OUTPUT_BYTES - MOVE_BYTES; ) {
      int word = Plain.intAt(buffer, at);
      int tag = word & 0xFF;
      int distance = DISTANCES[tag] + (word >>> Byte.SIZE & DISTANCE_MASKS[tag & 3]);
      int ifLiteral = ((tag & 3) - 1) >> (Integer.SIZE - 1);
      int from = ((at + 1) & ifLiteral) | ((to - distance) & ~ifLiteral);
      if (((MOVE_BYTES - LENGTHS[tag]) | ((distance - LENGTHS[tag]) & ~ifLiteral) | from) < 0) {
        break;
      }
      move(buffer, from, to);
      at += SIZES[tag];
      to += LENGTHS[tag];
    }
    inputAt = at;
    outputEnd = to;
  }

  private static void move(byte[] buffer, int from, int to) {
    long first = Plain.longAt(buffer, from);
    long second = Plain.longAt(buffer, from + Long.BYTES);
    long third = Plain.longAt(buffer, from + 2 * Long.BYTES);
    long fourth = Plain.longAt(buffer, from + 3 * Long.BYTES);
    Plain.putLong(buffer, to, first);
    Plain.putLong(buffer, to + Long.BYTES, second);
    Plain.putLong(buffer, to + 2 * Long.BYTES, third);
    Plain.putLong(buffer, to + 3 * Long.BYTES, fourth);
  }

  void inflateLz4(InputStream from, PageBytes into) throws IOException {
    begin(from, into);
    while (hasInput()) {
      int token = next();
      literal(lz4Length(token >> 4));
      if (hasInput()) {
        copy(number(Short.BYTES), MIN_COPY_BYTES + lz4Length(token & LZ4_LONG));
      }
    }
    flush();
  }

  private long lz4Length(int first) throws IOException {
    long length = first;
    for (boolean more = first == LZ4_LONG; more; ) {
      int part = next();
      length += part;
      more = part == 0xFF;
    }
    return length;
  }

  private void literal(long length) throws IOException {
    for (long left = length; left > 0; ) {
      requireInput();
      int count = Math.min(room(left), inputEnd - inputAt);
      System.arraycopy(bytes, inputAt, bytes, outputEnd, count);
      inputAt += count;
      outputEnd += count;
      left -= count;
    }
  }

  private void copy(long distance, long length) throws IOException {
    if (distance == 0 || distance > page().length() - written + outputEnd) {
      throw new IOException("a page is damaged");
    }
    for (long left = length; left > 0; ) {
      int count = room(left);
      int from = outputEnd - (int) distance;
      left -= count;
      if (from < 0) {
        fetch(from, count);
        continue;
      }
      // A copy may overlap itself, and so repeat a pattern. Each step doubles what there is of it.
      for (int end = outputEnd + count; outputEnd < end; ) {
        int step = Math.min(outputEnd - from, end - outputEnd);
        System.arraycopy(bytes, from, bytes, outputEnd, step);
        outputEnd += step;
      }
    }
  }

  /** Snappy may reach back past the history, for at most 64 bytes. */
  private void fetch(int from, int count) {
    int at = page().at(page().length() - written + from, count);
    System.arraycopy(page().bytes(), at, bytes, outputEnd, count);
    outputEnd += count;
  }

  private PageBytes page() {
    return Objects.requireNonNull(page);
  }

  /** Returns for how many of the wanted bytes there is room, at least one. */
  private int room(long wanted) {
    if (outputEnd == OUTPUT_BYTES) {
      flush();
      System.arraycopy(bytes, outputEnd - HISTORY_BYTES, bytes, 0, HISTORY_BYTES);
      outputEnd = HISTORY_BYTES;
      written = HISTORY_BYTES;
    }
    return (int) Math.min(wanted, OUTPUT_BYTES - outputEnd);
  }

  private void flush() {
    page().write(bytes, written, outputEnd - written);
  }

  private long number(int width) throws IOException {
    long number = 0;
    for (int i = 0; i < width; i++) {
      number |= (long) next() << (Byte.SIZE * i);
    }
    return number;
  }

  private int next() throws IOException {
    requireInput();
    return Byte.toUnsignedInt(bytes[inputAt++]);
  }

  private void requireInput() throws IOException {
    if (!hasInput()) {
      throw new EOFException("a page is cut short");
    }
  }

  private boolean hasInput() throws IOException {
    if (inputAt == inputEnd) {
      inputAt = OUTPUT_BYTES;
      inputEnd = inputAt + in.readNBytes(bytes, inputAt, HISTORY_BYTES);
    }
    return inputAt < inputEnd;
  }
}
