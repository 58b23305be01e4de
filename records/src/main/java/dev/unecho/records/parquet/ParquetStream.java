package dev.unecho.records.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/**
 * Any stream as the library's output file. It mends the footer on the way: the library gives
 * intervals the logical type of a column of nulls, and other readers believe it.
 */
final class ParquetStream extends PositionOutputStream implements OutputFile {
  private final OutputStream file;
  private final ByteArrayOutputStream end = new ByteArrayOutputStream();
  private OutputStream out;
  private long position;

  ParquetStream(OutputStream file) {
    this.file = file;
    out = file;
  }

  /** Keeps what comes next, which ends with the footer, until {@link #release}. */
  void holdBack() {
    out = end;
  }

  void release() throws IOException {
    byte[] held = end.toByteArray();
    int footerEnd = held.length - ParquetFile.TRAILER_BYTES;
    int length = BytesUtils.readIntLittleEndian(held, footerEnd);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(held, footerEnd - length, length));
    for (SchemaElement column : footer.getSchema()) {
      if (column.getConverted_type() == ConvertedType.INTERVAL) {
        column.unsetLogicalType();
      }
    }
    file.write(held, 0, footerEnd - length);
    end.reset();
    Util.writeFileMetaData(footer, end);
    end.writeTo(file);
    BytesUtils.writeIntLittleEndian(file, end.size());
    file.write(ParquetFileWriter.MAGIC);
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    position += length;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
