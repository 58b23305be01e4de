package dev.unecho.engine;

import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * The forms in which a key is stored. The commonest identifiers are 32 hex digits, with or without
 * a UUID's dashes, and pack into 16 bytes. The form is stored beside the bytes, so no two keys pack
 * alike.
 */
final class KeyForm {
  static final int PLAIN = 0;
  static final int LOWER_UUID = 1;
  static final int UPPER_UUID = 2;
  static final int LOWER_HEX = 3;
  static final int SHA_256 = 4;

  static final int MAX_PLAIN_BYTES = 256;
  static final int PACKED_BYTES = 16;
  static final int SHA_256_BYTES = 32;

  private static final int UUID_BYTES = 36;
  private static final int HEX_BYTES = 32;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TWO_DASHES_MASK = 0xFF00000000FFL;
  private static final long TWO_DASHES = ('-' * EACH_BYTE) & TWO_DASHES_MASK;
  private static final long EACH_NIBBLE = 0x11 * EACH_BYTE;

  // How far the high nibble of a letter lies above that of a figure.
  private static final int LOWER_CASE = ('a' >> 4) - ('0' >> 4);
  private static final int UPPER_CASE = ('A' >> 4) - ('0' >> 4);

  private static final long ARRAY_BASE = BufferUtil.ARRAY_BASE_OFFSET;

  private KeyForm() {}

  /**
   * Packs a key into {@link #PACKED_BYTES} and returns its form, or else returns {@link #PLAIN}.
   */
  static int pack(byte[] key, long at, int length, byte[] target, long to) {
    if (length == UUID_BYTES && hasDashes(key, at)) {
      if (packUuid(key, at, LOWER_CASE, target, to) == 0) {
        return LOWER_UUID;
      }
      return packUuid(key, at, UPPER_CASE, target, to) == 0 ? UPPER_UUID : PLAIN;
    }
    return length == HEX_BYTES && packHex(key, at, target, to) == 0 ? LOWER_HEX : PLAIN;
  }

  private static long packUuid(byte[] key, long at, int letters, byte[] target, long to) {
    return pack(word(key, at), halves(key, at + 9, at + 14), letters, target, to)
        | pack(halves(key, at + 19, at + 24), word(key, at + 28), letters, target, to + 8);
  }

  private static long packHex(byte[] key, long at, byte[] target, long to) {
    return pack(word(key, at), word(key, at + 8), LOWER_CASE, target, to)
        | pack(word(key, at + 16), word(key, at + 24), LOWER_CASE, target, to + 8);
  }

  /**
   * Stores the values of sixteen characters in one word, the first eight in the low nibbles.
   * Returns zero if all are hex digits of the right case.
   */
  private static long pack(long first, long second, int letters, byte[] target, long to) {
    long swap = ((first >>> 4) ^ second) & (0x0F * EACH_BYTE);
    long lowNibbles = first ^ (swap << 4);
    long highNibbles = second ^ swap;
    long isLetter = (highNibbles >>> 2) & EACH_NIBBLE;
    // A letter past f overflows its nibble, and what stays there is not above nine.
    long values = lowNibbles + 9 * isLetter;
    putWord(target, to, values);
    long aboveNine = (values >>> 3) & ((values >>> 2) | (values >>> 1)) & EACH_NIBBLE;
    return (aboveNine ^ isLetter) | (highNibbles ^ (('0' >> 4) * EACH_NIBBLE + letters * isLetter));
  }

  /** The null check tells the compiler that the access is on the heap, and so needs no barrier. */
  static long word(byte[] bytes, long at) {
    assert 0 <= at && at + Long.BYTES <= bytes.length;
    return UnsafeApi.getLong(Objects.requireNonNull(bytes), ARRAY_BASE + at);
  }

  static void putWord(byte[] bytes, long at, long word) {
    assert 0 <= at && at + Long.BYTES <= bytes.length;
    UnsafeApi.putLong(Objects.requireNonNull(bytes), ARRAY_BASE + at, word);
  }

  private static boolean hasDashes(byte[] key, long at) {
    return (word(key, at + 8) & TWO_DASHES_MASK) == TWO_DASHES
        && (word(key, at + 18) & TWO_DASHES_MASK) == TWO_DASHES;
  }

  private static long halves(byte[] key, long low, long high) {
    return (word(key, low) & 0xFFFFFFFFL) | word(key, high) << 32;
  }
}
