package dev.unecho.records;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a file whose times are dates that look like epoch numbers. Read as such, days would
 * shrink to seconds, and records far apart would be dropped as duplicates. One value proves
 * nothing, so all of the first records must have the same disguise. While they do, they are held
 * back, so that a slow pipe fares as a file does.
 */
final class DisguisedDates {
  private record Disguise(String format, Pattern pattern, boolean tablesOnly) {
    Disguise(String format, String pattern, boolean tablesOnly) {
      this(format, Pattern.compile(pattern), tablesOnly);
    }
  }

  private static final int SAMPLE_RECORDS = 100;
  private static final int SAMPLE_BYTES = 1 << 20;
  private static final String DATE = "(19[89]|20[0-4])\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])";
  private static final String MINUTE = DATE + "([01]\\d|2[0-3])[0-5]\\d";
  private static final List<Disguise> DISGUISES =
      List.of(
          new Disguise(SpreadsheetDays.FORMAT, "([34]\\d|5[0-4])\\d{3}(\\.\\d+)?", true),
          new Disguise("uuuuMMdd", DATE, false),
          new Disguise("uuuuMMddHHmm", MINUTE, false),
          new Disguise("uuuuMMddHHmmss", MINUTE + "[0-5]\\d", false));

  private final RecordParser parser;
  private final List<Disguise> possible = new ArrayList<>(DISGUISES);
  private @Nullable String firstTime;
  private int records;
  private int bytes;

  /** For one input that is read with a time but no time format. */
  DisguisedDates(RecordParser parser, boolean table) {
    this.parser = parser;
    possible.removeIf(disguise -> disguise.tablesOnly() && !table);
  }

  /**
   * Looks at a chunk's records from one on, and returns whether they must wait for more.
   *
   * @param last whether the input ends with them
   */
  boolean leavesInDoubt(Chunk chunk, int from, boolean last) {
    for (int record = from; record < chunk.size() && !isSettled(); record++) {
      if (parser.parse(chunk, record) != RecordParser.Outcome.UNREADABLE) {
        String time = parser.timeValue().toString().strip();
        firstTime = firstTime == null ? time : firstTime;
        possible.removeIf(disguise -> !disguise.pattern().matcher(time).matches());
      }
      records++;
      bytes += chunk.end(record) - chunk.start(record);
    }
    if (firstTime == null || possible.isEmpty()) {
      return false;
    }
    if (last || isSettled()) {
      throw RecordException.usage(
          "%s: times such as %s may be dates or epoch numbers; say which with --time-format %s, or"
                  .formatted(chunk.source(), Quote.of(firstTime), possible.get(0).format())
              + " epoch-s or epoch-ms");
    }
    return true;
  }

  /** Whether later records can change nothing. */
  boolean isSettled() {
    return possible.isEmpty() || records == SAMPLE_RECORDS || bytes >= SAMPLE_BYTES;
  }
}
