package dev.unecho.records.parquet;

import static dev.unecho.records.parquet.ParquetFile.requireSound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Where the columns of one row group lie in their file. */
record GroupLayout(long rows, long storedBytes, List<Part> parts) {
  /** One primitive column's share of the group. */
  record Part(
      ColumnDescriptor column,
      CompressionCodecName codec,
      long start,
      long entries,
      long inflatedBytes) {}

  /** Checks the counts, since a group that understated its rows would lose the others. */
  static GroupLayout of(RowGroup group, List<ColumnDescriptor> columns) {
    long rows = group.getNum_rows();
    requireSound(rows == 0 || (rows > 0 && group.getColumnsSize() == columns.size()));
    List<Part> parts = new ArrayList<>();
    long storedBytes = 0;
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnDescriptor column = columns.get(parts.size());
      ColumnMetaData said = chunk.getMeta_data();
      long entries = said.getNum_values();
      boolean repeats = column.getMaxRepetitionLevel() > 0;
      requireSound(entries == rows || (repeats && entries > rows && rows > 0));
      requireSound(said.getPath_in_schema().equals(Arrays.asList(column.getPath())));
      CompressionCodecName codec = CompressionCodecName.fromParquet(said.getCodec());
      parts.add(new Part(column, codec, start(said), entries, said.getTotal_uncompressed_size()));
      storedBytes += said.getTotal_compressed_size();
    }
    return new GroupLayout(rows, storedBytes, parts);
  }

  private static long start(ColumnMetaData column) {
    long dictionary = column.getDictionary_page_offset();
    long data = column.getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }
}
