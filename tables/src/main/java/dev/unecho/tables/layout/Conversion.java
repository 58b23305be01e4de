package dev.unecho.tables.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Columns;
import dev.unecho.records.Nanoseconds;
import dev.unecho.records.TimeParser;
import dev.unecho.records.Value.Kind;
import dev.unecho.records.parquet.ColumnType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fits cells to another table's columns: their names, and the spelling of times. One thread. */
public final class Conversion {
  private static final Pattern BASIC_DATE = Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)$");

  private final Map<String, String> names = new HashMap<>();
  private final Map<String, ColumnType> types;
  private final TimeParser times;
  private final boolean formatStated;
  private final boolean renames;

  /**
   * Pairs columns by name, exactly or else without regard to case.
   *
   * @param types the columns to fit, or null if rows may have any
   */
  public Conversion(
      Collection<String> given,
      @Nullable Map<String, ColumnType> types,
      @Nullable String timeFormat) {
    this.types = types == null ? Map.of() : types;
    times = TimeParser.of(timeFormat);
    formatStated = timeFormat != null;
    List<String> from = List.copyOf(given);
    List<String> to = List.copyOf(this.types.keySet());
    int[] places = Columns.match(from, to);
    for (int i = 0; i < places.length; i++) {
      if (places[i] != Columns.ABSENT) {
        names.put(from.get(i), to.get(places[i]));
      }
    }
    renames = names.entrySet().stream().anyMatch(name -> !name.getKey().equals(name.getValue()));
  }

  /** Returns whether the other table has a column for one of the given. */
  public boolean has(String name) {
    return names.containsKey(name);
  }

  /** Returns what the other table calls a column. */
  public String rename(String name) {
    return names.getOrDefault(name, name);
  }

  /** Returns a row's cells as the other table takes them. The row may be changed for that. */
  public Map<String, Cell> fit(Map<String, Cell> row) {
    if (!renames) {
      row.replaceAll((name, cell) -> fit(cell, types.get(name)));
      return row;
    }
    Map<String, Cell> fitted = new LinkedHashMap<>();
    row.forEach((name, cell) -> fitted.put(rename(name), fit(cell, types.get(rename(name)))));
    return fitted;
  }

  private Cell fit(Cell cell, @Nullable ColumnType type) {
    if (cell.isNull() || type == null) {
      return cell;
    }
    return switch (type) {
      case DATE -> inUtc(formatStated ? cell : withDashes(cell));
      case TIMESTAMP, INSTANT -> inUtc(cell);
      case TEXT -> HalfPairs.spellOut(cell.kind() == Kind.TEXT ? cell : Cell.text(cell.text()));
      default -> HalfPairs.spellOut(cell);
    };
  }

  /** In a column of dates, 20250301 is a day and not a second of 1970. */
  private static Cell withDashes(Cell cell) {
    return Cell.text(BASIC_DATE.matcher(cell.text()).replaceFirst("$1-$2-$3"));
  }

  /** A column without a zone would drop an offset, and a database would guess day and month. */
  private Cell inUtc(Cell cell) {
    byte[] text = cell.text().getBytes(UTF_8);
    long micros = times.parse(text, 0, text.length);
    if (micros == TimeParser.NOT_A_TIME) {
      return cell;
    }
    Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    return Cell.text(time.plusNanos(Nanoseconds.pastMicrosecond(text, 0, text.length)).toString());
  }
}
