package dev.unecho.records.parquet;

import static dev.unecho.records.parquet.ParquetFile.requireSound;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Reads a footer in parts, since its list of row groups grows with the file. One thread at a time.
 *
 * <pre>
 * | version, schema | list's length | row group | row group | ... | notes |     in compact Thrift
 * </pre>
 */
final class Footer {
  private static final byte STOP = 0;
  private static final byte STRUCT = 12;
  private static final byte EMPTY_LIST = 0x0C;
  private static final int MAX_DEPTH = 64;

  private final FileChannel channel;
  private final long start;
  private final long end;
  private long listStart;
  private long listEnd;
  private int groupsLeft;
  private FileSlice slice;
  private InputStream in;

  /** Finds the parts of the footer that lies in a range, and refuses any that is too large. */
  Footer(FileChannel channel, long start, long end) throws IOException {
    this.channel = channel;
    this.start = start;
    this.end = end;
    seek(start);
    try {
      seek(findGroups(protocolOn(in)));
    } catch (TException e) {
      throw new IOException("its footer is damaged");
    }
    requireWithinLimit(listStart - start + end - listEnd, "its schema, with the notes on it,");
  }

  private static TProtocol protocolOn(InputStream in) throws TException {
    return new TCompactProtocol(new TIOStreamTransport(in));
  }

  private void seek(long position) {
    slice = new FileSlice(channel, position, end - position);
    in = new BufferedInputStream(slice);
  }

  private long position() throws IOException {
    return slice.position() - in.available();
  }

  /** Returns where the first lies. */
  private long findGroups(TProtocol thrift) throws TException, IOException {
    thrift.readStructBegin();
    short list = FileMetaData._Fields.ROW_GROUPS.getThriftFieldId();
    for (TField field = thrift.readFieldBegin();
        field.id != list;
        field = thrift.readFieldBegin()) {
      requireSound(field.type != STOP);
      TProtocolUtil.skip(thrift, field.type, MAX_DEPTH);
    }
    listStart = position();
    groupsLeft = thrift.readListBegin().size;
    long first = position();
    listEnd = first;
    for (int i = 0; i < groupsLeft; i++) {
      TProtocolUtil.skip(thrift, STRUCT, MAX_DEPTH);
      requireWithinLimit(position() - listEnd, "what its footer says of one row group");
      listEnd = position();
    }
    return first;
  }

  private static void requireWithinLimit(long bytes, String what) throws IOException {
    if (bytes > PageRoom.MAX_PIECE_BYTES) {
      throw PageRoom.tooLarge(what);
    }
  }

  /** All but the row groups. */
  FileMetaData readRest() throws IOException {
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    new FileSlice(channel, start, listStart - start).transferTo(rest);
    rest.write(EMPTY_LIST);
    new FileSlice(channel, listEnd, end - listEnd).transferTo(rest);
    return Util.readFileMetaData(new ByteArrayInputStream(rest.toByteArray()), rest.size());
  }

  /** Returns null after the last. */
  @Nullable RowGroup nextGroup() throws IOException {
    if (groupsLeft == 0) {
      return null;
    }
    groupsLeft--;
    return readGroup(in);
  }

  static RowGroup readGroup(InputStream in) throws IOException {
    try {
      RowGroup group = new RowGroup();
      group.read(protocolOn(in));
      return group;
    } catch (TException e) {
      throw new IOException("its footer is damaged");
    }
  }
}
