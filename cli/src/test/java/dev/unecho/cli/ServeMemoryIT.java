package dev.unecho.cli;

import static dev.unecho.cli.Events.gzip;
import static dev.unecho.cli.Events.ndjson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever clients and sinks do, resident memory stays within {@code --memory} plus 256 MiB. */
class ServeMemoryIT {
  private static final int MEMORY_MIB = 8;
  private static final String RULE = "--key id --window 1h --memory " + MEMORY_MIB + "m ";
  private static final long MOST_PUSHED_BYTES = 1L << 30;

  private final List<SocketChannel> clients = new ArrayList<>();
  private ServeProcess server;

  @TempDir Path folder;

  @AfterEach
  void memoryStayedWithinThePromise() throws Exception {
    try (var running = server) {
      assertThat(running.get("/healthz").statusCode()).isEqualTo(200);
      assertThat(running.stderr()).doesNotContain("after an error");
      System.out.println("peak resident MiB: " + running.peakResidentMiB());
      assertThat(running.peakResidentMiB()).isLessThanOrEqualTo(MEMORY_MIB + 256);
    } finally {
      for (SocketChannel client : clients) {
        client.close();
      }
    }
  }

  @Test
  void clientsThatNeverReadAreMadeToWait() throws Exception {
    server = ServeProcess.start(folder, RULE + "--out /dev/null");
    String post = "POST /events HTTP/1.1\r\nContent-Length: 8\r\n\r\n{\"id\":1}";
    pushUntilBlocked("http", 2, (post + "GET / HTTP/1.1\r\n\r\n").repeat(1000));
    server.deliver("/events", ndjson(0, 10));
  }

  @Test
  void aSinkThatNeverAnswersStopsTcpAndTurnsHttpAway() throws Exception {
    try (var sink = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String out = "--reply-timeout 500ms --out http://127.0.0.1:" + sink.getLocalPort();
      server = ServeProcess.start(folder, RULE + out);
      pushUntilBlocked("tcp", 500, ndjson(0, 5000));

      byte[] body = ndjson(0, 100_000).getBytes(UTF_8);
      assertThat(Crowd.run(24, client -> server.post("/events", body)))
          .allMatch(reply -> reply.statusCode() == 429 || reply.statusCode() == 503)
          .allMatch(reply -> reply.headers().firstValue("Retry-After").isPresent());
    }
  }

  @Test
  void manyLargeBodiesAtOnceAllGetThroughInTheEnd() throws Exception {
    server = ServeProcess.start(folder, RULE + "--out out");
    byte[] plain = ndjson(0, 10_000).repeat(95).getBytes(UTF_8);
    assertThat(plain.length).isBetween(62 << 20, 64 << 20);
    byte[] zipped = gzip(plain);

    Crowd.run(6, n -> n % 3 == 0 ? retry(plain, "identity") : retry(zipped, "gzip"));

    assertThat(folder.resolve("out")).content().isEqualTo(ndjson(0, 10_000));
  }

  @Test
  void manyRecordsOfTheGreatestSizeAtOnceAllGetThrough() throws Exception {
    server = ServeProcess.start(folder, "--ignore x --window 1h --out out --memory 8m");
    String filler = "x".repeat((16 << 20) - 100);
    Crowd.run(
        8,
        n -> {
          String record = "{\"id\":" + n + ",\"text\":\"" + filler + "\"}\n";
          return n % 4 == 0
              ? retry(("[" + (record + ",").repeat(3) + record + "]").getBytes(UTF_8), "identity")
              : server.exchange("tcp", record);
        });
    assertThat(Files.size(folder.resolve("out")) / filler.length()).isEqualTo(8);
  }

  @Test
  void otlpRecordsOfTheGreatestSizeAllGetThrough() throws Exception {
    server = ServeProcess.start(folder, "--window 1h --out out --memory 8m");
    String filler = "x".repeat((16 << 20) - 1000);
    String record = "{\"body\":{\"stringValue\":\"%d" + filler + "\"}}";
    String request = "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[%s]}]}]}";
    Crowd.run(
        2,
        n -> {
          String body =
              request.formatted(
                  String.join(
                      ",", record.formatted(n), record.formatted(n + 2), record.formatted(n + 4)));
          return retryAt("/v1/logs", body.getBytes(UTF_8), "Content-Type", "application/json");
        });
    assertThat(Files.size(folder.resolve("out")) / filler.length()).isEqualTo(6);
  }

  @Test
  void manyConnectionsKeepNothingOfTheirLongLines() throws Exception {
    server = ServeProcess.start(folder, RULE + "--out /dev/null");
    byte[] line = ("{\"id\":1,\"text\":\"" + "x".repeat(200_000) + "\"}\n{").getBytes(UTF_8);
    for (int i = 0; i < 1000; i++) {
      Socket socket = connect("tcp").socket();
      socket.getOutputStream().write(line);
    }
    ServeProcess.eventually(
        () ->
            server
                .get("/metrics")
                .body()
                .lines()
                .anyMatch(at -> at.matches(".*dupl.* 999(\\.0)?")));
  }

  private String retry(byte[] body, String encoding) throws Exception {
    return retryAt("/events", body, "Content-Encoding", encoding);
  }

  private String retryAt(String path, byte[] body, String... headers) throws Exception {
    while (true) {
      var reply = server.post(path, body, headers);
      if (reply.statusCode() == 200) {
        return reply.body();
      }
      assertThat(reply.statusCode()).as(reply.body()).isIn(429, 503);
      Thread.sleep(300);
    }
  }

  /** Sends a text again and again on many connections, until the server reads from none. */
  private void pushUntilBlocked(String listener, int connections, String text) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
    try (var selector = Selector.open()) {
      for (int i = 0; i < connections; i++) {
        connect(listener)
            .configureBlocking(false)
            .register(selector, SelectionKey.OP_WRITE, bytes.duplicate());
      }
      for (long pushed = 0; selector.select(1000) > 0; selector.selectedKeys().clear()) {
        for (SelectionKey key : selector.selectedKeys()) {
          var rest = (ByteBuffer) key.attachment();
          pushed +=
              ((SocketChannel) key.channel()).write(rest.hasRemaining() ? rest : rest.clear());
        }
        assertThat(pushed).isLessThan(MOST_PUSHED_BYTES);
      }
    }
  }

  private SocketChannel connect(String listener) throws IOException {
    SocketChannel client = SocketChannel.open();
    clients.add(client);
    client.setOption(StandardSocketOptions.SO_SNDBUF, 128 << 10);
    client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port(listener)));
    return client;
  }
}
