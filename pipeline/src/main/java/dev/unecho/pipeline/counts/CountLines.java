package dev.unecho.pipeline.counts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.pipeline.counts.DuplicateCounts.LineWriter;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.KeyWriter;
import java.io.IOException;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;

/** Writes tallies as lines of JSON. */
final class CountLines {
  private static final byte[] KEY = "{\"key\":".getBytes(UTF_8);
  private static final byte[] FIRST = ",\"first\":\"".getBytes(UTF_8);
  private static final byte[] LAST = "Z\",\"last\":\"".getBytes(UTF_8);
  private static final byte[] DUPLICATES = "Z\",\"duplicates\":".getBytes(UTF_8);
  private static final byte[] END = "}\n".getBytes(UTF_8);
  private static final long DAY_MICROS = TimeUnit.DAYS.toMicros(1);

  private final LineWriter out;
  private final ByteBuilder line = new ByteBuilder();
  private long day = Long.MIN_VALUE;
  private byte[] date = {};

  CountLines(LineWriter out) {
    this.out = out;
  }

  void write(Tally tally) throws IOException {
    if (tally.duplicates == 0) {
      return;
    }
    line.clear();
    line.append(KEY);
    KeyWriter.appendJson(tally.key, tally.keyOffset, tally.keyLength, line);
    line.append(FIRST);
    appendTime(Math.min(tally.firstMicros, tally.originalMicros));
    line.append(LAST);
    appendTime(Math.max(tally.lastMicros, tally.originalMicros));
    line.append(DUPLICATES);
    line.appendDecimal(tally.duplicates);
    line.append(END);
    out.write(line.bytes(), line.length());
  }

  /** As {@code Instant} spells it, which takes longer than all the rest of a count. */
  private void appendTime(long micros) {
    if (day != Math.floorDiv(micros, DAY_MICROS)) {
      day = Math.floorDiv(micros, DAY_MICROS);
      date = LocalDate.ofEpochDay(day).toString().getBytes(UTF_8);
    }
    int seconds = (int) TimeUnit.MICROSECONDS.toSeconds(micros - day * DAY_MICROS);
    int fraction = Math.floorMod(micros, 1_000_000);
    line.append(date);
    appendField('T', seconds / 3600, 100);
    appendField(':', seconds / 60 % 60, 100);
    appendField(':', seconds % 60, 100);
    if (fraction % 1000 != 0) {
      appendField('.', fraction, 1_000_000);
    } else if (fraction != 0) {
      appendField('.', fraction / 1000, 1000);
    }
  }

  /** Adding a power of ten brings the leading zeros, and the mark takes the place of its 1. */
  private void appendField(char mark, int value, int bound) {
    int start = line.length();
    line.appendDecimal(bound + value);
    line.bytes()[start] = (byte) mark;
  }
}
