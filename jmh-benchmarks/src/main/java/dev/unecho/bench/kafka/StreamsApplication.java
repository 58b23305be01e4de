package dev.unecho.bench.kafka;

import dev.unecho.kafka.ClientSettings;
import dev.unecho.kafka.Deduplicate;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;

/** Applications that differ in one line. Each runs in a JVM of its own, until it is ended. */
final class StreamsApplication {
  private StreamsApplication() {}

  private static KStream<byte[], byte[]> line(
      Entrant entrant, KStream<byte[], byte[]> in, Duration window) {
    Deduplicate unecho = Deduplicate.within(window).memory((long) Entrant.MEMORY_MIB << 20);
    return switch (entrant) {
      case PASS_THROUGH -> in;
      case UNECHO -> in.processValues(unecho.byBytes((key, value) -> key));
      case BATCHED -> in.processValues(unecho.batched().byBytes((key, value) -> key));
      case ROCKSDB -> in.processValues(new WindowStoreProcessor(window));
      case COMMAND_RECORD, COMMAND_FIELD -> throw new IllegalArgumentException(entrant.label);
    };
  }

  /** Takes the entrant, the broker, the input and the window in milliseconds. */
  public static void main(String[] args) {
    Entrant entrant = Entrant.valueOf(args[0]);
    String to = entrant.caseName();
    StreamsBuilder builder = new StreamsBuilder();
    var bytes = Serdes.ByteArray();
    line(
            entrant,
            builder.stream(args[2], Consumed.with(bytes, bytes)),
            Duration.ofMillis(Long.parseLong(args[3])))
        .to(to, Produced.with(bytes, bytes));
    Map<String, Object> settings =
        Map.of(
            StreamsConfig.BOOTSTRAP_SERVERS_CONFIG,
            args[1],
            StreamsConfig.APPLICATION_ID_CONFIG,
            to,
            StreamsConfig.STATE_DIR_CONFIG,
            "state",
            StreamsConfig.MAX_TASK_IDLE_MS_CONFIG,
            StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    KafkaStreams streams = new KafkaStreams(builder.build(), ClientSettings.withDefaults(settings));
    streams.setUncaughtExceptionHandler(
        error -> {
          error.printStackTrace(System.err);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
  }
}
