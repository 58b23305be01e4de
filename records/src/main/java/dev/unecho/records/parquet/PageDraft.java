package dev.unecho.records.parquet;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The data page that a column is filling, with either values or their ids. One thread. */
final class PageDraft {
  private static final int FULL_ENTRIES = 20_000;
  private static final int FULL_BYTES = 256 << 10;

  /** A finished page, which another thread may still be deflating. */
  record Page(
      int entries,
      int rows,
      boolean hasIds,
      Statistics<?> statistics,
      int length,
      ForkJoinTask<byte[]> deflated) {}

  private final ColumnDescriptor column;
  private final RunLengthBitPackingHybridEncoder repetitions;
  private final RunLengthBitPackingHybridEncoder definitions;
  private final boolean repeats;
  private final int presentLevel;
  private final Plain values;
  private int[] ids = new int[0];
  private int idCount;
  private int entries;
  private int nulls;
  private int rows;

  PageDraft(ColumnDescriptor column) {
    this.column = column;
    repeats = column.getMaxRepetitionLevel() > 0;
    presentLevel = column.getMaxDefinitionLevel();
    repetitions = newEncoder(BytesUtils.getWidthFromMaxInt(column.getMaxRepetitionLevel()));
    definitions = newEncoder(BytesUtils.getWidthFromMaxInt(presentLevel));
    values = new Plain(column.getPrimitiveType());
  }

  private static RunLengthBitPackingHybridEncoder newEncoder(int bits) {
    return new RunLengthBitPackingHybridEncoder(
        bits, Long.SIZE, FULL_BYTES, HeapByteBufferAllocator.getInstance());
  }

  void addEntry(int repetition, int definition) throws IOException {
    if (repeats) {
      repetitions.writeInt(repetition);
    }
    if (nulls > 0 || definition < presentLevel) {
      addDefinition(definition);
    }
    entries++;
    rows += repetition == 0 ? 1 : 0;
  }

  /** Most pages have no null, so these levels are encoded only from the first on. */
  private void addDefinition(int definition) throws IOException {
    for (int i = 0; nulls == 0 && i < entries; i++) {
      definitions.writeInt(presentLevel);
    }
    definitions.writeInt(definition);
    nulls += definition < presentLevel ? 1 : 0;
  }

  Plain values() {
    return values;
  }

  void addId(int id) {
    reserveIds(1);
    ids[idCount++] = id;
  }

  /** Adds rows of one value each, in a column that has no lists. */
  void addRows(int[] added, int count) throws IOException {
    for (int i = 0; nulls > 0 && i < count; i++) {
      definitions.writeInt(presentLevel);
    }
    reserveIds(count);
    System.arraycopy(added, 0, ids, idCount, count);
    idCount += count;
    entries += count;
    rows += count;
  }

  private void reserveIds(int count) {
    if (idCount + count > ids.length) {
      ids = Arrays.copyOf(ids, idCount + idCount / 2 + count);
    }
  }

  /** How large the values would be, were they spelled out. */
  long spelledBytes(ValueDictionary dictionary) {
    return Arrays.stream(ids, 0, idCount).mapToLong(dictionary::bytesOf).sum();
  }

  /** Replaces the ids by their values. */
  void spellOut(ValueDictionary dictionary) {
    Plain.Visitor add = values::add;
    for (int i = 0; i < idCount; i++) {
      dictionary.show(ids[i], add);
    }
    idCount = 0;
    ids = new int[0];
  }

  boolean isEmpty() {
    return entries == 0;
  }

  boolean isFull() {
    return entries >= FULL_ENTRIES || values.size() >= FULL_BYTES;
  }

  long memoryBytes() {
    return values.size() + (long) Integer.BYTES * idCount;
  }

  /** Finishes the page and begins the next. The dictionary is null if the page holds values. */
  Page seal(@Nullable ValueDictionary dictionary, UnaryOperator<byte[]> codec) throws IOException {
    Bounds bounds = new Bounds(column.getPrimitiveType());
    BytesInput body = dictionary == null ? packValues(bounds) : packIds(dictionary, bounds);
    BytesInput defined =
        nulls > 0 ? definitions.toBytes() : BytesInput.from(DataPage.oneRun(entries, presentLevel));
    byte[] bytes =
        join(pack(repetitions.toBytes(), repeats), pack(defined, presentLevel > 0), body);
    ForkJoinTask<byte[]> deflated = deflation(bytes, codec);
    Page page =
        new Page(
            entries,
            rows,
            dictionary != null,
            bounds.withNulls(nulls),
            bytes.length,
            deflated.fork());
    repetitions.reset();
    definitions.reset();
    values.clear();
    idCount = 0;
    entries = 0;
    nulls = 0;
    rows = 0;
    return page;
  }

  /** A finished task holds on to its work, so the page is handed over in a box. */
  private static ForkJoinTask<byte[]> deflation(byte[] page, UnaryOperator<byte[]> codec) {
    AtomicReference<byte[]> box = new AtomicReference<>(page);
    return ForkJoinTask.adapt(() -> codec.apply(box.getAndSet(null)));
  }

  /** The library's successor to this call gives a buffer, which may not be a whole array. */
  @SuppressWarnings("deprecation")
  private static byte[] join(BytesInput... parts) throws IOException {
    return BytesInput.concat(parts).toByteArray();
  }

  private static BytesInput pack(BytesInput runs, boolean stored) {
    return stored
        ? BytesInput.concat(BytesInput.fromInt(Math.toIntExact(runs.size())), runs)
        : BytesInput.empty();
  }

  private BytesInput packValues(Bounds bounds) {
    values.forEach(bounds);
    if (column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN) {
      return BytesInput.from(values.bytes(), 0, values.size());
    }
    byte[] bits = new byte[BytesUtils.paddedByteCountFromBits(values.size())];
    for (int i = 0; i < values.size(); i++) {
      bits[i / Byte.SIZE] |= (byte) (values.bytes()[i] << (i % Byte.SIZE));
    }
    return BytesInput.from(bits);
  }

  private BytesInput packIds(ValueDictionary dictionary, Bounds bounds) throws IOException {
    int bits = BytesUtils.getWidthFromMaxInt(dictionary.size() - 1);
    boolean[] used = new boolean[dictionary.size()];
    int same = 0;
    for (int i = 0; i < idCount; i++) {
      used[ids[i]] = true;
      same += i > 0 && ids[i] == ids[i - 1] ? 1 : 0;
    }
    for (int id = 0; id < used.length; id++) {
      if (used[id]) {
        dictionary.show(id, bounds);
      }
    }
    BytesInput packed = same < idCount / 2 ? packAll(bits) : packInRuns(bits);
    return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), packed);
  }

  private BytesInput packInRuns(int bits) throws IOException {
    RunLengthBitPackingHybridEncoder runs = newEncoder(bits);
    for (int i = 0; i < idCount; i++) {
      runs.writeInt(ids[i]);
    }
    return runs.toBytes();
  }

  /** One packed run, for ids among which the library would look for repeats in vain. */
  private BytesInput packAll(int bits) {
    int groups = BytesUtils.paddedByteCountFromBits(idCount);
    int[] padded = Arrays.copyOf(ids, groups * Byte.SIZE);
    Arrays.fill(padded, idCount, padded.length, 0);
    byte[] packed = new byte[groups * bits];
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bits);
    for (int group = 0; group < groups; group++) {
      packer.pack8Values(padded, group * Byte.SIZE, packed, group * bits);
    }
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(groups << 1 | 1), BytesInput.from(packed));
  }
}
