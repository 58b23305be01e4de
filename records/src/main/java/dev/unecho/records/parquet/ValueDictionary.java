package dev.unecho.records.parquet;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.parquet.schema.PrimitiveType;

/** The distinct values of a column that is being written, numbered as they come. One thread. */
final class ValueDictionary {
  private static final int FIRST_CAPACITY = 16;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private final Plain values;
  private final CRC32C checksum = new CRC32C();
  private int[] positions = new int[FIRST_CAPACITY];

  /** An open hash table, at most half full, of ids plus one. */
  private int[] slots = new int[2 * FIRST_CAPACITY];

  private int size;

  ValueDictionary(PrimitiveType type) {
    values = new Plain(type);
  }

  /** Returns a value's id, and adds the value if it is new. */
  int idOf(byte[] bytes, int offset, int length) {
    if (size == positions.length) {
      grow();
    }
    int slot = slotOf(bytes, offset, length);
    if (slots[slot] == 0) {
      positions[size] = values.size();
      values.add(bytes, offset, length);
      slots[slot] = ++size;
    }
    return slots[slot] - 1;
  }

  private int slotOf(byte[] bytes, int offset, int length) {
    checksum.reset();
    checksum.update(bytes, offset, length);
    int mask = slots.length - 1;
    int slot = ((int) checksum.getValue() * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(mask);
    while (slots[slot] != 0 && !holds(slots[slot] - 1, bytes, offset, length)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(int id, byte[] bytes, int offset, int length) {
    int from = values.offset(positions[id]);
    int to = from + values.length(positions[id]);
    return Arrays.equals(values.bytes(), from, to, bytes, offset, offset + length);
  }

  private void grow() {
    positions = Arrays.copyOf(positions, 2 * size);
    slots = new int[2 * positions.length];
    for (int id = 0; id < size; id++) {
      int at = positions[id];
      slots[slotOf(values.bytes(), values.offset(at), values.length(at))] = id + 1;
    }
  }

  void show(int id, Plain.Visitor visitor) {
    visitor.visit(values.bytes(), values.offset(positions[id]), values.length(positions[id]));
  }

  /** What a value takes in a page. */
  int bytesOf(int id) {
    return (id + 1 < size ? positions[id + 1] : values.size()) - positions[id];
  }

  int size() {
    return size;
  }

  Plain values() {
    return values;
  }

  long memoryBytes() {
    return values.size() + (long) Integer.BYTES * (positions.length + slots.length);
  }
}
