package dev.unecho.records.parquet;

import dev.unecho.records.RecordWriter;
import java.io.IOException;
import org.apache.parquet.schema.MessageType;

/** Writes lines of JSON as Parquet. One thread. */
final class RowShredder implements RecordWriter {
  private final RowTokens json = new RowTokens();
  private final Shape row;
  private final RowGroupWriter groups;
  private final ColumnWriter[] columns;
  private int unreported;

  RowShredder(MessageType schema, RowGroupWriter groups) {
    this.groups = groups;
    row = Shapes.ofRow(schema, Shapes.names(schema));
    columns = groups.columns();
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int start = offset, end = offset; start < offset + length; start = ++end) {
      while (bytes[end] != '\n') {
        end++;
      }
      json.open(bytes, start, end - start);
      row.shred(json, columns, 0);
      for (ColumnWriter column : columns) {
        column.endRow();
      }
      if (++unreported >= groups.batchRows()) {
        report();
      }
    }
  }

  private void report() throws IOException {
    groups.added(unreported);
    unreported = 0;
  }

  /** Does nothing, since nobody can read a Parquet file before it ends. */
  @Override
  public void flush() {}

  @Override
  public void finish() throws IOException {
    report();
    groups.finish();
  }
}
