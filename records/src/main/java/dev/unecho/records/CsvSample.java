package dev.unecho.records;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first rows of a table, as they read under one of the separators that it may have. */
final class CsvSample {
  /** How far down the header may be. */
  static final int MOST_ROWS = 100;

  /** What is asked of a row again and again. */
  private static final class Row {
    int record;
    int width;
    int filledWidth;
    int filled;
    @Nullable Boolean hasNames;
  }

  private final Dialect dialect;
  private final Fields fields;
  private final Chunk text;
  private final CsvCutter cutter;
  private final CsvRow splitter;
  private final List<Row> rows = new ArrayList<>();
  private int uncut;

  /**
   * Starts at the end of a text that is yet to grow, and that other samples may share.
   *
   * @param firstLine the line that comes next
   */
  CsvSample(Dialect dialect, Fields fields, Chunk text, int firstLine) {
    this.dialect = dialect;
    this.fields = fields;
    this.text = text;
    cutter = new CsvCutter(dialect, null, firstLine);
    splitter = new CsvRow(dialect, CsvRow.ANY_WIDTH);
    uncut = text.length();
  }

  /**
   * Takes the rows that the text has gained.
   *
   * @param last whether it will gain no more
   */
  void cut(boolean last) {
    int record = text.size();
    uncut = cutter.cut(text.data(), uncut, last, text);
    for (; record < text.size() && size() < MOST_ROWS; record++) {
      if (!splitter.split(text, record) && splitter.isTooWide() && rows.isEmpty()) {
        throw RecordException.failure(text.where(record) + ": " + splitter.malformation());
      }
      Row row = new Row();
      row.record = record;
      row.width = splitter.size();
      row.filledWidth = splitter.filledSize();
      for (int cell = 0; cell < row.filledWidth; cell++) {
        row.filled += splitter.isBlank(cell) ? 0 : 1;
      }
      rows.add(row);
    }
  }

  char separator() {
    return dialect.separator();
  }

  int size() {
    return rows.size();
  }

  long line(int index) {
    return text.line(rows.get(index).record);
  }

  private int start(int index) {
    return text.start(rows.get(index).record);
  }

  private int contentEnd(int index) {
    return text.contentEnd(rows.get(index).record);
  }

  int end(int index) {
    return text.end(rows.get(index).record);
  }

  List<String> cells(int index) {
    splitter.split(text, rows.get(index).record);
    return splitter.texts();
  }

  int width(int index) {
    return rows.get(index).width;
  }

  /** Whether a row has this many cells, not counting empty ones beyond them. */
  boolean hasWidth(int index, int cells) {
    return width(index) == cells || rows.get(index).filledWidth == cells;
  }

  /** Whether a line starts a row that has not this many cells. */
  boolean breaksWidthOn(long line, int cells) {
    return IntStream.range(0, size()).anyMatch(i -> line(i) == line && !hasWidth(i, cells));
  }

  /** The number of cells that hold anything. */
  int filled(int index) {
    return rows.get(index).filled;
  }

  /** Whether a row holds nothing but in its first cell. */
  boolean isLoneText(int index) {
    return rows.get(index).filledWidth <= 1;
  }

  /** Whether a row has all the columns that the options name. */
  boolean hasNames(int index) {
    Row row = rows.get(index);
    if (row.hasNames == null) {
      row.hasNames = Columns.missing(cells(index), fields).isEmpty();
    }
    return row.hasNames;
  }

  boolean hasNumber(int index) {
    return Columns.hasNumber(cells(index));
  }

  boolean isComment(int index) {
    return text.bytes()[start(index)] == '#';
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
    return index > 0 && start(index) > end(index - 1);
  }

  /** The layout in which a row is the header. */
  CsvLayout layoutWithHeader(int index, Charset encoding) {
    byte[] header = Arrays.copyOfRange(text.bytes(), start(index), contentEnd(index));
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
    int from = contentEnd(index);
    return new String(text.bytes(), from, end(index) - from, US_ASCII);
  }
}
