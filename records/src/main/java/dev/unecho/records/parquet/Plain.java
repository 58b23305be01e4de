package dev.unecho.records.parquet;

import dev.unecho.records.ByteBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Values of one type, one after the other, in the encoding that Parquet calls plain. Whatever
 * encoding a file has, values travel in this one, so copying one never interprets it. One thread.
 *
 * <pre>
 * number          | 4 or 8 bytes, lowest first |
 * fixed bytes     | as many as the type says |
 * variable bytes  | length: 4 | bytes |
 * boolean         | 0 or 1 |     a whole byte, where a file has a bit
 * </pre>
 */
final class Plain {
  /** The width of a type whose values carry their length. */
  static final int VARIABLE = -1;

  static final int INT96_BYTES = 12;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  interface Visitor {
    void visit(byte[] bytes, int offset, int length);
  }

  private final ByteBuilder values = new ByteBuilder();
  private final byte[] word = new byte[2 * Long.BYTES];
  private final int width;

  Plain(PrimitiveType type) {
    width = widthOf(type);
  }

  static int widthOf(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
      case BINARY -> VARIABLE;
    };
  }

  static int intAt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  static long longAt(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  static void putInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  static void putLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  void add(byte[] bytes, int offset, int length) {
    if (width == VARIABLE) {
      putLong(word, 0, length);
      values.append(word, 0, Integer.BYTES);
    }
    values.append(bytes, offset, length);
  }

  /** Adds a number or a boolean by its bits. */
  void add(long bits) {
    putLong(word, 0, bits);
    values.append(word, 0, width);
  }

  /** Where the bytes of the value that was added at a position start. */
  int offset(int position) {
    return width == VARIABLE ? position + Integer.BYTES : position;
  }

  int length(int position) {
    return width == VARIABLE ? intAt(values.bytes(), position) : width;
  }

  void forEach(Visitor visitor) {
    for (int position = 0; position < size(); position = offset(position) + length(position)) {
      visitor.visit(bytes(), offset(position), length(position));
    }
  }

  byte[] bytes() {
    return values.bytes();
  }

  /** The bytes in use, which is the position of the next value. */
  int size() {
    return values.length();
  }

  void clear() {
    values.reset();
  }
}
