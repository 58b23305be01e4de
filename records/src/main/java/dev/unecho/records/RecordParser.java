package dev.unecho.records;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Finds the key, the time and any extra fields of one record after another. What it gives is good
 * until the next record. One thread at a time; make one for each thread.
 *
 * <p>A format says where its fields are, in {@link #locate}. What makes a key, a time, or an
 * unkeyed record is decided here, for all formats alike.
 */
public abstract class RecordParser {
  /** What can be done with a record. */
  public enum Outcome {
    /** It has a key and, if the rule needs one, a time. */
    KEYED,
    /** It lacks a part of the key, or all its parts are null or empty. Its fields can be read. */
    UNKEYED,
    /** It is malformed, or its time is missing or unreadable. */
    UNREADABLE
  }

  private enum Problem {
    MALFORMED,
    MISSHAPEN,
    TOO_LONG,
    NO_TIME,
    BAD_TIME,
    NO_KEY_PART,
    BLANK_KEY
  }

  private final Fields fields;
  private final int keyParts;
  private final int timeParts;
  private final Value[] values;
  private final boolean[] optional;
  private final boolean[] seen;
  private final KeyWriter key = new KeyWriter();
  private final TimeParser times;
  private final Value joinedTime = new Value();
  private final ByteBuilder copy = new ByteBuilder();
  private boolean anyWellFormed;
  private boolean bare;
  private long timeMicros;
  private Problem problem = Problem.MALFORMED;
  private int problemField;

  protected RecordParser(Fields fields) {
    this.fields = fields;
    keyParts = fields.key().size();
    timeParts = fields.time().size();
    values = new Value[fields.located().size()];
    optional = new boolean[values.length];
    seen = new boolean[values.length];
    for (int field = 0; field < values.length; field++) {
      values[field] = new Value();
      optional[field] = fields.isOptional(field);
    }
    times = TimeParser.of(fields.timeFormat());
  }

  /** A parser for a format without a header. The others come from their {@link RecordReader}. */
  public static RecordParser of(Format format, Fields fields) {
    return switch (format) {
      case NDJSON -> new JsonRecordParser(fields);
      case LINES -> new LineParser(fields);
      case CSV, TSV, PARQUET ->
          throw RecordException.usage(
              "--format " + format + " is for files; a stream of records takes ndjson or lines");
    };
  }

  /**
   * Sets {@link #field} for each of {@link Fields#located}, from the record in a range. For a text
   * format, the range is followed by a line break and room to read on.
   *
   * @return false if the record is malformed
   */
  protected abstract boolean locate(byte[] bytes, int from, int to);

  /** Writes the record last located, but for {@link Fields#ignore}, as the key. */
  protected abstract void writeWholeRecord(byte[] bytes, int from, int to, KeyWriter out);

  /** Why {@link #locate} has just returned false, as a clause: "it is not valid JSON". */
  protected abstract String malformation();

  /** Whether records end with a line ending, which is no part of them. */
  protected boolean isText() {
    return true;
  }

  /** The value of the field at this place in {@link Fields#located}. */
  protected final Value field(int field) {
    return values[field];
  }

  /** Parses one record of a chunk. */
  public final Outcome parse(Chunk chunk, int record) {
    if (chunk.isMisshapen(record)) {
      return unreadable(Problem.MISSHAPEN);
    }
    int start = chunk.start(record);
    return parse(chunk.bytes(), start, chunk.end(record) - start);
  }

  /** Parses one record, with or without its line ending. The bytes are not changed. */
  public final Outcome parse(byte[] bytes, int offset, int length) {
    int end = offset + length;
    if (!isText()) {
      return parseRange(bytes, offset, end);
    }
    int to = Chunk.contentEnd(bytes, offset, end);
    if (to - offset > Limits.RECORD_BYTES) {
      return unreadable(Problem.TOO_LONG);
    }
    if (to < end && end <= bytes.length - Words.SLACK) {
      return parseRange(bytes, offset, to);
    }
    copy.reset();
    copy.append(bytes, offset, to - offset);
    copy.append('\n');
    return parseRange(copy.bytes(), 0, to - offset);
  }

  private Outcome parseRange(byte[] bytes, int from, int to) {
    if (!locate(bytes, from, to)) {
      return unreadable(Problem.MALFORMED);
    }
    anyWellFormed = true;
    for (int field = 0; field < values.length; field++) {
      seen[field] |= values[field].kind() != Value.Kind.ABSENT;
    }
    if (timeParts > 0 && !readTime()) {
      return Outcome.UNREADABLE;
    }
    bare = keyParts == 1 && isBare(values[0]);
    if (bare) {
      return Outcome.KEYED;
    }
    key.reset();
    if (keyParts == 0) {
      writeWholeRecord(bytes, from, to, key);
      return Outcome.KEYED;
    }
    return writeParts();
  }

  /** The commonest key needs no writing: it is used where it lies. */
  private static boolean isBare(Value part) {
    return part.kind() == Value.Kind.TEXT
        && KeyWriter.standsBare(part.bytes(), part.offset(), part.length());
  }

  private Outcome writeParts() {
    for (int part = 0; part < keyParts; part++) {
      if (values[part].kind() == Value.Kind.ABSENT && !optional[part]) {
        problem = Problem.NO_KEY_PART;
        problemField = part;
        return Outcome.UNKEYED;
      }
      key.value(values[part]);
    }
    if (key.isBlank()) {
      problem = Problem.BLANK_KEY;
      return Outcome.UNKEYED;
    }
    return Outcome.KEYED;
  }

  private boolean readTime() {
    for (int field = keyParts; field < keyParts + timeParts; field++) {
      if (values[field].isEmpty()) {
        problem = Problem.NO_TIME;
        problemField = field;
        return false;
      }
    }
    Value time = timeValue();
    timeMicros = times.parse(time.bytes(), time.offset(), time.length());
    if (timeMicros == TimeParser.NOT_A_TIME) {
      problem = Problem.BAD_TIME;
      return false;
    }
    return true;
  }

  /** The text of the last record's time. */
  final Value timeValue() {
    if (timeParts == 1) {
      return values[keyParts];
    }
    ByteBuilder text = joinedTime.builder();
    for (int field = keyParts; field < keyParts + timeParts; field++) {
      if (field > keyParts) {
        text.append(' ');
      }
      text.append(values[field].bytes(), values[field].offset(), values[field].length());
    }
    joinedTime.setBuilt(Value.Kind.TEXT);
    return joinedTime;
  }

  private Outcome unreadable(Problem why) {
    problem = why;
    return Outcome.UNREADABLE;
  }

  /** The array that holds a keyed record's key. */
  public final byte[] keyBytes() {
    return bare ? values[0].bytes() : key.bytes();
  }

  public final int keyOffset() {
    return bare ? values[0].offset() : key.offset();
  }

  public final int keyLength() {
    return bare ? values[0].length() : key.length();
  }

  /** Gives up the last key, which may be as large as its record. */
  public final void dropKey() {
    key.reset();
  }

  /** The event time of a readable record, in microseconds since 1970, if the fields name one. */
  public final long timeMicros() {
    return timeMicros;
  }

  /** A part of a readable record's key, by its place in {@link Fields#key}. */
  public final Value keyPart(int part) {
    return values[part];
  }

  /** A further field of a readable record, by its place in {@link Fields#extra}. */
  public final Value extra(int field) {
    return values[keyParts + timeParts + field];
  }

  /** Why the record is unkeyed or unreadable, as a clause to follow {@link Chunk#where}. */
  public final String problem() {
    return switch (problem) {
      case MALFORMED -> malformation();
      case MISSHAPEN -> "its cells do not fit the header; look for a stray quote or separator";
      case TOO_LONG -> "it is longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MiB";
      case NO_TIME -> "it has no time in " + Quote.of(fields.bareName(problemField));
      case BAD_TIME -> times.whyUnreadable(timeValue().toString(), String.join(",", fields.time()));
      case NO_KEY_PART -> "it lacks the key field " + Quote.of(fields.bareName(problemField));
      case BLANK_KEY -> "its key " + Quote.of(String.join(",", fields.key())) + " is null or empty";
    };
  }

  /**
   * Fails if there were records, but a required field was in none. Call it once all the parsers of
   * a run have stopped.
   */
  public static void requireFieldsSeen(Collection<? extends RecordParser> parsers) {
    List<String> unseen = null;
    for (RecordParser parser : parsers) {
      if (parser.anyWellFormed && unseen == null) {
        unseen = parser.unseenFields();
      } else if (parser.anyWellFormed && unseen != null) {
        unseen.retainAll(parser.unseenFields());
      }
    }
    if (unseen != null && !unseen.isEmpty()) {
      throw RecordException.failure(
          "no record has the field " + Quote.all(unseen) + "; check its spelling and letter case");
    }
  }

  private List<String> unseenFields() {
    List<String> names = new ArrayList<>();
    for (int field = 0; field < values.length; field++) {
      if (!seen[field] && !optional[field]) {
        names.add(fields.bareName(field));
      }
    }
    return names;
  }
}
