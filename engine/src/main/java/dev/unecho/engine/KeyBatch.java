package dev.unecho.engine;

import com.dynatrace.hash4j.hashing.Hasher64;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keys and times to be judged together, and afterwards their verdicts. Batches of a few hundred
 * keys are several times faster than single calls, because their cache misses overlap.
 *
 * <p>A batch belongs to the {@link Deduplicator} that made it. It grows as needed, and allocates
 * nothing once it is large enough. One thread at a time fills it, and pays for the hashing.
 */
public final class KeyBatch {
  private static final Verdict[] VERDICTS = {Verdict.PASS, Verdict.UNCERTAIN, Verdict.DUPLICATE};
  private static final byte PASS = 0;
  private static final byte UNCERTAIN = 1;
  private static final byte DUPLICATE = 2;
  private static final int INITIAL_KEYS = 16;
  private static final long HEADER_MIXER = 0xD6E8FEB86659FD93L;
  private static final long SHARD_MIXER = 0xA0761D6478BD642FL;

  /** Keys are read and copied in whole words, so the last one needs a word to spare. */
  private static final int ROOM_BYTES = KeyForm.MAX_PLAIN_BYTES + Long.BYTES;

  private final Hasher64 hasher;
  private @Nullable MessageDigest sha256;

  private byte[] bytes = new byte[2 * ROOM_BYTES];
  private int[] offsets = new int[INITIAL_KEYS];
  private char[] headers = new char[INITIAL_KEYS];
  private long[] hashes = new long[INITIAL_KEYS];
  private long[] times = new long[INITIAL_KEYS];
  private long[] originals = new long[INITIAL_KEYS];
  private byte[] verdicts = new byte[INITIAL_KEYS];
  private int size;
  private int end;

  KeyBatch(Hasher64 hasher) {
    this.hasher = hasher;
  }

  /**
   * Adds a copy of a key. One of more than 256 bytes is kept as its SHA-256.
   *
   * @param timeMicros the record's own time or, on arrival time, {@link Deduplicator#now}
   * @throws IllegalArgumentException if the time is beyond {@link Rule#MAX_TIME_MICROS}
   */
  public void add(byte[] key, int offset, int length, long timeMicros) {
    add(key, offset, length, timeMicros, 0);
  }

  /** Adds a key to a second key space, where it never matches one that came by {@link #add}. */
  public void addApart(byte[] key, int offset, int length, long timeMicros) {
    add(key, offset, length, timeMicros, Entry.APART);
  }

  private void add(byte[] key, int offset, int length, long timeMicros, int space) {
    Objects.checkFromIndexSize(offset, length, key.length);
    if (timeMicros < -Rule.MAX_TIME_MICROS || timeMicros > Rule.MAX_TIME_MICROS) {
      throw new IllegalArgumentException("time is out of range: " + timeMicros + " microseconds");
    }
    makeRoom();
    int form = KeyForm.pack(key, offset, length, bytes, end);
    int header;
    if (form != KeyForm.PLAIN) {
      header = Entry.header(form, KeyForm.PACKED_BYTES);
    } else if (length <= KeyForm.MAX_PLAIN_BYTES) {
      System.arraycopy(key, offset, bytes, end, length);
      header = Entry.header(KeyForm.PLAIN, length);
    } else {
      digest(key, offset, length);
      header = Entry.header(KeyForm.SHA_256, KeyForm.SHA_256_BYTES);
    }
    accept(header | space, timeMicros);
  }

  /** Takes a key out of all later judging. It keeps its index, and the verdict that it had. */
  public void withdraw(int index) {
    headers[Objects.checkIndex(index, size)] |= (char) Entry.DEAD;
  }

  /** The number of keys. */
  public int size() {
    return size;
  }

  /** Empties the batch, for reuse. */
  public void clear() {
    size = 0;
    end = 0;
  }

  /** The verdict on a key, once the batch is judged. */
  public Verdict verdict(int index) {
    return VERDICTS[verdicts[Objects.checkIndex(index, size)]];
  }

  /** The time with which a key was added. */
  public long timeMicros(int index) {
    return timeAt(Objects.checkIndex(index, size));
  }

  /**
   * For a duplicate, the time of an earlier record that it matched: in fixed mode, the one that
   * passed. A rule without a window, or approximate mode, keeps no times, and gives the duplicate's
   * own.
   */
  public long originalMicros(int index) {
    return originals[Objects.checkIndex(index, size)];
  }

  /** Makes the key that starts an entry, in a page or a journal, the only one in this batch. */
  void load(long entry) {
    clear();
    int header = Entry.keyHeader(Entry.header(entry));
    Entry.readKey(entry, bytes);
    accept(header, 0);
  }

  void setPass(int index, boolean uncertain) {
    verdicts[index] = uncertain ? UNCERTAIN : PASS;
  }

  void setDuplicate(int index, long originalMicros) {
    verdicts[index] = DUPLICATE;
    originals[index] = originalMicros;
  }

  boolean isWithdrawn(int index) {
    return (headers[index] & Entry.DEAD) != 0;
  }

  /** The shard that a key belongs to, chosen by other bits than choose its place there. */
  int shard(int index, int shards) {
    return (int) ((((hashes[index] * SHARD_MIXER) >>> 32) * shards) >>> 32);
  }

  Hasher64 hasher() {
    return hasher;
  }

  byte[] bytes() {
    return bytes;
  }

  int offset(int index) {
    return offsets[index];
  }

  /** The key's length, form and space, as in an {@link Entry}. */
  int header(int index) {
    return headers[index];
  }

  long hash(int index) {
    return hashes[index];
  }

  /** As {@link #timeMicros}, for an index that is known to be in use. */
  long timeAt(int index) {
    return times[index];
  }

  private void accept(int header, long timeMicros) {
    int length = Entry.keyBytes(header);
    offsets[size] = end;
    headers[size] = (char) header;
    hashes[size] = hashLast(length) ^ header * HEADER_MIXER;
    times[size] = timeMicros;
    size++;
    end += length;
  }

  /** Both calls give the same hash; the first is quicker. */
  private long hashLast(int length) {
    return length == KeyForm.PACKED_BYTES
        ? hasher.hashLongLongToLong(
            KeyForm.word(bytes, end), KeyForm.word(bytes, (long) end + Long.BYTES))
        : hasher.hashBytesToLong(bytes, end, length);
  }

  private void makeRoom() {
    if (bytes.length - end < ROOM_BYTES) {
      bytes = Arrays.copyOf(bytes, Math.multiplyExact(bytes.length, 2));
    }
    if (size == offsets.length) {
      growTo(2 * size);
    }
  }

  private void growTo(int keys) {
    offsets = Arrays.copyOf(offsets, keys);
    headers = Arrays.copyOf(headers, keys);
    hashes = Arrays.copyOf(hashes, keys);
    times = Arrays.copyOf(times, keys);
    originals = Arrays.copyOf(originals, keys);
    verdicts = Arrays.copyOf(verdicts, keys);
  }

  private void digest(byte[] key, int offset, int length) {
    try {
      if (sha256 == null) {
        sha256 = MessageDigest.getInstance("SHA-256");
      }
      sha256.update(key, offset, length);
      sha256.digest(bytes, end, KeyForm.SHA_256_BYTES);
    } catch (NoSuchAlgorithmException | DigestException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }
}
