package dev.unecho.tables.layout;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.CsvLayout;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordReader;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.tables.spill.Scratch;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the rows of one table are spelled. One thread. */
public interface Layout {
  /** Returns the layout of a reader's rows. */
  static Layout of(RecordReader reader) {
    return switch (reader.format()) {
      case PARQUET -> of(((ParquetReader) reader).schema());
      case CSV, TSV ->
          new CsvRows(reader.csv() == null ? CsvLayout.of(',', List.of()) : reader.csv());
      case NDJSON, LINES -> new JsonRows(null, reader::newWriter);
    };
  }

  /** Returns the layout of a Parquet table's rows. */
  static Layout of(ParquetSchema schema) {
    return new JsonRows(schema, RecordWriter::plain);
  }

  /** Returns the layout of a new table that has no columns yet. */
  static Layout blank(Format format) {
    return switch (format) {
      case PARQUET -> of(ParquetSchema.empty());
      case CSV, TSV -> new CsvRows(CsvLayout.of(format == Format.TSV ? '\t' : ',', List.of()));
      case NDJSON, LINES -> new JsonRows(null, RecordWriter::plain);
    };
  }

  /** Returns the columns in order, or null if each row has its own. */
  @Nullable Map<String, ColumnType> columns();

  /** Returns the exact types of a Parquet table, or null for text. */
  default @Nullable ParquetSchema schema() {
    return null;
  }

  /** Returns this layout with more columns at its end. */
  Layout with(Map<String, ColumnType> added);

  /** Returns whether another layout's rows are rows of this one as they stand. */
  boolean takesRowsOf(Layout other);

  /** Returns a readable row's cells by name, in order. */
  Map<String, Cell> read(Chunk chunk, int record);

  /** Appends a row. Columns that it lacks are null. */
  void write(Map<String, Cell> row, ByteBuilder out);

  /** Appends a row as it stands, with more cells at its end. */
  void extend(Chunk chunk, int record, List<String> names, Value[] cells, ByteBuilder out);

  RecordParser newParser(Fields fields);

  /** Returns a writer, which may take some of the scratch space's memory, and use its directory. */
  RecordWriter newWriter(OutputStream out, Scratch scratch);
}
