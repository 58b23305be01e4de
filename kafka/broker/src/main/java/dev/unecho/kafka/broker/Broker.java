package dev.unecho.kafka.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/** A cluster of one node, on loopback, in a JVM of its own. */
public final class Broker implements AutoCloseable {
  private static final int START_MILLIS = 120_000;
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%2$s
      log.dirs=data
      auto.create.topics.enable=false
      group.initial.rebalance.delay.ms=0
      log.cleaner.dedupe.buffer.size=8388608
      log.segment.delete.delay.ms=0
      offsets.topic.num.partitions=1
      offsets.topic.replication.factor=1
      transaction.abort.timed.out.transaction.cleanup.interval.ms=500
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      transaction.state.log.replication.factor=1
      """;

  private final String address;
  private final Process process;
  private final Admin admin;

  /** Starts it in an empty folder, from this process's class path, and waits until it answers. */
  public Broker(Path folder, String... jvmFlags) throws IOException, InterruptedException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var clients = new ServerSocket(0, 1, loopback);
        var controller = new ServerSocket(0, 1, loopback)) {
      address = "127.0.0.1:" + clients.getLocalPort();
      String settings = SETTINGS.formatted(address, "127.0.0.1:" + controller.getLocalPort());
      Files.writeString(folder.resolve("server.properties"), settings);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(jvmFlags));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(BrokerMain.class.getName(), "server.properties"));
    Path log = folder.resolve("broker.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    admin = Admin.create(settings(Map.of()));
    try {
      admin.describeCluster(new DescribeClusterOptions().timeoutMs(START_MILLIS)).nodes().get();
    } catch (ExecutionException e) {
      close();
      throw new IOException("the broker did not start: " + Files.readString(log), e);
    }
  }

  /** Its host and port. */
  public String address() {
    return address;
  }

  /** A client that is closed with the broker. */
  public Admin admin() {
    return admin;
  }

  /** A client's own settings, with the address added. */
  public Map<String, Object> settings(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(own);
    settings.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, address);
    return settings;
  }

  /**
   * Creates topics of one size, and waits until they take records. A producer that comes sooner can
   * have its first batch refused and its second taken, and then the first is lost (KAFKA-15591).
   */
  public void createTopics(int partitions, String... names)
      throws ExecutionException, InterruptedException {
    var topics = Stream.of(names).map(name -> new NewTopic(name, partitions, (short) 1));
    admin.createTopics(topics.toList()).all().get();
    try (var consumer = newConsumer(new ByteArrayDeserializer())) {
      for (String name : names) {
        // Only a partition's leader answers this.
        consumer.endOffsets(partitions(name, partitions));
      }
    }
  }

  /** Reads all that has been committed to a topic so far. */
  public <T> void readCommitted(
      String topic, Deserializer<T> form, Consumer<ConsumerRecord<T, T>> reader) {
    try (var consumer = newConsumer(form)) {
      consumer.assign(partitions(topic, consumer.partitionsFor(topic).size()));
      for (var end : consumer.endOffsets(consumer.assignment()).entrySet()) {
        while (consumer.position(end.getKey()) < end.getValue()) {
          consumer.poll(Duration.ofMillis(50)).forEach(reader);
        }
      }
    }
  }

  private <T> KafkaConsumer<T, T> newConsumer(Deserializer<T> form) {
    Map<String, Object> own =
        Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20);
    return new KafkaConsumer<>(settings(own), form, form);
  }

  private static List<TopicPartition> partitions(String topic, int count) {
    return IntStream.range(0, count).mapToObj(n -> new TopicPartition(topic, n)).toList();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    process.destroyForcibly().onExit().join();
  }
}
