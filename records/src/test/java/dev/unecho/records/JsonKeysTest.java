package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.RecordParser.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonKeysTest {
  private static final String[] NAMES = {
    "id", "\\u0069d", "a", "b", "a.b", "a_rather_long_name", "a_rather_lung_name", "é", ""
  };
  private static final String[] SCALARS = {
    "1",
    "1.0",
    "10e-1",
    "-1",
    "0",
    "-0.0",
    "100",
    "1E+2",
    "0.010",
    "1e-2",
    "1e41",
    "12.5",
    "125",
    "true",
    "false",
    "null",
    "\"\"",
    "\"1\"",
    "\"a\"",
    "\"\\u0061\"",
    "\"N\"",
    "\"é\"",
    "\"\\u00e9\"",
    "\"\\ud800\"",
    "\"\\ud801\"",
    "\"😀\"",
    "\"\\ud83d\\ude00\"",
    "\"\\\"\\\\/\"",
    "\"" + "x".repeat(130) + "\""
  };

  @Test
  void keysAreEqualExactlyWhenJacksonsValuesAre() {
    Random random = new Random(1);
    RecordParser parser = RecordParser.of(Format.NDJSON, Fields.WHOLE_RECORD);
    Map<Object, String> keyOfValue = new HashMap<>();
    Map<String, Object> valueOfKey = new HashMap<>();
    int records = 20_000;
    for (int i = 0; i < records; i++) {
      byte[] json = object(random, 2).getBytes(UTF_8);
      JsonAgreement.checkRecord(json);
      assertThat(parser.parse(json, 0, json.length)).isEqualTo(Outcome.KEYED);
      Object value = JsonModel.parse(json);
      String key = HexFormat.of().formatHex(Reading.key(parser));
      assertThat(keyOfValue.computeIfAbsent(value, unused -> key)).isEqualTo(key);
      assertThat(valueOfKey.computeIfAbsent(key, unused -> value)).isEqualTo(value);
    }
    assertThat(keyOfValue.size()).isBetween(records / 4, records * 3 / 4);
  }

  @Test
  void aKeyDoesNotDependOnTheRecordsBeforeIt() {
    Random random = new Random(3);
    List<String> names = new ArrayList<>(List.of(NAMES));
    names.addAll(List.of("n".repeat(40), "n".repeat(20) + "m" + "n".repeat(19), "n".repeat(300)));
    for (Fields fields : List.of(Fields.WHOLE_RECORD, Fields.ignoring("id", "a.b"))) {
      RecordParser parser = RecordParser.of(Format.NDJSON, fields);
      int[] shape = {};
      for (int i = 0; i < 10_000; i++) {
        if (random.nextInt(10) == 0) {
          int kept = random.nextInt(shape.length + 1);
          int[] more = random.ints(random.nextInt(4), 0, names.size()).toArray();
          shape = IntStream.concat(Arrays.stream(shape, 0, kept), Arrays.stream(more)).toArray();
        }
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int name : shape) {
          members.add('"' + names.get(name) + "\":" + value(random, 1).strip());
        }
        byte[] json = members.toString().getBytes(UTF_8);
        RecordParser fresh = RecordParser.of(Format.NDJSON, fields);
        assertThat(parser.parse(json, 0, json.length)).isEqualTo(fresh.parse(json, 0, json.length));
        assertThat(Reading.key(parser)).isEqualTo(Reading.key(fresh));
      }
    }
  }

  @Test
  void damagedRecordsAreUnreadableExactlyWhenJacksonSaysSo() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      byte[] json = object(random, 2).getBytes(UTF_8);
      json[random.nextInt(json.length)] =
          random.nextBoolean() ? (byte) random.nextInt(256) : json[random.nextInt(json.length)];
      JsonAgreement.checkRecord(json);
    }
  }

  private static String object(Random random, int depth) {
    StringJoiner members = new StringJoiner(",", "{", space(random) + "}");
    for (int i = random.nextInt(4); i > 0; i--) {
      String name = NAMES[random.nextInt(NAMES.length)];
      members.add(space(random) + '"' + name + '"' + space(random) + ":" + value(random, depth));
    }
    return members.toString();
  }

  private static String value(Random random, int depth) {
    String value =
        switch (depth == 0 ? 0 : random.nextInt(6)) {
          case 1 -> object(random, depth - 1);
          case 2 -> "[" + value(random, depth - 1) + "," + value(random, depth - 1) + "]";
          default -> SCALARS[random.nextInt(SCALARS.length)];
        };
    return space(random) + value + space(random);
  }

  private static String space(Random random) {
    return random.nextInt(8) == 0 ? " \t\r\n".substring(random.nextInt(4)) : "";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          id        | {"pid":7,"in":{"id":1},"id":"x"}      | ["x"]
          id        | {"id":1234567890123456789012.50}      | [1234567890123456789012.5]
          id        | {"id":[1760000000000,1e39]}           | [[1760000000000,1e39]]
          id        | {"id":1,"id":2}                       | [2]
          id        | {"id":{"z":[1e2],"a":"\\n"}}          | [{"a":"\\n","z":[100]}]
          id        | {"id":1e99999999999999999999}         | [1e99999999999999999999]
          a,b       | {"a":false,"b":null}                  | [false,null]
          a,b?      | {"a":1}                               | [1,null]
          a,b?      | {"a":1,"b?":2}                        | [1,2]
          a.b       | {"a":{"b":1},"a.b":2}                 | [2]
          a.b.c     | {"a":{"b.c":1},"a.b":{"d":2}}         | [1]
          a.b.c,k   | {"a":null,"k":1}                      | [null,1]
          a.b,k     | {"a":5,"k":1}                         | UNKEYED: it lacks the key field 'a.b'
          id        | [{"id":1}]                            | UNKEYED: it lacks the key field 'id'
          a,b       | {"a":"","b":null}                     | UNKEYED: its key 'a,b' is null or empty
          id        | {"id":1,}                             | UNREADABLE: it is not valid JSON: unexpected '}' at byte 9
          id        | id,v                                  | UNREADABLE: it is not valid JSON: unexpected 'i' at byte 1; if the input is no JSON, state its --format
          id        | {"id":"x                              | UNREADABLE: it is not valid JSON: it ends too early
          """)
  void findsKeyParts(String key, String json, String expected) {
    assertThat(keyOf(Fields.key(key.split(",")), json)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          seq   | {"seq":[1],"m":{"seq":2}}     | [{"m":{"seq":2}}]
          a.b,c | {"a":{"b":1,"x":2},"c":null}  | [{"a":{"x":2}}]
          a.b   | {"a":{"b":1},"a.b":2}         | [{"a":{"b":1}}]
          a.b   | {"a":null}                    | [{"a":null}]
          """)
  void leavesIgnoredFieldsOut(String ignored, String json, String expected) {
    assertThat(keyOf(Fields.ignoring(ignored.split(",")), json)).isEqualTo(expected);
  }

  @Test
  void oneTextIsItsOwnKeyAndNothingElseCanLookLikeIt() {
    RecordParser json = RecordParser.of(Format.NDJSON, Fields.key("id"));
    parse(json, "{\"id\":\"caf\\u00e9\"}");
    assertThat(Reading.key(json)).isEqualTo("café".getBytes(UTF_8));

    parse(json, "{\"id\":1}");
    byte[] numberKey = Reading.key(json);
    RecordParser lines = RecordParser.of(Format.LINES, Fields.WHOLE_RECORD);
    lines.parse(numberKey, 0, numberKey.length);
    assertThat(Reading.key(lines)).isNotEqualTo(numberKey);
  }

  @Test
  void storedKeysKeepTheirBytes() {
    RecordParser parser = RecordParser.of(Format.NDJSON, Fields.WHOLE_RECORD);
    parse(parser, "{\"a\":[1.50,true,null],\"b\":\"x\",\"a_rather_long_name\":1e2}");
    assertThat(HexFormat.of().formatHex(Reading.key(parser)))
        .isEqualTo(
            "ff7b81615b233135652d31544e5d8162817892615f7261746865725f6c6f6e675f6e616d65233130307d");
  }

  @Test
  void aWholeNumberFromAnotherProtocolEqualsItsJson() {
    RecordParser json = RecordParser.of(Format.NDJSON, Fields.key("id"));
    KeyWriter key = new KeyWriter();
    for (long number : new long[] {0, 7, -1000, 10_000, 1_760_000_000_000L, Long.MIN_VALUE}) {
      parse(json, "{\"id\":" + number + ".0}");
      key.reset();
      key.number(number);
      assertThat(Arrays.copyOf(key.bytes(), key.length())).isEqualTo(Reading.key(json));
    }
  }

  @Test
  void wideRecordsHaveOneKeyInAnyOrder() {
    StringJoiner up = new StringJoiner(",", "{", "}");
    StringJoiner down = new StringJoiner(",", "{", "}");
    for (int i = 0; i <= 5000; i++) {
      up.add("\"member" + i + "\":" + i);
      down.add("\"member" + (5000 - i) + "\":" + (5000 - i));
    }
    RecordParser parser = RecordParser.of(Format.NDJSON, Fields.WHOLE_RECORD);
    parse(parser, up.toString());
    byte[] upKey = Reading.key(parser);
    parse(parser, down.toString());
    assertThat(Reading.key(parser)).isEqualTo(upKey);
    assertThat(keyOf(Fields.key("member0"), down.toString())).isEqualTo("[0]");
  }

  @ParameterizedTest
  @ValueSource(ints = {Limits.NESTING, Limits.NESTING + 1, 1_000_000})
  void nestingIsLimited(int depth) {
    String json = "{\"a\":".repeat(depth) + "1" + "}".repeat(depth);
    assertThat(keyOf(Fields.WHOLE_RECORD, json))
        .isEqualTo(
            depth <= Limits.NESTING
                ? "[" + json + "]"
                : "UNREADABLE: it is nested deeper than the limit of 500");
  }

  @Test
  void givesTimesAndExtraFields() {
    Fields fields = Fields.key("k").withTime("d", "t").withExtra(List.of("v", "w", "x"));
    RecordParser parser = RecordParser.of(Format.NDJSON, fields);
    assertThat(parse(parser, "{\"d\":\"1970-01-02\",\"t\":\"00:01\",\"v\":2.50,\"w\":\"a\\tb\"}"))
        .isEqualTo(Outcome.UNKEYED);
    assertThat(parser.timeMicros()).isEqualTo(86_460_000_000L);
    assertThat(parser.extra(0).kind()).isEqualTo(Value.Kind.NUMBER);
    assertThat(parser.extra(0)).hasToString("2.50");
    assertThat(parser.extra(1)).hasToString("a\tb");
    assertThat(parser.extra(2).kind()).isEqualTo(Value.Kind.ABSENT);

    assertThat(parse(parser, "{\"k\":1,\"d\":\"1970-01-02\"}")).isEqualTo(Outcome.UNREADABLE);
    assertThat(parser.problem()).isEqualTo("it has no time in 't'");
  }

  @Test
  void aFieldThatNoParserSawFailsTheRun() {
    Fields fields = Fields.key("a", "b", "c?");
    RecordParser one = RecordParser.of(Format.NDJSON, fields);
    RecordParser other = RecordParser.of(Format.NDJSON, fields);
    assertThatCode(() -> RecordParser.requireFieldsSeen(List.of(one))).doesNotThrowAnyException();
    parse(one, "{\"a\":1}");
    assertThatThrownBy(() -> RecordParser.requireFieldsSeen(List.of(one, other)))
        .hasMessageStartingWith("no record has the field 'b';");
    parse(other, "{\"b\":null}");
    assertThatCode(() -> RecordParser.requireFieldsSeen(List.of(one, other)))
        .doesNotThrowAnyException();
  }

  private static String keyOf(Fields fields, String json) {
    RecordParser parser = RecordParser.of(Format.NDJSON, fields);
    return Reading.describe(parse(parser, json), parser);
  }

  private static Outcome parse(RecordParser parser, String json) {
    byte[] bytes = json.getBytes(UTF_8);
    return parser.parse(bytes, 0, bytes.length);
  }
}
