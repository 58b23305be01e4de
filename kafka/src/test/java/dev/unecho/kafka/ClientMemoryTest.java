package dev.unecho.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientMemoryTest {
  @ParameterizedTest
  @CsvSource({
    "num.stream.threads, 1, 32, 1048588, 0",
    "num.stream.threads, 4, 32, 1048588, 126",
    "num.stream.threads, 1, 240, 1048588, 78",
    "num.stream.threads, 1, 32, 2147483647, 160",
    "num.stream.threads, 2, 32, 1000, 42",
    "producer.buffer.memory, 134217728, 32, 1048588, 96",
    "main.consumer.max.partition.fetch.bytes, 1310720, 32, 1048588, 32"
  })
  void whatGoesBeyondOneThreadOnAnOrdinaryTopicIsSetAside(
      String name, String value, int partitions, long recordBytes, long mib) {
    Properties settings =
        ClientSettings.withDefaults(
            Map.of("application.id", "app", "bootstrap.servers", "127.0.0.1:1", name, value));

    ClientMemory clients = ClientMemory.of(new StreamsConfig(settings), partitions, recordBytes);

    assertThat(clients.surplusMib()).isEqualTo(mib);
  }
}
