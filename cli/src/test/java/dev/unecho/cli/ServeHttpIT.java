package dev.unecho.cli;

import static dev.unecho.cli.Events.answer;
import static dev.unecho.cli.Events.event;
import static dev.unecho.cli.Events.gzip;
import static dev.unecho.cli.Events.ndjson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.base.Strings;
import com.google.common.primitives.Bytes;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The HTTP listener. The tests share a server, and each has ids of its own. */
class ServeHttpIT {
  @TempDir static Path folder;
  private static ServeProcess server;

  @BeforeAll
  static void start() throws Exception {
    server = ServeProcess.start(folder, "--key id --window 1h --allow-host ingest.lan");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void takesNdjsonArraysAndSingleObjects() throws Exception {
    assertThat(server.deliver("/events", "{\"id\": \"a\"}\r\n\n{\"id\":\"a\"}\n{\"id\":\"b\"}"))
        .isEqualTo(answer(2, 1, 0));
    assertThat(server.deliver("/events/default", "[{\"id\":\"b\"},{\"id\":\"c\"}]"))
        .isEqualTo(answer(1, 1, 0));
    assertThat(server.deliver("/events?x=1", "{\n  \"id\": \"d\"\n}")).isEqualTo(answer(1, 0, 0));
    assertThat(server.deliver("/events", "")).isEqualTo(answer(0, 0, 0));
    assertThat(server.stdout()).contains("{\"id\": \"a\"}\r\n{\"id\":\"b\"}");
  }

  @Test
  void aBadRecordPassesAndDoesNotFailItsRequest() throws Exception {
    assertThat(server.deliver("/events", event(1) + "\n{\"id\":oops\n{\"other\":1}\n" + event(2)))
        .isEqualTo(answer(4, 0, 1));
    assertThat(server.stdout()).contains("{\"id\":oops\n");
    assertThat(server.stderr()).contains("unreadable", "line 2", "no key");
  }

  @Test
  void inflatesGzipOfSeveralMembersAndZstd() throws Exception {
    byte[] first = ndjson(1000, 6000).getBytes(UTF_8);
    byte[] members = Bytes.concat(gzip(first), gzip(ndjson(6000, 6010).getBytes(UTF_8)));
    assertThat(server.post("/events", members, "Content-Encoding", "gzip").body())
        .isEqualTo(answer(5010, 0, 0));
    assertThat(server.post("/events", Zstd.compress(first), "Content-Encoding", "zstd").body())
        .isEqualTo(answer(0, 5000, 0));
  }

  @Test
  void aDamagedBodyIsRefusedWhole() throws Exception {
    byte[] text = ndjson(10_000, 40_000).getBytes(UTF_8);
    for (var encoded : List.of(gzip(text), Zstd.compress(text))) {
      String encoding = encoded[0] == 0x1f ? "gzip" : "zstd";
      var reply =
          server.post(
              "/events", Arrays.copyOf(encoded, encoded.length - 9), "Content-Encoding", encoding);
      assertThat(reply.statusCode()).isEqualTo(400);
      assertThat(reply.body()).contains(encoding);
    }
    assertThat(server.stdout()).doesNotContain(event(10_000));
  }

  @Test
  void otherEncodingsGet415AndALoggedCure() throws Exception {
    byte[] msgpack = {(byte) 0x81, (byte) 0xa2, 'i', 'd', 1};
    assertThat(server.post("/events", msgpack, "Content-Type", "application/msgpack").statusCode())
        .isEqualTo(415);
    assertThat(server.stderr()).contains("msgpack", "json_lines");
    assertThat(server.post("/events", msgpack).statusCode()).isEqualTo(415);
    assertThat(server.post("/events", gzip(msgpack)).statusCode()).isEqualTo(415);
    assertThat(server.post("/events", "{}", "Content-Encoding", "br").statusCode()).isEqualTo(415);
  }

  @Test
  void bodiesAndRecordsPastTheirLimitsGet413() throws Exception {
    assertThat(server.exchange("http", head("Content-Length: 67108865")))
        .startsWith("HTTP/1.1 413");
    byte[] bomb = Zstd.compress("\n".repeat((64 << 20) + 1).getBytes(UTF_8));
    assertThat(server.post("/events", bomb, "Content-Encoding", "zstd").statusCode())
        .isEqualTo(413);
    var reply = server.post("/events", "{\"id\":\"" + "x".repeat(16 << 20) + "\"}");
    assertThat(reply.statusCode()).isEqualTo(413);
    assertThat(reply.body()).contains("16 MiB");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /healthz, Host: localhost:7410, 200",
    "GET /readyz, Host: [::1]:7410, 200",
    "GET /metrics, Host: INGEST.lan, 200",
    "GET /metrics, Host: rebound.example:7410, 403",
    "GET /, Host: 127.0.0.1.rebound.example, 403",
    "POST /events, Host: rebound.example, 403",
    "POST /events, Origin: https://page.example, 403",
    "POST /events, Origin: null, 403",
    "POST /events, Sec-Fetch-Site: cross-site, 403",
    "OPTIONS /events, Origin: https://page.example, 403",
    "POST /events, Sec-Fetch-Mode: cors, 200",
    "GET /events, Accept: */*, 405",
    "PUT /events, Accept: */*, 405",
    "POST /events/other, Accept: */*, 404",
    "POST /, Accept: */*, 404",
    "POST /events, Content-Length: many, 400",
    "POST /events, Content-Length: 10, 400",
    "POST /events%zz, Accept: */*, 404"
  })
  void answersByPathAndSender(String request, String header, int status) throws Exception {
    assertThat(server.exchange("http", request + " HTTP/1.1\r\n" + header + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status);
  }

  @ParameterizedTest
  @CsvSource({"4096, 8192, 200, ok", "4097, 8192, 400, 4 KiB", "4096, 8193, 400, 8 KiB"})
  void aHeadIsTakenUpToItsLimits(int lineBytes, int headerBytes, int status, String text)
      throws Exception {
    String version = " HTTP/1.1";
    String line = Strings.padEnd("GET /healthz?", lineBytes - version.length(), 'a') + version;
    String header = Strings.padEnd("X: ", headerBytes, 'a');

    assertThat(server.exchange("http", line + "\r\n" + header + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status)
        .contains(text);
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderAfterAHalfClose() throws Exception {
    var requests = new StringBuilder();
    for (int i = 1; i <= 100; i++) {
      String body = ndjson(50_000, 50_000 + i);
      requests.append(head("Content-Length: " + body.length())).append(body);
      requests.append("HEAD /healthz HTTP/1.1\r\n\r\n");
    }
    String replies = server.exchange("http", requests.toString());

    List<String> parts =
        Pattern.compile("HTTP/1.1 \\d+|\\{.*?}|ok\n")
            .matcher(replies)
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(parts).hasSize(300);
    for (int i = 0; i < 100; i++) {
      assertThat(parts.subList(3 * i, 3 * i + 3))
          .containsExactly("HTTP/1.1 200", answer(1, i, 0), "HTTP/1.1 200");
    }
  }

  @Test
  void aChunkedBodyIsInvitedWith100Continue() throws Exception {
    try (Socket socket = server.connect("http")) {
      var out = socket.getOutputStream();
      out.write(
          head("Expect: 100-continue\r\nTransfer-Encoding: chunked\r\nConnection: close")
              .getBytes(UTF_8));
      assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 100");
      out.write("6\r\n{\"id\":\r\n4\r\n\"e\"}\r\n0\r\n\r\n".getBytes(UTF_8));
      assertThat(socket.getInputStream().readAllBytes()).asString().endsWith(answer(1, 0, 0));
    }
  }

  @Test
  void manyClientsWithOneKeyYieldOnePass() throws Exception {
    for (int id = 60_000; id < 60_010; id++) {
      String line = event(id) + "\n";
      Crowd.run(
          32, n -> n % 2 == 0 ? server.deliver("/events", line) : server.exchange("tcp", line));
      assertThat(server.stdout()).containsOnlyOnce(line);
    }
  }

  @Test
  void aFloodOfRefusalsMakesFewLinesOfLog() throws Exception {
    server.exchange("http", "GET /nowhere HTTP/1.1\r\n\r\n".repeat(500));
    assertThat(server.stderr().lines().filter(line -> line.contains("nothing is at")))
        .hasSizeBetween(1, 10);
  }

  private static String head(String header) {
    return "POST /events HTTP/1.1\r\n" + header + "\r\n\r\n";
  }
}
