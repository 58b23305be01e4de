package dev.unecho.ingest.otlp;

import static dev.unecho.ingest.otlp.OtlpServer.JSON;
import static dev.unecho.ingest.otlp.OtlpServer.PROTOBUF;
import static dev.unecho.ingest.otlp.Samples.log;
import static dev.unecho.ingest.otlp.Samples.logs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.unecho.ingest.sink.Sinks;
import dev.unecho.pipeline.Sink;
import dev.unecho.records.Fields;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is taken and refused, and the lines that a file or a TCP sink gets. */
class OtlpRouteTest {
  private Path out;
  private Path duplicates;
  private OtlpServer server;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    out = folder.resolve("out");
    duplicates = folder.resolve("duplicates");
    Sink side = new Sinks().file(duplicates, false);
    server = new OtlpServer(Fields.WHOLE_RECORD, out, outputs -> outputs.duplicates(side));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void anyLogComesOutAsItsOwnLineAndIsTheSameRecordInJson() throws Exception {
    var random = new Random(1);
    List<Message> expected = new ArrayList<>();
    for (int request = 0; request < 150; request++) {
      var logs = (LogsData) Samples.random(LogsData.getDefaultInstance(), random, 9);
      var numbered = logs.toBuilder();
      for (ResourceLogs.Builder resource : numbered.getResourceLogsBuilderList()) {
        for (ScopeLogs.Builder scope : resource.getScopeLogsBuilderList()) {
          for (LogRecord.Builder record : scope.getLogRecordsBuilderList()) {
            record.setTimeUnixNano(expected.size() + 1);
            var alone = scope.clone().clearLogRecords().addLogRecords(record);
            expected.add(
                LogsData.newBuilder()
                    .addResourceLogs(resource.clone().clearScopeLogs().addScopeLogs(alone))
                    .build());
          }
        }
      }
      assertThat(server.postLogs(numbered.build()).statusCode()).isEqualTo(200);
      assertThat(server.postLogs(Samples.toJson(numbered.build())).statusCode()).isEqualTo(200);
    }
    assertThat(expected).hasSizeGreaterThan(100);
    assertThat(read(out, LogsData.getDefaultInstance())).isEqualTo(expected);
    assertThat(read(duplicates, LogsData.getDefaultInstance())).isEqualTo(expected);
  }

  @Test
  void longTextIsTheSameRecordInBothEncodings() throws Exception {
    LogsData request = logs("shop", List.of(log("😀x".repeat(100_000))));
    server.postLogs(request);
    server.postLogs(Samples.toJson(request));
    assertThat(server.stats().duplicates()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void resourcesThatTakeTurnsKeepTheirRecordsApart(int services) throws Exception {
    List<LogsData> parts =
        IntStream.range(0, 2 * services)
            .mapToObj(i -> logs("s" + i % services, List.of(log("a"))))
            .toList();
    var request = LogsData.newBuilder();
    parts.forEach(request::mergeFrom);

    server.postLogs(request.build());
    server.postLogs(Samples.toJson(request.build()));

    assertThat(read(out, LogsData.getDefaultInstance())).isEqualTo(parts.subList(0, services));
    assertThat(server.stats().duplicates()).isEqualTo(3L * services);
  }

  @Test
  void anySpanComesOutAsItsOwnLine() throws Exception {
    var random = new Random(2);
    List<Message> expected = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Message span = Samples.random(Span.getDefaultInstance(), random, 6);
      var scope = ScopeSpans.newBuilder().addSpans((Span) span);
      expected.add(
          TracesData.newBuilder()
              .addResourceSpans(ResourceSpans.newBuilder().addScopeSpans(scope))
              .build());
      server.post("/v1/traces", PROTOBUF, expected.get(i).toByteArray());
    }
    assertThat(read(out, TracesData.getDefaultInstance())).isEqualTo(expected);
  }

  @Test
  void largeRequestKeepsItsOrderAndItsLinesCanBePostedAgain() throws Exception {
    List<LogRecord> records =
        IntStream.range(0, 30_000).mapToObj(i -> log("n" + i % 20_000)).toList();
    var reply = server.postLogs(logs("shop", records));
    assertThat(reply.headers().firstValue("Content-Type")).hasValue(PROTOBUF);
    assertThat(reply.body()).isEmpty();
    assertThat(Files.readAllLines(out))
        .map(line -> line.replaceAll(".*\"n(\\d+)\".*", "$1"))
        .isEqualTo(IntStream.range(0, 20_000).mapToObj(Integer::toString).toList());
    assertThat(server.postLogs(Files.readString(duplicates)).statusCode()).isEqualTo(200);
    assertThat(server.stats().duplicates()).isEqualTo(20_000);
  }

  @Test
  void tcpSinkGetsTheSameLines() throws Exception {
    try (var listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        var forwarder =
            new OtlpServer(Fields.WHOLE_RECORD, "tcp://127.0.0.1:" + listener.getLocalPort())) {
      forwarder.postLogs(logs("shop", List.of(log("hello"))));
      try (var lines = new Scanner(listener.accept().getInputStream(), UTF_8)) {
        assertThat(lines.nextLine().replace('"', '\''))
            .isEqualTo(
                "{'resourceLogs':[{'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'shop'}}]},"
                    + "'scopeLogs':[{'scope':{'name':'lib'},'logRecords':[{'body':{'stringValue':'hello'}}]}]}]}");
      }
    }
  }

  @Test
  void oddButValidProtobufBecomesValidJson() throws Exception {
    // Attribute a, a severity that is not UTF-8, field 99, then attribute b.
    String record = "32030a0161" + "1a01ff" + "980607" + "32030a0162";
    server.post("/v1/logs", PROTOBUF, HexFormat.of().parseHex("0a1412121210" + record));
    assertThat(Files.readString(out).replace('"', '\''))
        .contains(
            "[{'attributes':[{'key':'a'},{'key':'b'}],'severityText':'\uFFFD','unknownFields':'mAYH'}]");
  }

  @Test
  void unreadableRecordPassesAsItCameAndSpoilsNoOther() throws Exception {
    String request =
        "{'resourceLogs':[{'later':1.10,'scopeLogs':[{'logRecords':[{'body':'bare'},{},{}]}]}]}";
    assertThat(server.postLogs(request.replace('\'', '"')).statusCode()).isEqualTo(200);
    assertThat(Files.readString(out).replace('"', '\'').lines())
        .containsExactly(request.replace(",{},{}", ""), request.replace("{'body':'bare'},{},", ""));
    assertThat(server.log).singleElement().asString().contains("record 1", "body has a value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{}]}] | bad JSON on line 1",
        "{\"resourceSpans\":[{\"scopeSpans\":[{\"spans\":[{}]}]}]} | it has no resourceLogs",
        "{\"resourceLogs\":{}} | resourceLogs is not an array",
        "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[1]}]}]} | not an object",
        "[{\"body\":1}] | not an object",
      })
  void malformedJsonIsRefusedWhole(String body, String cause) throws Exception {
    assertRefused(server.postLogs(body), 400, cause);
  }

  @Test
  void malformedProtobufIsRefusedWhole() throws Exception {
    byte[] whole = logs("shop", List.of(log("a"), log("b"))).toByteArray();
    assertRefused(
        server.post("/v1/logs", PROTOBUF, Arrays.copyOf(whole, whole.length - 1)),
        400,
        "bad protobuf");
    assertRefused(
        server.post("/v1/logs", PROTOBUF, HexFormat.of().parseHex("0a08120612042a020a7f")),
        400,
        "longer than");
    assertRefused(server.post("/v1/logs", "text/plain", whole), 415, "application/x-protobuf");
  }

  @Test
  void emptyRequestIsTaken() throws Exception {
    assertThat(server.post("/v1/traces", PROTOBUF, new byte[0]).statusCode()).isEqualTo(200);
    assertThat(server.post("/v1/logs", JSON + "; charset=utf-8", "{}".getBytes(UTF_8)).body())
        .isEqualTo("{}");
  }

  @Test
  void requestPastALimitIsRefusedWhole() throws Exception {
    LogRecord empty = LogRecord.getDefaultInstance();
    assertRefused(server.postLogs(logs("s", nCopies(1_000_001, empty))), 413, "1,000,000 records");
    assertRefused(server.postLogs(logs("s".repeat(1 << 20), nCopies(1025, empty))), 413, "1 GiB");
    assertRefused(server.postLogs(logs("s", List.of(log("x".repeat(16 << 20))))), 413, "16 MiB");
    var scopes =
        ResourceLogs.newBuilder()
            .addAllScopeLogs(nCopies(100_001, ScopeLogs.newBuilder().addLogRecords(empty).build()));
    assertRefused(
        server.postLogs(LogsData.newBuilder().addResourceLogs(scopes).build()),
        413,
        "100,000 scopes");
    AnyValue deep = AnyValue.getDefaultInstance();
    for (int i = 0; i < 250; i++) {
      deep = AnyValue.newBuilder().setArrayValue(ArrayValue.newBuilder().addValues(deep)).build();
    }
    assertRefused(
        server.postLogs(logs("s", List.of(empty.toBuilder().setBody(deep).build()))),
        400,
        "500 deep");
  }

  @Test
  void hugeRecordsAreLimitedByTheMemoryThatTheyWouldTake() throws Exception {
    String controls = "\1".repeat(5 << 20);
    String fewer = controls.substring(0, 1_500_000);
    assertRefused(server.postLogs(logs("s", List.of(log(controls)))), 413, "as JSON");
    assertRefused(server.postLogs(logs(fewer, List.of(log(fewer + fewer)))), 413, "as JSON");
    assertRefused(server.postLogs(logs(controls, List.of(log("x")))), 400, "over 2 MiB");
    byte[] oneResource = logs("s".repeat(1 << 20), List.of(log("x"))).toByteArray();
    byte[] many = Bytes.concat(nCopies(17, oneResource).toArray(byte[][]::new));
    assertRefused(server.post("/v1/logs", PROTOBUF, many), 413, "16 MiB together");
    LogRecord huge = log("é".repeat(7 << 20));
    var binary = AnyValue.newBuilder().setBytesValue(ByteString.copyFrom(new byte[15 << 20]));
    LogRecord blob = LogRecord.newBuilder().setBody(binary).build();
    assertThat(server.postLogs(logs("s", List.of(huge, blob, huge, blob))).statusCode())
        .isEqualTo(200);
    assertThat(server.stats().passed()).isEqualTo(2);
  }

  @Test
  void recordWithTooManyAttributesPassesUnjudged() throws Exception {
    var record =
        LogRecord.newBuilder().addAllAttributes(nCopies(100_001, KeyValue.getDefaultInstance()));
    assertThat(server.postLogs(logs("s", List.of(record.build()))).statusCode()).isEqualTo(200);
    assertThat(server.stats().unreadable()).isEqualTo(1);
    assertThat(Files.readAllLines(out)).hasSize(1);
  }

  private void assertRefused(HttpResponse<String> reply, int status, String cause) {
    assertThat(reply.statusCode()).isEqualTo(status);
    assertThat(reply.body()).contains(cause);
    assertThat(server.stats().read()).isZero();
  }

  private static List<Message> read(Path file, Message type) throws IOException {
    List<Message> requests = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      requests.add(Samples.fromJson(line, type));
    }
    return requests;
  }
}
