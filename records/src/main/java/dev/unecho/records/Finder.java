package dev.unecho.records;

/**
 * Goes through the places of two ASCII bytes in a range, in order. It marks a block's places at
 * once, so that each then costs a few instructions, however close they lie. One thread at a time.
 *
 * <p>The array must have {@link Words#SLACK} bytes after the range.
 */
final class Finder {
  private final long one;
  private final long other;
  private byte[] bytes = {};
  private int to;
  private int block;

  /** A bit for each place in the block that has not been given out. */
  private int marks;

  Finder(byte one, byte other) {
    this.one = one * Words.ONES;
    this.other = other * Words.ONES;
  }

  void start(byte[] text, int from, int end) {
    bytes = text;
    to = end;
    moveTo(from);
  }

  /** Makes the search go on from an index, before or after where it is. */
  void moveTo(int from) {
    block = from - Words.BLOCK_BYTES;
    marks = 0;
  }

  /** The next place, or the range's end. */
  int next() {
    int left = marks;
    int at = block;
    while (left == 0) {
      at += Words.BLOCK_BYTES;
      if (at >= to) {
        marks = 0;
        return to;
      }
      left = Words.marksOfEither(bytes, at, one, other);
    }
    block = at;
    marks = left & (left - 1);
    return Math.min(at + Integer.numberOfTrailingZeros(left), to);
  }
}
