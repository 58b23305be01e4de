package dev.unecho.loadgen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.unecho.loadgen.workload.Workload;
import dev.unecho.records.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class TcpLoadTest {
  private static final Pace PACE = new Pace(Pace.FLAT_OUT, Duration.ofMinutes(1), 5000, 1, 64);

  private record Delivery(LoadResult result, String text) {}

  private static Delivery deliver(EventSource source) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<String> received =
          new FutureTask<>(
              () -> {
                try (Socket socket = server.accept()) {
                  return new String(socket.getInputStream().readAllBytes(), UTF_8);
                }
              });
      new Thread(received).start();
      URI uri = URI.create("tcp://127.0.0.1:" + server.getLocalPort());
      LoadResult result =
          new Load(new Target(uri, Duration.ofHours(1), null, null), source).run(PACE);
      return new Delivery(result, received.get());
    }
  }

  @Test
  void itKnowsHowManyRecordsAreUnique() throws Exception {
    Delivery delivery = deliver(EventSource.synthetic(Workload.RETRY, "uuid", 1000, 1));

    assertThat(delivery.text()).hasSize(5000 * 143);
    assertThat(delivery.result().verdicts().unique())
        .isEqualTo(delivery.text().lines().distinct().count())
        .isLessThan(5000);
  }

  @Test
  void aReplaySendsTheLinesInOrder() throws Exception {
    assertThat(deliver(replay("\uFEFFb\r\né\n\nb\nlast")).text()).isEqualTo("b\né\nb\nlast\n");
  }

  @Test
  void anEmptyReplayIsRefused() {
    assertThatIOException().isThrownBy(() -> replay("\n")).withMessageContaining("no lines");
  }

  private static EventSource replay(String text) throws IOException {
    return EventSource.replay(Input.of("lines", new ByteArrayInputStream(text.getBytes(UTF_8))));
  }
}
