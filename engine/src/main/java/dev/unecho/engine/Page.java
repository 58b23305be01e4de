package dev.unecho.engine;

import dev.unecho.filters.OffHeap;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * The layout of a page, which holds the entries of one bucket.
 *
 * <pre>
 *   +---------+---------+-----+---------+---------+---------+-----+------+
 *   | group 0 | group 1 | ... | group n | entry 0 | entry 1 | ... | free |
 *   +---------+---------+-----+---------+---------+---------+-----+------+
 *    \___________ directory ___________/
 *
 *   group (32 bytes):  | 8 tags, a byte each, 0 if unused | 8 offsets, 3 bytes each, last first |
 * </pre>
 *
 * <p>The directory is a small hash table, whose groups are searched a word at a time. It is sized
 * for the keys at hand whenever the page is opened, and is rebuilt, never trusted, after a restart.
 * A page travels as a handle: its address and its number of groups in one {@code long}.
 */
final class Page {
  /** Larger pages would make a rotation take long enough to show in the tail of latency. */
  static final int MAX_BYTES = 512 << 10;

  /** No entry ends in a page's last bytes, so that whole words stay inside it. */
  private static final int SLACK_BYTES = Geometry.USUAL_ENTRY_BYTES;

  private static final int SLOTS = 8;
  private static final int OFFSET_BYTES = 3;
  private static final int GROUP_BYTES = SLOTS * (1 + OFFSET_BYTES);

  /** A directory is sized for six entries a group, and takes seven at most. */
  private static final int PLANNED_SLOTS = 6;

  private static final int MAX_SLOTS = 7;
  private static final int GROUPS_BITS = 16;
  static final int MAX_GROUPS = (1 << GROUPS_BITS) - 1;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F * EACH_BYTE;
  private static final long GROUP_MIXER = 0x94D049BB133111EBL;

  /**
   * The page of a bucket that has none. It can be searched like any other, and is never written.
   */
  static final long NONE = format(OffHeap.zeroed(BitUtil.CACHE_LINE_LENGTH).address(), 1);

  private Page() {}

  /** Empties the directory at an address, and returns the page's handle. */
  static long format(long address, int groups) {
    UnsafeApi.setMemory(address, directoryBytes(groups), (byte) 0);
    return address << GROUPS_BITS | groups;
  }

  static long address(long page) {
    return page >>> GROUPS_BITS;
  }

  static int groups(long page) {
    return (char) page;
  }

  static int directoryBytes(int groups) {
    return groups * GROUP_BYTES;
  }

  /** The address just after the directory. */
  static long firstEntry(long page) {
    return address(page) + directoryBytes(groups(page));
  }

  /** How many entries of a mean size fill a page. */
  static double entriesPerPage(int pageBytes, double entryBytes) {
    return (pageBytes - SLACK_BYTES) / (entryBytes + (double) GROUP_BYTES / PLANNED_SLOTS);
  }

  /** The directory that suits a mean size of entry, and leaves room for those that must fit. */
  static int groupsFor(int pageBytes, double entryBytes, int mustFit, int mustFitBytes) {
    int suited = (int) (entriesPerPage(pageBytes, entryBytes) / PLANNED_SLOTS);
    int least = Math.max(1, (mustFit + MAX_SLOTS - 1) / MAX_SLOTS);
    int most = (pageBytes - SLACK_BYTES - mustFitBytes) / GROUP_BYTES;
    return Math.max(least, Math.min(suited, most));
  }

  /** Whether a page can have this many entries, ending at this offset. */
  static boolean holds(int pageBytes, int groups, int entries, int end) {
    return entries <= groups * MAX_SLOTS && end <= pageBytes - SLACK_BYTES;
  }

  /** The address of the group in which the search for a hash starts. */
  static long homeGroup(long page, long hash) {
    return address(page) + ((((hash * GROUP_MIXER) >>> 32) * groups(page)) >>> 32) * GROUP_BYTES;
  }

  static long nextGroup(long page, long group) {
    long next = group + GROUP_BYTES;
    return next == firstEntry(page) ? address(page) : next;
  }

  /** The slots of a group whose tag suits a hash, as a set for {@link #firstOffset}. */
  static long candidates(long group, long hash) {
    return zeroBytes(UnsafeApi.getLong(group) ^ tag(hash) * EACH_BYTE);
  }

  /** The offset in the first slot of a set. */
  static int firstOffset(long group, long slots) {
    return offset(group, firstSlot(slots));
  }

  /** Whether the search must go on after this group. */
  static boolean isFull(long group) {
    return UnsafeApi.getByte(group + SLOTS - 1) != 0;
  }

  /** Enters an offset in the first group, from a hash's home on, that has a free slot. */
  static void index(long page, long homeGroup, long hash, int offset) {
    long group = homeGroup;
    while (isFull(group)) {
      group = nextGroup(page, group);
    }
    int slot = usedSlots(group);
    // The spare byte falls on the next slot's offset or, from the last slot, on its own tag.
    UnsafeApi.putInt(offsetWord(group, slot), offset << Byte.SIZE);
    UnsafeApi.putByte(group + slot, (byte) tag(hash));
  }

  /** The address of one of several late entries, taken from across a page that is not empty. */
  static long sample(long page, int sample, int samples) {
    long group = address(page) + directoryBytes(sample * groups(page) / samples);
    while (UnsafeApi.getLong(group) == 0) {
      group = nextGroup(page, group);
    }
    return address(page) + offset(group, usedSlots(group) - 1);
  }

  private static int usedSlots(long group) {
    return SLOTS - (Long.numberOfLeadingZeros(UnsafeApi.getLong(group)) >>> 3);
  }

  private static int offset(long group, int slot) {
    return UnsafeApi.getInt(offsetWord(group, slot)) >>> Byte.SIZE;
  }

  /** The four bytes that end with a slot's offset. */
  private static long offsetWord(long group, int slot) {
    return group + GROUP_BYTES - Integer.BYTES - (long) slot * OFFSET_BYTES;
  }

  private static int firstSlot(long slots) {
    return Long.numberOfTrailingZeros(slots) >>> 3;
  }

  /** Never zero. */
  private static long tag(long hash) {
    return Math.max(1, (int) (hash >>> 32) & 0xFF);
  }

  /** The top bit of each byte that is zero. */
  private static long zeroBytes(long word) {
    return ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
  }
}
