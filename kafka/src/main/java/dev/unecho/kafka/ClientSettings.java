package dev.unecho.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The Kafka Streams settings of a {@link Relay}, which suit most deduplicating applications. */
public final class ClientSettings {
  /** The largest record, with room for its key and headers. */
  static final int MAX_RECORD_BYTES = 17 << 20;

  static final int PARTITION_FETCH_BYTES = 256 << 10;

  private static final String ANY_DISTANCE = Long.toString(Long.MAX_VALUE);

  private ClientSettings() {}

  /** Exactly-once, large batches, failover in seconds and no telemetry, under the given ones. */
  public static Properties withDefaults(Map<?, ?> given) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    defaults.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, "false");
    defaults.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, "10000");
    // Large enough to cost little for each record, and small enough to keep the heap small.
    defaults.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(2 << 20));
    defaults.put(
        ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, Integer.toString(PARTITION_FETCH_BYTES));
    defaults.put(ProducerConfig.BATCH_SIZE_CONFIG, Integer.toString(64 << 10));
    // Whatever the input topic took must not stop the stream on its way through.
    defaults.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Integer.toString(MAX_RECORD_BYTES));
    Map.of(
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(MAX_RECORD_BYTES),
            TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, ANY_DISTANCE,
            TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, ANY_DISTANCE)
        .forEach((name, value) -> defaults.put(StreamsConfig.topicPrefix(name), value));
    Properties settings = new Properties();
    settings.putAll(defaults);
    settings.putAll(given);
    return settings;
  }
}
