package dev.unecho.records;

import dev.unecho.records.Dialect.Quoting;
import org.jspecify.annotations.Nullable;

/**
 * Ends a row at the first line break outside quotes. A quote opens only at the start of a cell.
 * Rows of nothing but separators and spaces, which spreadsheets save for empty rows, are skipped,
 * and so are repeats of the header.
 *
 * <p>Under {@link Quoting#IF_CLOSED}, an opening quote may prove to be text. The scan then goes
 * back to just behind it.
 */
final class CsvCutter extends Cutter {
  private static final int NONE = -2;

  /** Going back over a quote may free millions of rows at once, too many for one chunk. */
  private static final int MOST_ROWS = 64 << 10;

  private final byte separator;
  private final byte lineBreak;
  private final byte quote;
  private final boolean quoteMayBeText;
  private final @Nullable RepeatedHeader header;
  private final Finder finder;
  private boolean crLf;
  private boolean behind;

  // The scan of the unfinished row. Places count from its start.
  private boolean inQuotes;
  private int openedAt;
  private int closedAt = NONE;
  private boolean spansLines;

  CsvCutter(Dialect dialect, @Nullable RepeatedHeader header, long firstLine) {
    super(firstLine);
    separator = (byte) dialect.separator();
    lineBreak = dialect.lineBreak();
    quote = dialect.quote();
    quoteMayBeText = dialect.quoting() == Quoting.IF_CLOSED;
    this.header = header;
    finder = new Finder(quote, lineBreak);
  }

  @Override
  int cut(ByteBuilder work, int from, boolean last, Chunk out) {
    int rest = cutRows(work, from, out);
    if (last && !behind && rest < work.length() && work.bytes()[work.length() - 1] != lineBreak) {
      if (lineBreak == '\n') {
        endLine(work, crLf);
      } else {
        work.append(lineBreak);
      }
      rest = cutRows(work, rest, out);
    }
    while ((last || work.length() - rest > Limits.RECORD_BYTES)
        && inQuotes
        && quoteMayBeText
        && hasPassedSeparator(work.bytes(), rest, work.length())) {
      scanned = takeQuoteAsText();
      rest = cutRows(work, rest, out);
    }
    if (last && !behind && rest < work.length()) {
      endRow(work, rest, work.length(), out);
      return work.length();
    }
    return rest;
  }

  private int cutRows(ByteBuilder work, int from, Chunk out) {
    byte[] bytes = work.bytes();
    int to = work.length();
    int start = from;
    finder.start(bytes, from + scanned, to);
    int at = finder.next();
    for (; at < to; at = finder.next()) {
      if (bytes[at] != lineBreak) {
        if (inQuotes && quoteMayBeText && at + 1 == to) {
          break;
        }
        quote(bytes, start, at);
      } else if (inQuotes) {
        spansLines = true;
      } else {
        endRow(work, start, at + 1, out);
        start = at + 1;
        if (out.size() >= MOST_ROWS) {
          at = start;
          break;
        }
      }
    }
    if (start > from) {
      crLf = endsInCrLf(bytes, from, start);
    }
    behind = start < to && out.size() >= MOST_ROWS;
    scanned = at - start;
    return start;
  }

  /** A doubled quote closes the cell and opens it again. */
  private void quote(byte[] bytes, int start, int at) {
    if (!inQuotes) {
      boolean opens = at == start || bytes[at - 1] == separator;
      openedAt = opens ? at - start : openedAt;
      inQuotes = opens || at - start == closedAt + 1;
    } else if (quoteMayBeText
        && !mayFollowQuote(bytes[at + 1])
        && hasPassedSeparator(bytes, start, at)) {
      finder.moveTo(start + takeQuoteAsText());
    } else {
      inQuotes = false;
      closedAt = at - start;
    }
  }

  /** Whether a byte after a quote inside a quoted cell doubles that quote or ends the cell. */
  private boolean mayFollowQuote(byte next) {
    return next == quote || next == separator || next == '\n' || next == '\r';
  }

  /** Lines with no separator are no rows, so the open quote is then a cell's, if a broken one. */
  private boolean hasPassedSeparator(byte[] bytes, int start, int at) {
    return Words.indexOf(bytes, start + openedAt, at, separator) < at;
  }

  /** Returns the place behind the quote. */
  private int takeQuoteAsText() {
    inQuotes = false;
    closedAt = NONE;
    return openedAt + 1;
  }

  private void endRow(ByteBuilder work, int start, int end, Chunk out) {
    byte[] bytes = work.bytes();
    int at = start;
    while (at < end && (bytes[at] == separator || JsonScanner.isSpace(bytes[at]))) {
      at++;
    }
    if (at < end && (header == null || !header.isAt(bytes, start, end, out, line))) {
      emit(work, start, end, out);
    }
    line += spansLines ? Words.count(bytes, start, end, lineBreak) : 1;
    spansLines = false;
    closedAt = NONE;
  }

  @Override
  boolean isBehind() {
    return behind;
  }

  @Override
  String tooLongHint() {
    return "look for an unclosed quote, or state --no-quotes";
  }
}
