package dev.unecho.records;

import org.jspecify.annotations.Nullable;

/**
 * Cuts arrays of records and pretty-printed records by matching brackets, and writes each on one
 * line. If the first line proves to be a record of its own, a {@link LineCutter} takes over.
 *
 * <p>A broken record must not swallow the good ones after it. So the scan notes the first later
 * line that opens an object no further in than the record itself did; if the record turns out to be
 * broken, it ends there, is given out unchanged, and is found unreadable by the parser.
 */
final class JsonCutter extends Cutter {
  private static final int MORE = -1;
  private static final int NONE = -1;

  private final JsonScanner validator = new JsonScanner();
  private @Nullable Cutter successor;
  private boolean first = true;
  private boolean inArray;
  private long arrayLine;
  private boolean afterBroken;

  /** Whether the last record ends in a bracket that is not its own, and so the array's. */
  private boolean tookBracket;

  /** How much white space has been passed on this line, while nothing else has. */
  private int indent;

  // The scan of the unfinished record. Places count from its start.
  private int depth;
  private boolean inString;
  private boolean broken;
  private boolean spansLines;
  private byte previous;
  private int lineStart = NONE;
  private int restart = NONE;

  JsonCutter() {
    super(1);
  }

  @Override
  boolean cutsInPlace() {
    return false;
  }

  @Override
  @Nullable Cutter successor() {
    return successor;
  }

  @Override
  @Nullable String truncation() {
    return inArray && !tookBracket
        ? "the array that opens on line " + arrayLine + " lacks its closing bracket"
        : null;
  }

  @Override
  String tooLongHint() {
    return "look for an unclosed bracket, or take the array of records out of its wrapper";
  }

  @Override
  int cut(ByteBuilder work, int from, boolean last, Chunk out) {
    byte[] bytes = work.bytes();
    int to = work.length();
    int at = from;
    while (true) {
      int gap = at;
      at = skipGap(bytes, at, to);
      // Until the layout is known, a first line's indentation may belong to its record.
      int lineFrom = first ? Math.max(gap, at - indent) : at;
      int next = at == to ? MORE : step(work, at, last, out);
      if (successor != null || next == MORE) {
        indent -= at - lineFrom;
        return last && at == to ? to : lineFrom;
      }
      at = next;
    }
  }

  /** Passes the white space and array punctuation between records. */
  private int skipGap(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      byte next = bytes[at];
      if (next == '\n') {
        line++;
        indent = 0;
      } else if (next == ']' && inArray) {
        inArray = false;
      } else if (JsonScanner.isSpace(next)) {
        indent++;
      } else if (next != ',' || first) {
        return at;
      }
    }
    return to;
  }

  /** Takes an array's opening or one record, and returns where it ends. */
  private int step(ByteBuilder work, int start, boolean last, Chunk out) {
    byte[] bytes = work.bytes();
    int to = work.length();
    if (bytes[start] == '[' && !inArray && depth == 0 && previous == 0) {
      int element = JsonScanner.skipSpace(bytes, start + Math.max(scanned, 1), to);
      scanned = element == to && !last ? to - start : 0;
      if (scanned > 0) {
        return MORE;
      }
      if (element < to && (bytes[element] == '{' || bytes[element] == ']')) {
        inArray = true;
        arrayLine = line;
        tookBracket = false;
        first = false;
        return start + 1;
      }
    }
    boolean bracketed = bytes[start] == '{' || bytes[start] == '[';
    if (first && !bracketed) {
      return handOver();
    }
    if (!first && !afterBroken && scanned == 0 && bytes[start] == '{') {
      // Nearly every record is whole and valid, which the scanner finds faster than the scan.
      int validEnd = validator.validEnd(bytes, start, to);
      if (validEnd != JsonScanner.NOT_VALID) {
        spansLines = Words.indexOfFar(bytes, start, validEnd, (byte) '\n') < validEnd;
        write(bytes, start, validEnd, spansLines, out);
        return validEnd;
      }
    }
    int end = scan(bytes, start, to, bracketed);
    if (end == MORE && !last) {
      return MORE;
    }
    return take(work, start, end, last, out);
  }

  private int take(ByteBuilder work, int start, int scanEnd, boolean last, Chunk out) {
    byte[] bytes = work.bytes();
    int to = work.length();
    int end = scanEnd == MORE ? to : scanEnd;
    boolean oneLine = !spansLines;
    boolean valid = oneLine || (!broken && validator.isValid(bytes, start, end));
    if (!valid && restart != NONE) {
      end = start + restart;
    }
    while (JsonScanner.isSpace(bytes[end - 1])) {
      end--;
    }
    if (first && Words.indexOf(bytes, start, end, (byte) '\n') == end) {
      int lineEnd = Words.indexOf(bytes, end, to, (byte) '\n');
      int next = JsonScanner.skipSpace(bytes, end, lineEnd);
      if (next == to && !last) {
        forgetScan();
        return MORE;
      }
      boolean listGoesOn = next < lineEnd && (bytes[next] == ',' || bytes[next] == '{');
      if (bytes[start] != '{' || !listGoesOn) {
        return handOver();
      }
    }
    afterBroken = !valid;
    write(bytes, start, end, valid && !oneLine, out);
    return end;
  }

  private int handOver() {
    successor = new LineCutter(true, line);
    return MORE;
  }

  /** Goes on with the record that starts at {@code start}. Returns its end, if that has come. */
  private int scan(byte[] bytes, int start, int to, boolean bracketed) {
    int at = start + scanned;
    for (; at < to; at++) {
      if (inString) {
        at = JsonScanner.skipPlainText(bytes, at, to);
        if (at == to || (bytes[at] == '\\' && at + 1 == to)) {
          break;
        }
        if (bytes[at] != '\n') {
          inString = bytes[at] != '"';
          at += bytes[at] == '\\' && bytes[at + 1] != '\n' ? 1 : 0;
          continue;
        }
        inString = false;
        broken = true;
      }
      byte next = bytes[at];
      if (!bracketed && (next == '\n' || (inArray && (next == ',' || next == ']')))) {
        return at;
      }
      note(next, at - start, bracketed);
      if (bracketed && (depth == 0 || (broken && restart != NONE))) {
        return at + 1;
      }
    }
    scanned = at - start;
    return MORE;
  }

  /** Follows one byte outside any string. */
  private void note(byte next, int place, boolean bracketed) {
    if (next == '\n') {
      lineStart = place + 1;
      spansLines = true;
    } else if (next == '"') {
      inString = true;
    } else if (next == '}' || next == ']') {
      depth--;
    } else if (bracketed && (next == '{' || next == '[')) {
      depth++;
      if (next == '{' && restart == NONE && lineStart != NONE && place - lineStart <= indent) {
        restart = lineStart;
      }
      boolean misplaced = place > 0 && previous != ':' && previous != ',' && previous != '[';
      broken |= misplaced || (depth > Limits.NESTING && restart != NONE);
    }
    if (!JsonScanner.isSpace(next)) {
      previous = next;
      lineStart = NONE;
    }
  }

  private void write(byte[] bytes, int start, int end, boolean compact, Chunk out) {
    if (end - start > Limits.RECORD_BYTES) {
      throw tooLong(out);
    }
    tookBracket =
        bytes[end - 1] == ']'
            && validator.validEnd(bytes, start, end) == JsonScanner.NOT_VALID
            && !validator.endedEarly();
    ByteBuilder data = out.data();
    int recordStart = data.length();
    if (compact) {
      JsonText.compact(bytes, start, end, data);
    } else {
      data.append(bytes, start, end - start);
    }
    data.append('\n');
    out.mark(recordStart, data.length(), line);
    line += spansLines ? Words.count(bytes, start, end, (byte) '\n') : 0;
    first = false;
    forgetScan();
  }

  private void forgetScan() {
    scanned = 0;
    depth = 0;
    inString = false;
    broken = false;
    spansLines = false;
    previous = 0;
    lineStart = NONE;
    restart = NONE;
  }
}
