package dev.unecho.records.parquet;

import dev.unecho.records.RecordException;
import java.io.BufferedInputStream;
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
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;

/** An open Parquet file and its footer. Any thread may read from it. */
final class ParquetFile implements Closeable {
  /** A file ends with its footer, the footer's length and four magic bytes. */
  static final int TRAILER_BYTES = 8;

  private final String name;
  private final FileChannel channel;
  private final boolean ownsChannel;
  private final ParquetMetadata footer;

  ParquetFile(String name, FileChannel channel, boolean ownsChannel) {
    this.name = name;
    this.channel = channel;
    this.ownsChannel = ownsChannel;
    try {
      footer = readFooter();
      requireWholeGroups();
    } catch (IOException | RuntimeException e) {
      close();
      throw unreadable(e);
    }
  }

  private ParquetMetadata readFooter() throws IOException {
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
    InputStream bytes = new BufferedInputStream(slice(end - length, length));
    return new ParquetMetadataConverter().fromParquetMetadata(Util.readFileMetaData(bytes, length));
  }

  /** A group that understated its rows would lose the others without a word. */
  private void requireWholeGroups() {
    List<ColumnDescriptor> columns = schema().getColumns();
    for (BlockMetaData group : footer.getBlocks()) {
      List<ColumnChunkMetaData> chunks = group.getColumns();
      long rows = group.getRowCount();
      requireSound(rows == 0 || (rows > 0 && chunks.size() == columns.size()));
      for (int i = 0; i < chunks.size(); i++) {
        long entries = chunks.get(i).getValueCount();
        boolean repeats = columns.get(i).getMaxRepetitionLevel() > 0;
        requireSound(entries == rows || (repeats && entries > rows && rows > 0));
        requireSound(Arrays.equals(chunks.get(i).getPath().toArray(), columns.get(i).getPath()));
      }
    }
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
    return footer.getFileMetaData().getSchema();
  }

  /** What the writer noted beside the schema, such as Arrow's types. */
  Map<String, String> notes() {
    return footer.getFileMetaData().getKeyValueMetaData();
  }

  /** The row groups that hold rows. */
  List<BlockMetaData> groups() {
    return footer.getBlocks().stream().filter(group -> group.getRowCount() > 0).toList();
  }

  CompressionCodecName codec() {
    return groups().isEmpty()
        ? CompressionCodecName.SNAPPY
        : groups().get(0).getColumns().get(0).getCodec();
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
