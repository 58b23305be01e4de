package dev.unecho.engine;

import org.agrona.UnsafeApi;

/**
 * One kind of entry under a rule: how many times it holds, how far they reach, and where it lives.
 *
 * <p>An entry holds no time (there is no window), one, or a first and a last. On arrival time a key
 * has one entry. On event time it may have any number, so time is cut into cells of three to six
 * radii, and an entry is hashed by its key and its cell. A key thus has few entries in any one
 * place, and a record needs to look in two places at most.
 *
 * @param flag what marks this track in an entry's header
 * @param times how many times an entry holds
 * @param radiusMicros how far an entry reaches from its times
 * @param cellShift the base-two logarithm of a cell's width, or {@link #NO_CELLS}
 */
record Track(int flag, int times, long radiusMicros, int cellShift) {
  private static final int NO_CELLS = -1;
  private static final long CELL_MIXER = 0xBF58476D1CE4E5B9L;

  /** So far that any two times lie within it, yet sums cannot overflow. */
  private static final long ENDLESS_MICROS = 4 * Rule.MAX_TIME_MICROS;

  static Track endless() {
    return new Track(0, 0, ENDLESS_MICROS, NO_CELLS);
  }

  static Track onArrivalTime(int times, long radiusMicros) {
    return new Track(0, times, radiusMicros, NO_CELLS);
  }

  static Track onEventTime(int flag, int times, long radiusMicros) {
    int cellShift = Long.SIZE - Long.numberOfLeadingZeros(3 * radiusMicros);
    return new Track(flag, times, radiusMicros, cellShift);
  }

  boolean isTimed() {
    return times != 0;
  }

  boolean hasCells() {
    return cellShift != NO_CELLS;
  }

  int entryBytes(int header) {
    return Entry.HEADER_BYTES + Entry.keyBytes(header) + times * Long.BYTES;
  }

  long first(long entry) {
    return isTimed() ? UnsafeApi.getLong(Entry.times(entry)) : 0;
  }

  long last(long entry) {
    return isTimed() ? UnsafeApi.getLong(lastAddress(entry)) : 0;
  }

  /** Zero if a time lies within the radius of an entry's. It takes no branch. */
  long outOfReach(long entryMicros, long timeMicros) {
    long distance = timeMicros - entryMicros;
    return ((radiusMicros - distance) | (radiusMicros + distance)) >>> (Long.SIZE - 1);
  }

  int checksum(long keyHash, long entry) {
    return Entry.checksum(keyHash, Entry.header(entry), first(entry), last(entry));
  }

  /**
   * Writes the times that this track keeps, just after a key. If it keeps one, the two must be
   * equal.
   */
  void setTimes(long address, long firstMicros, long lastMicros) {
    if (isTimed()) {
      UnsafeApi.putLong(address, firstMicros);
    }
    if (times > 1) {
      UnsafeApi.putLong(address + Long.BYTES, lastMicros);
    }
  }

  /** The cell of a time. Each key has its own boundaries, so that keys do not all move at once. */
  long cell(long keyHash, long timeMicros) {
    return (timeMicros + (keyHash & ((1L << cellShift) - 1))) >> cellShift;
  }

  /** The one other cell that lies within the radius of a time, or else the time's own. */
  long cellBeside(long keyHash, long timeMicros) {
    return cell(keyHash, timeMicros - radiusMicros)
        + cell(keyHash, timeMicros + radiusMicros)
        - cell(keyHash, timeMicros);
  }

  /** The hash that places a key's entry for a time. */
  long place(long keyHash, long timeMicros) {
    return hasCells() ? placeInCell(keyHash, cell(keyHash, timeMicros)) : keyHash;
  }

  long placeInCell(long keyHash, long cell) {
    long mixed = (keyHash + flag + cell * CELL_MIXER) * CELL_MIXER;
    mixed = (mixed ^ mixed >>> 32) * CELL_MIXER;
    return mixed ^ mixed >>> 29;
  }

  long lastAddress(long entry) {
    return Entry.times(entry) + (long) (times - 1) * Long.BYTES;
  }
}
