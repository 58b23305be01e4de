package dev.unecho.tables.order;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the dates and times that would sort wrongly if they were taken for text. */
final class TypedTime {
  private static final String MONTH =
      "(?<!\\p{L})(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
          + "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\\.?";

  /** {@code 9. März 2025} or {@code 9 de marzo de 2025}. */
  private static final String IN_ANY_LANGUAGE =
      "\\d\\d?\\.?[-/ ](de )?\\p{L}{3,12}\\.?[-/ ](de )?(19|20)\\d\\d";

  /** {@code 2025年3月9日}, and its Korean form. */
  private static final String WITH_UNITS = "\\d{4}[年년] ?\\d\\d?[月월].*";

  private static final String LEADING_TIME = "(\\d\\d?:\\d\\d(:[\\d.]+)?\\h?([ap]m)?,? )?";

  private static final Pattern DATE =
      Pattern.compile(
          "(?i)"
              + LEADING_TIME
              + "(\\p{L}{3,10},? )?("
              + (IN_ANY_LANGUAGE + "|" + WITH_UNITS + "|")
              + "\\d\\d?[-/]\\d\\d?[-/]\\d\\d(\\d\\d)?|\\d\\d?\\. ?\\d\\d?\\. ?\\d{4}"
              + "|\\d\\d\\.\\d\\d\\.\\d\\d|\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?/\\d{4}"
              + ("|(\\d{1,4}(st|nd|rd|th|\\.)?[-/ ]?)?"
                  + MONTH
                  + "[-/ ]{0,2}\\d{1,4}(st|nd|rd|th|-\\d+)?")
              + ")([ T,][\\d\\s].*)?");
  private static final Pattern STARTS_WITH_MONTH =
      Pattern.compile("(?i)jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec");
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("(?i)(\\d{1,4}):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d{1,9})?))?\\h?(?:([ap])m)?");

  private static final Pattern FAR =
      Pattern.compile("((?:\\+[1-9]\\d{4,8}|-\\d{4,9})-\\d\\d-\\d\\d)(T[\\d:.]+)?Z?");

  private TypedTime() {}

  /**
   * Reads ISO 8601 outside the years 0 to 9999, where Parquet's writers put infinity, or gives
   * null.
   */
  static @Nullable Instant far(String text) {
    Matcher parts = FAR.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    try {
      return Instant.parse(parts.group(1) + requireNonNullElse(parts.group(2), "T00:00:00") + "Z");
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /**
   * Quickly tells of most labels, such as {@code web-12}, that they are no date, time or number.
   */
  static boolean isLabel(String text) {
    char first = Character.toLowerCase(text.charAt(0));
    return first >= 'a'
        && first <= 'z'
        && text.indexOf(' ') < 0
        && !STARTS_WITH_MONTH.matcher(text).lookingAt();
  }

  static boolean looksLikeDate(String text) {
    return DATE.matcher(text).matches();
  }

  /** Returns the nanoseconds since midnight of {@code 9:05} or {@code 1:05:09 PM}, or else -1. */
  static long nanosOfDay(String text) {
    Matcher parts = TIME_OF_DAY.matcher(text);
    if (!parts.matches()) {
      return -1;
    }
    long hour = Long.parseLong(parts.group(1));
    if (parts.group(4) != null) {
      hour = hour % 12 + (parts.group(4).equalsIgnoreCase("p") ? 12 : 0);
    }
    long minutes = hour * 60 + Long.parseLong(parts.group(2));
    BigDecimal seconds = new BigDecimal(parts.group(3) == null ? "0" : parts.group(3));
    return minutes * 60_000_000_000L + seconds.movePointRight(9).longValue();
  }
}
