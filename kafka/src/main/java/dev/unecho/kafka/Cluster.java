package dev.unecho.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Asks the brokers about the faults for which Kafka Streams would wait for ever in silence. Each
 * check throws a {@link RelayException}.
 */
final class Cluster implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 10;
  private static final String TRANSACTION_LOG = "__transaction_state";
  private static final String TRANSACTION_REPLICAS = "transaction.state.log.replication.factor";

  private final Admin admin;
  private final Object bootstrap;

  Cluster(Map<String, Object> adminSettings) {
    adminSettings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_SECONDS * 1000);
    admin = Admin.create(adminSettings);
    bootstrap = adminSettings.getOrDefault(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  /** Requires that a broker answers, and that the topics exist. */
  void requireTopics(List<String> topics) throws InterruptedException {
    var options = new DescribeTopicsOptions().timeoutMs(PATIENCE_SECONDS * 1000);
    var descriptions = admin.describeTopics(topics, options).topicNameValues();
    for (var description : descriptions.entrySet()) {
      answer(description.getValue(), "topic " + description.getKey());
    }
  }

  int partitions(String topic) throws InterruptedException {
    var descriptions =
        answer(admin.describeTopics(List.of(topic)).allTopicNames(), "topic " + topic);
    return descriptions.values().iterator().next().partitions().size();
  }

  /** The largest record that a topic takes, if this client may know. */
  Optional<Long> recordBytes(String topic) throws InterruptedException {
    return setting(
        new ConfigResource(ConfigResource.Type.TOPIC, topic), TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
  }

  /** The topics that this client may see. */
  Set<String> topics() throws InterruptedException {
    return answer(admin.listTopics(new ListTopicsOptions().listInternal(true)).names(), "topics");
  }

  /** Requires enough brokers for the transaction log, which by default wants three. */
  void requireTransactions() throws InterruptedException {
    if (topics().contains(TRANSACTION_LOG)) {
      return;
    }
    List<Node> brokers = List.copyOf(answer(admin.describeCluster().nodes(), "the cluster"));
    var broker = new ConfigResource(ConfigResource.Type.BROKER, brokers.get(0).idString());
    long replicas = setting(broker, TRANSACTION_REPLICAS).orElse(1L);
    if (replicas > brokers.size()) {
      throw new RelayException(
          "exactly-once needs transactions, but %s is %s and only %d broker(s) run;%n"
                  .formatted(TRANSACTION_REPLICAS, replicas, brokers.size())
              + "start more, or lower it and transaction.state.log.min.isr in their settings",
          null);
    }
  }

  private Optional<Long> setting(ConfigResource owner, String name) throws InterruptedException {
    try {
      var configs = answer(admin.describeConfigs(List.of(owner)).all(), name);
      ConfigEntry entry = configs.values().iterator().next().get(name);
      return Optional.ofNullable(entry).map(ConfigEntry::value).map(Long::valueOf);
    } catch (RelayException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return Optional.empty(); // Running needs no right to read settings.
      }
      throw e;
    }
  }

  private <T> T answer(KafkaFuture<T> question, String subject) throws InterruptedException {
    try {
      return question.get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (cause instanceof UnknownTopicOrPartitionException) {
        throw new RelayException(subject + " does not exist; create it or check its name", cause);
      }
      if (cause instanceof TimeoutException) {
        throw new RelayException(
            "no Kafka broker answers at " + bootstrap + "; check the address and security.protocol",
            cause);
      }
      throw RelayException.of("cannot read " + subject + " at " + bootstrap, cause);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
