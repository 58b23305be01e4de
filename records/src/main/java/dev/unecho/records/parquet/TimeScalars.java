package dev.unecho.records.parquet;

import dev.unecho.records.Nanoseconds;
import dev.unecho.records.TimeParser;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as ISO 8601. One moment has one spelling, whatever unit a file stores it in. An
 * instance serves one column, on one thread.
 */
final class TimeScalars {
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final long DAY_SECONDS = 86_400;
  private static final long JULIAN_DAY_OF_EPOCH = LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);

  private final TimeParser parser = TimeParser.of(null);
  private final byte[] spelled = "0000-00-00T00:00:00.000000000Z".getBytes(StandardCharsets.UTF_8);

  /** Returns null if the column holds no dates or times. */
  static @Nullable Scalar of(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof TimestampLogicalTypeAnnotation stamp) {
      return new TimeScalars().timestamp(nanosIn(stamp.getUnit()), stamp.isAdjustedToUTC());
    }
    if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return timeOfDay(time.getUnit());
    }
    if (LogicalTypeAnnotation.dateType().equals(meaning)) {
      return new TimeScalars().date();
    }
    return type.getPrimitiveTypeName() == PrimitiveTypeName.INT96
        ? new TimeScalars().int96()
        : null;
  }

  private static long nanosIn(TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 1_000_000;
      case MICROS -> 1_000;
      case NANOS -> 1;
    };
  }

  private Scalar date() {
    return new Scalar(
        ColumnType.DATE,
        (column, json) -> json.text(LocalDate.ofEpochDay(column.asInt()).toString()),
        (text, column) -> {
          long seconds = read(isFar(text) ? text + "T00:00:00" : text).getEpochSecond();
          long day = seconds / DAY_SECONDS;
          Scalar.require(seconds % DAY_SECONDS == 0 && day == (int) day);
          column.put(day);
        });
  }

  private static Scalar timeOfDay(TimeUnit unit) {
    long unitNanos = nanosIn(unit);
    String midnight = "24:00:00";
    return new Scalar(
        ColumnType.TIME,
        (column, json) -> {
          long nanos = (unit == TimeUnit.MILLIS ? column.asInt() : column.asLong()) * unitNanos;
          json.text(
              nanos == DAY_SECONDS * SECOND_NANOS
                  ? midnight
                  : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos)));
        },
        (text, column) -> {
          long nanos =
              text.equals(midnight)
                  ? DAY_SECONDS * SECOND_NANOS
                  : LocalTime.parse(text).toNanoOfDay();
          Scalar.require(nanos % unitNanos == 0);
          column.put(nanos / unitNanos);
        });
  }

  private Scalar timestamp(long unitNanos, boolean utc) {
    long perSecond = SECOND_NANOS / unitNanos;
    return new Scalar(
        utc ? ColumnType.INSTANT : ColumnType.TIMESTAMP,
        (column, json) -> {
          long units = column.asLong();
          long seconds = Math.floorDiv(units, perSecond);
          spell(seconds, (int) ((units - seconds * perSecond) * unitNanos), utc, json);
        },
        (text, column) -> {
          Instant time = read(text);
          long units = time.getEpochSecond() * perSecond + time.getNano() / unitNanos;
          Scalar.require(time.getNano() % unitNanos == 0);
          Scalar.require(Math.floorDiv(units, perSecond) == time.getEpochSecond());
          column.put(units);
        });
  }

  /** The time of Impala, Hive and Spark: the nanosecond of the day, then the Julian day. */
  private Scalar int96() {
    return new Scalar(
        ColumnType.TIMESTAMP,
        (column, json) -> {
          long nanos = column.asLong();
          long day =
              Plain.intAt(column.bytes(), column.offset() + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
          Instant time = Instant.ofEpochSecond(day * DAY_SECONDS, nanos);
          spell(time.getEpochSecond(), time.getNano(), false, json);
        },
        (text, column) -> {
          Instant time = read(text);
          long seconds = time.getEpochSecond();
          ByteBuffer bytes = ByteBuffer.allocate(Plain.INT96_BYTES).order(ByteOrder.LITTLE_ENDIAN);
          bytes.putLong(Math.floorMod(seconds, DAY_SECONDS) * SECOND_NANOS + time.getNano());
          bytes.putInt(Math.toIntExact(Math.floorDiv(seconds, DAY_SECONDS) + JULIAN_DAY_OF_EPOCH));
          column.put(bytes.array());
        });
  }

  /** Spells what {@link Instant#toString} does, several times faster. */
  private void spell(long seconds, int nanos, boolean utc, JsonLine json) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, DAY_SECONDS));
    if (date.getYear() < 0 || date.getYear() > 9999) {
      String far = Instant.ofEpochSecond(seconds, nanos).toString();
      json.text(utc ? far : far.replace("Z", ""));
      return;
    }
    int ofDay = (int) Math.floorMod(seconds, DAY_SECONDS);
    twoDigits(0, date.getYear() / 100);
    twoDigits(2, date.getYear() % 100);
    twoDigits(5, date.getMonthValue());
    twoDigits(8, date.getDayOfMonth());
    twoDigits(11, ofDay / 3600);
    twoDigits(14, ofDay / 60 % 60);
    int end = twoDigits(17, ofDay % 60);
    if (nanos > 0) {
      spelled[end++] = '.';
    }
    for (int rest = nanos; rest > 0; rest = rest % 1_000_000 * 1000) {
      int thousandths = rest / 1_000_000;
      spelled[end] = (byte) ('0' + thousandths / 100);
      end = twoDigits(end + 1, thousandths % 100);
    }
    spelled[end] = 'Z';
    json.sign('"');
    json.raw(spelled, utc ? end + 1 : end);
    json.sign('"');
  }

  private int twoDigits(int at, int value) {
    spelled[at] = (byte) ('0' + value / 10);
    spelled[at + 1] = (byte) ('0' + value % 10);
    return at + 2;
  }

  private Instant read(String text) {
    if (isFar(text)) {
      return Instant.parse(text.endsWith("Z") ? text : text + "Z");
    }
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    long micros = parser.parse(bytes, 0, bytes.length);
    Scalar.require(micros != TimeParser.NOT_A_TIME);
    return Instant.EPOCH
        .plus(micros, ChronoUnit.MICROS)
        .plusNanos(Nanoseconds.pastMicrosecond(bytes, 0, bytes.length));
  }

  /** A year of more than four digits, or before the year 0, has a sign. */
  private static boolean isFar(String text) {
    return text.startsWith("+") || (text.startsWith("-") && text.indexOf('-', 1) > 0);
  }
}
