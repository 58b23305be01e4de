package dev.unecho.tables.spill;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of each key together, best first, in bounded memory.
 *
 * <p>A hash table over all keys would cost a cache miss or two a row, and could not spill. Instead
 * each row's key and rank are appended to one of 256 partitions, which is sequential work, and each
 * partition is then sorted alone, in the cache.
 */
public final class RankSort {
  /** The most that a row's ranking values may have. A block holds that, 2 KiB more, and a key. */
  public static final int MAX_RANK_BYTES = 12 << 10;

  private static final int PARTITIONS = 256;
  private static final int WORKSPACE_BYTES = 32 << 20;
  private static final int MAX_WHOLE_KEY_BYTES = 256;

  /** Hears of every row that shares its key with a better one. The rows of a key come together. */
  public interface Visitor {
    /**
     * Takes one such row.
     *
     * @param rank 2 for the second best, and so on
     * @param best the row of rank 1
     * @param tied whether only its being earlier puts this row behind the best
     */
    void beaten(long row, long rank, long best, boolean tied) throws IOException;
  }

  private final Scratch scratch;
  private final long workspaceBytes;
  private final Bins partitions;
  private final Hasher64 hasher = Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());
  private final AtomicInteger nextPartition = new AtomicInteger();

  /** Starts with no rows, for so many threads to sort. */
  public RankSort(Scratch scratch, int threads) {
    workspaceBytes = Math.min(WORKSPACE_BYTES / threads, scratch.memoryBytes());
    this.scratch = scratch;
    partitions = new Bins(scratch, PARTITIONS);
  }

  /** Returns a way for one thread to add rows. */
  public Writer newWriter() {
    return new Writer();
  }

  /**
   * Sorts and visits partitions until none is left. Several threads may share the work, once every
   * writer has been closed.
   *
   * @param orderLosers false if it does not matter which loser gets which rank, which is quicker
   */
  public void visit(boolean orderLosers, Visitor visitor) throws IOException {
    Scratch workspace = new Scratch(workspaceBytes, scratch.directory());
    try (PartitionSort sort = new PartitionSort(workspace, orderLosers, visitor)) {
      for (int i; (i = nextPartition.getAndIncrement()) < PARTITIONS; ) {
        sort.sort(partitions, i);
      }
    }
  }

  /** Returns how much of the sorting is done or under way, from 0 to 1. */
  public double share() {
    return Math.min(1, nextPartition.get() / (double) PARTITIONS);
  }

  /** One thread's rows on their way into the partitions. */
  public final class Writer {
    private final Bins.Filler bins = partitions.new Filler();
    private @Nullable MessageDigest sha256;

    private Writer() {}

    /** Adds a row. The least rank, as unsigned bytes, is the best; no rank may begin another. */
    public void add(long row, byte[] key, int offset, int length, byte[] rank, int rankLength)
        throws IOException {
      if (length <= MAX_WHOLE_KEY_BYTES) {
        append(row, key, offset, length, false, rank, rankLength);
      } else {
        byte[] digest = digest(key, offset, length);
        append(row, digest, 0, digest.length, true, rank, rankLength);
      }
    }

    private void append(
        long row, byte[] key, int offset, int length, boolean digested, byte[] rank, int rankLength)
        throws IOException {
      long hash = hasher.hashBytesToLong(key, offset, length);
      int entryLength = Entry.OVERHEAD_BYTES + length + rankLength;
      int at = bins.claim((int) (hash >>> Integer.SIZE) & (PARTITIONS - 1), entryLength);
      int keyAt = Entry.frame(bins.blocks(), at, entryLength, (int) hash, length, digested, row);
      System.arraycopy(key, offset, bins.blocks(), keyAt, length);
      System.arraycopy(rank, 0, bins.blocks(), keyAt + length, rankLength);
    }

    private byte[] digest(byte[] key, int offset, int length) {
      try {
        sha256 = sha256 == null ? MessageDigest.getInstance("SHA-256") : sha256;
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
      sha256.update(key, offset, length);
      return sha256.digest();
    }

    /** Hands over the rows that are still buffered, and gives up the buffer. */
    public void close() throws IOException {
      bins.close();
    }
  }
}
