package dev.unecho.records;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one stream of bytes into records, however the bytes arrive. One thread at a time.
 *
 * <p>It drops a byte order mark, and ends a last record that lacks its line ending. A record past
 * {@link Limits#RECORD_BYTES} is a {@link RecordException}; the records before it are in the chunk,
 * and the framer is then of no further use.
 */
public final class Framer {
  static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int MOST_MOVED_BYTES = 64 << 10;

  /** A server has a framer for each connection, so an idle one must be small. */
  private static final int KEPT_BYTES = 16 << 10;

  private final ByteBuilder held = new ByteBuilder();
  private Cutter cutter;
  private boolean started;
  private boolean ended;

  Framer(Cutter cutter) {
    this.cutter = cutter;
  }

  /** Each line is a record. Blank lines are skipped, unless the format is {@link Format#LINES}. */
  public static Framer lines(Format format) {
    return new Framer(new LineCutter(format != Format.LINES, 1));
  }

  /** For NDJSON, arrays of records and pretty-printed records, which all come out one a line. */
  public static Framer json() {
    return new Framer(new JsonCutter());
  }

  /** Takes all of {@code in}, adds the records that it completes to {@code out}, holds the rest. */
  public void feed(ByteBuffer in, Chunk out) {
    int from = out.length();
    ByteBuilder work = workspace(out, in.remaining());
    work.append(in);
    cut(work, from, false, out);
  }

  /** Ends the stream: adds what is held to {@code out}. */
  public void finish(Chunk out) {
    cut(held, 0, true, out);
  }

  /** The length of the unfinished record. */
  public int heldBytes() {
    return held.length();
  }

  /** The length of the byte order mark that a range starts with, or 0. */
  static int byteOrderMarkLength(byte[] bytes, int from, int to) {
    int length = BYTE_ORDER_MARK.length;
    int end = Math.min(from + length, to);
    return Arrays.equals(bytes, from, end, BYTE_ORDER_MARK, 0, length) ? length : 0;
  }

  /** Why a finished stream must have been cut short, as a clause, or null if it may be whole. */
  @Nullable String truncation() {
    return cutter.truncation();
  }

  /** As {@link #feed}, with one read from a stream. At its end, finishes and returns false. */
  boolean feedFrom(InputStream in, int most, Chunk out) throws IOException {
    int from = out.length();
    ByteBuilder work = workspace(out, most);
    if (!cutter.isBehind()) {
      ended = !work.appendFrom(in, most);
    }
    cut(work, from, ended, out);
    return !ended || cutter.isBehind();
  }

  /**
   * New bytes go straight into the chunk, behind the held ones. Only when those are the greater
   * part do they stay put, so that a long record in small pieces is not copied again and again.
   */
  private ByteBuilder workspace(Chunk out, int incoming) {
    if (!cutter.cutsInPlace() || held.length() > Math.min(incoming, MOST_MOVED_BYTES)) {
      return held;
    }
    out.data().append(held.bytes(), 0, held.length());
    held.clear();
    return out.data();
  }

  private void cut(ByteBuilder work, int chunkLength, boolean last, Chunk out) {
    int rest = work == held ? 0 : chunkLength;
    if (!started) {
      int seen = Math.min(work.length() - rest, BYTE_ORDER_MARK.length);
      boolean marked = Arrays.equals(work.bytes(), rest, rest + seen, BYTE_ORDER_MARK, 0, seen);
      boolean whole = marked && seen == BYTE_ORDER_MARK.length;
      started = !marked || whole || last;
      rest += whole ? seen : 0;
    }
    if (started) {
      rest = cutter.cut(work, rest, last, out);
      Cutter successor = cutter.successor();
      if (successor != null) {
        cutter = successor;
        rest = cutter.cut(work, rest, last, out);
      }
    }
    hold(work, rest);
    if (!cutter.isBehind() && held.length() > Limits.RECORD_BYTES + "\r".length()) {
      throw cutter.tooLong(out);
    }
  }

  private void hold(ByteBuilder work, int rest) {
    if (work == held) {
      held.removeFirst(rest);
    } else {
      held.append(work.bytes(), rest, work.length() - rest);
      work.truncate(rest);
    }
    held.shrinkTo(cutter.cutsInPlace() ? KEPT_BYTES : ByteBuilder.KEPT_BYTES);
  }
}
