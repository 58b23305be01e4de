package dev.unecho.cli;

import static dev.unecho.cli.Events.event;
import static dev.unecho.cli.Events.events;
import static dev.unecho.cli.Events.ndjson;
import static dev.unecho.cli.ServeProcess.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.unecho.cli.HttpReceiver.Answer;
import dev.unecho.records.Programs;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tokens, TLS, the admin port, and the limits on connections. */
class ServeAccessIT {
  private static final String RULE = "--key id --window 1h ";
  private static final String PROBE = "GET /healthz HTTP/1.1\r\n\r\n";

  @TempDir Path folder;

  @Test
  void aTokenGuardsEveryListenerButAdmin() throws Exception {
    Files.writeString(folder.resolve("token"), "old-secret\r\n\nnew-secret\n");
    try (var server = ServeProcess.start(folder, RULE + "--token-file token --admin 0")) {
      for (String wrong : List.of("Bearer", "Bearer new-secre", "new-secret", "Basic !")) {
        assertThat(server.post("/events", event(0), "Authorization", wrong).statusCode())
            .isEqualTo(401);
      }
      assertThat(server.get("/metrics").statusCode()).isEqualTo(401);
      for (String wrong : List.of(ndjson(0, 1), "AUTH \n", "AUTH new\n" + ndjson(0, 1), "AUTH")) {
        assertThatIOException().isThrownBy(() -> server.exchange("tcp", wrong));
      }

      server.deliver("/events", event(1), "Authorization", "Bearer old-secret");
      String basic = Base64.getEncoder().encodeToString("anyone:new-secret".getBytes(UTF_8));
      server.deliver("/events", event(2), "Authorization", "basic " + basic);
      server.exchange("tcp", "AUTH new-secret\r\n" + event(3));

      assertThat(server.exchange("admin", PROBE)).startsWith("HTTP/1.1 200");
      assertThat(server.exchange("admin", "GET /metrics HTTP/1.1\r\n\r\n")).contains("unecho_");
      assertThat(server.exchange("admin", "GET / HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 404");
      assertThat(server.exchange("admin", post(event(4)))).startsWith("HTTP/1.1 404");
      assertThat(server.stdout()).isEqualTo(ndjson(1, 4));
      assertThat(server.stderr()).doesNotContain("secre");
    }
  }

  @Test
  void tlsCoversEveryListenerAndTheSink() throws Exception {
    for (String name : List.of("server", "client", "stranger")) {
      makeCertificate(name);
    }
    var taken = new CopyOnWriteArrayList<String>();
    var https = HttpsServer.create();
    https.setHttpsConfigurator(
        new HttpsConfigurator(
            context(SslContextBuilder.forServer(file("server.crt"), file("server.key")))));
    String tls = "--tls-cert server.crt --tls-key server.key --tls-client-ca client.crt --admin 0";
    try (var sink =
            new HttpReceiver(
                https, (lines, headers) -> new Answer(taken.addAll(lines) ? 200 : 400, ""));
        var server =
            ServeProcess.start(
                folder,
                RULE + tls + " --out-ca server.crt --out https://127.0.0.1:" + sink.port())) {
      assertThat(overTls(server, "http", "client", post(event(1)))).startsWith("HTTP/1.1 200");
      assertThat(overTls(server, "tcp", "client", ndjson(1, 5000).strip())).isEmpty();
      assertThat(taken).isEqualTo(events(1, 5000));
      assertThat(overTls(server, "resp", "client", "PING\r\n")).startsWith("+PONG");
      assertThat(overTls(server, "admin", "", PROBE)).startsWith("HTTP/1.1 200");

      for (String listener : List.of("http", "tcp")) {
        for (String client : List.of("", "stranger")) {
          assertThatIOException().isThrownBy(() -> overTls(server, listener, client, event(0)));
        }
      }
      assertThatIOException().isThrownBy(() -> server.post("/events", event(0)));
      eventually(() -> server.stderr().contains("needs TLS"));
      assertThat(server.stop()).isZero();
      assertThat(taken).doesNotContain(event(0));
    }
  }

  @Test
  void aTokenBesideACertificateIsNotPassedOnAsARecord() throws Exception {
    makeCertificate("server");
    makeCertificate("client");
    Files.writeString(folder.resolve("token"), "secret");
    String tls = "--tls-cert server.crt --tls-key server.key --tls-client-ca client.crt";
    try (var server = ServeProcess.start(folder, RULE + tls + " --token-file token")) {
      overTls(server, "tcp", "client", "AUTH secret\n" + ndjson(0, 1));
      overTls(server, "tcp", "client", ndjson(1, 2));
      overTls(server, "tcp", "client", "AUTH failed\n");
      assertThat(server.stdout()).isEqualTo(ndjson(0, 2) + "AUTH failed\n");
    }
  }

  @Test
  void connectionsAreLimitedInNumber() throws Exception {
    try (var server = ServeProcess.start(folder, RULE + "--max-connections 1")) {
      try (Socket first = server.connect("http")) {
        first.getOutputStream().write(PROBE.getBytes(UTF_8));
        assertThat(first.getInputStream().read()).isEqualTo('H');

        assertThatIOException().isThrownBy(() -> server.exchange("http", PROBE));
        assertThat(server.stderr()).contains("--max-connections");
        assertThat(server.exchange("resp", "PING\r\n")).startsWith("+PONG");
      }
      await()
          .atMost(ServeProcess.PATIENCE)
          .ignoreExceptions()
          .until(() -> server.exchange("http", PROBE).startsWith("HTTP/1.1 200"));
    }
  }

  @Test
  void silentConnectionsAreClosed() throws Exception {
    byte[] unfinished = event(1).getBytes(UTF_8);
    try (var server = ServeProcess.start(folder, RULE + "--idle-timeout 2s");
        Socket http = server.connect("http");
        Socket tcp = server.connect("tcp")) {
      tcp.getOutputStream().write(unfinished);

      assertThat(http.getInputStream().read()).isEqualTo(-1);
      assertThat(tcp.getInputStream().read()).isEqualTo(-1);
      assertThat(server.stdout()).isEqualTo(ndjson(1, 2));
    }
  }

  private static String post(String body) {
    return "POST /events HTTP/1.1\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
  }

  private String overTls(ServeProcess server, String listener, String client, String text)
      throws IOException {
    var settings = SslContextBuilder.forClient().trustManager(file("server.crt"));
    if (!client.isEmpty()) {
      settings.keyManager(file(client + ".crt"), file(client + ".key"));
    }
    try (Socket socket =
        context(settings).getSocketFactory().createSocket(server.connect(listener), "", 0, true)) {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static SSLContext context(SslContextBuilder settings) throws IOException {
    return ((JdkSslContext) settings.build()).context();
  }

  private File file(String name) {
    return folder.resolve(name).toFile();
  }

  private void makeCertificate(String name) throws Exception {
    String command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
            + " -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.crt";
    Programs.output(
        Programs.command(command.formatted(name).split(" ")).directory(folder.toFile()));
  }
}
