package dev.unecho.records;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Parses a row of a CSV or TSV table. */
final class CsvRecordParser extends RecordParser {
  private final CsvRow row;
  private final Value cell = new Value();
  private final int[] located;
  private final BitSet ignored = new BitSet();

  /** The columns of a whole-record key, by name, so that a file's column order does not count. */
  private final int[] keyColumns;

  private final int mostCells;
  private boolean split;

  CsvRecordParser(CsvLayout layout, Fields fields) {
    super(fields);
    List<String> columns = layout.columns();
    row = layout.newRow();
    Columns index = new Columns(columns);
    located = index.locate(fields);
    mostCells = layout.hasHeader() ? columns.size() : Integer.MAX_VALUE;
    for (String name : fields.ignore()) {
      int column = index.indexOf(name);
      if (column != Columns.ABSENT) {
        ignored.set(column);
      }
    }
    keyColumns = fields.key().isEmpty() && layout.hasHeader() ? byName(columns) : new int[0];
  }

  private int[] byName(List<String> columns) {
    List<Integer> kept = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      if (!ignored.get(column)) {
        kept.add(column);
      }
    }
    kept.sort(Comparator.comparing(Columns.folded(columns)::get));
    return kept.stream().mapToInt(Integer::intValue).toArray();
  }

  @Override
  protected boolean locate(byte[] bytes, int from, int to) {
    split = row.splitInPlace(bytes, from, to);
    // With a separator too many, any cell may be under the wrong column.
    if (!split || (row.size() > mostCells && row.filledSize() > mostCells)) {
      return false;
    }
    for (int field = 0; field < located.length; field++) {
      if (located[field] == Columns.ABSENT) {
        field(field).set(Value.Kind.ABSENT);
      } else {
        row.read(located[field], field(field));
      }
    }
    return true;
  }

  @Override
  protected void writeWholeRecord(byte[] bytes, int from, int to, KeyWriter out) {
    if (mostCells != Integer.MAX_VALUE) {
      for (int column : keyColumns) {
        writeCell(column, out);
      }
      return;
    }
    for (int column = 0; column < row.size(); column++) {
      if (!ignored.get(column)) {
        writeCell(column, out);
      }
    }
  }

  private void writeCell(int column, KeyWriter out) {
    row.read(column, cell);
    out.value(cell);
  }

  @Override
  protected String malformation() {
    return split
        ? "it has %d cells, but the header has %d; put a cell that holds a separator in quotes"
            .formatted(row.filledSize(), mostCells)
        : row.malformation();
  }
}
