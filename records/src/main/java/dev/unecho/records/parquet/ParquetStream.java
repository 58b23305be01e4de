package dev.unecho.records.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetFileWriter.Mode;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Writes row groups to a stream as one Parquet file. One thread at a time.
 *
 * <p>The library's writer holds the indexes and the footer of all its groups. So each group gets a
 * writer of its own, whose ending is caught and set aside, and the endings are joined at last.
 */
final class ParquetStream extends PositionOutputStream implements OutputFile {
  interface GroupContent {
    /** Writes every column of the group. */
    void writeTo(ParquetFileWriter file) throws IOException;
  }

  private final OutputStream file;
  private final MessageType schema;
  private final Map<String, String> notes;
  private final Backlog indexes;
  private final Backlog groups;
  private OutputStream out;
  private long position;
  private int groupCount;
  private long rowCount;

  ParquetStream(OutputStream file, MessageType schema, Map<String, String> notes, Path directory)
      throws IOException {
    this.file = file;
    this.schema = schema;
    this.notes = notes;
    indexes = new Backlog(directory);
    groups = new Backlog(directory);
    out = file;
    write(ParquetFileWriter.MAGIC);
  }

  void writeGroup(long rows, GroupContent content) throws IOException {
    ParquetFileWriter writer = start();
    writer.startBlock(rows);
    content.writeTo(writer);
    writer.endBlock();
    RowGroup group = end(writer, Map.of()).getRow_groups().get(0);
    group.unsetOrdinal();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      group.write(new TCompactProtocol(new TIOStreamTransport(bytes)));
    } catch (TException e) {
      throw new IOException(e);
    }
    groups.add(bytes.toByteArray(), bytes.size());
    groupCount++;
    rowCount += rows;
  }

  /** Writes the indexes and the footer. The stream stays open. */
  void finish() throws IOException {
    FileMetaData footer = end(start(), notes);
    // The library gives intervals the logical type of a column of nulls, and readers believe it.
    for (SchemaElement column : footer.getSchema()) {
      if (column.getConverted_type() == ConvertedType.INTERVAL) {
        column.unsetLogicalType();
      }
    }
    try (InputStream allIndexes = indexes.read();
        InputStream allGroups = groups.read()) {
      footer.setNum_rows(rowCount).setRow_groups(groupsIn(allGroups, position));
      allIndexes.transferTo(this);
      long footerStart = position;
      Util.writeFileMetaData(footer, this);
      if (position - footerStart > Integer.MAX_VALUE) {
        throw new IOException("its footer is larger than Parquet's limit of 2 GiB");
      }
      BytesUtils.writeIntLittleEndian(file, (int) (position - footerStart));
      file.write(ParquetFileWriter.MAGIC);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** A list that can be gone through once, and holds none of its groups. */
  private List<RowGroup> groupsIn(InputStream in, long indexesStart) {
    return new AbstractList<>() {
      @Override
      public int size() {
        return groupCount;
      }

      @Override
      public RowGroup get(int next) {
        try {
          RowGroup group = Footer.readGroup(in);
          for (ColumnChunk column : group.getColumns()) {
            column.column_index_offset += indexesStart;
            column.offset_index_offset += indexesStart;
          }
          return group;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  /** Drops the magic bytes that the writer starts with. */
  private ParquetFileWriter start() throws IOException {
    long resumed = position;
    ParquetFileWriter writer = newWriter();
    out = OutputStream.nullOutputStream();
    writer.start();
    out = file;
    position = resumed;
    return writer;
  }

  /** By a handle, because javac cannot choose among constructors that name Hadoop's classes. */
  private ParquetFileWriter newWriter() throws IOException {
    MethodType signature =
        MethodType.methodType(
            void.class, OutputFile.class, MessageType.class, Mode.class, long.class, int.class);
    try {
      return (ParquetFileWriter)
          MethodHandles.publicLookup()
              .findConstructor(ParquetFileWriter.class, signature)
              .invoke(this, schema, Mode.CREATE, 0L, 0);
    } catch (Throwable e) {
      throw new IOException("cannot start a Parquet file: " + e.getMessage(), e);
    }
  }

  /** Sets the writer's indexes aside, and returns a footer that counts from the first of all. */
  private FileMetaData end(ParquetFileWriter writer, Map<String, String> withNotes)
      throws IOException {
    long resumed = position;
    ByteArrayOutputStream ending = new ByteArrayOutputStream();
    out = ending;
    position = indexes.size();
    writer.end(withNotes);
    out = file;
    position = resumed;
    byte[] bytes = ending.toByteArray();
    int footerEnd = bytes.length - ParquetFile.TRAILER_BYTES;
    int length = BytesUtils.readIntLittleEndian(bytes, footerEnd);
    indexes.add(bytes, footerEnd - length);
    return Util.readFileMetaData(new ByteArrayInputStream(bytes, footerEnd - length, length));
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
