package dev.unecho.ingest.otlp;

import static dev.unecho.ingest.otlp.Samples.log;
import static dev.unecho.ingest.otlp.Samples.logs;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.sink.Sinks;
import dev.unecho.pipeline.Sink;
import dev.unecho.records.Fields;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.trace.v1.TracesData;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.BatchLogRecordProcessor;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** OTLP in, and OTLP out to a receiver that rejects any request with the word "poison". */
class OtlpForwardingTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private record Taken(String target, String type, byte[] body) {}

  private final List<Taken> taken = new CopyOnWriteArrayList<>();
  private volatile boolean down;
  private volatile boolean readsJson = true;
  private HttpServer receiver;
  private String url;

  @BeforeEach
  void start() throws IOException {
    receiver = HttpServer.create(Addresses.parse("0"), 0);
    receiver.createContext("/", this::receive);
    receiver.start();
    url = "http://" + Addresses.format(receiver.getAddress());
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      String type = exchange.getRequestHeaders().getFirst("Content-Type");
      if (down) {
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      if (!readsJson && type.equals(OtlpServer.JSON)) {
        exchange.sendResponseHeaders(415, -1);
        return;
      }
      boolean poisoned = new String(body, ISO_8859_1).contains("poison");
      if (!poisoned) {
        taken.add(new Taken(exchange.getRequestURI().toString(), type, body));
      }
      var reply = ExportLogsServiceResponse.newBuilder();
      reply
          .getPartialSuccessBuilder()
          .setRejectedLogRecords(poisoned ? 1 : 0)
          .setErrorMessage(
              "note".repeat(new String(body, ISO_8859_1).contains("wordy") ? 20_000 : 1));
      byte[] bytes =
          type.equals(OtlpServer.JSON)
              ? Samples.toJson(reply.build()).getBytes(UTF_8)
              : reply.build().toByteArray();
      exchange.sendResponseHeaders(200, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Test
  void javaSdkDeliversLogsWithoutTheirRepeats() throws Exception {
    try (var server = new OtlpServer(Fields.key("body", "resource.service.name"), url)) {
      var exporter = OtlpHttpLogRecordExporter.builder().setEndpoint(server.url + "/v1/logs");
      var batches =
          BatchLogRecordProcessor.builder(
              exporter.setCompression("gzip").setTimeout(PATIENCE).build());
      var resource = Resource.builder().put("service.name", "shop").build();
      var provider = SdkLoggerProvider.builder().setResource(resource);
      try (var sdk =
          provider.addLogRecordProcessor(batches.setScheduleDelay(PATIENCE).build()).build()) {
        for (String body : List.of("a", "b", "a", "a", "c")) {
          sdk.get("lib").logRecordBuilder().setBody(body).emit();
        }
        assertThat(sdk.forceFlush().join(1, MINUTES).isSuccess()).isTrue();
      }
    }
    assertThat(taken).extracting(Taken::target).containsExactly("/v1/logs");
    var arrived = LogsData.parseFrom(taken.get(0).body()).toBuilder();
    arrived
        .getResourceLogsBuilder(0)
        .getScopeLogsBuilder(0)
        .getLogRecordsBuilderList()
        .forEach(record -> record.clearObservedTimeUnixNano());
    assertThat(arrived.build()).isEqualTo(logs("shop", List.of(log("a"), log("b"), log("c"))));
  }

  @Test
  void javaSdkDeliversASpanOnceHoweverOftenItIsExported() throws Exception {
    try (var server = new OtlpServer(Fields.key("body"), url);
        var exporter =
            OtlpHttpSpanExporter.builder()
                .setEndpoint(server.url + "/app/v1/traces")
                .setTimeout(PATIENCE)
                .build();
        var sdk =
            SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                .build()) {
      var span = sdk.get("lib").spanBuilder("checkout").startSpan();
      span.end();
      for (int i = 0; i < 3; i++) {
        var result = exporter.export(List.of(((ReadableSpan) span).toSpanData()));
        assertThat(result.join(1, MINUTES).isSuccess()).isTrue();
      }
    }
    assertThat(taken).extracting(Taken::target).containsExactly("/v1/traces");
    var scope = TracesData.parseFrom(taken.get(0).body()).getResourceSpans(0).getScopeSpans(0);
    assertThat(scope.getSpans(0).getName()).isEqualTo("checkout");
  }

  @Test
  void protobufIsForwardedByteForByteWithItsUnknownFields() throws Exception {
    var unknown = UnknownFieldSet.newBuilder().mergeVarintField(99, 7).build();
    var record = log("x".repeat(20_000)).toBuilder().setUnknownFields(unknown).build();
    LogsData request =
        logs("shop", List.of(record, log("b"))).toBuilder()
            .mergeFrom(logs("bank", List.of(record)))
            .build();
    try (var server = new OtlpServer(Fields.WHOLE_RECORD, url)) {
      server.postLogs(request.toBuilder().mergeFrom(logs("bank", List.of(record))).build());
    }
    assertThat(taken).singleElement().extracting(Taken::type).isEqualTo(OtlpServer.PROTOBUF);
    assertThat(taken.get(0).body()).isEqualTo(request.toByteArray());
  }

  @ParameterizedTest
  @CsvSource({
    "/, /v1/logs",
    "/otlp?key=a%20b, /otlp/v1/logs?key=a%20b",
    "/x/v1/traces, /x/v1/logs"
  })
  void jsonIsForwardedAsJsonBelowTheGivenPath(String given, String target) throws Exception {
    String request =
        "{'resourceLogs':[{'resource':{'next':1},'scopeLogs':[{'scope':{},'logRecords':[{'a':1},{'a':2}]},{'logRecords':[{'a':3}]}]},"
            + "{'scopeLogs':[{'logRecords':[{'traceId':'AB'}]}]}]}";
    try (var server = new OtlpServer(Fields.WHOLE_RECORD, url + given)) {
      server.postLogs(request.replace("{'a':3}", "{'a':3},{'a':3}").replace('\'', '"'));
    }
    assertThat(taken).extracting(Taken::target).containsExactly(target);
    assertThat(taken.get(0).type()).isEqualTo(OtlpServer.JSON);
    assertThat(new String(taken.get(0).body(), UTF_8)).isEqualTo(request.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordThatTheReceiverRejectsIsFoundAndSetAside(boolean json, @TempDir Path folder)
      throws Exception {
    Sink rejects = new Sinks().file(folder.resolve("rejects"), false);
    LogsData request = logs("shop", List.of(log("a"), log("poison"), log("b")));
    try (var server =
        new OtlpServer(Fields.WHOLE_RECORD, url, outputs -> outputs.rejects(rejects))) {
      var reply = json ? server.postLogs(Samples.toJson(request)) : server.postLogs(request);
      assertThat(reply.statusCode()).isEqualTo(200);
      assertThat(server.stats().passed()).isEqualTo(2);
    }
    assertThat(Samples.fromJson(Files.readString(folder.resolve("rejects")), request))
        .isEqualTo(logs("shop", List.of(log("poison"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'partialSuccess':{'errorMessage':'\377\376','rejectedLogRecords':'1'}} | 503",
        "{'partialSuccess':{'errorMessage':'a\tb 'c'','rejectedLogRecords':10}} | 503",
        "{'partial_success':{'rejected_log_records': 1.0,'error_message':[7]}} | 503",
        "\357\273\277{'partialSuccess':{'rejectedLogRecords':1}} | 503",
        "`\n\2\10\1\n` | 503",
        "`\n\2\10\1\n\3\22\1x` | 503",
        "`\n\3\22\1x` | 200",
        "{'partialSuccess':{'rejectedLogRecords':'0','errorMessage':'\377 1'}} | 200",
        "{'sinceStart':{'rejectedLogRecords':1}} | 200",
        "{'partialSuccess':{},'sinceStart':{'rejectedLogRecords':1}} | 200",
        "{'partialSuccess':{'errorMessage':'so far rejected_log_records: 5'}} | 200",
        "{'partialSuccess':{'rejectedLogRecords':null}} | 200",
        "{'rejectedLogRecords':{'today':[1]}} | 200",
        "OK | 200"
      })
  void rejectionIsHeardHoweverBadlyTheRestIsWritten(String reply, int status) throws Exception {
    byte[] bytes = reply.replace('\'', '"').getBytes(ISO_8859_1);
    var zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }

    assertThat(statusAfterReply("identity", bytes)).isEqualTo(status);
    assertThat(statusAfterReply("gzip", zipped.toByteArray())).isEqualTo(status);
  }

  @Test
  void replyThatDoesNotInflateVouchesForNothing() throws Exception {
    assertThat(statusAfterReply("gzip", new byte[] {0x1f})).isEqualTo(503);
    assertThat(statusAfterReply("gzip", new byte[0])).isEqualTo(200);
    assertThat(statusAfterReply("br", new byte[] {0x1b})).isEqualTo(503);
  }

  private int statusAfterReply(String encoding, byte[] reply) throws Exception {
    var context =
        receiver.createContext(
            "/fixed",
            exchange -> {
              try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.getResponseHeaders().set("Content-Encoding", encoding);
                exchange.sendResponseHeaders(200, reply.length);
                exchange.getResponseBody().write(reply);
              }
            });
    try (var server = new OtlpServer(Fields.WHOLE_RECORD, url + "/fixed")) {
      return server.postLogs(logs("shop", List.of(log("a")))).statusCode();
    } finally {
      receiver.removeContext(context);
    }
  }

  @Test
  void anEncodingThatTheReceiverCannotReadHoldsUpNoOther() throws Exception {
    readsJson = false;
    byte[] json = Samples.toJson(logs("shop", List.of(log("a")))).getBytes(UTF_8);
    try (var server = new OtlpServer(Fields.WHOLE_RECORD, url)) {
      assertThat(server.post("/v1/logs", OtlpServer.JSON, json).statusCode()).isEqualTo(503);
      assertThat(server.postLogs(logs("shop", List.of(log("b")))).statusCode()).isEqualTo(200);
    }
  }

  @Test
  void senderIsToldToRetryUntilTheReceiverHasItsRecord() throws Exception {
    LogsData request = logs("shop", List.of(log("a")));
    try (var server = new OtlpServer(Fields.WHOLE_RECORD, url)) {
      assertThat(server.postLogs(logs("shop", List.of(log("poison")))).statusCode()).isEqualTo(503);
      assertThat(server.postLogs(logs("shop", List.of(log("wordy poison")))).statusCode())
          .isEqualTo(503);
      down = true;
      var reply = server.postLogs(request);
      assertThat(reply.statusCode()).isEqualTo(503);
      assertThat(reply.headers().firstValue("Retry-After")).isPresent();
      assertThat(reply.headers().firstValue("Content-Type")).hasValue(OtlpServer.PROTOBUF);
      down = false;
      await().atMost(PATIENCE).until(() -> server.postLogs(request).statusCode() == 200);
    }
    assertThat(taken).singleElement().extracting(Taken::body).isEqualTo(request.toByteArray());
  }
}
