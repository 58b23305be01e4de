package dev.unecho.tables.order;

import dev.unecho.records.Value;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;

/**
 * A row's rank: its values one after the other, each in a form that sorts as unsigned bytes and
 * that no other value begins with. One thread.
 *
 * <pre>
 * below zero  | 1 | the rest of its magnitude's form, inverted |
 * zero        | 2 |
 * above zero  | 3 | exponent | significant digits, each plus one in half a byte | 0 |
 *   exponent  | plus 128: 1 |  or, if that is not 1 to 254,  | 0 or 255 | exponent: 4 |
 * time        | 4 | microseconds: 8, sign flipped | nanoseconds: 2 |
 * far time    | the first or the last time | seconds: 8, sign flipped | nanoseconds: 4 |
 * text        | 5 | UTF-8, each byte plus one | 0 |
 * raw integer | 6 | 8 bytes, sign flipped |
 * null        | 255 |     the only form that is not inverted when the greatest is to come first
 * </pre>
 */
final class RankBytes {
  private static final byte NEGATIVE = 1;
  private static final byte ZERO = 2;
  private static final byte POSITIVE = 3;
  private static final byte TIME = 4;
  private static final byte TEXT = 5;
  private static final byte RAW = 6;
  private static final byte NULL = -1;
  private static final int EXPONENT_BIAS = 128;
  private static final int HALF_BYTE = 4;
  private static final long ONE_IN_EACH_HALF = 0x1111_1111_1111_1111L;
  private static final int MAX_OVERHEAD_BYTES = 16;
  private static final int MAX_EXPONENT_DIGITS = 9;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private final ByteBuffer words;
  private int length;

  RankBytes(int capacity) {
    bytes = new byte[capacity];
    words = ByteBuffer.wrap(bytes);
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  void clear() {
    length = 0;
  }

  boolean hasRoomFor(int valueBytes) {
    return length + valueBytes + MAX_OVERHEAD_BYTES <= bytes.length;
  }

  void addNull() {
    bytes[length++] = NULL;
  }

  void addTime(long micros, int nanos) {
    bytes[length] = TIME;
    words
        .putLong(length + 1, micros ^ Long.MIN_VALUE)
        .putChar(length + 1 + Long.BYTES, (char) nanos);
    length += 1 + Long.BYTES + Character.BYTES;
  }

  /** Adds a time before or after all others, whose microseconds may not fit a long. */
  void addFarTime(Instant time) {
    addTime(time.getEpochSecond() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE, 0);
    words
        .putLong(length, time.getEpochSecond() ^ Long.MIN_VALUE)
        .putInt(length + Long.BYTES, time.getNano());
    length += Long.BYTES + Integer.BYTES;
  }

  /** Adds a signed integer of 4 or 8 bytes, lowest first. It needs no inverting afterwards. */
  void addRaw(Value stored, boolean ascending) {
    long value =
        stored.length() == Long.BYTES
            ? (long) LONG.get(stored.bytes(), stored.offset())
            : (int) INT.get(stored.bytes(), stored.offset());
    bytes[length] = RAW;
    words.putLong(length + 1, value ^ (ascending ? Long.MIN_VALUE : Long.MAX_VALUE));
    length += 1 + Long.BYTES;
  }

  /** UTF-8 sorts by code point, and never has the byte 255, so adding one frees 0 to end it. */
  void addText(byte[] text, int from, int to) {
    bytes[length++] = TEXT;
    for (int i = from; i < to; i++) {
      bytes[length++] = text[i] == -1 ? text[i] : (byte) (text[i] + 1);
    }
    bytes[length++] = 0;
  }

  /** As {@link #addNumber}, in one pass, for the commonest: up to 16 digits, the first not 0. */
  boolean addCount(byte[] text, int from, int to) {
    if (to - from > Long.SIZE / HALF_BYTE || text[from] == '0') {
      return false;
    }
    long digits = 0;
    for (int i = from; i < to; i++) {
      if (text[i] < '0' || text[i] > '9') {
        return false;
      }
      digits = digits << HALF_BYTE | (text[i] - '0');
    }
    digits <<= Long.SIZE - HALF_BYTE * (to - from);
    int zeroBits = Long.numberOfTrailingZeros(digits) & -HALF_BYTE;
    bytes[length++] = POSITIVE;
    addExponent(to - from);
    words
        .putLong(length, digits + (ONE_IN_EACH_HALF << zeroBits))
        .put(length + Long.BYTES, (byte) 0);
    length += (Long.SIZE - zeroBits) / Byte.SIZE + 1;
    return true;
  }

  /** Adds a number such as {@code -12.5e3} exactly. Returns false if the text is no such thing. */
  boolean addNumber(byte[] text, int from, int to) {
    int first = text[from] == '-' || text[from] == '+' ? from + 1 : from;
    int point = endOfDigits(text, first, to);
    int end = point < to && text[point] == '.' ? endOfDigits(text, point + 1, to) : point;
    boolean hasDigits = point > first || end > point + 1;
    long exponent = end == to ? 0 : exponent(text, end, to);
    if (!hasDigits || exponent == Long.MIN_VALUE) {
      return false;
    }
    while (first < end && text[first] <= '0') {
      first++;
    }
    while (first < end && text[end - 1] <= '0') {
      end--;
    }
    if (first == end) {
      bytes[length++] = ZERO;
    } else {
      int wholeDigits = first < point ? point - first : point - first + 1;
      addDigits(text[from] == '-', (int) exponent + wholeDigits, text, first, end);
    }
    return true;
  }

  private void addDigits(boolean negative, int exponent, byte[] text, int from, int to) {
    bytes[length++] = negative ? NEGATIVE : POSITIVE;
    int magnitude = length;
    addExponent(exponent);
    int end = length;
    int half = 0;
    for (int i = from; i < to; i++) {
      int digit = text[i] - '0' + 1;
      if (text[i] == '.') {
        continue;
      }
      if (half == 0) {
        half = digit << HALF_BYTE;
      } else {
        bytes[end++] = (byte) (half | digit);
        half = 0;
      }
    }
    bytes[end] = (byte) half;
    length = end + 1;
    if (negative) {
      invertFrom(magnitude);
    }
  }

  private void addExponent(int exponent) {
    int biased = Math.max(0, Math.min(0xFF, exponent + EXPONENT_BIAS));
    bytes[length++] = (byte) biased;
    if (biased == 0 || biased == 0xFF) {
      words.putInt(length, exponent);
      length += Integer.BYTES;
    }
  }

  /** Reads {@code e-12} to the end of the text, or returns the least long. */
  private static long exponent(byte[] text, int from, int to) {
    if ((text[from] != 'e' && text[from] != 'E') || from + 1 == to) {
      return Long.MIN_VALUE;
    }
    int first = text[from + 1] == '-' || text[from + 1] == '+' ? from + 2 : from + 1;
    if (first == to || to - first > MAX_EXPONENT_DIGITS || endOfDigits(text, first, to) != to) {
      return Long.MIN_VALUE;
    }
    long value = 0;
    for (int i = first; i < to; i++) {
      value = value * 10 + text[i] - '0';
    }
    return text[from + 1] == '-' ? -value : value;
  }

  static int endOfDigits(byte[] text, int from, int to) {
    int end = from;
    while (end < to && text[end] >= '0' && text[end] <= '9') {
      end++;
    }
    return end;
  }

  /** Reverses the order of what was added since the length was {@code start}. */
  void invertFrom(int start) {
    for (int i = start; i < length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }
}
