package dev.unecho.records;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Matches names to a table's columns: exactly, else without regard to case and outer spaces. */
public final class Columns {
  /** The place of a column that is not there. */
  public static final int ABSENT = -1;

  private static final Pattern NUMBER_START = Pattern.compile("[\\p{Punct}\\p{Sc} ]*\\d");

  private static final int SEVERAL = -2;

  private final Map<String, Integer> byName = new HashMap<>();
  private final Map<String, Integer> byFoldedName = new HashMap<>();

  /** Makes an index of a table's columns, in which to look up any number of names. */
  public Columns(List<String> names) {
    for (int place = 0; place < names.size(); place++) {
      byName.merge(names.get(place), place, (earlier, later) -> SEVERAL);
      byFoldedName.merge(fold(names.get(place)), place, (earlier, later) -> SEVERAL);
    }
  }

  /** The place of the column with a name, or {@link #ABSENT}. Two such columns are wrong usage. */
  public int indexOf(String name) {
    int found = byName.getOrDefault(name, byFoldedName.getOrDefault(fold(name), ABSENT));
    if (found == SEVERAL) {
      throw RecordException.usage(
          "more than one column is named " + Quote.of(name) + "; rename one, or use --no-header");
    }
    return found;
  }

  /** The place of each of {@link Fields#located}; {@link #ABSENT} for one that is not there. */
  int[] locate(Fields fields) {
    List<String> names = fields.located();
    int[] places = new int[names.size()];
    for (int field = 0; field < places.length; field++) {
      // A column's own name may end in a question mark.
      places[field] = indexOf(names.get(field));
      if (places[field] == ABSENT && fields.isOptional(field)) {
        places[field] = indexOf(fields.bareName(field));
      }
    }
    return places;
  }

  /** The required and ignored fields that are not among the columns. */
  public static List<String> missing(List<String> columns, Fields fields) {
    Set<String> present = new HashSet<>(folded(columns));
    List<String> missing = required(fields);
    missing.removeIf(name -> present.contains(fold(name)));
    return missing;
  }

  /** The refusal of a source that lacks some named columns. */
  public static RecordException unknown(String source, List<String> missing, List<String> columns) {
    return RecordException.usage(
        source
            + " has no column "
            + Quote.all(missing)
            + "; its columns are "
            + Quote.all(columns));
  }

  /**
   * For each of the {@code wanted} columns, its place among the {@code given}, or {@link #ABSENT}.
   * Columns that share a name pair off in order.
   */
  public static int[] match(List<String> wanted, List<String> given) {
    int[] places = new int[wanted.size()];
    if (wanted.equals(given)) {
      Arrays.setAll(places, place -> place);
      return places;
    }
    Arrays.fill(places, ABSENT);
    boolean[] taken = new boolean[given.size()];
    pairOff(wanted, given, UnaryOperator.identity(), places, taken);
    pairOff(wanted, given, Columns::fold, places, taken);
    return places;
  }

  private static void pairOff(
      List<String> wanted,
      List<String> given,
      UnaryOperator<String> spelling,
      int[] places,
      boolean[] taken) {
    Map<String, Queue<Integer>> free = new HashMap<>();
    for (int place = 0; place < taken.length; place++) {
      if (!taken[place]) {
        String name = spelling.apply(given.get(place));
        free.computeIfAbsent(name, unused -> new ArrayDeque<>(1)).add(place);
      }
    }
    for (int column = 0; column < places.length; column++) {
      Queue<Integer> candidates = free.get(spelling.apply(wanted.get(column)));
      if (places[column] == ABSENT && candidates != null && !candidates.isEmpty()) {
        places[column] = candidates.remove();
        taken[places[column]] = true;
      }
    }
  }

  /** The {@code given} columns that have no match among the {@code known}. */
  public static List<String> gained(List<String> known, List<String> given) {
    int[] places = match(given, known);
    List<String> gained = new ArrayList<>();
    for (int column = 0; column < places.length; column++) {
      if (places[column] == ABSENT) {
        gained.add(given.get(column));
      }
    }
    return gained;
  }

  /**
   * Whether two first rows may be matched by name though nothing says that they are headers: they
   * are equal, or one has all the other's cells and none of those is a number.
   */
  static boolean areHeadersOfOneTable(List<String> one, List<String> other) {
    List<String> fewer = one.size() < other.size() ? one : other;
    List<String> more = one.size() < other.size() ? other : one;
    return more.subList(0, fewer.size()).equals(fewer)
        || (gained(more, fewer).isEmpty() && !hasNumber(fewer));
  }

  /** Whether a cell starts as numbers and dates do, and names seldom. */
  static boolean hasNumber(List<String> cells) {
    return cells.stream().anyMatch(cell -> NUMBER_START.matcher(cell).lookingAt());
  }

  /** The fields that a table must have. */
  static List<String> required(Fields fields) {
    List<String> names = new ArrayList<>();
    List<String> located = fields.located();
    for (int field = 0; field < located.size(); field++) {
      if (!fields.isOptional(field)) {
        names.add(located.get(field));
      }
    }
    names.addAll(fields.ignore());
    return names;
  }

  static List<String> folded(List<String> names) {
    List<String> folded = new ArrayList<>(names.size());
    for (String name : names) {
      folded.add(fold(name));
    }
    return folded;
  }

  private static String fold(String name) {
    return name.replace('\u00A0', ' ').strip().toLowerCase(Locale.ROOT);
  }
}
