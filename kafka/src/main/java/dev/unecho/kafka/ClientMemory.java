package dev.unecho.kafka;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.streams.StreamsConfig;

/**
 * What Kafka's clients may hold in a {@link Relay}. The 256 MiB that a process has beyond its
 * memory bound cover one thread on an ordinary topic. Any more comes out of the bound, and so out
 * of the state.
 *
 * @param partitions all of the input's, since one instance may be left with them all
 * @param recordBytes the largest record that the input takes
 * @param producerBytes the buffer of each thread's producer
 * @param fetchBytes what is fetched from a partition at once
 */
record ClientMemory(
    int threads, int partitions, long recordBytes, long producerBytes, long fetchBytes) {
  /** Kafka's default, but for a few bytes. */
  static final long USUAL_RECORD_BYTES = 1 << 20;

  private static final long USUAL_PRODUCER_BYTES = 32 << 20;

  private static final ClientMemory COVERED =
      new ClientMemory(
          1, 32, USUAL_RECORD_BYTES, USUAL_PRODUCER_BYTES, ClientSettings.PARTITION_FETCH_BYTES);

  /**
   * Measured: a thread's fetches, values, batches and socket buffers, and the garbage among them.
   */
  private static final int COPIES_OF_A_RECORD = 10;

  /** A partition's tasks, with their metrics, changelog bundle and waiting records. */
  private static final long TASK_BYTES = 128 << 10;

  static ClientMemory of(StreamsConfig config, int partitions, long recordBytes) {
    Map<String, Object> producer = config.getProducerConfigs("");
    Map<String, Object> consumer = config.getMainConsumerConfigs("", "", 0);
    return new ClientMemory(
        config.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG),
        partitions,
        Math.max(USUAL_RECORD_BYTES, Math.min(recordBytes, ClientSettings.MAX_RECORD_BYTES)),
        bytes(producer, ProducerConfig.BUFFER_MEMORY_CONFIG, USUAL_PRODUCER_BYTES),
        bytes(consumer, ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, COVERED.fetchBytes));
  }

  private static long bytes(Map<String, Object> settings, String name, long usual) {
    return (Long)
        ConfigDef.parseType(name, settings.getOrDefault(name, usual), ConfigDef.Type.LONG);
  }

  /** What must come out of the bound, in whole MiB. */
  long surplusMib() {
    return Math.max(0, totalBytes() - COVERED.totalBytes()) >> 20;
  }

  private long totalBytes() {
    return threads * (producerBytes + COPIES_OF_A_RECORD * recordBytes)
        + partitions * (fetchBytes + TASK_BYTES);
  }

  /** The need and its causes, as a clause. */
  String describe() {
    return "Kafka's clients need %d MiB of --memory, for %d thread(s), %d partition(s) and records of up to %d MiB"
        .formatted(surplusMib(), threads, partitions, recordBytes >> 20);
  }
}
