package dev.unecho.engine;

import org.agrona.UnsafeApi;

/**
 * The layout of one remembered key, at an address outside the heap.
 *
 * <pre>
 *   +------------+------------------+----------------------------------+
 *   | header (2) | key (0 to 256)   | times (none, 8 or 16): see Track |
 *   +------------+------------------+----------------------------------+
 *
 *   header:  15     14          13      12      11..9   8..0
 *          | dead | refreshed | track | apart | form  | key bytes |
 * </pre>
 *
 * <p>Keys move in whole words, so up to 16 bytes after one may be read or written.
 */
final class Entry {
  static final int HEADER_BYTES = Character.BYTES;

  /** The key is of the second key space. */
  static final int APART = 1 << 12;

  /** The entry belongs to the second {@link Track} of its rule. */
  static final int SECOND_TRACK = 1 << 13;

  /** A time has changed since the entry came into its page. */
  static final int REFRESHED = 1 << 14;

  /** The entry was undone or forgotten on purpose, and matches nothing. */
  static final int DEAD = 1 << 15;

  private static final int FORM_SHIFT = 9;
  private static final int KEY_BYTES_MASK = (1 << FORM_SHIFT) - 1;

  private Entry() {}

  static int header(int form, int keyBytes) {
    return form << FORM_SHIFT | keyBytes;
  }

  static int header(long entry) {
    return UnsafeApi.getChar(entry);
  }

  /** The part of a header that describes the key. */
  static int keyHeader(int header) {
    return header & (SECOND_TRACK - 1);
  }

  static int keyBytes(int header) {
    return header & KEY_BYTES_MASK;
  }

  static boolean has(long entry, int flag) {
    return (header(entry) & flag) != 0;
  }

  static void set(long entry, int flag) {
    UnsafeApi.putChar(entry, (char) (header(entry) | flag));
  }

  /** Covers the key, through its hash, the header and both times. */
  static int checksum(long keyHash, int header, long firstMicros, long lastMicros) {
    long mixed = (keyHash + (header & ~REFRESHED) + firstMicros) * 0x9E3779B97F4A7C15L;
    return (int) ((((mixed ^ mixed >>> 32) + lastMicros) * 0xBF58476D1CE4E5B9L) >>> 32);
  }

  /** The address just after the key, where the times are. */
  static long times(long entry) {
    return times(entry, header(entry));
  }

  static long times(long entry, int header) {
    return entry + HEADER_BYTES + keyBytes(header);
  }

  static void writeKey(long entry, int header, byte[] bytes, long offset) {
    UnsafeApi.putChar(entry, (char) header);
    int length = keyBytes(header);
    // Most keys need these two words and no more, and a loop costs more to enter than they do.
    UnsafeApi.putLong(entry + HEADER_BYTES, KeyForm.word(bytes, offset));
    UnsafeApi.putLong(entry + HEADER_BYTES + Long.BYTES, KeyForm.word(bytes, offset + Long.BYTES));
    for (int at = KeyForm.PACKED_BYTES; at < length; at += Long.BYTES) {
      UnsafeApi.putLong(entry + HEADER_BYTES + at, KeyForm.word(bytes, offset + at));
    }
  }

  static void readKey(long entry, byte[] target) {
    int length = keyBytes(header(entry));
    int at = 0;
    do {
      KeyForm.putWord(target, at, UnsafeApi.getLong(entry + HEADER_BYTES + at));
      at += Long.BYTES;
    } while (at < length);
  }

  static boolean matches(long entry, int header, KeyBatch keys, int index) {
    return difference(entry, header, keys.bytes(), keys.offset(index)) == 0;
  }

  /** Zero if the entry is alive and has this header and this key. No other test drops a record. */
  static long difference(long entry, int header, byte[] bytes, long keyOffset) {
    if ((header(entry) & ~REFRESHED) != header) {
      return 1;
    }
    long offset = keyOffset;
    long stored = entry + HEADER_BYTES;
    int left = keyBytes(header);
    if (left == KeyForm.PACKED_BYTES) {
      return wordDifference(stored, bytes, offset)
          | wordDifference(stored + Long.BYTES, bytes, offset + Long.BYTES);
    }
    long difference = 0;
    while (left > Long.BYTES) {
      difference |= wordDifference(stored, bytes, offset);
      stored += Long.BYTES;
      offset += Long.BYTES;
      left -= Long.BYTES;
    }
    long tail = wordDifference(stored, bytes, offset);
    return left == 0 ? 0 : difference | (tail << (Long.SIZE - left * Byte.SIZE));
  }

  private static long wordDifference(long stored, byte[] bytes, long offset) {
    return UnsafeApi.getLong(stored) ^ KeyForm.word(bytes, offset);
  }
}
