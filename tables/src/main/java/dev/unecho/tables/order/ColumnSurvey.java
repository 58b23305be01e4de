package dev.unecho.tables.order;

import dev.unecho.records.Quote;
import dev.unecho.records.RecordException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first example of each spelling met in one column, from which it follows whether the column
 * has one clear order. One thread at a time.
 */
public final class ColumnSurvey {
  /** A value and its row, both by number and in words. */
  record Example(Spelling spelling, String text, long row, String where) {
    @Override
    public String toString() {
      return Quote.of(text) + " (" + where + ")";
    }
  }

  private final RankColumn column;
  private final Map<Spelling, Example> bySpelling = new EnumMap<>(Spelling.class);
  private final Map<String, Example> byUnit = new LinkedHashMap<>();
  private @Nullable Spelling lastAdded;
  private @Nullable String lastUnit;
  private boolean typed;

  ColumnSurvey(RankColumn column) {
    this.column = column;
  }

  /** Returns the column that was surveyed. */
  public RankColumn column() {
    return column;
  }

  /** Returns how the column's values compare, or null if it had none. */
  public @Nullable RankKind kind() {
    return examples().stream().map(example -> example.spelling().kind).findFirst().orElse(null);
  }

  /** Returns whether some number had a unit, grouped digits or a decimal comma. */
  public boolean hasTypedNumbers() {
    return typed;
  }

  boolean lacks(Spelling spelling) {
    return spelling != lastAdded && !bySpelling.containsKey(spelling);
  }

  /** Two units are enough to refuse a column, so no more are kept. */
  boolean lacksUnit(String unit) {
    return !unit.equals(lastUnit) && byUnit.size() < 2 && !byUnit.containsKey(unit);
  }

  void add(Example example, String unit) {
    keepIfFirst(example);
    lastAdded = example.spelling();
    if (example.spelling().kind == RankKind.NUMBER) {
      byUnit.putIfAbsent(unit, example);
      lastUnit = unit;
    }
  }

  private void keepIfFirst(Example example) {
    Example known = example(example.spelling());
    if (known == null || example.row() < known.row()) {
      bySpelling.put(example.spelling(), example);
    }
  }

  void sawTypedNumber() {
    typed = true;
  }

  void addAll(ColumnSurvey other) {
    other.byUnit.forEach(byUnit::putIfAbsent);
    other.examples().forEach(this::keepIfFirst);
    typed |= other.typed;
  }

  /**
   * Refuses a column that has no one order, and else returns the column as it should have been
   * read. That differs if {@code 1.234} was taken for a fraction before {@code 1,5} showed it not
   * to be.
   *
   * @param semicolons whether the file is of the kind that locales with a decimal comma write
   */
  public RankColumn settle(boolean semicolons) {
    Example date = example(Spelling.UNREAD_DATE);
    if (date != null) {
      throw refusal(
          "has the date " + date + ", whose spelling is not certain",
          "give it with --time-format, as in dd/MM/uuuu, or compare as text");
    }
    List<Example> examples = examples();
    for (Example other : examples) {
      Example first = examples.get(0);
      if (other.spelling().kind != first.spelling().kind) {
        throw refusal(
            "holds %s, %s, and %s, %s"
                .formatted(
                    first.spelling().kind.phrase(), first, other.spelling().kind.phrase(), other),
            "correct one, or compare as text");
      }
    }
    List<Example> units = new ArrayList<>(byUnit.values());
    if (units.size() > 1) {
      throw refusal(
          "mixes units in " + units.get(0) + " and " + units.get(1), "use one, or compare as text");
    }
    return settleDecimalMark(semicolons);
  }

  private RankColumn settleDecimalMark(boolean semicolons) {
    Example point = example(Spelling.POINT);
    Example comma = example(Spelling.COMMA);
    if (point != null && comma != null) {
      throw refusal(
          "has a decimal point in " + point + " and a decimal comma in " + comma,
          "use one, or compare as text");
    }
    Example pointed = example(Spelling.POINT_OR_THOUSANDS);
    Example unclear =
        lacks(Spelling.COMMA_OR_THOUSANDS) ? pointed : example(Spelling.COMMA_OR_THOUSANDS);
    if (column.decimalMark() != null || unclear == null || point != null) {
      return column;
    }
    if (comma != null) {
      return column.withDecimalMark(',');
    }
    // Numbers that are all of one unclear shape fall in the same order on either reading.
    boolean matters = examples().size() > 1;
    if (matters && (semicolons || !lacks(Spelling.COMMA_OR_THOUSANDS))) {
      throw refusal(
          "has the number " + unclear + ", which may be a fraction or thousands",
          "say which with --decimal-mark . or --decimal-mark , or compare as text");
    }
    return column;
  }

  private RecordException refusal(String fault, String cure) {
    return RecordException.failure(
        "--by %s %s;\n%s with --by %s:text".formatted(column.name(), fault, cure, column.name()));
  }

  private @Nullable Example example(Spelling spelling) {
    return bySpelling.get(spelling);
  }

  private List<Example> examples() {
    return bySpelling.values().stream().sorted(Comparator.comparingLong(Example::row)).toList();
  }
}
