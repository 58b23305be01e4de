package dev.unecho.tables.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.CsvLayout;
import dev.unecho.records.CsvRow;
import dev.unecho.records.Fields;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.tables.spill.Scratch;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rows of CSV or TSV. Every cell is text, and an empty one is null. */
final class CsvRows implements Layout {
  private static final char REPLACEMENT = 0xFFFD;

  /** Later repeats of a name are numbered, or the names' size would grow with their square. */
  private static final int MAX_UNDERSCORES = 100;

  private final CsvLayout csv;
  private final Map<String, ColumnType> columns = new LinkedHashMap<>();
  private final CsvRow row;
  private final Value cell = new Value();

  CsvRows(CsvLayout csv) {
    this.csv = csv;
    row = csv.newRow();
    // Spreadsheets leave columns without a name, or with another's, and their cells must not merge.
    Map<String, Integer> counts = new HashMap<>();
    for (String given : csv.columns()) {
      String name = given.isBlank() ? "column" + (columns.size() + 1) : given;
      int earlier = counts.merge(name, 1, Integer::sum) - 1;
      String distinct = name + (earlier <= MAX_UNDERSCORES ? "_".repeat(earlier) : "_" + earlier);
      while (columns.putIfAbsent(distinct, ColumnType.TEXT) != null) {
        distinct += "_";
      }
    }
  }

  @Override
  public Map<String, ColumnType> columns() {
    return columns;
  }

  @Override
  public Layout with(Map<String, ColumnType> added) {
    List<String> names = List.copyOf(added.keySet());
    if (names.stream().anyMatch(String::isBlank)) {
      throw RecordException.failure(
          "a column of the input has no name, so CSV or TSV would lose it;"
              + " name it, or write NDJSON or Parquet");
    }
    return new CsvRows(
        columns.isEmpty() ? CsvLayout.of(csv.separator(), names) : csv.withColumns(names));
  }

  @Override
  public boolean takesRowsOf(Layout other) {
    return other instanceof CsvRows rows
        && rows.csv.separator() == csv.separator()
        && rows.csv.lineEnding().equals(csv.lineEnding())
        && rows.csv.columns().equals(csv.columns());
  }

  @Override
  public Map<String, Cell> read(Chunk chunk, int record) {
    split(chunk, record);
    Map<String, Cell> cells = new LinkedHashMap<>();
    for (String name : columns.keySet()) {
      row.read(cells.size(), cell);
      cells.put(name, cell.isEmpty() ? Cell.NULL : Cell.text(decodeCell(chunk, record)));
    }
    return cells;
  }

  /** Decoding puts one mark for any byte that is no UTF-8, which would make two keys one. */
  private String decodeCell(Chunk chunk, int record) {
    String text = cell.toString();
    if (text.indexOf(REPLACEMENT) >= 0
        && !UTF_8
            .encode(text)
            .equals(ByteBuffer.wrap(cell.bytes(), cell.offset(), cell.length()))) {
      throw RecordException.failure(
          chunk.where(record) + ": it is not UTF-8, so its cells would change; state --encoding");
    }
    return text;
  }

  /** Only a table without a header lets such a row get this far. */
  private void split(Chunk chunk, int record) {
    row.split(chunk, record);
    if (row.size() > columns.size() && row.filledSize() > columns.size()) {
      throw RecordException.failure(
          "%s: it has %d cells, but the first row has %d; give all rows as many"
              .formatted(chunk.where(record), row.filledSize(), columns.size()));
    }
  }

  @Override
  public void write(Map<String, Cell> cells, ByteBuilder out) {
    int start = out.length();
    for (String name : columns.keySet()) {
      Cell value = cells.getOrDefault(name, Cell.NULL);
      if (!value.isNull()) {
        byte[] text = value.text().getBytes(UTF_8);
        csv.appendCell(text, 0, text.length, out);
      }
      out.append(csv.separator());
    }
    out.truncate(Math.max(start, out.length() - 1));
    out.append(((out.length() == start ? "\"\"" : "") + csv.lineEnding()).getBytes(UTF_8));
  }

  @Override
  public void extend(Chunk chunk, int record, List<String> names, Value[] cells, ByteBuilder out) {
    split(chunk, record);
    int from = chunk.start(record);
    int end = chunk.contentEnd(record);
    if (row.size() == columns.size()) {
      out.append(chunk.bytes(), from, end - from);
    } else {
      appendAtFullWidth(out);
    }
    for (Value added : cells) {
      out.append(csv.separator());
      csv.appendCell(added.bytes(), added.offset(), added.length(), out);
    }
    out.append(chunk.bytes(), end, chunk.end(record) - end);
  }

  private void appendAtFullWidth(ByteBuilder out) {
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0) {
        out.append(csv.separator());
      }
      if (i < row.size()) {
        row.copy(i, out);
      }
    }
  }

  @Override
  public RecordParser newParser(Fields fields) {
    return csv.newParser(fields);
  }

  @Override
  public RecordWriter newWriter(OutputStream out, Scratch scratch) {
    return csv.newWriter(out);
  }
}
