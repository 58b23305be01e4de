package dev.unecho.records;

import org.jspecify.annotations.Nullable;

/** Knows where one format's records end. A {@link Framer} owns it and keeps its bytes. */
abstract class Cutter {
  /** The line on which the next record starts. */
  long line;

  /** How much of the unfinished record has been looked at, so that none is looked at twice. */
  int scanned;

  Cutter(long firstLine) {
    line = firstLine;
  }

  /**
   * Adds the whole records in {@code work}, from {@code from} on, to {@code out}, and returns where
   * the rest starts. The next call finds that rest at its {@code from}.
   *
   * @param last whether the stream ends here, so that there must be no rest
   */
  abstract int cut(ByteBuilder work, int from, boolean last, Chunk out);

  /** Whether records stay as they are, so that {@code work} may be the chunk's own bytes. */
  boolean cutsInPlace() {
    return true;
  }

  /** Whether the last cut stopped early, so that the rest must be cut before more is added. */
  boolean isBehind() {
    return false;
  }

  /** The cutter that is to take over from here, if any. */
  @Nullable Cutter successor() {
    return null;
  }

  /** What shows that the stream may not end here, as a clause, if anything does. */
  @Nullable String truncation() {
    return null;
  }

  /** What to look for when a record is too long. */
  abstract String tooLongHint();

  final RecordException tooLong(Chunk out) {
    return RecordException.failure(
        "%s: the record is longer than the limit of %d MiB; %s"
            .formatted(out.whereLine(line), Limits.RECORD_BYTES >> 20, tooLongHint()));
  }

  /** Adds a record, with its line ending, as it stands. */
  final void emit(ByteBuilder work, int start, int end, Chunk out) {
    if (end - start > Limits.RECORD_BYTES
        && Chunk.contentEnd(work.bytes(), start, end) - start > Limits.RECORD_BYTES) {
      throw tooLong(out);
    }
    if (work == out.data()) {
      out.mark(start, end, line);
    } else {
      out.add(work.bytes(), start, end - start, line);
    }
  }

  /** Whether the line that ends before {@code end} ends in CR LF. */
  static boolean endsInCrLf(byte[] bytes, int from, int end) {
    return end - from >= 2 && bytes[end - 1] == '\n' && bytes[end - 2] == '\r';
  }

  /** Ends an unfinished last line with LF, or with CR LF if the line before it ended so. */
  static void endLine(ByteBuilder work, boolean crLf) {
    if (crLf && work.bytes()[work.length() - 1] != '\r') {
      work.append('\r');
    }
    work.append('\n');
  }
}
