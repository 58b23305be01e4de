package dev.unecho.tables;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.tables.spill.Scratch;
import dev.unecho.tables.spill.Spool;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A delta's rows, spelled as the target spells them, each found by its position. One thread, but
 * for {@link #settle}.
 *
 * <pre>
 * | fate: 1 | number in the input: 8 | length: 4 | the row |
 * </pre>
 */
final class StagedRows {
  enum Fate {
    NEW(0),
    MATCHED(1),
    STALE(2);

    private final byte code;

    Fate(int code) {
      this.code = (byte) code;
    }
  }

  private static final Fate[] FATES = Fate.values();
  private static final int NUMBER = 1;
  private static final int LENGTH = NUMBER + Long.BYTES;
  private static final int HEADER_BYTES = LENGTH + Integer.BYTES;
  private static final int SHORT_ROW_BYTES = 64 << 10;

  private final Spool spool;
  private final ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
  private final Chunk loaded = new Chunk();
  private final byte[] shortRow = new byte[SHORT_ROW_BYTES];

  StagedRows(Scratch scratch) {
    spool = new Spool(scratch);
    loaded.source("the merged input");
  }

  /** Returns the row's position. */
  long add(long number, ByteBuilder row) throws IOException {
    long position = spool.size();
    header.put(0, Fate.NEW.code).putLong(NUMBER, number).putInt(LENGTH, row.length());
    spool.write(header.array());
    spool.write(row.bytes(), 0, row.length());
    return position;
  }

  /** Ends the adding. */
  void seal() throws IOException {
    spool.close();
  }

  /** Any thread. */
  void settle(long position, Fate fate) throws IOException {
    spool.set(position, fate.code);
  }

  /** The position after the last row. */
  long end() {
    return spool.size();
  }

  /** Makes the row at a position the current one, and returns the position of the next. */
  long load(long position) throws IOException {
    spool.read(position, header.array(), 0, HEADER_BYTES);
    int length = header.getInt(LENGTH);
    // A long row must not stay in memory twice.
    byte[] text = length <= SHORT_ROW_BYTES ? shortRow : new byte[length];
    spool.read(position + HEADER_BYTES, text, 0, length);
    loaded.clear();
    loaded.add(text, 0, length, number() + 1);
    return position + HEADER_BYTES + length;
  }

  /** A chunk of the current row alone. */
  Chunk row() {
    return loaded;
  }

  long number() {
    return header.getLong(NUMBER);
  }

  Fate fate() {
    return FATES[header.get(0)];
  }
}
