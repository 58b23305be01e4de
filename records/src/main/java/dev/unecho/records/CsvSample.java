package dev.unecho.records;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The first rows of a table, as they read under one of the separators that it may have. */
final class CsvSample {
  /** How far down the header may be. */
  static final int MOST_ROWS = 100;

  private final Dialect dialect;
  private final Chunk rows = new Chunk();
  private final CsvRow row;

  /**
   * The rows in {@code head} from an index on, which is on {@code firstLine}.
   *
   * @param whole whether the head is all there is
   */
  CsvSample(
      String source, Dialect dialect, ByteBuilder head, int from, int firstLine, boolean whole) {
    this.dialect = dialect;
    row = new CsvRow(dialect, CsvRow.ANY_WIDTH);
    rows.source(source);
    rows.data().append(head.bytes(), 0, head.length());
    new CsvCutter(dialect, null, firstLine).cut(rows.data(), from, whole, rows);
    if (size() > 0 && !row.split(rows, 0) && row.isTooWide()) {
      throw RecordException.failure(rows.where(0) + ": " + row.malformation());
    }
  }

  char separator() {
    return dialect.separator();
  }

  int size() {
    return Math.min(rows.size(), MOST_ROWS);
  }

  long line(int index) {
    return rows.line(index);
  }

  int end(int index) {
    return rows.end(index);
  }

  List<String> cells(int index) {
    row.split(rows, index);
    return row.texts();
  }

  int width(int index) {
    row.split(rows, index);
    return row.size();
  }

  /** Whether a row has this many cells, not counting empty ones beyond them. */
  boolean hasWidth(int index, int cells) {
    return width(index) == cells || row.filledSize() == cells;
  }

  /** The number of cells that hold anything. */
  int filled(int index) {
    int filled = 0;
    for (int cell = width(index) - 1; cell >= 0; cell--) {
      filled += row.isBlank(cell) ? 0 : 1;
    }
    return filled;
  }

  /** Whether a row holds nothing but in its first cell. */
  boolean isLoneText(int index) {
    row.split(rows, index);
    return row.filledSize() <= 1;
  }

  boolean hasNumber(int index) {
    return Columns.hasNumber(cells(index));
  }

  boolean isComment(int index) {
    return rows.bytes()[rows.start(index)] == '#';
  }

  /** Whether a row is fuller than all above it, up to the nearest empty row. */
  boolean standsOut(int index) {
    int filled = filled(index);
    for (int below = index; below > 0 && !followsGap(below); below--) {
      if (filled(below - 1) >= filled) {
        return false;
      }
    }
    return true;
  }

  /** Whether the separator splits all rows into equally many cells. */
  boolean isEven() {
    int width = width(0);
    return width > 1 && IntStream.range(1, size()).allMatch(i -> width(i) == width);
  }

  /** Whether the separator splits every row, and no empty row sets any apart. */
  boolean isOneTable() {
    return IntStream.range(0, size()).allMatch(i -> width(i) > 1 && !followsGap(i));
  }

  /** Whether an empty row comes before this one. */
  boolean followsGap(int index) {
    return index > 0 && rows.start(index) > rows.end(index - 1);
  }

  /** The layout in which a row is the header. */
  CsvLayout layoutWithHeader(int index, Charset encoding) {
    byte[] header = Arrays.copyOfRange(rows.bytes(), rows.start(index), rows.contentEnd(index));
    return new CsvLayout(dialect, lineEnding(index), cells(index), header, encoding);
  }

  /** The layout in which every row is data. */
  CsvLayout layoutWithoutHeader(Charset encoding) {
    List<String> numbers = new ArrayList<>();
    for (int column = 1, width = width(0); column <= width; column++) {
      numbers.add(Integer.toString(column));
    }
    return new CsvLayout(dialect, lineEnding(0), numbers, new byte[0], encoding);
  }

  private String lineEnding(int index) {
    int from = rows.contentEnd(index);
    return new String(rows.bytes(), from, end(index) - from, US_ASCII);
  }
}
