package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.OutputFile;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.RowCopier;
import dev.unecho.tables.layout.Respelling;
import java.io.IOException;

/**
 * Rows on their way into one file, which a fault names. One thread at a time.
 *
 * @param <T> what a row is given by, beside a number
 */
record Output<T>(OutputFile file, RowWriter<T> rows, Reading.Step ending) {
  interface RowWriter<T> {
    void write(long number, T with) throws IOException;
  }

  /** Takes each row by its place in a chunk. */
  static Output<Chunk> respelled(OutputFile file, RecordWriter writer, Respelling respelling) {
    return new Output<>(
        file, (record, chunk) -> respelling.write(chunk, (int) record, writer), writer::finish);
  }

  /** Takes each row of Parquet by its number in the input, with its added cells. */
  static Output<Value[]> copied(OutputFile file, RowCopier copier) {
    return new Output<>(file, copier::write, copier::finish);
  }

  void write(long number, T with) {
    try {
      rows.write(number, with);
    } catch (IOException e) {
      throw named(e);
    }
  }

  /** Writes all that is left. The file is not yet in its place. */
  void complete() {
    try {
      ending.run();
      file.complete();
    } catch (IOException e) {
      throw named(e);
    }
  }

  private RecordException named(IOException fault) {
    return RecordException.cannot("write " + file.name(), fault);
  }
}
