package dev.unecho.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.engine.Mode;
import dev.unecho.pipeline.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeduplicateTest {
  private static final Serde<String> TEXT = Serdes.String();

  @TempDir Path folder;
  private String guarantee = "exactly_once_v2";
  private TopologyTestDriver driver;
  private TestInputTopic<String, String> in;

  private static Deduplicate tenSeconds() {
    return Deduplicate.within(Duration.ofSeconds(10)).memory(1 << 20);
  }

  private void start(UnaryOperator<KStream<String, String>> line) {
    StreamsBuilder builder = new StreamsBuilder();
    line.apply(builder.stream("in", Consumed.with(TEXT, TEXT)))
        .to("out", Produced.with(TEXT, TEXT));
    Properties settings = new Properties();
    settings.put("application.id", "app");
    settings.put("processing.guarantee", guarantee);
    settings.put("state.dir", folder.toString());
    driver = new TopologyTestDriver(builder.build(), settings);
    in = driver.createInputTopic("in", TEXT.serializer(), TEXT.serializer());
  }

  private List<String> out() {
    return driver
        .createOutputTopic("out", TEXT.deserializer(), TEXT.deserializer())
        .readValuesToList();
  }

  @AfterEach
  void stop() {
    if (driver != null) {
      driver.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FIXED, 0 2 5 10 15, 0 15",
    "INACTIVITY, 0 7 15 27 30, 0 27",
    "FIXED, 100 50 55 95 61, 100 50 61"
  })
  void judgesAtTheRecordsTimestamps(Mode mode, String seconds, String passed) {
    start(stream -> stream.processValues(tenSeconds().mode(mode).byKey()));
    Arrays.stream(seconds.split(" "))
        .forEach(s -> in.pipeInput("key", s, Long.parseLong(s) * 1000));
    assertThat(out()).containsExactly(passed.split(" "));
  }

  @Test
  void batchesKeepTheOrderAndAreReleasedByACommit() {
    List<String> keys = IntStream.range(0, 1_000).mapToObj(n -> "key-" + n / 3).toList();
    start(
        stream ->
            stream
                .flatMap((key, value) -> keys.stream().map(k -> KeyValue.pair(k, k)).toList())
                .processValues(tenSeconds().batched().byKey()));
    in.pipeInput("key", "value", 0);
    assertThat(out()).isEqualTo(keys.stream().distinct().toList());
  }

  @Test
  void takesTheKeyFromAFunction() {
    start(stream -> stream.processValues(tenSeconds().by((key, value) -> value.substring(0, 1))));
    List.of("a1", "b1", "a2").forEach(value -> in.pipeInput("key", value, 0));
    assertThat(out()).containsExactly("a1", "b1");
  }

  @Test
  void passesTombstonesAndWhatHasNoKeyOrCannotBeRead() {
    Deduplication<String, String> unique =
        tenSeconds().by((key, value) -> key == null ? null : value.substring(0, 2));
    start(stream -> stream.processValues(unique));
    for (int i = 0; i < 2; i++) {
      in.pipeInput("key", null, 0);
      in.pipeInput(null, "keyless", 0);
      in.pipeInput("key", "x", 0);
      in.pipeInput("key", "ok", 0);
    }
    assertThat(out()).containsExactly(null, "keyless", "x", "ok", null, "keyless", "x");
    assertThat(unique.stats()).isEqualTo(new Stats(7, 1, 0, 4, 2, 0));
    assertThat(unique.usage().entries()).isEqualTo(1);
  }

  @Test
  void writesTheChangelogAtEachCommitThatHadAPass() {
    start(stream -> stream.processValues(tenSeconds().named("orders").byKey()));
    List.of("a", "a", "b").forEach(key -> in.pipeInput(key, "value", 0));
    var bytes = new ByteArrayDeserializer();
    assertThat(driver.createOutputTopic("app-orders-changelog", bytes, bytes).getQueueSize())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"100, next left", "100000, left next"})
  void aSmallRecordWaitsForItsBatchButALargeOneDoesNot(int length, String order) {
    List<String> steps = new ArrayList<>();
    start(
        stream -> {
          stream
              .processValues(tenSeconds().batched().byKey())
              .foreach((key, value) -> steps.add("left"));
          return stream.peek((key, value) -> steps.add("next"));
        });

    in.pipeInput("a", "x".repeat(length), 0);

    assertThat(steps).containsExactly(order.split(" "));
  }

  @Test
  void refusesToRunAtLeastOnce() {
    guarantee = "at_least_once";
    assertThatThrownBy(() -> start(stream -> stream.processValues(tenSeconds().byKey())))
        .hasMessageContaining("processing.guarantee=exactly_once_v2");
  }
}
