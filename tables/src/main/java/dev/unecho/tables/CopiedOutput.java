package dev.unecho.tables;

import dev.unecho.records.OutputFile;
import dev.unecho.records.RecordException;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.records.parquet.RowCopier;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rows of Parquet on their way, column by column, into a Parquet file. One thread. */
record CopiedOutput(OutputFile file, RowCopier copier) {
  /** Returns null if there is no such file. */
  static @Nullable CopiedOutput of(
      @Nullable OutputFile file, ParquetReader input, ParquetSchema schema) {
    return file == null ? null : new CopiedOutput(file, input.newCopier(schema, file));
  }

  void write(long row, Value[] cells) {
    try {
      copier.write(row, cells);
    } catch (IOException e) {
      throw RecordException.cannot("write " + file.name(), e);
    }
  }

  /** Writes all that is left. The file is not yet in its place. */
  void complete() {
    try {
      copier.finish();
      file.complete();
    } catch (IOException e) {
      throw RecordException.cannot("write " + file.name(), e);
    }
  }
}
