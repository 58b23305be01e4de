package dev.unecho.ingest.otlp;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import dev.unecho.records.ByteBuilder;

/**
 * Writes protobuf from front to back. Unlike {@code CodedOutputStream} it need not know the size of
 * a message before its end. One thread owns it.
 */
final class WireWriter {
  private final ByteBuilder out;

  WireWriter(ByteBuilder out) {
    this.out = out;
  }

  void number(int tag, long value) {
    varint(Integer.toUnsignedLong(tag));
    switch (WireFormat.getTagWireType(tag)) {
      case WIRETYPE_FIXED64 -> fixed(value, Long.SIZE);
      case WIRETYPE_FIXED32 -> fixed(value, Integer.SIZE);
      default -> varint(value);
    }
  }

  void bytes(int tag, byte[] value, int offset, int length) {
    number(tag, length);
    out.append(value, offset, length);
  }

  /** Starts a field whose length is not known yet, and returns the mark for {@link #end}. */
  int begin(int tag) {
    varint(Integer.toUnsignedLong(tag));
    out.append(0);
    return out.length();
  }

  /** Fills in the length, moving the value if that needs more than the one byte left for it. */
  void end(int mark) {
    int length = out.length() - mark;
    if (length <= Byte.MAX_VALUE) {
      out.bytes()[mark - 1] = (byte) length;
      return;
    }
    int shift = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
    fixed(0, shift * Byte.SIZE);
    System.arraycopy(out.bytes(), mark, out.bytes(), mark + shift, length);
    for (int i = 0; i <= shift; i++) {
      out.bytes()[mark - 1 + i] = (byte) ((length >>> (7 * i)) | (i < shift ? 0x80 : 0));
    }
  }

  private void fixed(long value, int bits) {
    for (int shift = 0; shift < bits; shift += Byte.SIZE) {
      out.append((int) (value >>> shift));
    }
  }

  private void varint(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.append((int) rest | 0x80);
    }
    out.append((int) rest);
  }
}
