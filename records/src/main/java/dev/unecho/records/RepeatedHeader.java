package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/**
 * Knows a table's header when it comes again, as in {@code cat a.csv b.csv}. Nearly every row is
 * ruled out by its first byte, and the others by a hash of one cell. One thread at a time.
 */
final class RepeatedHeader {
  /** The bit by which an ASCII letter's cases differ. */
  private static final int CASE = 0x20;

  private final List<String> columns;
  private final CsvRow row;
  private final byte separator;
  private final Value cell = new Value();
  private final long[] sortedHashes;

  /** By a row's first byte after any quote, whether it may start with a column's name. */
  private final boolean[] initials = new boolean[1 << Byte.SIZE];

  RepeatedHeader(CsvLayout layout) {
    columns = layout.columns();
    row = layout.newRow();
    separator = (byte) layout.separator();
    sortedHashes = new long[columns.size()];
    initials[initial(Framer.BYTE_ORDER_MARK[0])] = true;
    ByteBuilder name = new ByteBuilder();
    for (int column = 0; column < sortedHashes.length; column++) {
      name.clear();
      name.append(columns.get(column).getBytes(UTF_8));
      sortedHashes[column] = hash(name.bytes(), 0, name.length());
      initials[initial(name.length() == 0 ? separator : name.bytes()[0])] = true;
      initials[initial((byte) '"')] |= name.length() == 0;
    }
    Arrays.sort(sortedHashes);
  }

  /** Whether a repeat can be told from a row. One name alone may well be a value. */
  static boolean isTold(CsvLayout layout) {
    return layout.hasHeader() && names(layout.columns()) > 1;
  }

  /**
   * Whether the row in a range, which is on a line of a chunk's source, is the header.
   *
   * @throws RecordException if it names the columns in another way: the rows under it could be
   *     misread
   */
  boolean isAt(byte[] bytes, int start, int end, Chunk chunk, long line) {
    return initials[initial(bytes[bytes[start] == '"' ? start + 1 : start])]
        && holdsOnlyNames(bytes, start + Framer.byteOrderMarkLength(bytes, start, end), end)
        && isHeader(row.texts(), chunk.whereLine(line));
  }

  private boolean holdsOnlyNames(byte[] bytes, int from, int end) {
    int to = Chunk.contentEnd(bytes, from, end);
    int first = from < to && bytes[from] == '"' ? from + 1 : from;
    int firstEnd = Words.indexOf(bytes, first, to, first > from ? (byte) '"' : separator);
    boolean onlyNames = isName(bytes, first, firstEnd) && row.splitInPlace(bytes, from, to);
    for (int place = 1; onlyNames && place < row.size(); place++) {
      row.read(place, cell);
      onlyNames =
          cell.isEmpty() || isName(cell.bytes(), cell.offset(), cell.offset() + cell.length());
    }
    return onlyNames;
  }

  private boolean isHeader(List<String> cells, String where) {
    if (cells.equals(columns)) {
      return true;
    }
    if (!cells.contains("") && names(cells) > 1 && Columns.gained(columns, cells).isEmpty()) {
      throw RecordException.failure(
          where
              + " is a header unlike the first; give joined files one by one, or state --no-header"
              + " if both rows are data");
    }
    return false;
  }

  private static long names(List<String> cells) {
    return cells.stream().filter(name -> !name.isBlank()).count();
  }

  private boolean isName(byte[] bytes, int from, int to) {
    return Arrays.binarySearch(sortedHashes, hash(bytes, from, to)) >= 0;
  }

  private static int initial(byte first) {
    return (first | CASE) & 0xFF;
  }

  /** Of the length and the first bytes, whatever their case. */
  private static long hash(byte[] bytes, int from, int to) {
    int length = to - from;
    long start = Words.at(bytes, from) | (CASE * Words.ONES);
    return length == 0 ? 0 : (start & Words.firstBytes(Math.min(length, Long.BYTES))) * 31 + length;
  }
}
