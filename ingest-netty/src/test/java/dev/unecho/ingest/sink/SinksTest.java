package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.unecho.engine.Deduplicator;
import dev.unecho.ingest.WarningLog;
import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Parcel;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.pipeline.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Network sinks, on their own. */
@Timeout(60)
class SinksTest {
  /** More than the buffers of a connection hold. */
  private static final int BACKLOG_BYTES = 12 << 20;

  @ParameterizedTest
  @ValueSource(ints = {1000, 2 << 20})
  void aTcpPeerThatPausesGetsEachLineOnceAndWhole(int recordBytes) throws Exception {
    var log = new LinkedBlockingQueue<String>();
    try (var peer = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        var engine = Deduplicator.builder().build();
        var pipeline =
            Pipeline.builder(engine, open("tcp://127.0.0.1:" + peer.getLocalPort()))
                .retrying()
                .log(new WarningLog(log::add))
                .start()) {
      byte[] sent = publishBacklog(pipeline, recordBytes);
      assertThat(log.take()).contains("has not read");

      try (Socket only = peer.accept()) {
        assertThat(only.getInputStream().readNBytes(sent.length)).isEqualTo(sent);
        assertThat(pipeline.drain(Duration.ofSeconds(30))).isTrue();
        assertThat(only.getInputStream().available()).isZero();
      }
    }
  }

  @Test
  void aRecoveryIsLoggedHoweverLongTheSinksNameIs() throws Exception {
    var log = new LinkedBlockingQueue<String>();
    var failingOnce =
        new Sink() {
          @Override
          public void send(Parcel parcel) throws IOException {
            if (log.isEmpty()) {
              throw new IOException("no space left");
            }
          }

          @Override
          public String toString() {
            return "/var/log/unecho/events.ndjson";
          }
        };
    try (var engine = Deduplicator.builder().build();
        var pipeline =
            Pipeline.builder(engine, failingOnce)
                .retrying()
                .log(new WarningLog(log::add))
                .start()) {
      publishBacklog(pipeline, BACKLOG_BYTES);
      assertThat(pipeline.drain(Duration.ofSeconds(30))).isTrue();
    }
    assertThat(log).hasSize(2).last().asString().contains("works again");
  }

  @Test
  void aHeaderThatCannotBeSentIsNotQuoted() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> open("http://127.0.0.1:1", "Authorization: Bearer “s3cret”"))
        .withMessageContaining("--out-header")
        .withMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp://127.0.0.1:70000", "http://127.0.0.1:70000"})
  void aPortOutOfRangeIsRefusedAtTheStart(String target) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> open(target))
        .withMessageContaining("port");
  }

  private static Sink open(String target, String... headers) throws IOException {
    var settings = new Sinks.Settings(List.of(headers), Duration.ofMillis(300), null, false);
    return new Sinks().open(target, settings);
  }

  private static byte[] publishBacklog(Pipeline pipeline, int recordBytes) throws Exception {
    var all = new ByteArrayOutputStream();
    Batch batch = pipeline.newBatch();
    while (all.size() < BACKLOG_BYTES) {
      byte[] line = (all.size() + "x".repeat(recordBytes) + "\n").getBytes(UTF_8);
      batch.addUnkeyed(line, 0, line.length);
      all.write(line);
    }
    pipeline.publish(batch, receipt -> {});
    return all.toByteArray();
  }
}
