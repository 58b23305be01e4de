package dev.unecho.kafka;

import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.KeyWriter;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordParser.Outcome;
import dev.unecho.records.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a Kafka record, and where its time is. Immutable.
 *
 * <p>A part of the key is a field of the value's JSON, {@code @key} for the Kafka key or {@code
 * @value} for the whole value. With no parts named, the key is {@code @key,@value}.
 */
public final class Identity {
  private static final String KAFKA_KEY = "@key";
  private static final String OPTIONAL_KAFKA_KEY = "@key?";
  private static final String WHOLE_VALUE = "@value";

  private final String definition;
  private final Format format;
  private final boolean usesKafkaKey;
  private final boolean requiresKafkaKey;
  private final boolean usesWholeValue;
  private final int fieldParts;
  private final Fields valueFields;

  /**
   * Refuses what cannot work, with a {@link dev.unecho.records.RecordException}.
   *
   * @param format {@link Format#NDJSON} for values that are JSON, {@link Format#LINES} for any
   *     bytes, or null for JSON if a field is named
   */
  public Identity(Fields fields, @Nullable Format format) {
    List<String> parts = fields.key().isEmpty() ? List.of(KAFKA_KEY, WHOLE_VALUE) : fields.key();
    requiresKafkaKey = parts.contains(KAFKA_KEY);
    usesKafkaKey = requiresKafkaKey || parts.contains(OPTIONAL_KAFKA_KEY);
    usesWholeValue = parts.contains(WHOLE_VALUE);
    List<String> pseudo = List.of(KAFKA_KEY, OPTIONAL_KAFKA_KEY, WHOLE_VALUE);
    List<String> named =
        parts.stream().filter(part -> !usesWholeValue && !pseudo.contains(part)).toList();
    fieldParts = named.size();
    // Where only the time is wanted, it stands in for the key, or the parser would build a long
    // one.
    List<String> parsed = named.isEmpty() && !usesWholeValue ? fields.time() : named;
    valueFields =
        new Fields(parsed, fields.ignore(), fields.time(), fields.timeFormat(), List.of());
    this.format = format != null ? format : valueFields.namesAny() ? Format.NDJSON : Format.LINES;
    definition = fields.definition(this.format);
    RecordParser.of(this.format, valueFields);
  }

  String definition() {
    return definition;
  }

  /** Whether equal keys have equal Kafka keys, and so are in one partition already. */
  boolean isPartitioned() {
    return requiresKafkaKey;
  }

  Reader newReader() {
    return new Reader();
  }

  /** Reads one record after another. One thread owns it. */
  final class Reader {
    private final @Nullable RecordParser parser =
        format == Format.LINES ? null : RecordParser.of(format, valueFields);
    private final KeyWriter key = new KeyWriter();
    private @Nullable String ownProblem;

    Reading read(byte @Nullable [] kafkaKey, byte @Nullable [] value, long timestampMillis) {
      ownProblem = null;
      if (value == null) {
        return refuse(Reading.UNKEYED, "it is a tombstone");
      }
      Outcome parsed = parser == null ? Outcome.KEYED : parser.parse(value, 0, value.length);
      if (parsed == Outcome.UNREADABLE) {
        return Reading.UNREADABLE;
      }
      if (kafkaKey == null && requiresKafkaKey) {
        return refuse(Reading.UNKEYED, "it has no Kafka key, so give --key a field or @value");
      }
      byte[] bytes = key(kafkaKey, value, parsed);
      if (bytes == null) {
        return fieldParts > 0 ? Reading.UNKEYED : refuse(Reading.UNKEYED, "its key is empty");
      }
      if (parser != null && valueFields.hasTime()) {
        return Reading.keyed(bytes, parser.timeMicros());
      }
      Reading reading = Reading.atTimestamp(bytes, timestampMillis);
      return reading.outcome() == Outcome.KEYED
          ? reading
          : refuse(reading, "it has no usable timestamp, so give --time a field");
    }

    /** A key of one part stays bare, which lets the engine pack a UUID. */
    private byte @Nullable [] key(byte @Nullable [] kafkaKey, byte[] value, Outcome parsed) {
      if (fieldParts == 0 && !usesWholeValue) {
        return kafkaKey == null || kafkaKey.length == 0 ? null : kafkaKey;
      }
      if (parser != null && !usesKafkaKey) {
        return parsed == Outcome.KEYED
            ? copy(parser.keyBytes(), parser.keyOffset(), parser.keyLength())
            : null;
      }
      key.reset();
      if (usesKafkaKey && kafkaKey != null) {
        key.binary(kafkaKey, 0, kafkaKey.length);
      } else {
        key.nullValue();
      }
      boolean whole = writeValueParts(value);
      return whole && !key.isBlank() ? copy(key.bytes(), key.offset(), key.length()) : null;
    }

    /** Returns false if a required part is absent. */
    private boolean writeValueParts(byte[] value) {
      if (parser == null) {
        key.binary(value, 0, value.length);
      } else if (usesWholeValue) {
        key.binary(parser.keyBytes(), parser.keyOffset(), parser.keyLength());
      } else {
        for (int part = 0; part < fieldParts; part++) {
          Value field = parser.keyPart(part);
          if (field.kind() == Value.Kind.ABSENT && !valueFields.isOptional(part)) {
            return false;
          }
          key.value(field);
        }
      }
      return true;
    }

    private static byte[] copy(byte[] bytes, int offset, int length) {
      return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    private Reading refuse(Reading reading, String problem) {
      ownProblem = problem;
      return reading;
    }

    /** Why the last record was not keyed, as a clause. */
    String problem() {
      return ownProblem != null || parser == null ? String.valueOf(ownProblem) : parser.problem();
    }
  }
}
