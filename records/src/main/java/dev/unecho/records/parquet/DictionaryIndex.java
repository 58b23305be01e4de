package dev.unecho.records.parquet;

/** Where each value lies in a dictionary whose values differ in length. One thread at a time. */
final class DictionaryIndex {
  private static final int POSITIONS_AT_ONCE = 4096;

  private final PageBytes positions;

  DictionaryIndex(PageRoom room) {
    positions = new PageBytes(room, room::takeForIndex);
  }

  /** Turns to a dictionary of so many values, and returns the bytes that the longest takes. */
  int rebuild(PageBytes dictionary, int size) {
    positions.begin(size * Integer.BYTES);
    byte[] batch = new byte[Integer.BYTES * Math.min(size, POSITIONS_AT_ONCE)];
    int longest = 0;
    for (int id = 0, at = 0, filled = 0; id < size; id++) {
      Plain.putInt(batch, filled, at);
      filled += Integer.BYTES;
      if (filled == batch.length || id == size - 1) {
        positions.write(batch, 0, filled);
        filled = 0;
      }
      int end = dictionary.endOfValue(at, Plain.VARIABLE);
      longest = Math.max(longest, end - at);
      at = end;
    }
    return longest;
  }

  int positionOf(int id) {
    return positions.intAt(id * Integer.BYTES);
  }
}
