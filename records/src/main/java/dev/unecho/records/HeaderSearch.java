package dev.unecho.records;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Picks a table's separator and header from its first rows.
 *
 * <p>The rows above a header are dropped, so a header below the first row needs proof: the columns
 * that the options name or, if they name none, {@linkplain #hasTitlesAbove the rows' shapes}. A row
 * that only might be the header is a refusal, never a guess.
 */
final class HeaderSearch {
  /** A row as it reads under one separator. */
  record Choice(CsvSample sample, int row) {
    long line() {
      return sample.line(row);
    }

    int width() {
      return sample.width(row);
    }
  }

  private static final int MOST_TITLE_ROWS = 10;

  /** The fewest columns, and rows, whose evenness is no chance. */
  private static final int WIDE_TABLE = 3;

  private final String source;
  private final Fields fields;
  private final List<CsvSample> samples;

  /** Whether reading on can change nothing. Until then, null means that more must be read. */
  private final boolean exhausted;

  /** Whether the first row, which may hold line breaks, has yet to end under some separator. */
  private final boolean firstRowOpen;

  HeaderSearch(String source, Fields fields, List<CsvSample> samples, boolean exhausted) {
    this.source = source;
    this.fields = fields;
    this.samples = samples.stream().filter(sample -> sample.size() > 0).toList();
    this.exhausted = exhausted;
    firstRowOpen = !exhausted && this.samples.size() < samples.size();
  }

  /** The header, wherever it is. */
  @Nullable Choice anywhere() {
    return Columns.required(fields).isEmpty() ? byShape() : byNames();
  }

  /** The header, which is known to be the first row. */
  @Nullable Choice inFirstRow() {
    List<CsvSample> named = samples.stream().filter(sample -> sample.hasNames(0)).toList();
    if (firstRowOpen) {
      return null;
    }
    return widestFirstRow(named.isEmpty() ? samples : named);
  }

  /** The first row of a table that has no header. */
  @Nullable Choice withoutHeader() {
    if (firstRowOpen) {
      return null;
    }
    List<CsvSample> even = samples.stream().filter(CsvSample::isEven).toList();
    if (even.size() < 2 || !fields.namesAny()) {
      return even.isEmpty() ? widestFirstRow(samples) : new Choice(even.get(0), 0);
    }
    if (!exhausted) {
      return null;
    }
    List<String> rivals = even.stream().map(sample -> String.valueOf(sample.separator())).toList();
    throw RecordException.usage(
        source + " could be separated by any of " + Quote.all(rivals) + "; state --separator");
  }

  /** Refuses the table if a row below its header could be the header as well. */
  void confirm(Choice header) {
    Choice rival = first(later -> isRival(header, later));
    if (rival != null) {
      throw doubt(header, rival);
    }
  }

  private @Nullable Choice byNames() {
    Choice first = first(HeaderSearch::isNamed);
    if (first == null) {
      // The likeliest header goes into the refusal.
      return exhausted ? likeliestByShape() : null;
    }
    Choice belowTitle =
        first(
            later ->
                later.row() == first.row() + 1
                    && isRival(first, later)
                    && IntStream.range(0, later.row()).allMatch(later.sample()::isLoneText));
    if (belowTitle != null) {
      return belowTitle;
    }
    return exhausted || first.row() + 1 < first.sample().size() ? first : null;
  }

  private static boolean isNamed(Choice choice) {
    CsvSample sample = choice.sample();
    return (choice.row() == 1 || sample.standsOut(choice.row())) && sample.hasNames(choice.row());
  }

  /** The topmost row, under any separator, that passes a test. */
  private @Nullable Choice first(Predicate<Choice> test) {
    Choice first = null;
    for (CsvSample sample : samples) {
      for (int row = 0; row < sample.size(); row++) {
        Choice choice = new Choice(sample, row);
        if ((first == null || choice.line() < first.line()) && test.test(choice)) {
          first = choice;
        }
      }
    }
    return first;
  }

  /** Whether a later row may be the header, and the earlier one a title. */
  private boolean isRival(Choice header, Choice later) {
    CsvSample sample = later.sample();
    int row = later.row();
    if (later.line() <= header.line() || !sample.standsOut(row)) {
      return false;
    }
    // Another separator within the cells of a sound row is just text.
    if (sample != header.sample()
        && header.width() > 1
        && !header.sample().breaksWidthOn(later.line(), header.width())) {
      return false;
    }
    if (row > MOST_TITLE_ROWS && continuesTable(header, later)) {
      return false;
    }
    return Columns.required(fields).isEmpty()
        ? sample.filled(row) > header.width() && opensTable(sample, row)
        : sample.hasNames(row) && !sample.cells(row).equals(header.sample().cells(header.row()));
  }

  /** Whether a row is data: it has a number, unlike the header, and it and all between fit that. */
  private static boolean continuesTable(Choice header, Choice later) {
    CsvSample sample = header.sample();
    return later.sample() == sample
        && sample.hasNumber(later.row())
        && !sample.hasNumber(header.row())
        && sample.filled(later.row()) <= sample.filled(header.row())
        && IntStream.rangeClosed(header.row(), later.row())
            .allMatch(row -> sample.hasWidth(row, header.width()));
  }

  /** Whether a row holds names, above one as wide, and has an empty row above or numbers below. */
  private static boolean opensTable(CsvSample sample, int row) {
    return row + 1 < sample.size()
        && sample.hasWidth(row + 1, sample.width(row))
        && !sample.hasNumber(row)
        && (sample.followsGap(row) || sample.hasNumber(row + 1));
  }

  private @Nullable Choice byShape() {
    Choice likeliest = likeliestByShape();
    if (likeliest == null || likeliest.row() == 0 || hasTitlesAbove(likeliest)) {
      return likeliest;
    }
    Choice top = new Choice(likeliest.sample(), 0);
    if (top.width() >= likeliest.width() && likeliest.sample().hasNumber(likeliest.row())) {
      return top;
    }
    throw doubt(top, likeliest);
  }

  /**
   * Whether the rows above one are surely titles. There are two signs: an empty row or a {@code #}
   * on each sets them apart, and the row holds names above numbers or dates, or {@linkplain
   * #opensWideTable a wide table}. One sign does for a single row, which could only have been the
   * header. More rows could be data, and need both.
   */
  private static boolean hasTitlesAbove(Choice header) {
    CsvSample sample = header.sample();
    int row = header.row();
    if (row + 1 == sample.size() || sample.hasNumber(row)) {
      return false;
    }
    boolean setApart =
        (sample.followsGap(row) && !sample.followsGap(row + 1))
            || IntStream.range(0, row).allMatch(sample::isComment);
    boolean aboveTable = sample.hasNumber(row + 1) || opensWideTable(sample, row);
    return row == 1 ? setApart || aboveTable : setApart && aboveTable;
  }

  /**
   * Whether rows without the separator give way to rows that it splits too evenly for a list of
   * values. A space after it is a sign of prose.
   */
  private static boolean opensWideTable(CsvSample sample, int row) {
    int width = sample.width(row);
    int end = Math.min(sample.size(), MOST_TITLE_ROWS + 1);
    return Math.min(width, end - row) >= WIDE_TABLE
        && IntStream.range(0, end).allMatch(i -> sample.width(i) == (i < row ? 1 : width))
        && sample.cells(row).stream().noneMatch(cell -> cell.startsWith(" "));
  }

  private RecordException doubt(Choice one, Choice other) {
    return RecordException.usage(
        "%s could have its header on line %d or on line %d; say which with --header-line"
            .formatted(source, one.line(), other.line()));
  }

  private @Nullable Choice likeliestByShape() {
    Choice best =
        samples.stream()
            .map(sample -> new Choice(sample, firstTableRow(sample)))
            .filter(choice -> choice.row() == 0 || (choice.row() > 0 && !hasDataAbove(choice)))
            .min(Comparator.comparingLong(Choice::line).thenComparingInt(c -> -c.width()))
            .orElse(null);
    if (best != null && best.row() == 0) {
      return exhausted || !mayBeOutdone(best) ? best : null;
    }
    if (!exhausted && samples.stream().noneMatch(sample -> sample.size() > MOST_TITLE_ROWS)) {
      return null;
    }
    return best == null ? widestFirstRow(samples) : best;
  }

  /** Whether a separator that splits the first row further has yet to end the second. */
  private boolean mayBeOutdone(Choice top) {
    return firstRowOpen
        || samples.stream().anyMatch(sample -> sample.size() == 1 && sample.width(0) > top.width());
  }

  /**
   * Whether the rows above one are surely data: many rows below look like them, as in a list whose
   * values now and then hold a separator, or all rows hold another separator.
   */
  private boolean hasDataAbove(Choice header) {
    CsvSample sample = header.sample();
    int alike = 0;
    for (int row = header.row(); row < sample.size(); row++) {
      alike += sample.isLoneText(row) && sample.width(row) == sample.width(0) ? 1 : 0;
    }
    return alike * 3 >= sample.size() - header.row()
        || (sample.width(0) == 1 && samples.stream().anyMatch(CsvSample::isOneTable));
  }

  /** The first row, below nothing that could not be titles, that is as wide as the next; or -1. */
  private static int firstTableRow(CsvSample sample) {
    boolean onlyTitlesAbove = true;
    int mostFilledAbove = 0;
    for (int row = 0; row + 1 < sample.size() && row < MOST_TITLE_ROWS; row++) {
      onlyTitlesAbove |= sample.followsGap(row);
      boolean lone = sample.isLoneText(row);
      int filled = sample.filled(row);
      boolean opensTable = onlyTitlesAbove && !lone && filled > mostFilledAbove;
      if (opensTable && sample.hasWidth(row + 1, sample.width(row))) {
        return row;
      }
      onlyTitlesAbove &= lone;
      mostFilledAbove = Math.max(mostFilledAbove, filled);
    }
    return -1;
  }

  private static @Nullable Choice widestFirstRow(List<CsvSample> among) {
    return among.stream()
        .map(sample -> new Choice(sample, 0))
        .max(Comparator.comparingInt(Choice::width))
        .orElse(null);
  }
}
