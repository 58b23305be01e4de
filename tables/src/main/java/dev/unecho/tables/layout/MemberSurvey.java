package dev.unecho.tables.layout;

import dev.unecho.records.RecordException;
import dev.unecho.records.parquet.ColumnType;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Finds the columns of rows that have no header, and types that hold all their values exactly. */
public final class MemberSurvey {
  private static final int MAX_COLUMNS = 10_000;
  private static final int DOUBLE_DIGITS = 17;
  private static final int LONG_BITS = 63;
  private static final int DOUBLE_BITS = 53;

  private enum Seen {
    BOOLEAN,
    /** Fits a double too. */
    SMALL_INTEGER,
    INTEGER,
    FLOAT,
    DECIMAL,
    TEXT,
    NESTED
  }

  private final Map<String, Set<Seen>> members = new LinkedHashMap<>();

  /** Notes one row. */
  public void add(Map<String, Cell> row) {
    row.forEach(
        (name, cell) -> {
          Set<Seen> seen = members.computeIfAbsent(name, unused -> EnumSet.noneOf(Seen.class));
          switch (cell.kind()) {
            case BOOLEAN -> seen.add(Seen.BOOLEAN);
            case NUMBER -> seen.add(number(cell.text()));
            case TEXT -> seen.add(Seen.TEXT);
            case NESTED -> seen.add(Seen.NESTED);
            case NULL, ABSENT -> {}
          }
        });
    if (members.size() > MAX_COLUMNS) {
      throw RecordException.failure(
          "the rows have over " + MAX_COLUMNS + " different fields, too many to be columns");
    }
  }

  private static Seen number(String text) {
    BigDecimal value;
    try {
      value = new BigDecimal(text);
    } catch (NumberFormatException vastExponent) {
      return Seen.DECIMAL;
    }
    if (value.scale() != 0) {
      double size = Math.abs(value.doubleValue());
      boolean inRange = value.signum() == 0 || (size >= Double.MIN_NORMAL && Double.isFinite(size));
      boolean fits = inRange && value.precision() <= DOUBLE_DIGITS;
      return fits ? Seen.FLOAT : Seen.DECIMAL;
    }
    int bits = value.unscaledValue().bitLength();
    return bits <= DOUBLE_BITS
        ? Seen.SMALL_INTEGER
        : bits <= LONG_BITS ? Seen.INTEGER : Seen.DECIMAL;
  }

  /** Returns the columns, in the order in which they first appeared. */
  public Map<String, ColumnType> columns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    members.forEach((name, seen) -> columns.put(name, typeOf(seen)));
    return columns;
  }

  private static ColumnType typeOf(Set<Seen> seen) {
    if (seen.isEmpty()) {
      return ColumnType.TEXT;
    }
    if (EnumSet.of(Seen.SMALL_INTEGER, Seen.INTEGER).containsAll(seen)) {
      return ColumnType.INTEGER;
    }
    if (EnumSet.of(Seen.SMALL_INTEGER, Seen.FLOAT).containsAll(seen)) {
      return ColumnType.FLOAT;
    }
    if (EnumSet.range(Seen.SMALL_INTEGER, Seen.DECIMAL).containsAll(seen)) {
      return ColumnType.DECIMAL;
    }
    if (seen.equals(Set.of(Seen.BOOLEAN))) {
      return ColumnType.BOOLEAN;
    }
    return seen.equals(Set.of(Seen.NESTED)) ? ColumnType.NESTED : ColumnType.TEXT;
  }
}
