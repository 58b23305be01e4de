package dev.unecho.cli;

import static com.google.common.base.Preconditions.checkState;
import static dev.unecho.cli.KafkaInstance.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.unecho.kafka.ClientSettings;
import dev.unecho.kafka.Deduplicate;
import dev.unecho.kafka.Deduplication;
import dev.unecho.kafka.broker.Broker;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code unecho kafka} and the processor, against a real broker. */
class KafkaIT {
  private static final String READ = "unecho_records_total";

  private static Broker broker;
  private static KafkaProducer<String, String> producer;

  @TempDir Path folder;
  private final Random random = new Random(7);
  private final Set<String> failingOrders = new CopyOnWriteArraySet<>(Set.of("9000", "29000"));
  private final List<Future<RecordMetadata>> sends = new ArrayList<>();
  private int uniqueEvents;

  @BeforeAll
  static void startBroker(@TempDir Path logs) throws Exception {
    broker = new Broker(logs, "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    var text = new StringSerializer();
    producer = new KafkaProducer<>(broker.settings(Map.of()), text, text);
  }

  @AfterAll
  static void stopBroker() {
    producer.close();
    broker.close();
  }

  private void send(ProducerRecord<String, String> record) {
    sends.add(producer.send(record));
  }

  /** Fails if the broker lacks a record, which would otherwise look like a loss in Unecho. */
  private void awaitSent() throws Exception {
    for (var sent : sends) {
      sent.get();
    }
    sends.clear();
  }

  private static List<ConsumerRecord<String, String>> committed(String topic) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    broker.readCommitted(topic, new StringDeserializer(), records::add);
    return records;
  }

  private static List<String> committedValues(String topic) {
    return committed(topic).stream().map(ConsumerRecord::value).toList();
  }

  @Test
  void everyUniqueEventArrivesOnceThroughAKillAndANewInstance() throws Exception {
    broker.createTopics(6, "events", "unique");
    Files.writeString(folder.resolve("client.properties"), "session.timeout.ms=6000\n");
    String options =
        "--from events --to unique --key id --window 1h --memory 128m --properties client.properties";
    try (var killed = new KafkaInstance(folder, broker, options);
        var second = new KafkaInstance(folder, broker, options)) {
      killed.awaitReady();
      second.awaitReady();
      produceUntil(() -> killed.metric(READ) > 5_000 && second.metric(READ) > 5_000);
      produce(20_000);
      killed.close();
      try (var third = new KafkaInstance(folder, broker, options)) {
        produce(10_000);
        third.awaitReady();
        produceUntil(() -> third.metric(READ) > 5_000);
        // Each partition is now judged to its end, since its last new events have arrived.
        produce(5_000);
        await().atMost(PATIENCE).until(() -> committed("unique").size() >= uniqueEvents);
        assertThat(second.metric("unecho_uncertain") + third.metric("unecho_uncertain")).isZero();
        assertThat(third.metric("unecho_state_capacity_bytes")).isBetween(1L, 128L << 20);
        assertThat(List.of(third.stop(), second.stop())).containsOnly(0);
      }
    }
    assertThat(committedValues("unique").stream().sorted().toList())
        .isEqualTo(IntStream.range(0, uniqueEvents).mapToObj(KafkaIT::event).sorted().toList());
  }

  private static String event(int id) {
    return "{\"id\":" + id + "}";
  }

  /** A third of the events repeat any earlier one, and land in any partition. */
  private void produce(int count) throws Exception {
    for (int i = 0; i < count; i++) {
      boolean repeat = uniqueEvents > 0 && random.nextInt(3) == 0;
      int id = repeat ? random.nextInt(uniqueEvents) : uniqueEvents++;
      send(new ProducerRecord<>("events", random.nextInt(6), null, event(id)));
    }
    awaitSent();
  }

  private void produceUntil(Callable<Boolean> condition) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .until(
            () -> {
              produce(300);
              return condition.call();
            });
  }

  @Test
  void givesTheVerdictsOfFilterAndLeavesRecordsUnchanged() throws Exception {
    broker.createTopics(3, "mixed", "passed", "repeats", "bad");
    List<String> lines = new ArrayList<>();
    long stamp = System.currentTimeMillis();
    for (int n = 0; n < 20_000; n++) {
      int id = random.nextInt(300);
      long time = 1_700_000_000_000L + n * 50L + random.nextInt(30_000);
      String line =
          switch (random.nextInt(50)) {
            case 0 -> "{\"n\":%d,\"id\":%d".formatted(n, id);
            case 1 -> "{\"n\":%d,\"t\":%d}".formatted(n, time);
            default -> "{\"n\":%d,\"id\":%d,\"t\":%d}".formatted(n, id, time);
          };
      lines.add(line);
      // One key's records share a partition, which is the only order that Kafka keeps.
      var record = new ProducerRecord<>("mixed", id % 3, stamp + n, "key-" + n, line);
      record.headers().add("n", new byte[] {(byte) n});
      send(record);
    }
    awaitSent();
    Files.write(folder.resolve("in.ndjson"), lines);
    List<String> outputs = List.of("passed", "repeats", "bad");
    String rule = " --key id --time t --window 10s --mode inactivity --max-silence 40s";
    String topics = "--from mixed --to passed --duplicates-topic repeats --rejects-topic bad";

    try (var instance = new KafkaInstance(folder, broker, topics + rule + " --stats stats.json")) {
      String files = "filter in.ndjson -o passed --duplicates repeats --rejects bad";
      assertThat(Unecho.run(folder, (files + rule).split(" ")).exit()).isZero();
      instance.awaitReady();
      await()
          .atMost(PATIENCE)
          .until(() -> outputs.stream().mapToInt(t -> committed(t).size()).sum() >= lines.size());
      assertThat(instance.metric(READ)).isGreaterThanOrEqualTo(lines.size());
      assertThat(instance.get("/readyz").statusCode()).isEqualTo(200);
      assertThat(instance.get("/healthz").statusCode()).isEqualTo(200);
      assertThat(instance.stop()).isZero();
      assertThat(instance.home).isEmptyDirectory();
    }
    assertThat(folder.resolve("stats.json")).content().contains("\"uncertain\":0");
    for (String output : outputs) {
      List<String> expected = Files.readAllLines(folder.resolve(output));
      var records = committed(output);
      records.sort((a, b) -> Long.compare(a.timestamp(), b.timestamp()));
      assertThat(records).extracting(ConsumerRecord::value).isNotEmpty().isEqualTo(expected);
      for (var record : records) {
        int n = (int) (record.timestamp() - stamp);
        assertThat(record.value()).isEqualTo(lines.get(n));
        assertThat(record.key()).isEqualTo("key-" + n);
        assertThat(record.headers())
            .extracting(header -> header.value()[0])
            .containsExactly((byte) n);
      }
    }
  }

  @Test
  void theProcessorMovesToAStandbyForgetsWhatAbortedAndTrimsItsChangelog() throws Exception {
    broker.createTopics(1, "orders", "unique-orders");
    Deduplicate rule =
        Deduplicate.within(Duration.ofSeconds(1)).grace(Duration.ZERO).memory(8 << 20);
    Deduplication<String, String> heir = rule.byKey();
    try (KafkaStreams first = startShop("first", rule.batched().byKey())) {
      order(0, 10_000);
      try (KafkaStreams second = startShop("second", heir)) {
        await().atMost(PATIENCE).until(() -> heir.usage().entries() > 0);
        order(10_000, 15_000);
        first.close(CloseOptions.groupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
        order(15_000, 30_000);
        assertThat(second.state().isRunningOrRebalancing()).isTrue();
      }
    }
    assertThat(failingOrders).isEmpty();
    assertThat(committed("unique-orders"))
        .extracting(ConsumerRecord::key)
        .isEqualTo(IntStream.range(0, 30_000).mapToObj(Integer::toString).toList());
    assertThat(heir.stats().uncertain()).isZero();
    assertThat(committedValues("shop-unecho-changelog")).containsNull().hasSizeLessThan(3_000);
    var changelog = new ConfigResource(ConfigResource.Type.TOPIC, "shop-unecho-changelog");
    var config = broker.admin().describeConfigs(List.of(changelog)).all().get().get(changelog);
    assertThat(config.get("cleanup.policy").value()).isEqualTo("compact");
  }

  private KafkaStreams startShop(String name, Deduplication<String, String> unique) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream("orders", Consumed.with(Serdes.String(), Serdes.String()))
        .processValues(unique)
        .peek((key, value) -> checkState(!failingOrders.remove(key), "fails once"))
        .to("unique-orders", Produced.with(Serdes.String(), Serdes.String()));
    Map<String, Object> settings = broker.settings(Map.of("application.id", "shop"));
    settings.putAll(
        Map.of("state.dir", folder.resolve(name).toString(), "num.standby.replicas", 1));
    settings.put("heartbeat.interval.ms", 300);
    KafkaStreams streams = new KafkaStreams(builder.build(), ClientSettings.withDefaults(settings));
    streams.setUncaughtExceptionHandler(error -> StreamThreadExceptionResponse.REPLACE_THREAD);
    streams.start();
    return streams;
  }

  /** Sends new orders, each with a repeat from near the window's end, and waits for them. */
  private void order(int from, int to) throws Exception {
    for (int n = from; n < to; n++) {
      sendOrder(n, n);
      sendOrder(Math.max(0, n - 900), n);
      int sent = n + 1;
      if (sent % 2_500 == 0) {
        awaitSent();
        await().atMost(PATIENCE).until(() -> committed("unique-orders").size() >= sent);
      }
    }
  }

  private void sendOrder(int key, long timestamp) {
    send(new ProducerRecord<>("orders", 0, timestamp, Integer.toString(key), "order"));
  }

  @Test
  void aMissingTopicOrBrokerAndUnsafeSettingsGetClearErrors() throws Exception {
    broker.createTopics(1, "present", "other");
    Files.writeString(folder.resolve("unsafe.properties"), "processing.guarantee=at_least_once");
    String live = "--window 1m --bootstrap " + broker.address();
    assertRefused(live + " --from absent --to present", 1, "topic absent does not exist");
    assertRefused(live + " --from present --to absent", 1, "topic absent does not exist");
    Files.writeString(folder.resolve("busy.properties"), "num.stream.threads=8");
    String busy = " --from present --to other --properties busy.properties --memory 256m";
    assertRefused(live + busy, 1, "need 282 MiB of --memory, for 8 thread(s)");
    assertRefused(live + " --from present --to present", 2, "--from must differ");
    assertRefused(live + " --from a --to b --properties unsafe.properties", 2, "exactly-once");
    assertRefused("--from a --to b --bootstrap " + broker.address(), 2, "--window is required");
    try (var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + mute.getLocalPort();
      String options = "--window 1m --from a --to b --bootstrap " + address;
      assertRefused(options, 1, "no Kafka broker answers at " + address);
    }
  }

  private void assertRefused(String options, int exit, String message) throws Exception {
    Unecho.Result result = Unecho.run(folder, ("kafka " + options).split(" "));
    assertThat(result.stderr()).contains(message).hasLineCount(1);
    assertThat(result.exit()).isEqualTo(exit);
  }
}
