package dev.unecho.tables.order;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Nanoseconds;
import dev.unecho.records.Quote;
import dev.unecho.records.TimeParser;
import dev.unecho.records.Value;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns each row's {@code --by} values into its rank, and surveys their spellings on the way. The
 * best row has the least rank, as unsigned bytes. One thread.
 */
public final class RankEncoder {
  /** What a rank may take beyond its values: enough for over a hundred columns. */
  private static final int FRAMING_BYTES = 2 << 10;

  private final int maxBytes;
  private final RankBytes rank;
  private final List<ColumnSurvey> surveys;
  private final Supplier<String> where;
  private final TimeParser unstated = TimeParser.of(null);
  private final @Nullable TimeParser stated;
  private final boolean statedLooksLikeNumber;
  private final boolean[] raw;
  private String unit = "";
  private String problem = "";

  /**
   * Makes an encoder.
   *
   * @param maxBytes the most that a row's values may have together
   * @param where names the row being encoded, for a message
   */
  public RankEncoder(
      List<RankColumn> columns, @Nullable String timeFormat, int maxBytes, Supplier<String> where) {
    this.maxBytes = maxBytes;
    rank = new RankBytes(maxBytes + FRAMING_BYTES);
    surveys = columns.stream().map(ColumnSurvey::new).toList();
    raw = new boolean[columns.size()];
    this.where = where;
    // Epoch numbers of one unit rank best as the numbers that they are.
    stated =
        timeFormat == null || timeFormat.startsWith("epoch") ? null : TimeParser.of(timeFormat);
    statedLooksLikeNumber = timeFormat != null && timeFormat.matches("\\w+\\.?\\w*");
  }

  /** Takes a column's values as signed integers of 4 or 8 bytes, lowest first, with no survey. */
  public void takeRaw(int column) {
    raw[column] = true;
  }

  /** Encodes one value for each column. Returns false if the row is unreadable. */
  public boolean encode(Value[] values, long row) {
    rank.clear();
    for (int i = 0, valueBytes = 0; i < values.length; i++) {
      valueBytes += values[i].length();
      if (valueBytes > maxBytes || !rank.hasRoomFor(values[i].length())) {
        problem = "its --by values are longer than the limit of " + (maxBytes >> 10) + " KiB";
        return false;
      }
      if (raw[i] && !values[i].isEmpty()) {
        rank.addRaw(values[i], surveys.get(i).column().ascending());
      } else if (!add(values[i], surveys.get(i), row)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the array that starts with the last row's rank. */
  public byte[] bytes() {
    return rank.bytes();
  }

  public int length() {
    return rank.length();
  }

  /** Returns why the last row is unreadable, as a clause. */
  public String problem() {
    return problem;
  }

  /** Returns what several encoders of the same columns have seen together. */
  public static List<ColumnSurvey> surveysOf(List<RankEncoder> encoders) {
    List<ColumnSurvey> all =
        encoders.get(0).surveys.stream().map(survey -> new ColumnSurvey(survey.column())).toList();
    for (RankEncoder other : encoders) {
      for (int i = 0; i < all.size(); i++) {
        all.get(i).addAll(other.surveys.get(i));
      }
    }
    return all;
  }

  private boolean add(Value value, ColumnSurvey survey, long row) {
    RankColumn column = survey.column();
    if (value.kind() == Value.Kind.NESTED) {
      problem = "its " + Quote.of(column.name()) + " is a list or an object, and cannot be ranked";
      return false;
    }
    int start = rank.length();
    Spelling spelling = value.isEmpty() ? null : addValue(value, survey);
    if (spelling == null) {
      rank.addNull();
      return true;
    }
    if (spelling == Spelling.UNREAD_DATE && isPlainlyWrong(value.toString())) {
      problem = (stated == null ? unstated : stated).whyUnreadable(value.toString(), column.name());
      return false;
    }
    if (survey.lacks(spelling) || (spelling.kind == RankKind.NUMBER && survey.lacksUnit(unit))) {
      survey.add(new ColumnSurvey.Example(spelling, value.toString(), row, where.get()), unit);
    }
    if (!column.ascending()) {
      rank.invertFrom(start);
    }
    return true;
  }

  /** Whether a date that could not be read is one row's fault, and not the whole column's. */
  private boolean isPlainlyWrong(String date) {
    return stated != null || date.matches("\\d{4}-\\d\\d-\\d\\d.*");
  }

  /** Returns null, and adds nothing, for a value of spaces alone. */
  private @Nullable Spelling addValue(Value value, ColumnSurvey survey) {
    byte[] text = value.bytes();
    int from = value.offset();
    int to = from + value.length();
    while (from < to && text[from] == ' ') {
      from++;
    }
    while (from < to && text[to - 1] == ' ') {
      to--;
    }
    unit = "";
    Spelling spelling = null;
    if (!survey.column().text()) {
      if (from == to) {
        return null;
      }
      spelling = hasDigit(text, from, to) ? addNumberOrTime(text, from, to, survey) : null;
    }
    if (spelling == null) {
      rank.addText(text, value.offset(), value.offset() + value.length());
      return Spelling.TEXT;
    }
    return value.kind() == Value.Kind.NUMBER && spelling == Spelling.POINT_OR_THOUSANDS
        ? Spelling.POINT
        : spelling;
  }

  private @Nullable Spelling addNumberOrTime(byte[] text, int from, int to, ColumnSurvey survey) {
    if (statedLooksLikeNumber && addTime(stated, text, from, to)) {
      return Spelling.TIME;
    }
    if (stated == null && startsLikeIsoDate(text, from, to) && addTime(unstated, text, from, to)) {
      return Spelling.TIME;
    }
    if (rank.addCount(text, from, to)) {
      return Spelling.WHOLE;
    }
    Spelling plain = plainSpelling(text, from, to);
    boolean thousands = plain == Spelling.POINT_OR_THOUSANDS && decimalMark(survey) == ',';
    if (!thousands && rank.addNumber(text, from, to)) {
      return plain;
    }
    if (!thousands && (addTime(stated, text, from, to) || addTime(unstated, text, from, to))) {
      return Spelling.TIME;
    }
    return addTyped(new String(text, from, to - from, UTF_8), survey);
  }

  /** No number has these two dashes, so the commonest values need not be tried as one. */
  private static boolean startsLikeIsoDate(byte[] text, int from, int to) {
    return to - from > "uuuu-MM".length()
        && text[from + "uuuu".length()] == '-'
        && text[from + "uuuu-MM".length()] == '-';
  }

  private boolean addTime(@Nullable TimeParser parser, byte[] text, int from, int to) {
    long micros = parser == null ? TimeParser.NOT_A_TIME : parser.parse(text, from, to - from);
    if (micros != TimeParser.NOT_A_TIME) {
      rank.addTime(micros, Nanoseconds.pastMicrosecond(text, from, to - from));
    }
    return micros != TimeParser.NOT_A_TIME;
  }

  private @Nullable Spelling addTyped(String text, ColumnSurvey survey) {
    if (TypedTime.isLabel(text)) {
      return null;
    }
    Instant far = TypedTime.far(text);
    if (far != null) {
      rank.addFarTime(far);
      return Spelling.TIME;
    }
    if (TypedTime.looksLikeDate(text)) {
      return Spelling.UNREAD_DATE;
    }
    long nanos = TypedTime.nanosOfDay(text);
    if (nanos >= 0) {
      rank.addTime(nanos / 1000, (int) (nanos % 1000));
      return Spelling.TIME_OF_DAY;
    }
    TypedNumber number = TypedNumber.read(text, decimalMark(survey));
    if (number == null) {
      return null;
    }
    byte[] plain = number.plain().getBytes(US_ASCII);
    rank.addNumber(plain, 0, plain.length);
    unit = number.unit();
    survey.sawTypedNumber();
    return number.spelling();
  }

  private static char decimalMark(ColumnSurvey survey) {
    Character mark = survey.column().decimalMark();
    return mark == null ? '.' : mark;
  }

  /** How a text is spelled, supposing that it is a plain number. */
  private static Spelling plainSpelling(byte[] text, int from, int to) {
    int first = text[from] == '-' || text[from] == '+' ? from + 1 : from;
    int point = RankBytes.endOfDigits(text, first, to);
    if (point == to || text[point] != '.') {
      return Spelling.WHOLE;
    }
    boolean likeThousands =
        point > first
            && point <= first + 3
            && text[first] != '0'
            && to == point + 4
            && RankBytes.endOfDigits(text, point + 1, to) == to;
    return likeThousands ? Spelling.POINT_OR_THOUSANDS : Spelling.POINT;
  }

  private static boolean hasDigit(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (text[i] >= '0' && text[i] <= '9') {
        return true;
      }
    }
    return false;
  }
}
