package dev.unecho.pipeline.counts;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * Some of one passed record and its duplicates. It is a reusable view, whose key lives elsewhere.
 * Tallies sort by key and then by time, so that those which may belong together are neighbours.
 *
 * <pre>
 * | key length: 4 | hash: 4 | original: 8 | first: 8 | last: 8 | duplicates: 8 | expiry: 8 |
 * | has pass: 1 | key |
 * </pre>
 */
final class Tally {
  private static final int HASH = Integer.BYTES;
  private static final int ORIGINAL = HASH + Integer.BYTES;
  private static final int FIRST = ORIGINAL + Long.BYTES;
  private static final int LAST = FIRST + Long.BYTES;
  private static final int DUPLICATES = LAST + Long.BYTES;
  private static final int EXPIRY = DUPLICATES + Long.BYTES;
  private static final int HAS_PASS = EXPIRY + Long.BYTES;
  static final int HEAD_BYTES = HAS_PASS + 1;

  /** Unseeded, so that lines come in the same order in every run. Collisions are only sorted. */
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  byte[] key = {};
  int keyOffset;
  int keyLength;
  int hash;

  /** The time of the pass or, without one, of the record that the first duplicate matched. */
  long originalMicros;

  long firstMicros;
  long lastMicros;
  long duplicates;

  /** When, on the arrival clock, no more duplicates are to be expected. */
  long expiryMicros;

  boolean hasPass;

  private byte[] ownKey = key;

  void setKey(byte[] bytes, int offset, int length) {
    key = bytes;
    keyOffset = offset;
    keyLength = length;
    hash = HASHER.hashBytesToInt(bytes, offset, length);
  }

  void setRecord(boolean passed, long micros, long original, long expiry) {
    hasPass = passed;
    duplicates = passed ? 0 : 1;
    firstMicros = micros;
    lastMicros = micros;
    originalMicros = original;
    expiryMicros = expiry;
  }

  /** Becomes a copy that outlasts the other's key. */
  void copy(Tally other) {
    if (ownKey.length < other.keyLength) {
      ownKey = new byte[other.keyLength];
    }
    System.arraycopy(other.key, other.keyOffset, ownKey, 0, other.keyLength);
    key = ownKey;
    keyOffset = 0;
    keyLength = other.keyLength;
    hash = other.hash;
    setRecord(other.hasPass, other.firstMicros, other.originalMicros, other.expiryMicros);
    lastMicros = other.lastMicros;
    duplicates = other.duplicates;
  }

  void absorb(Tally other) {
    originalMicros = other.hasPass ? other.originalMicros : originalMicros;
    firstMicros = Math.min(firstMicros, other.firstMicros);
    lastMicros = Math.max(lastMicros, other.lastMicros);
    duplicates += other.duplicates;
    expiryMicros = Math.max(expiryMicros, other.expiryMicros);
    hasPass |= other.hasPass;
  }

  int storedBytes() {
    return HEAD_BYTES + keyLength;
  }

  /** The length of the tally whose head is at an index. */
  static int storedBytes(DirectBuffer in, int at) {
    return HEAD_BYTES + in.getInt(at);
  }

  void write(MutableDirectBuffer out, int at) {
    writeHead(out, at);
    out.putBytes(at + HEAD_BYTES, key, keyOffset, keyLength);
  }

  void writeHead(MutableDirectBuffer out, int at) {
    out.putInt(at, keyLength);
    out.putInt(at + HASH, hash);
    out.putLong(at + ORIGINAL, originalMicros);
    out.putLong(at + FIRST, firstMicros);
    out.putLong(at + LAST, lastMicros);
    out.putLong(at + DUPLICATES, duplicates);
    out.putLong(at + EXPIRY, expiryMicros);
    out.putByte(at + HAS_PASS, (byte) (hasPass ? 1 : 0));
  }

  /** Views the tally at an index of a buffer that wraps a whole array. */
  Tally read(DirectBuffer in, int at) {
    key = in.byteArray();
    keyOffset = at + HEAD_BYTES;
    keyLength = in.getInt(at);
    hash = in.getInt(at + HASH);
    originalMicros = in.getLong(at + ORIGINAL);
    firstMicros = in.getLong(at + FIRST);
    lastMicros = in.getLong(at + LAST);
    duplicates = in.getLong(at + DUPLICATES);
    expiryMicros = in.getLong(at + EXPIRY);
    hasPass = in.getByte(at + HAS_PASS) != 0;
    return this;
  }

  /** Of two tallies that start at one time, the one with a pass comes first. */
  int compareTo(Tally other) {
    int order = compareKeys(other);
    if (order != 0) {
      return order;
    }
    return firstMicros != other.firstMicros
        ? Long.compare(firstMicros, other.firstMicros)
        : Boolean.compare(other.hasPass, hasPass);
  }

  int compareKeys(Tally other) {
    return hash != other.hash
        ? Integer.compare(hash, other.hash)
        : Arrays.compare(
            key,
            keyOffset,
            keyOffset + keyLength,
            other.key,
            other.keyOffset,
            other.keyOffset + other.keyLength);
  }
}
