package dev.unecho.records;

import dev.unecho.records.Dialect.Quoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the cells of one CSV row after another, as RFC 4180 has them. One thread at a time.
 *
 * <p>A quote that does not start a cell is text. So are the quotes of a cell such as {@code "Hi"
 * she said}, unless they span lines: that is more likely two stray quotes, which have swallowed
 * rows.
 *
 * <p>Under {@link Quoting#IF_CLOSED}, a quote that has no partner at the end of a cell is text too.
 * A pair around what would fit the table as cells and rows of their own leaves the row in doubt.
 */
public final class CsvRow {
  /** The width of a table that is not known yet. */
  static final int ANY_WIDTH = 0;

  private static final int BROKEN = -1;
  private static final String TOO_WIDE = "it has more cells than the limit of " + Limits.CELLS;

  private final byte separator;
  private final byte lineBreak;
  private final byte quote;
  private final boolean quoteMayBeText;
  private final int width;
  private final ByteBuilder copy = new ByteBuilder();
  private final Finder finder;
  private byte[] bytes = {};
  private int from;

  /** The index after each cell. The next cell starts one byte on. */
  private int[] ends = new int[16];

  private int size;
  private String malformation = "";

  // What the quoted cells of the row hold, if quotes may be text.
  private int quotedSeparators;
  private boolean quotedBreak;

  CsvRow(Dialect dialect, int width) {
    separator = (byte) dialect.separator();
    lineBreak = dialect.lineBreak();
    quote = dialect.quote();
    quoteMayBeText = dialect.quoting() == Quoting.IF_CLOSED;
    this.width = width;
    finder = new Finder(separator, quote);
  }

  /** Splits a record of a chunk. Returns false if it is malformed. */
  public boolean split(Chunk chunk, int record) {
    return splitInPlace(chunk.bytes(), chunk.start(record), chunk.contentEnd(record));
  }

  /** Splits a row, with or without its line ending. Returns false if it is malformed. */
  public boolean split(byte[] row, int offset, int length) {
    int to = Chunk.contentEnd(row, offset, offset + length);
    if (to <= row.length - Words.SLACK) {
      return splitInPlace(row, offset, to);
    }
    copy.reset();
    copy.append(row, offset, to - offset);
    return splitInPlace(copy.bytes(), 0, copy.length());
  }

  boolean splitInPlace(byte[] row, int start, int to) {
    bytes = row;
    from = start;
    quotedSeparators = 0;
    quotedBreak = false;
    finder.start(row, start, to);
    int count = 0;
    int at = start;
    do {
      at = at < to && row[at] == quote ? quotedEnd(at, to) : nextSeparator(to);
      if (at == BROKEN) {
        return malformed(
            "a quote is not closed where its cell ends; double it, or state --no-quotes");
      }
      if (count == Limits.CELLS) {
        return malformed(TOO_WIDE);
      }
      if (count == ends.length) {
        ends = Arrays.copyOf(ends, 2 * count);
      }
      ends[count++] = at++;
    } while (at <= to);
    size = count;
    return !isInDoubt()
        || malformed(
            "its quotes may be text, or hold one cell's tabs and lines; state --no-quotes or --quotes");
  }

  /** Whether the row, with its quotes as text, has cells enough for two rows or for a whole one. */
  private boolean isInDoubt() {
    return quotedBreak
        ? width != ANY_WIDTH && Math.max(size, width) + quotedSeparators >= 2 * width - 1
        : quotedSeparators > 0 && size < width;
  }

  private boolean malformed(String why) {
    malformation = why;
    size = 0;
    return false;
  }

  boolean isTooWide() {
    return malformation.equals(TOO_WIDE);
  }

  /** Why the row could not be split, as a clause. */
  String malformation() {
    return malformation;
  }

  private int nextSeparator(int to) {
    int at = finder.next();
    while (at < to && bytes[at] != separator) {
      at = finder.next();
    }
    return at;
  }

  /** Takes the finder past the cell that opens with a quote, and returns where that ends. */
  private int quotedEnd(int start, int to) {
    finder.next();
    int separators = 0;
    int close = finder.next();
    for (; close < to; close = finder.next()) {
      if (bytes[close] == separator) {
        separators++;
      } else if (close + 1 < to && bytes[close + 1] == quote) {
        finder.next();
      } else {
        break;
      }
    }
    if (close == to || (close + 1 < to && bytes[close + 1] != separator)) {
      int end = strayQuotedEnd(start, close, to);
      finder.moveTo(end + 1);
      return end;
    }
    if (quoteMayBeText) {
      quotedSeparators += separators;
      quotedBreak |= spansLines(start, close);
    }
    return finder.next();
  }

  /** The end of a cell whose opening quote has its partner elsewhere, or none before {@code to}. */
  private int strayQuotedEnd(int start, int close, int to) {
    if (quoteMayBeText) {
      int end = Words.indexOf(bytes, start, to, separator);
      return spansLines(start, end) ? BROKEN : end;
    }
    int end = Words.indexOf(bytes, close, to, separator);
    boolean textFollows = JsonScanner.skipSpace(bytes, close + 1, end) < end;
    return close == to || (textFollows && spansLines(start, close)) ? BROKEN : end;
  }

  private boolean spansLines(int start, int end) {
    return Words.indexOf(bytes, start, end, lineBreak) < end;
  }

  private int closingQuote(int start, int to) {
    int at = Words.indexOf(bytes, start + 1, to, quote);
    while (at + 1 < to && bytes[at + 1] == quote) {
      at = Words.indexOf(bytes, at + 2, to, quote);
    }
    return at;
  }

  /** The number of cells. */
  public int size() {
    return size;
  }

  /** The number of cells up to the last that holds anything. */
  public int filledSize() {
    int filled = size;
    while (filled > 0 && isBlank(filled - 1)) {
      filled--;
    }
    return filled;
  }

  boolean isBlank(int cell) {
    int start = JsonScanner.skipSpace(bytes, start(cell), ends[cell]);
    int length = ends[cell] - start;
    return length == 0 || (length == 2 && bytes[start] == quote && bytes[start + 1] == quote);
  }

  /** Sets {@code value} to a cell's text: null if it is empty, and absent past the row's end. */
  public void read(int cell, Value value) {
    if (cell >= size) {
      value.set(Value.Kind.ABSENT);
      return;
    }
    int start = start(cell);
    int end = ends[cell];
    if (start < end && bytes[start] == quote) {
      readQuoted(start, end, value);
    } else {
      setText(start, end, value);
    }
  }

  private void readQuoted(int start, int end, Value value) {
    int close = closingQuote(start, end);
    if (close == end || JsonScanner.skipSpace(bytes, close + 1, end) < end) {
      setText(start, end, value);
    } else if (Words.indexOf(bytes, start + 1, close, quote) == close) {
      setText(start + 1, close, value);
    } else {
      ByteBuilder text = value.builder();
      int at = start + 1;
      while (at < close) {
        int pieceEnd = Math.min(Words.indexOf(bytes, at, close, quote) + 1, close);
        text.append(bytes, at, pieceEnd - at);
        at = pieceEnd + 1;
      }
      value.setBuilt(Value.Kind.TEXT);
    }
  }

  private void setText(int start, int end, Value value) {
    value.set(start == end ? Value.Kind.NULL : Value.Kind.TEXT, bytes, start, end - start);
  }

  /** Appends a cell as it stands in the row, quotes and all. */
  public void copy(int cell, ByteBuilder out) {
    out.append(bytes, start(cell), ends[cell] - start(cell));
  }

  /** The text of every cell. */
  List<String> texts() {
    List<String> texts = new ArrayList<>(size);
    Value value = new Value();
    for (int cell = 0; cell < size; cell++) {
      read(cell, value);
      texts.add(value.toString());
    }
    return texts;
  }

  private int start(int cell) {
    return cell == 0 ? from : ends[cell - 1] + 1;
  }
}
