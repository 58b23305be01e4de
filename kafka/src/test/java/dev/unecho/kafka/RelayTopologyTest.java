package dev.unecho.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.pipeline.Stats;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.RecordParser.Outcome;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelayTopologyTest {
  @TempDir Path folder;
  private final List<String> messages = new ArrayList<>();
  private Topics topics = new Topics("in", "out", null, null);
  private Format format;
  private TaskStates states;
  private RelayTopology topology;
  private TopologyTestDriver driver;
  private TestInputTopic<String, String> in;

  private void start(Fields fields) {
    Identity identity = new Identity(fields, format);
    Deduplicate rule = Deduplicate.within(Duration.ofSeconds(10)).memory(1 << 20);
    states =
        new TaskStates(
            rule.settings(identity.definition(), topics.rejects() != null), messages::add);
    topology = new RelayTopology(topics, identity, states, messages::add);
    var settings = Map.of("application.id", "app", "state.dir", folder.toString());
    driver = new TopologyTestDriver(topology.build(), ClientSettings.withDefaults(settings));
    in = driver.createInputTopic("in", new StringSerializer(), new StringSerializer());
  }

  private TestOutputTopic<String, String> topic(String name) {
    return driver.createOutputTopic(name, new StringDeserializer(), new StringDeserializer());
  }

  private boolean repartitioned() {
    return driver.producedTopicNames().stream().anyMatch(name -> name.endsWith("-repartition"));
  }

  private static Fields key(String parts) {
    return parts == null ? Fields.WHOLE_RECORD : Fields.key(parts.split(","));
  }

  @AfterEach
  void stop() {
    if (driver != null) {
      driver.close();
    }
  }

  @ParameterizedTest(name = "{0}: {1} {2}, then {3} {4}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                      | a | x                | a  | x                 | true  | false
                      | a | x                | b  | x                 | false | false
                      | a | bc               | ab | c                 | false | false
                      | a | {"n":1}          | a  | {"n": 1}          | false | false
                      |   | x                |    | x                 | false | false
          @key        | a | x                | a  | y                 | true  | false
          @key        | ''| x                | '' | x                 | false | false
          @value      | a | x                |    | x                 | true  | true
          @key?,@value|   | x                |    | x                 | true  | true
          @key?,@value| a | x                |    | x                 | false | true
          id          | a | {"id":1.0,"n":1} |    | {"n":2,"id":1}    | true  | true
          id          | a | {"id":1}         | a  | {"id":"1"}        | false | true
          id          | a | {"id":null}      | a  | {"id":null}       | false | true
          @key,id     | a | {"id":1,"n":1}   | a  | {"id":1,"n":2}    | true  | false
          @key,id     | a | {"id":1}         | b  | {"id":1}          | false | false
          @key,id     | a | {}               | a  | {}                | false | false
          @key,id?    | a | {}               | a  | {"id":null}       | true  | false
          @timestamp  | a | {"@timestamp":1} | b  | {"@timestamp":1}  | true  | true
          """)
  void theKeySaysWhatIsADuplicateAndWhetherToRepartition(
      String parts,
      String firstKey,
      String firstValue,
      String secondKey,
      String secondValue,
      boolean duplicate,
      boolean repartitions) {
    start(key(parts));
    in.pipeInput(firstKey, firstValue, 0);
    in.pipeInput(secondKey, secondValue, 1);
    assertThat(topic("out").getQueueSize()).isEqualTo(duplicate ? 1 : 2);
    assertThat(repartitioned()).isEqualTo(repartitions);
  }

  @Test
  void wholeValuesCompareAsJsonWhenTheFormatSaysSo() {
    format = Format.NDJSON;
    start(Fields.WHOLE_RECORD);
    in.pipeInput("a", "{\"n\":1,\"m\":2}", 0);
    in.pipeInput("a", "{\n  \"m\": 2,\n  \"n\": 1\n}", 0);
    assertThat(states.stats().duplicates()).isEqualTo(1);
  }

  @Test
  void ignoredFieldsDoNotCountButTheKafkaKeyDoes() {
    start(Fields.ignoring("seq"));
    in.pipeInput("a", "{\"n\":1,\"seq\":1}", 0);
    in.pipeInput("a", "{\"n\":1,\"seq\":2}", 0);
    in.pipeInput("b", "{\"n\":1,\"seq\":3}", 0);
    assertThat(topic("out").readKeyValuesToList()).extracting(r -> r.key).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource({"@key", "id"})
  void aTimeFieldTakesThePlaceOfTheTimestamp(String parts) {
    start(key(parts).withTime("t"));
    in.pipeInput("a", "{\"id\":1,\"t\":100}", 0);
    in.pipeInput("a", "{\"id\":1,\"t\":110}", 60_000);
    in.pipeInput("a", "{\"id\":1,\"t\":111}", 0);
    assertThat(topic("out").readValuesToList())
        .containsExactly("{\"id\":1,\"t\":100}", "{\"id\":1,\"t\":111}");
  }

  @ParameterizedTest
  @CsvSource({"'@key,id'", "id"})
  void eachRecordReachesOneTopicUnchanged(String parts) {
    topics = new Topics("in", "out", "duplicates", "rejects");
    start(key(parts));
    var headers = new RecordHeaders().add("trace", new byte[] {1}).add("trace", null);
    var first = new TestRecord<>("a", "{ \"id\": 1 }", headers, 5L);
    var repeat = new TestRecord<>("a", "{\"id\":1}", headers, 6L);
    var broken = new TestRecord<>("a", "{\"id\":", headers, 7L);
    var tombstone = new TestRecord<String, String>("a", null, headers, 8L);
    var keyless = new TestRecord<String, String>(null, "{}", headers, 9L);
    var emptyKey = new TestRecord<>("", "{}", headers, 9L);
    in.pipeRecordList(List.of(first, repeat, broken, tombstone, tombstone, keyless, emptyKey));

    assertThat(topic("out").readRecordsToList())
        .containsExactly(first, tombstone, tombstone, keyless, emptyKey);
    assertThat(topic("duplicates").readRecordsToList()).containsExactly(repeat);
    assertThat(topic("rejects").readRecordsToList()).containsExactly(broken);
    assertThat(states.stats()).isEqualTo(new Stats(5, 1, 1, 4, 1, 0));
    assertThat(messages).hasSize(2);
    assertThat(messages.get(0)).startsWith("in-0, offset 2: ").endsWith("goes to rejects");
    assertThat(messages.get(1)).startsWith("in-0, offset 5: ").endsWith("counted as unkeyed");
  }

  @Test
  void aTaskLetsGoOfALargeRecord() {
    start(key("@key"));
    var bytes = driver.createInputTopic("in", new StringSerializer(), new ByteArraySerializer());
    in.pipeInput("a", "first", 0);
    byte[] repeat = new byte[1 << 20];
    var held = new WeakReference<>(repeat);
    bytes.pipeInput("a", repeat, 0);
    repeat = null;

    System.gc();
    assertThat(held.refersTo(null)).as("Kafka Streams alone frees it").isFalse();
    driver.advanceWallClockTime(Duration.ofMillis(100));
    System.gc();
    assertThat(held.refersTo(null)).isTrue();
  }

  @Test
  void unreadableRecordsPassWhenThereIsNoRejectsTopic() {
    start(key("id").withTime("t"));
    List<String> values = List.of("", "\u0000\u0001", "{\"id\":1}", "{\"id\":1}", "[");
    values.forEach(value -> in.pipeInput("a", value, 0));
    assertThat(topic("out").readValuesToList()).isEqualTo(values);
    assertThat(states.stats().unreadable()).isEqualTo(5);
  }

  @Test
  void aRecordWithoutATimestampIsUnreadable() {
    Identity.Reader reader = new Identity(Fields.WHOLE_RECORD, null).newReader();
    byte[] bytes = {1};
    assertThat(reader.read(bytes, bytes, RelayTopology.NO_TIMESTAMP).outcome())
        .isEqualTo(Outcome.UNREADABLE);
    assertThat(reader.problem()).contains("--time");
  }

  @Test
  void refusesToStrandAnEarlierKeysRecords() {
    start(key("id"));
    in.pipeInput("a", "{\"id\":1}", 0);
    Set<String> existing = driver.producedTopicNames();
    topology.requireNoneStranded("app", existing);
    driver.close();

    start(key("user"));
    topology.requireNoneStranded("other", existing);
    assertThatThrownBy(() -> topology.requireNoneStranded("app", existing))
        .hasMessageContaining("records may wait in topic app-by-");
  }

  @Test
  void noClientPushesTelemetry() {
    var config =
        new StreamsConfig(
            ClientSettings.withDefaults(Map.of("application.id", "a", "bootstrap.servers", "b:1")));
    assertThat(
            List.of(
                config.getAdminConfigs("c"),
                config.getProducerConfigs("c"),
                config.getMainConsumerConfigs("g", "c", 0),
                config.getRestoreConsumerConfigs("c")))
        .extracting(client -> client.get(AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG) + "")
        .containsOnly("false");
  }
}
