package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.unecho.records.RecordWriter;
import dev.unecho.records.Value;
import java.io.IOException;

/** Takes lines of JSON whose first member is a row's number, and copies those rows. One thread. */
final class NumberedRows implements RecordWriter {
  static final String MEMBER = "#unecho";

  private static final byte[] OPENING = ("{\"" + MEMBER + "\":").getBytes(US_ASCII);
  private static final Value[] NO_CELLS = {};

  private final RowCopier copier;

  NumberedRows(RowCopier copier) {
    this.copier = copier;
  }

  /** Opens the object of a row. */
  static void begin(long row, JsonLine json) {
    json.raw(OPENING, OPENING.length);
    json.number(row);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int at = offset; at < offset + length; at++) {
      long row = 0;
      for (at += OPENING.length; bytes[at] >= '0' && bytes[at] <= '9'; at++) {
        row = 10 * row + bytes[at] - '0';
      }
      while (bytes[at] != '\n') {
        at++;
      }
      copier.write(row, NO_CELLS);
    }
  }

  /** Does nothing, since nobody can read a Parquet file before it ends. */
  @Override
  public void flush() {}

  @Override
  public void finish() throws IOException {
    copier.finish();
  }
}
