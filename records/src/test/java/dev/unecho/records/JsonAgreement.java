package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.JsonModel.Special;
import dev.unecho.records.RecordParser.Outcome;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the JSON parser against Jackson, and the JSON framer against itself, on any bytes. */
public final class JsonAgreement {
  private static final List<String> PATHS = List.of("id", "a.b", "a_rather_long_name");

  // The parsers live on, so that what they remember of earlier records is put to the test.
  private static final RecordParser WHOLE = RecordParser.of(Format.NDJSON, Fields.WHOLE_RECORD);
  private static final RecordParser PARTS =
      RecordParser.of(Format.NDJSON, Fields.key("id?", "a.b?", "a_rather_long_name?"));

  private JsonAgreement() {}

  /** The fuzzer's way in. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    checkRecord(bytes);
    checkFraming(bytes);
  }

  static void checkRecord(byte[] json) {
    Outcome whole = WHOLE.parse(json, 0, json.length);
    Outcome parts = PARTS.parse(json, 0, json.length);
    Object model;
    try {
      model = JsonModel.parse(json);
    } catch (NumberFormatException | ArithmeticException beyondBigDecimal) {
      return;
    }
    agree(model == Special.INVALID, whole == Outcome.UNREADABLE, json);
    agree(model == Special.INVALID, parts == Outcome.UNREADABLE, json);
    if (model == Special.INVALID) {
      agree(true, WHOLE.problem().startsWith("it is"), json);
      return;
    }
    agree(JsonModel.key(List.of(model)), Reading.key(WHOLE), json);
    if (!new String(json, UTF_8).contains("?")) {
      List<Object> values = PATHS.stream().map(path -> JsonModel.find(model, path)).toList();
      agree(JsonModel.key(values), Reading.key(PARTS), json);
    }
  }

  /** However the bytes arrive, the records are the same, and only punctuation goes missing. */
  static void checkFraming(byte[] bytes) {
    if (bytes.length > 0 && (bytes[0] < 0 || bytes[0] == 0x1F || bytes[0] == '(')) {
      return;
    }
    Reading atOnce = read(Input.of("a.json", new ByteArrayInputStream(bytes)));
    Reading slowly = read(Input.of("a.json", Reading.trickle(bytes, 1 + bytes.length % 5)));
    if (atOnce == null || slowly == null) {
      agree(atOnce, slowly, bytes);
      return;
    }
    agree(atOnce.output(), slowly.output(), bytes);
    agree(atOnce.lines(), slowly.lines(), bytes);
    agree(substance(bytes), substance(atOnce.output()), bytes);
  }

  /** Null for an array that is cut short. */
  private static @Nullable Reading read(Input input) {
    try {
      return Reading.of(List.of(input), ReadOptions.DEFAULTS, Fields.key("id"));
    } catch (RecordException e) {
      if (String.valueOf(e.getMessage()).contains("is cut short")) {
        return null;
      }
      throw e;
    }
  }

  private static String substance(byte[] bytes) {
    StringBuilder kept = new StringBuilder();
    for (byte value : bytes) {
      if (" \t\r\n,[]".indexOf(value) < 0) {
        kept.append((char) value);
      }
    }
    return kept.toString();
  }

  static void agree(Object expected, Object actual, byte[] input) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError(
          Arrays.deepToString(new Object[] {expected, actual})
              + " for "
              + new String(input, UTF_8));
    }
  }
}
