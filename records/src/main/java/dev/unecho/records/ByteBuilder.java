package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A reusable run of bytes that grows at its end, and always has room after it for a parser to read
 * a word too far. One thread at a time.
 */
public final class ByteBuilder {
  /** The most memory that is kept for reuse after a large record. */
  static final int KEPT_BYTES = 2 << 20;

  private static final int EIGHT_DIGITS = 100_000_000;
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);

  /** Shared until the first append. What its slack holds means nothing. */
  private static final byte[] EMPTY = new byte[Words.SLACK];

  /** From here on, room to spare costs more than copying does. */
  private static final int LARGE_BYTES = 4 << 20;

  /** Up to here, moving two whole words beats a call to the bulk copy. */
  private static final int SHORT_BYTES = 2 * Long.BYTES;

  private byte[] bytes = EMPTY;
  private int length;

  /** The backing array, which an append may replace. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  /** Clears a scratch buffer, and gives back the memory that a rare large record took. */
  public void reset() {
    length = 0;
    shrinkTo(KEPT_BYTES);
  }

  /** Drops all after the first {@code kept} bytes. */
  public void truncate(int kept) {
    length = kept;
  }

  /** Appends the low eight bits of {@code value}. */
  public void append(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
  }

  public void append(byte[] source) {
    append(source, 0, source.length);
  }

  public void append(byte[] source, int offset, int count) {
    reserve(count);
    if (count <= SHORT_BYTES && offset <= source.length - SHORT_BYTES) {
      Words.put(bytes, length, Words.at(source, offset));
      Words.put(bytes, length + Long.BYTES, Words.at(source, offset + Long.BYTES));
    } else {
      System.arraycopy(source, offset, bytes, length, count);
    }
    length += count;
  }

  /** Appends all that remains of {@code source}. */
  public void append(ByteBuffer source) {
    int count = source.remaining();
    reserve(count);
    source.get(bytes, length, count);
    length += count;
  }

  /** Appends a number in decimal digits. */
  public void appendDecimal(long number) {
    if (number < 0) {
      append('-');
    }
    long high = Math.abs(number / EIGHT_DIGITS);
    long digits = Words.digitsOf((int) Math.abs(number % EIGHT_DIGITS));
    int leadingZeros = 0;
    if (high > 0) {
      appendDecimal(high);
    } else {
      leadingZeros = Math.min(Words.firstHit(digits), Long.BYTES - 1);
    }
    reserve(Long.BYTES);
    Words.put(bytes, length, (digits + '0' * Words.ONES) >>> (Byte.SIZE * leadingZeros));
    length += Long.BYTES - leadingZeros;
  }

  /** Appends two lower-case hexadecimal digits for each byte. */
  public void appendHex(byte[] source, int offset, int count) {
    reserve(2 * count);
    byte[] target = bytes;
    int at = length;
    for (int i = offset; i < offset + count; i++) {
      target[at++] = HEX_DIGITS[(source[i] >> 4) & 0xF];
      target[at++] = HEX_DIGITS[source[i] & 0xF];
    }
    length = at;
  }

  /**
   * Appends a character in UTF-8. Unlike the JDK's encoder, which would turn them all into one
   * replacement, it keeps lone surrogates apart.
   */
  public void appendCodePoint(int codePoint) {
    if (codePoint < 0x80) {
      append(codePoint);
      return;
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    append((0xFF80 >> following) | (codePoint >> (6 * following)));
    while (following-- > 0) {
      append(0x80 | ((codePoint >> (6 * following)) & 0x3F));
    }
  }

  /** Appends what one read gives, at most {@code most} bytes. Returns false at the stream's end. */
  boolean appendFrom(InputStream in, int most) throws IOException {
    reserve(most);
    int count = in.read(bytes, length, most);
    length += Math.max(count, 0);
    return count >= 0;
  }

  /** Drops the first {@code count} bytes. */
  void removeFirst(int count) {
    if (count > 0) {
      length -= count;
      System.arraycopy(bytes, count, bytes, 0, length);
    }
  }

  /** Gives back the memory that one large record took, if that record is gone. */
  void shrinkTo(int mostBytes) {
    if (bytes.length > mostBytes && length < mostBytes / 2) {
      bytes = length == 0 ? EMPTY : Arrays.copyOf(bytes, length + Words.SLACK);
    }
  }

  /** Makes room for {@code count} more bytes in one step. */
  public void reserve(int count) {
    if (count > bytes.length - Words.SLACK - length) {
      grow(count);
    }
  }

  private void grow(int count) {
    int needed = Math.addExact(length + Words.SLACK, count);
    int step = bytes.length / (bytes.length < LARGE_BYTES ? 2 : 8);
    bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + step));
  }

  /** A copy of the bytes. */
  public byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  /** The bytes as UTF-8 text. */
  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }
}
