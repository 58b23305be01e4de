package dev.unecho.records;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.IntStream;

/** Rewrites rows from one table's layout into another's, by column name. One thread at a time. */
final class CsvRearranger {
  /** A narrow table's rows may grow a thousandfold in a wide one. */
  private static final int BATCH_BYTES = 256 << 10;

  private final CsvLayout source;
  private final CsvLayout target;
  private final CsvRow row;
  private final Value cell = new Value();
  private final byte[] lineEnding;

  /** For each of the target's columns, its place in the source. */
  private final int[] places;

  /** The target must have all the source's columns. Those that only it has are left empty. */
  CsvRearranger(CsvLayout source, CsvLayout target) {
    this.source = source;
    this.target = target;
    row = source.newRow();
    lineEnding = target.lineEnding().getBytes(US_ASCII);
    places = Columns.match(target.columns(), source.columns());
  }

  /** Whether rows differ between the two layouts. */
  boolean isNeeded() {
    return !source.dialect().isSameAs(target.dialect())
        || (source.hasHeader() && IntStream.range(0, places.length).anyMatch(i -> places[i] != i));
  }

  /**
   * Adds rows of {@code in}, from one of them on, to {@code out}. A malformed one is added as it
   * is.
   *
   * @return the first row that is left for the next call
   */
  int rearrange(Chunk in, int first, Chunk out) {
    ByteBuilder data = out.data();
    int record = first;
    for (int full = data.length() + BATCH_BYTES;
        record < in.size() && data.length() < full;
        record++) {
      boolean split = row.split(in, record);
      if (!split || (source.hasHeader() && row.filledSize() > source.columns().size())) {
        int start = in.start(record);
        out.add(in.bytes(), start, in.end(record) - start, in.line(record));
        out.markLastMisshapen();
      } else {
        int start = data.length();
        appendRow(data);
        out.mark(start, data.length(), in.line(record));
      }
    }
    return record;
  }

  private void appendRow(ByteBuilder data) {
    int width = source.hasHeader() ? places.length : row.size();
    for (int column = 0; column < width; column++) {
      if (column > 0) {
        data.append(target.separator());
      }
      int place = source.hasHeader() ? places[column] : column;
      if (place == Columns.ABSENT || place >= row.size()) {
        continue;
      }
      if (source.separator() == target.separator()) {
        row.copy(place, data);
      } else {
        row.read(place, cell);
        target.appendCell(cell.bytes(), cell.offset(), cell.length(), data);
      }
    }
    data.append(lineEnding);
  }
}
