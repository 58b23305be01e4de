package dev.unecho.records;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  HeaderSearch(String source, Fields fields, List<CsvSample> samples, boolean exhausted) {
    this.source = source;
    this.fields = fields;
    this.samples = samples.stream().filter(sample -> sample.size() > 0).toList();
    this.exhausted = exhausted;
  }

  /** The header, wherever it is. */
  @Nullable Choice anywhere() {
    return Columns.required(fields).isEmpty() ? byShape() : byNames();
  }

  /** The header, which is known to be the first row. */
  @Nullable Choice inFirstRow() {
    List<CsvSample> named = samples.stream().filter(sample -> hasNames(sample, 0)).toList();
    return widestFirstRow(named.isEmpty() ? samples : named);
  }

  /** The first row of a table that has no header. */
  @Nullable Choice withoutHeader() {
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

  private @Nullable Choice byNames() {
    List<Choice> named = new ArrayList<>();
    for (CsvSample sample : samples) {
      for (int row = 0; row < sample.size(); row++) {
        if (hasNames(sample, row) && (row == 1 || sample.standsOut(row))) {
          named.add(new Choice(sample, row));
        }
      }
    }
    if (named.isEmpty()) {
      // The likeliest header goes into the refusal.
      return exhausted ? likeliestByShape() : null;
    }
    named.sort(Comparator.comparingLong(Choice::line));
    Choice first = named.get(0);
    for (Choice later : named) {
      if (isRival(first, later)) {
        return insteadOfTitle(first, later);
      }
    }
    return exhausted || first.row() + 1 < first.sample().size() ? first : null;
  }

  /** Whether rows yet to come could show that the first row with the named columns is a title. */
  boolean mayMeetRival() {
    return !Columns.required(fields).isEmpty()
        && samples.stream().noneMatch(sample -> sample.size() > MOST_TITLE_ROWS + 1);
  }

  /** Refuses the table if a header that was taken from fewer rows has a rival among these. */
  void confirm(Choice taken) {
    Choice header = byNames();
    if (header != null && header.line() != taken.line()) {
      throw doubt(taken, header);
    }
  }

  private boolean hasNames(CsvSample sample, int row) {
    return Columns.missing(sample.cells(row), fields).isEmpty();
  }

  /** Whether a later row with the names may be the header, and the first a title that has them. */
  private static boolean isRival(Choice first, Choice later) {
    return later.line() > first.line()
        && later.row() <= MOST_TITLE_ROWS
        && later.sample().standsOut(later.row())
        && !later.sample().cells(later.row()).equals(first.sample().cells(first.row()));
  }

  private @Nullable Choice insteadOfTitle(Choice first, Choice later) {
    CsvSample sample = later.sample();
    boolean onlyTexts = IntStream.range(0, later.row()).allMatch(sample::isLoneText);
    if (onlyTexts && (later.row() == first.row() + 1 || hasTitlesAbove(later))) {
      return later;
    }
    if (exhausted || later.row() + 1 < sample.size()) {
      throw doubt(first, later);
    }
    return null;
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
      return best;
    }
    if (!exhausted && samples.stream().noneMatch(sample -> sample.size() > MOST_TITLE_ROWS)) {
      return null;
    }
    return best == null ? widestFirstRow(samples) : best;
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
