package dev.unecho.records;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches bytes eight at a time. The first byte of a word is its lowest.
 *
 * <p>A search is for an ASCII byte. It reads whole words, so its array must have {@link #SLACK}
 * bytes after the range.
 */
final class Words {
  /** What is searched in one step. */
  static final int BLOCK_BYTES = 4 * Long.BYTES;

  static final int SLACK = BLOCK_BYTES;
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static long at(byte[] bytes, int index) {
    return (long) WORD.get(bytes, index);
  }

  static void put(byte[] bytes, int index, long word) {
    WORD.set(bytes, index, word);
  }

  /** The mask of a word's first {@code count} bytes, for a count from 1 to 8. */
  static long firstBytes(int count) {
    return -1L >>> (Long.SIZE - Byte.SIZE * count);
  }

  /** The place in its word of the first byte that has its high bit set in {@code hits}. */
  static int firstHit(long hits) {
    return Long.numberOfTrailingZeros(hits) >>> 3;
  }

  /** The index of the first {@code wanted} in the range, or {@code to}. It is likely to be near. */
  static int indexOf(byte[] bytes, int from, int to, byte wanted) {
    long hits = zeros(at(bytes, from) ^ (wanted * ONES));
    return hits == 0
        ? indexOfFar(bytes, from + Long.BYTES, to, wanted)
        : Math.min(from + firstHit(hits), to);
  }

  /**
   * The same, for a byte that is likely to be several words away. It takes a block a step, and
   * picks the first hit in it without a branch.
   */
  static int indexOfFar(byte[] bytes, int from, int to, byte wanted) {
    long pattern = wanted * ONES;
    for (int at = from; at < to; at += BLOCK_BYTES) {
      long first = zeros(at(bytes, at) ^ pattern);
      long second = zeros(at(bytes, at + Long.BYTES) ^ pattern);
      long third = zeros(at(bytes, at + 2 * Long.BYTES) ^ pattern);
      long fourth = zeros(at(bytes, at + 3 * Long.BYTES) ^ pattern);
      if ((first | second | third | fourth) != 0) {
        int marks =
            gather(first) | gather(second) << 8 | gather(third) << 16 | gather(fourth) << 24;
        return Math.min(at + Integer.numberOfTrailingZeros(marks), to);
      }
    }
    return to;
  }

  /** A bit for each byte of a block that is either of two, each given as a word full of it. */
  static int marksOfEither(byte[] bytes, int block, long one, long other) {
    return marksOfEither(at(bytes, block), one, other)
        | marksOfEither(at(bytes, block + Long.BYTES), one, other) << 8
        | marksOfEither(at(bytes, block + 2 * Long.BYTES), one, other) << 16
        | marksOfEither(at(bytes, block + 3 * Long.BYTES), one, other) << 24;
  }

  /** Adding to seven bits carries into the eighth unless they are zero, and never beyond it. */
  private static int marksOfEither(long word, long one, long other) {
    long low = word & ~HIGH_BITS;
    long neither = ((low ^ one) + ~HIGH_BITS) & ((low ^ other) + ~HIGH_BITS);
    return gather(~(neither | word) & HIGH_BITS);
  }

  /** The high bits of a word's bytes, side by side in one byte. */
  private static int gather(long hits) {
    return (int) ((hits * 0x0002040810204081L) >>> (Long.SIZE - Byte.SIZE));
  }

  /** The value of a word of eight decimal digits, by joining neighbours three times. */
  static long valueOfDigits(long word) {
    long pairs = ((word & 0x0F0F0F0F0F0F0F0FL) * (10 * (1 << 8) + 1)) >>> 8;
    long fours = ((pairs & 0x00FF00FF00FF00FFL) * (100 * (1 << 16) + 1)) >>> 16;
    return ((fours & 0x0000FFFF0000FFFFL) * (10_000 * (1L << 32) + 1)) >>> 32;
  }

  /** The eight decimal digits of a number, as values from 0 to 9, by halving it three times. */
  static long digitsOf(int number) {
    long fours = (number / 10_000) | (long) (number % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (pairs - 10 * tens) << 8;
  }

  /** How often {@code wanted} is in the range. */
  static int count(byte[] bytes, int from, int to, byte wanted) {
    long pattern = wanted * ONES;
    int count = 0;
    for (int at = from; at < to; at += BLOCK_BYTES) {
      int marks = marksOfEither(bytes, at, pattern, pattern);
      count += Integer.bitCount(marks << Math.max(0, BLOCK_BYTES - (to - at)));
    }
    return count;
  }

  /** Sets the high bit of the first byte that is not a decimal digit. */
  static long nonDigits(long word) {
    long values = word ^ ('0' * ONES);
    return ((values + (0x80 - 10) * ONES) | values) & HIGH_BITS;
  }

  /** Marks the first zero byte. Later marks may be false, because a borrow carries upward. */
  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
