package dev.unecho.records.parquet;

import dev.unecho.records.RecordException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** An open Parquet file and its footer. Any thread may read its bytes, and one its row groups. */
final class ParquetFile implements Closeable {
  /** A file ends with its footer, the footer's length and four magic bytes. */
  static final int TRAILER_BYTES = 8;

  private final String name;
  private final FileChannel channel;
  private final boolean ownsChannel;
  private final Footer footer;
  private final FileMetaData described;
  private final List<ColumnDescriptor> columns;

  ParquetFile(String name, FileChannel channel, boolean ownsChannel) {
    this.name = name;
    this.channel = channel;
    this.ownsChannel = ownsChannel;
    try {
      footer = findFooter();
      described = describe(footer);
      columns = schema().getColumns();
    } catch (IOException | RuntimeException e) {
      close();
      throw unreadable(e);
    }
  }

  private Footer findFooter() throws IOException {
    long end = channel.size() - TRAILER_BYTES;
    byte[] trailer = end > 0 ? read(end, TRAILER_BYTES) : new byte[TRAILER_BYTES];
    byte[] magic = Arrays.copyOfRange(trailer, Integer.BYTES, TRAILER_BYTES);
    if (Arrays.equals(magic, ParquetFileWriter.EFMAGIC)) {
      throw new IOException("it is encrypted");
    }
    int length = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (!Arrays.equals(magic, ParquetFileWriter.MAGIC) || length <= 0 || length > end) {
      throw new IOException("it has no footer, so it is cut short or in another format");
    }
    return new Footer(channel, end - length, end);
  }

  private static FileMetaData describe(Footer footer) throws IOException {
    var rest = footer.readRest();
    if (rest.isSetEncryption_algorithm()) {
      throw new IOException("it is encrypted");
    }
    return new ParquetMetadataConverter().fromParquetMetadata(rest).getFileMetaData();
  }

  /** Throws what {@link #unreadable} reports as damage. */
  static void requireSound(boolean sound) {
    if (!sound) {
      throw new ParquetDecodingException("the file contradicts itself");
    }
  }

  String name() {
    return name;
  }

  long size() throws IOException {
    return channel.size();
  }

  MessageType schema() {
    return described.getSchema();
  }

  /** What the writer noted beside the schema, such as Arrow's types. */
  Map<String, String> notes() {
    return described.getKeyValueMetaData();
  }

  /** The next row group that holds rows, or null after the last. */
  @Nullable GroupLayout nextGroup() {
    try {
      for (RowGroup group; (group = footer.nextGroup()) != null; ) {
        GroupLayout layout = GroupLayout.of(group, columns);
        if (layout.rows() > 0) {
          return layout;
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  InputStream slice(long position, int length) {
    return new FileSlice(channel, position, length);
  }

  byte[] read(long position, int length) throws IOException {
    return slice(position, length).readNBytes(length);
  }

  /** Names this file in a fault that the library met while decoding it. */
  RecordException unreadable(Exception fault) {
    if (fault instanceof RecordException named) {
      return named;
    }
    Throwable cause = fault;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    boolean explained = cause instanceof IOException && cause.getMessage() != null;
    String why = explained ? cause.getMessage() : "it is damaged";
    return RecordException.failure(name + " cannot be read as Parquet: " + why, fault);
  }

  @Override
  public void close() {
    if (ownsChannel) {
      release(channel);
    }
  }

  static void release(FileChannel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      throw RecordException.cannot("close a Parquet file", e);
    }
  }
}
