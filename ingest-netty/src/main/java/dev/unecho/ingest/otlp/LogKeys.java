package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.unecho.ingest.otlp.LogField.Level;
import dev.unecho.ingest.otlp.OtlpEnvelope.Header;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Fields;
import dev.unecho.records.KeyWriter;
import dev.unecho.records.TimeParser;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keys and times log records by the fields that their rule names. */
final class LogKeys implements RecordKeys {
  private static final String TIME = "timeUnixNano";
  private static final LogField OBSERVED_TIME = LogField.named("observedTimeUnixNano");

  /** A rule's fields as paths, worked out once. Immutable. */
  record Plan(Fields fields, List<LogField> key, List<LogField> ignore, List<LogField> time) {
    static Plan of(Fields fields) {
      var key = IntStream.range(0, fields.key().size()).mapToObj(fields::bareName).toList();
      return new Plan(
          fields, LogField.all(key), LogField.all(fields.ignore()), LogField.all(fields.time()));
    }
  }

  /**
   * A resource or a scope. It is read, and digested, once for all its records, and only if used.
   */
  private final class Shared {
    private final Level level;
    private final byte[] name;
    private final Encoding.Reader reader;
    private Header header = new Header(new byte[0]);
    private @Nullable WireReader message;

    Shared(Level level, String name, Encoding encoding) {
      this.level = level;
      this.name = name.getBytes(UTF_8);
      this.reader = encoding.newReader();
    }

    void set(Header next) {
      if (next != header) {
        header = next;
        message = null;
      }
    }

    WireReader message() {
      if (message == null) {
        message = reader.read(header.bytes(), 0, header.bytes().length, level.schema());
      }
      return message;
    }

    /** Adds it to a whole record's key, as a digest, so that a large one costs no record more. */
    void addTo(KeyWriter key) {
      byte[] digest = header.digest;
      if (digest == null) {
        KeyWriter own = beginWhole(sharedWalk, message(), level);
        own.endObject();
        digest = KeyWalk.digest(own.bytes(), own.offset(), own.length());
        header.digest = digest;
      }
      key.name(name, 0, name.length);
      key.binary(digest, 0, digest.length);
    }
  }

  private final Plan plan;
  private final KeyWalk walk = new KeyWalk();
  private final KeyWalk sharedWalk = new KeyWalk();
  private final ByteBuilder timeText = new ByteBuilder();
  private final TimeParser times;
  private final Shared resource;
  private final Shared scope;

  LogKeys(Plan plan, Encoding encoding) {
    this.plan = plan;
    this.times = TimeParser.of(plan.fields().timeFormat());
    this.resource = new Shared(Level.RESOURCE, "resource", encoding);
    this.scope = new Shared(Level.SCOPE, "scope", encoding);
  }

  @Override
  public void enter(OtlpEnvelope envelope) {
    resource.set(envelope.resource());
    scope.set(envelope.scope());
  }

  @Override
  public @Nullable KeyWriter key(WireReader record) {
    if (plan.key().isEmpty()) {
      KeyWriter key = beginWhole(walk, record, Level.RECORD);
      resource.addTo(key);
      scope.addTo(key);
      key.endObject();
      return key;
    }
    KeyWriter key = walk.begin();
    for (int part = 0; part < plan.key().size(); part++) {
      LogField field = plan.key().get(part);
      WireReader value = find(field, record);
      if (value != null) {
        walk.writeField(value, field.path().field());
      } else if (plan.fields().isOptional(part)) {
        key.nullValue();
      } else {
        return null;
      }
    }
    return key.isBlank() ? null : key;
  }

  /** Starts a key with an open object of all that is not ignored in a message. */
  private KeyWriter beginWhole(KeyWalk through, WireReader message, Level level) {
    KeyWriter key = through.begin();
    for (int i = 0; i < plan.ignore().size(); i++) {
      LogField field = plan.ignore().get(i);
      WireReader ignored = field.level() == level ? field.path().find(message) : null;
      if (ignored != null) {
        through.leaveOut(ignored);
      }
    }
    key.beginObject();
    through.writeMembers(message.rewind(), level.schema());
    return key;
  }

  @Override
  public String keyFields() {
    return String.join(",", plan.fields().key());
  }

  @Override
  public long timeMicros(WireReader record) {
    timeText.clear();
    for (int i = 0; i < plan.time().size(); i++) {
      LogField field = plan.time().get(i);
      WireReader value = find(field, record);
      // OTLP leaves the time unset where the source had none, and says to use the observed one.
      value = value == null && field.name().equals(TIME) ? find(OBSERVED_TIME, record) : value;
      if (value == null) {
        throw new MalformedException("it has no time in " + field.name());
      }
      if (field.path().field().type() == FieldDescriptor.Type.FIXED64) {
        return Long.divideUnsigned(value.number(), NANOS_PER_MICRO);
      }
      if (i > 0) {
        timeText.append(' ');
      }
      if (field.path().field().schema() == Values.ANY) {
        spellTime(value.enter());
      }
    }
    long micros = times.parse(timeText.bytes(), 0, timeText.length());
    if (micros == TimeParser.NOT_A_TIME) {
      String text = new String(timeText.bytes(), 0, timeText.length(), UTF_8);
      throw new MalformedException(
          times.whyUnreadable(text, String.join(",", plan.fields().time())));
    }
    return micros;
  }

  private void spellTime(WireReader any) {
    int tag = any.next() ? any.tag() : 0;
    double fraction = Double.longBitsToDouble(any.number());
    if (tag == Values.STRING.tag()) {
      timeText.append(any.bytes(), any.offset(), any.length());
    } else if (tag == Values.INT.tag()) {
      timeText.appendDecimal(any.number());
    } else if (tag == Values.DOUBLE.tag() && Double.isFinite(fraction)) {
      BigDecimal.valueOf(fraction).toPlainString().chars().forEach(timeText::append);
    }
  }

  private @Nullable WireReader find(LogField field, WireReader record) {
    WireReader message =
        switch (field.level()) {
          case RESOURCE -> resource.message();
          case SCOPE -> scope.message();
          case RECORD -> record;
        };
    return field.path().find(message);
  }
}
