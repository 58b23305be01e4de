package dev.unecho.records.parquet;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveComparator;
import org.apache.parquet.schema.PrimitiveType;

/** Finds a page's least and greatest value. The values must lie in one array. One thread. */
final class Bounds implements Plain.Visitor {
  /** Bounds are held until the footer is written, and that takes none longer. */
  private static final int MAX_BOUND_BYTES = 4096;

  private final Statistics<?> statistics;
  private final PrimitiveType column;

  /** Text is compared here, where the library would wrap each value and go byte by byte. */
  private final boolean byBytes;

  private byte[] values = new byte[0];
  private int least = -1;
  private int leastEnd;
  private int most;
  private int mostEnd;

  Bounds(PrimitiveType type) {
    statistics = Statistics.createStats(type);
    column = type;
    byBytes =
        PrimitiveComparator.UNSIGNED_LEXICOGRAPHICAL_BINARY_COMPARATOR.equals(
            type.<Binary>comparator());
  }

  @Override
  public void visit(byte[] bytes, int offset, int length) {
    if (byBytes) {
      compare(bytes, offset, offset + length);
      return;
    }
    switch (column.getPrimitiveTypeName()) {
      case BOOLEAN -> statistics.updateStats(bytes[offset] != 0);
      case INT32 -> statistics.updateStats(Plain.intAt(bytes, offset));
      case INT64 -> statistics.updateStats(Plain.longAt(bytes, offset));
      case FLOAT -> statistics.updateStats(Float.intBitsToFloat(Plain.intAt(bytes, offset)));
      case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(Plain.longAt(bytes, offset)));
      default -> statistics.updateStats(Binary.fromReusedByteArray(bytes, offset, length));
    }
  }

  private void compare(byte[] bytes, int from, int to) {
    boolean first = least < 0;
    if (first || Arrays.compareUnsigned(bytes, from, to, bytes, least, leastEnd) < 0) {
      values = bytes;
      least = from;
      leastEnd = to;
    }
    if (first || Arrays.compareUnsigned(bytes, from, to, bytes, most, mostEnd) > 0) {
      most = from;
      mostEnd = to;
    }
  }

  Statistics<?> withNulls(long nulls) {
    if (least >= 0) {
      BinaryTruncator truncator = BinaryTruncator.getTruncator(column);
      Binary min = Binary.fromReusedByteArray(values, least, leastEnd - least);
      Binary max = Binary.fromReusedByteArray(values, most, mostEnd - most);
      statistics.updateStats(truncator.truncateMin(min, MAX_BOUND_BYTES));
      statistics.updateStats(truncator.truncateMax(max, MAX_BOUND_BYTES));
    }
    statistics.incrementNumNulls(nulls);
    return statistics;
  }
}
