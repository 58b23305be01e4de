package dev.unecho.records.parquet;

import java.io.IOException;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/** Gathers values into row groups and writes them to a stream. One thread at a time. */
final class RowGroupWriter {
  static final int MAX_BATCH_ROWS = 256;
  static final long BATCH_BYTES = 1 << 20;

  /** A group's arrays take up to twice this, and several outputs may be gathering one. */
  private static final long GROUP_BYTES = 12 << 20;

  /**
   * Each column adds work and a part of the footer to every group, so a wide table's groups must
   * grow with it. {@link ParquetSchema#memoryLeftOf} pays for that.
   */
  private static final long LEAST_COLUMN_BYTES = 1 << 10;

  private static final long GROUP_ROWS = 1 << 20;

  private final ParquetStream stream;
  private final ColumnWriter[] columns;
  private int batchRows = 1;
  private long bytes;
  private long rows;

  RowGroupWriter(MessageType schema, CompressionCodecName codec, ParquetStream stream) {
    this.stream = stream;
    columns =
        schema.getColumns().stream()
            .map(column -> new ColumnWriter(column, PageCodec.forOutput(codec)))
            .toArray(ColumnWriter[]::new);
  }

  /** The schema's primitive columns, in order. */
  ColumnWriter[] columns() {
    return columns;
  }

  /** How many rows may be added before {@link #added} is due. They are fewer if they are large. */
  int batchRows() {
    return batchRows;
  }

  /** Notes that every column has received so many more rows, and ends a group that is full. */
  void added(int count) throws IOException {
    long before = bytes;
    bytes = 0;
    for (ColumnWriter column : columns) {
      bytes += column.memoryBytes();
    }
    rows += count;
    boolean large = bytes - before > BATCH_BYTES;
    batchRows = large ? Math.max(1, count / 2) : Math.min(2 * batchRows, MAX_BATCH_ROWS);
    if (bytes >= Math.max(GROUP_BYTES, columns.length * LEAST_COLUMN_BYTES) || rows >= GROUP_ROWS) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    if (rows > 0) {
      stream.writeGroup(
          rows,
          file -> {
            for (ColumnWriter column : columns) {
              column.moveTo(file);
            }
          });
      bytes = 0;
      rows = 0;
    }
  }

  /** Writes the footer. The stream stays open. */
  void finish() throws IOException {
    endGroup();
    stream.finish();
  }
}
