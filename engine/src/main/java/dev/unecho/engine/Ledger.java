package dev.unecho.engine;

import java.lang.invoke.VarHandle;
import org.agrona.UnsafeApi;

/**
 * One record for each page: whose it is, how full, and a checksum of its entries. With the entries
 * themselves it is all that a restart trusts.
 *
 * <pre>
 *    0  owner     | sequence (37 bits) | partition (24) | bucket (3) |,  or FREE
 *    8  fill      | checksum (32 bits) | end offset (32) |
 *   16  latest    the greatest time in the page
 *   24  groups    the size of the page's directory
 *   28  intended  the checksum that a change in place will lead to
 * </pre>
 *
 * <p>A killed process stops between two stores, never inside one. So each step takes effect with
 * one store, after a fence: an append with that of {@code fill}, a new page with that of {@code
 * owner}. The checksum is a sum over entries, which a change in place can adjust; between the
 * change and the adjustment, {@code intended} vouches for the page.
 *
 * <p>The store's thread owns the ledger.
 */
final class Ledger {
  static final int RECORD_BYTES = 32;

  /** Half of what fits, so that a damaged sequence which passes for a real one cannot overflow. */
  static final long MAX_SEQUENCE = 1L << 36;

  private static final int OWNER = 0;
  private static final int FILL = 8;
  private static final int LATEST = 16;
  private static final int GROUPS = 24;
  private static final int INTENDED = 28;

  /** Not zero, so that a file overwritten with zeros does not pass for an empty one. */
  private static final long FREE = 0xF4EEF4EEF4EEF4EEL;

  private static final int BUCKET_BITS = 27;

  private static final int CHECKSUM_SHIFT = 32;

  private final long address;
  private final int pages;

  Ledger(long address, int pages) {
    this.address = address;
    this.pages = pages;
  }

  boolean isFree(int page) {
    return owner(page) == FREE;
  }

  void free(int page) {
    commit(page, OWNER, FREE);
    VarHandle.storeStoreFence();
  }

  /** Readies a free page for entries. It counts as free until it is assigned. */
  void reset(int page, int groups) {
    UnsafeApi.putLong(at(page, FILL), Page.directoryBytes(groups));
    UnsafeApi.putLong(at(page, LATEST), -Rule.MAX_TIME_MICROS);
    UnsafeApi.putInt(at(page, GROUPS), groups);
    UnsafeApi.putInt(at(page, INTENDED), 0);
  }

  /** Gives a page to a bucket, counted across partitions. The highest sequence wins a bucket. */
  void assign(int page, int bucket, long sequence) {
    commit(page, OWNER, sequence << BUCKET_BITS | bucket);
  }

  int bucket(int page) {
    return (int) (owner(page) & ((1 << BUCKET_BITS) - 1));
  }

  long sequence(int page) {
    return owner(page) >>> BUCKET_BITS;
  }

  int groups(int page) {
    return UnsafeApi.getInt(at(page, GROUPS));
  }

  int end(int page) {
    return (int) fill(page);
  }

  int entryBytes(int page) {
    return end(page) - Page.directoryBytes(groups(page));
  }

  long latestMicros(int page) {
    return UnsafeApi.getLong(at(page, LATEST));
  }

  void noteTime(int page, long timeMicros) {
    UnsafeApi.putLong(at(page, LATEST), Math.max(timeMicros, latestMicros(page)));
  }

  /** Takes in an entry that has been written at the page's end. The caller must fence first. */
  void append(int page, int bytes, int checksum) {
    UnsafeApi.putLong(at(page, FILL), fill(page) + ((long) checksum << CHECKSUM_SHIFT) + bytes);
  }

  /** Announces a change in place, which adds to the checksum. {@link #confirm} follows it. */
  void intend(int page, int checksumChange) {
    UnsafeApi.putInt(at(page, INTENDED), checksum(page) + checksumChange);
    VarHandle.storeStoreFence();
  }

  void confirm(int page) {
    long intended = UnsafeApi.getInt(at(page, INTENDED));
    commit(page, FILL, intended << CHECKSUM_SHIFT | (fill(page) & 0xFFFFFFFFL));
  }

  /** Whether entries with this checksum are what the page was left with; if so, it is settled. */
  boolean settle(int page, int checksum, long latestMicros) {
    if (checksum == UnsafeApi.getInt(at(page, INTENDED))) {
      confirm(page);
    }
    if (checksum != checksum(page)) {
      return false;
    }
    UnsafeApi.putLong(at(page, LATEST), latestMicros);
    return true;
  }

  private int checksum(int page) {
    return (int) (fill(page) >>> CHECKSUM_SHIFT);
  }

  private long owner(int page) {
    return UnsafeApi.getLong(at(page, OWNER));
  }

  private long fill(int page) {
    return UnsafeApi.getLong(at(page, FILL));
  }

  private void commit(int page, int field, long value) {
    VarHandle.storeStoreFence();
    UnsafeApi.putLong(at(page, field), value);
  }

  private long at(int page, int field) {
    assert 0 <= page && page < pages;
    return address + (long) page * RECORD_BYTES + field;
  }
}
