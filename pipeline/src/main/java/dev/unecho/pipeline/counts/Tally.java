package dev.unecho.pipeline.counts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import dev.unecho.records.KeyWriter;
import java.io.DataInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Some or all of the duplicates of one passed record. Tallies are equal if their keys are, and sort
 * so that those which may belong together are neighbours.
 */
final class Tally implements Comparable<Tally> {
  /** The object, its key's header, and its places in a map and a list. */
  private static final long OVERHEAD_BYTES = 144;

  /** What a file holds before a key. */
  private static final int HEAD_BYTES = Integer.BYTES + 6 * Long.BYTES;

  private static final Hasher64 HASHER =
      Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());

  private byte[] key = {};
  private int keyOffset;
  private int keyLength;
  private long hash;

  /** The time of the record that the first of these duplicates matched. */
  private long originalMicros;

  private long firstMicros;
  private long lastMicros;
  private long duplicates;

  /** When, on the arrival clock, no more duplicates are to be expected. */
  private long expiryMicros;

  /** Makes this a view of a key that lives elsewhere, for a look-up without allocation. */
  void setKey(byte[] bytes, int offset, int length) {
    key = bytes;
    keyOffset = offset;
    keyLength = length;
    hash = HASHER.hashBytesToLong(bytes, offset, length);
  }

  void setRecords(long original, long micros, int count, long expiry) {
    originalMicros = original;
    firstMicros = Math.min(original, micros);
    lastMicros = Math.max(original, micros);
    duplicates = count;
    expiryMicros = expiry;
  }

  /** A copy that owns its key. */
  Tally copy() {
    var copy = new Tally();
    copy.key = Arrays.copyOfRange(key, keyOffset, keyOffset + keyLength);
    copy.keyLength = keyLength;
    copy.hash = hash;
    copy.originalMicros = originalMicros;
    copy.firstMicros = firstMicros;
    copy.lastMicros = lastMicros;
    copy.duplicates = duplicates;
    copy.expiryMicros = expiryMicros;
    return copy;
  }

  /** Adds another tally of the same key, if it counts duplicates of the same passed record. */
  boolean absorb(Tally other, Rule rule) {
    boolean samePass;
    if (rule.windowMicros() == Rule.NO_LIMIT && rule.maxSilenceMicros() == Rule.NO_LIMIT) {
      samePass = true;
    } else if (rule.mode() == Mode.FIXED) {
      samePass = originalMicros == other.originalMicros;
    } else {
      // Each duplicate matched the one before it, so the spans of one chain touch.
      samePass = other.firstMicros <= lastMicros && firstMicros <= other.lastMicros;
    }
    if (samePass) {
      firstMicros = Math.min(firstMicros, other.firstMicros);
      lastMicros = Math.max(lastMicros, other.lastMicros);
      duplicates += other.duplicates;
      expiryMicros = Math.max(expiryMicros, other.expiryMicros);
    }
    return samePass;
  }

  long firstMicros() {
    return firstMicros;
  }

  long duplicates() {
    return duplicates;
  }

  long expiryMicros() {
    return expiryMicros;
  }

  long footprintBytes() {
    return OVERHEAD_BYTES + keyLength;
  }

  byte[] toLine() {
    return (("{\"key\":" + KeyWriter.toJson(key, keyOffset, keyLength))
            + (",\"first\":\"" + Instant.EPOCH.plus(firstMicros, ChronoUnit.MICROS))
            + ("\",\"last\":\"" + Instant.EPOCH.plus(lastMicros, ChronoUnit.MICROS))
            + ("\",\"duplicates\":" + duplicates + "}\n"))
        .getBytes(UTF_8);
  }

  /** Two writes, since a stream takes its lock for each. */
  void writeTo(OutputStream out) throws IOException {
    ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES).putInt(keyLength).putLong(hash);
    head.putLong(originalMicros).putLong(firstMicros).putLong(lastMicros);
    out.write(head.putLong(duplicates).putLong(expiryMicros).array());
    out.write(key, keyOffset, keyLength);
  }

  static Tally readFrom(DataInput in) throws IOException {
    ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
    in.readFully(head.array());
    var tally = new Tally();
    tally.keyLength = head.getInt();
    tally.hash = head.getLong();
    tally.originalMicros = head.getLong();
    tally.firstMicros = head.getLong();
    tally.lastMicros = head.getLong();
    tally.duplicates = head.getLong();
    tally.expiryMicros = head.getLong();
    tally.key = new byte[tally.keyLength];
    in.readFully(tally.key);
    return tally;
  }

  @Override
  public int compareTo(Tally other) {
    int order = compareKeys(other);
    return order != 0 ? order : Long.compare(originalMicros, other.originalMicros);
  }

  private int compareKeys(Tally other) {
    return hash != other.hash
        ? Long.compare(hash, other.hash)
        : Arrays.compare(
            key,
            keyOffset,
            keyOffset + keyLength,
            other.key,
            other.keyOffset,
            other.keyOffset + other.keyLength);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Tally tally && compareKeys(tally) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }
}
