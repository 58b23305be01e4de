package dev.unecho.ingest.otlp;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.WireFormat;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the fields of one protobuf message, in place. Unlike {@code CodedInputStream} it
 * can be pointed at other bytes and can go back, so reading allocates nothing. Each reader keeps a
 * second for the messages inside its own. One thread owns them all.
 */
final class WireReader {
  private static final int WIRE_TYPE_BITS = 3;
  private static final int LEAST_TAG = 1 << WIRE_TYPE_BITS;
  private static final VarHandle FIXED64 =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle FIXED32 =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final byte[] NOTHING = {};

  private final int depth;
  private @Nullable WireReader inner;
  private byte[] bytes = NOTHING;
  private int start;
  private int position;
  private int limit;
  private int fieldStart;
  private int tag;
  private int offset;
  private long number;

  WireReader() {
    this(0);
  }

  private WireReader(int depth) {
    this.depth = depth;
  }

  static int tag(int fieldNumber, int wireType) {
    return fieldNumber << WIRE_TYPE_BITS | wireType;
  }

  WireReader open(byte[] bytes, int offset, int length) {
    // Storing a reference costs the collector's barrier, and it is nearly always the same one.
    if (this.bytes != bytes) {
      this.bytes = bytes;
    }
    this.start = offset;
    this.position = offset;
    this.limit = offset + length;
    return this;
  }

  /** A reader for the current field's message, good until the next call of this method. */
  WireReader enter() {
    return enter(offset, length());
  }

  /** The same, for the message of an earlier field. */
  WireReader enter(int messageOffset, int messageLength) {
    if (inner == null) {
      if (depth == Limits.NESTING) {
        throw new MalformedException("messages are nested more than " + Limits.NESTING + " deep");
      }
      inner = new WireReader(depth + 1);
    }
    return inner.open(bytes, messageOffset, messageLength);
  }

  /** Moves to the next field, if there is one. */
  boolean next() {
    int at = position;
    if (at == limit) {
      return false;
    }
    fieldStart = at;
    if (limit - at < 2 || !readShort(at)) {
      readAny();
    }
    return true;
  }

  /** Reads the usual field, whose tag and length take a byte each, and declines any other. */
  private boolean readShort(int at) {
    int first = bytes[at];
    int length = bytes[at + 1];
    int end = at + 2 + length;
    if (WireFormat.getTagWireType(first) != WIRETYPE_LENGTH_DELIMITED
        || first < LEAST_TAG
        || length < 0
        || end > limit) {
      return false;
    }
    tag = first;
    number = length;
    offset = at + 2;
    position = end;
    return true;
  }

  private void readAny() {
    tag = (int) varint();
    if (WireFormat.getTagFieldNumber(tag) == 0) {
      throw new MalformedException("a field has the number 0");
    }
    int wireType = WireFormat.getTagWireType(tag);
    offset = position;
    switch (wireType) {
      case WIRETYPE_LENGTH_DELIMITED -> {
        number = varint();
        offset = position;
        skip(number);
      }
      case WIRETYPE_VARINT -> number = varint();
      case WIRETYPE_FIXED64 -> number = fixed(Long.BYTES);
      case WIRETYPE_FIXED32 -> number = fixed(Integer.BYTES);
      default -> throw new MalformedException("a field has the wire type " + wireType);
    }
  }

  /** Moves to the next field with this tag, if there is one. */
  boolean next(int wanted) {
    while (next()) {
      if (tag == wanted) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the last field with this tag, if there is one. */
  boolean last(int wanted) {
    int place = -1;
    while (next(wanted)) {
      if (isAtEnd()) {
        return true;
      }
      place = fieldStart;
    }
    position = place < 0 ? limit : place;
    return next();
  }

  boolean isAtEnd() {
    return position == limit;
  }

  WireReader rewind() {
    position = start;
    return this;
  }

  /** Goes to a place that {@link #fieldStart} or {@link #fieldEnd} gave. */
  void seek(int place) {
    position = place;
  }

  /** Reads the rest of the message and every message inside it, to find any fault now. */
  void check(Schema schema) {
    while (next()) {
      Field field = schema.field(tag);
      if (field != null && field.schema() != null) {
        enter().check(field.message());
      }
    }
  }

  int tag() {
    return tag;
  }

  /** The value of a numeric field, or the length of any other. Zero is every type's default. */
  long number() {
    return number;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Where the value's bytes start, after its tag and any length. */
  int offset() {
    return offset;
  }

  int length() {
    return position - offset;
  }

  /** Appends the current field as it stands, tag included. */
  void copyField(ByteBuilder out) {
    out.append(bytes, fieldStart, position - fieldStart);
  }

  int fieldStart() {
    return fieldStart;
  }

  int fieldEnd() {
    return position;
  }

  private long varint() {
    if (position < limit && bytes[position] >= 0) {
      return bytes[position++];
    }
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && position < limit; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedException("a number does not end");
  }

  private long fixed(int size) {
    skip(size);
    return size == Long.BYTES
        ? (long) FIXED64.get(bytes, offset)
        : Integer.toUnsignedLong((int) FIXED32.get(bytes, offset));
  }

  private void skip(long size) {
    if (size < 0 || size > limit - position) {
      throw new MalformedException("a field is longer than its message");
    }
    position += (int) size;
  }
}
