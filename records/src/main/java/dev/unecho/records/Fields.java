package dev.unecho.records;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The fields that are taken from each record.
 *
 * @param key the parts of the key, or none for the whole record; a final {@code ?} makes a part
 *     optional
 * @param ignore fields left out of a whole-record key
 * @param time the fields that, joined with a space, hold the event time; none for arrival time
 * @param timeFormat as {@link TimeParser#of} takes it
 * @param extra further fields, which {@link RecordParser#extra} gives
 */
public record Fields(
    List<String> key,
    List<String> ignore,
    List<String> time,
    @Nullable String timeFormat,
    List<String> extra) {

  /** The whole record is the key, and there is no event time. */
  public static final Fields WHOLE_RECORD = ignoring();

  /** Refuses fields that contradict each other, and a time format that cannot work. */
  public Fields {
    key = checked("--key", key);
    ignore = checked("--ignore", ignore);
    time = checked("--time", time);
    extra = checked("an option", extra);
    if (!key.isEmpty() && !ignore.isEmpty()) {
      throw RecordException.usage(
          "--key and --ignore exclude each other: name the fields that count, or those that do not");
    }
    if (timeFormat != null) {
      TimeParser.check(timeFormat);
    }
  }

  private static List<String> checked(String option, List<String> names) {
    List<String> copy = List.copyOf(names);
    if (copy.contains("") || copy.contains("?")) {
      throw RecordException.usage(option + " names an empty field");
    }
    return copy;
  }

  /** A key of these parts, and no event time. */
  public static Fields key(String... parts) {
    return new Fields(List.of(parts), List.of(), List.of(), null, List.of());
  }

  /** The whole record but for these fields, and no event time. */
  public static Fields ignoring(String... names) {
    return new Fields(List.of(), List.of(names), List.of(), null, List.of());
  }

  /** These fields with an event time. */
  public Fields withTime(String... names) {
    return new Fields(key, ignore, List.of(names), timeFormat, extra);
  }

  /** These fields with a stated time format. */
  public Fields withTimeFormat(@Nullable String format) {
    return new Fields(key, ignore, time, format, extra);
  }

  /** These fields with other extra ones. */
  public Fields withExtra(List<String> names) {
    return new Fields(key, ignore, time, timeFormat, names);
  }

  public boolean hasTime() {
    return !time.isEmpty();
  }

  /** Whether any field is named, so that records must have fields. */
  public boolean namesAny() {
    return !(key.isEmpty() && ignore.isEmpty() && time.isEmpty() && extra.isEmpty());
  }

  /** The key's parts, then the time's, then the extra fields: the order in which parsers work. */
  public List<String> located() {
    List<String> names = new ArrayList<>(key);
    names.addAll(time);
    names.addAll(extra);
    return names;
  }

  /** Whether the field at this place in {@link #located} is an optional part of the key. */
  public boolean isOptional(int field) {
    return field < key.size() && key.get(field).endsWith("?");
  }

  /** The name of the field at this place in {@link #located}, without an optional part's mark. */
  public String bareName(int field) {
    String name = (field < key.size() ? key : located()).get(field);
    return isOptional(field) ? name.substring(0, name.length() - 1) : name;
  }

  /** Says how keys and times are made. Stored keys are good only under an equal definition. */
  public String definition(Format format) {
    StringBuilder text = new StringBuilder("--format ");
    text.append(format == Format.TSV ? Format.CSV : format);
    describe(text, "--key", key);
    describe(text, "--ignore", List.copyOf(new TreeSet<>(ignore)));
    describe(text, "--time", time);
    if (hasTime() && timeFormat != null) {
      text.append(" --time-format ").append(timeFormat);
    }
    return text.toString();
  }

  private static void describe(StringBuilder text, String option, List<String> names) {
    if (!names.isEmpty()) {
      text.append(' ').append(option).append(' ').append(String.join(",", names));
    }
  }
}
