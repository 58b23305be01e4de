package dev.unecho.bench.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import dev.unecho.bench.harness.Program;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * OpenTelemetry log records from one sender into a file. One record in twenty is a repeat. Cases
 * are {@code protobuf|json/whole|key}.
 */
public final class OtlpSuite implements Suite {
  private static final int RECORDS = 2000;
  private static final int UNIQUE_RECORDS = 1900;
  private static final long TIME_NANOS = 1_700_000_000_000_000_000L;
  private static final String SPAN_ID = "eee19b7ec3c1b174";
  private static final String TRACE_ID = SPAN_ID.repeat(2);

  /** Each request has its own number in this place, so that no request repeats another. */
  private static final String STAMP = "@@@@@@@@";

  private static final List<String> RESOURCE =
      List.of("service.name", "host.name", "k8s.pod.name", "k8s.namespace.name", "cloud.region");
  private static final List<String> ATTRIBUTES =
      List.of("http.method", "http.route", "user.id", "thread.name");

  private int requests;

  @Override
  public void measure(Run run) throws Exception {
    for (String encoding : List.of("protobuf", "json")) {
      Scoreboard board = run.compare("OTLP logs into a file", "as " + encoding, Unit.PER_SECOND);
      if (run.wants(encoding + "/whole")) {
        board.add(Role.UNECHO, "Unecho, whole records", measure(run, encoding, List.of()));
      }
      if (run.wants(encoding + "/key") && !run.isQuick()) {
        List<String> key = List.of("--key", "body,resource.service.name");
        board.add(Role.UNECHO, "Unecho, two fields", measure(run, encoding, key));
      }
    }
  }

  private List<Double> measure(Run run, String encoding, List<String> options) throws Exception {
    int port = Program.freePort();
    Path out = run.scratch().resolve("otlp.ndjson");
    List<String> arguments = new ArrayList<>(List.of("serve", "--window", "10m"));
    arguments.addAll(List.of("--http", Integer.toString(port), "--out", "otlp.ndjson"));
    arguments.addAll(options);
    boolean json = encoding.equals("json");
    String template = json ? json() : protobuf();
    var request =
        HttpRequest.newBuilder(URI.create(Server.address("http", port) + "/v1/logs"))
            .header("Content-Type", json ? "application/json" : "application/x-protobuf");
    try (Program server = Program.unecho(run, arguments)) {
      server.awaitOutput("ready");
      for (int warmUp = 0; warmUp < run.size(4, 2); warmUp++) {
        send(request, template, run.size(100, 40), out);
      }
      return run.repeat(() -> send(request, template, run.size(100, 40), out));
    }
  }

  /** Returns the records a second, once it has checked and emptied the file. */
  private double send(HttpRequest.Builder request, String template, int count, Path out)
      throws IOException, InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    long nanos = 0;
    for (int i = 0; i < count; i++) {
      byte[] body =
          template.replace(STAMP, HexFormat.of().toHexDigits(requests++)).getBytes(ISO_8859_1);
      long start = System.nanoTime();
      client.send(
          request.POST(BodyPublishers.ofByteArray(body)).build(), BodyHandlers.discarding());
      nanos += System.nanoTime() - start;
    }
    try (Stream<String> lines = Files.lines(out, ISO_8859_1)) {
      long written = lines.count();
      if (written != (long) count * UNIQUE_RECORDS) {
        throw new IOException(out + " has " + written + " lines after " + count + " requests");
      }
    }
    Files.write(out, new byte[0]);
    return 1e9 * count * RECORDS / nanos;
  }

  private static String body(int record) {
    return "order " + STAMP + "-" + record % UNIQUE_RECORDS + " was paid, and its receipt was sent";
  }

  private static String protobuf() {
    var logs = LogsData.newBuilder();
    var resource = logs.addResourceLogsBuilder();
    resource.getResourceBuilder().addAllAttributes(attributes(RESOURCE));
    var scope = resource.addScopeLogsBuilder();
    for (int record = 0; record < RECORDS; record++) {
      scope
          .addLogRecordsBuilder()
          .setTimeUnixNano(TIME_NANOS)
          .setSeverityText("INFO")
          .setBody(text(body(record)))
          .addAllAttributes(attributes(ATTRIBUTES))
          .setTraceId(ByteString.fromHex(TRACE_ID))
          .setSpanId(ByteString.fromHex(SPAN_ID));
    }
    return logs.build().toByteString().toString(ISO_8859_1);
  }

  private static List<KeyValue> attributes(List<String> names) {
    return names.stream()
        .map(name -> KeyValue.newBuilder().setKey(name).setValue(text(name)).build())
        .toList();
  }

  private static AnyValue text(String text) {
    return AnyValue.newBuilder().setStringValue(text).build();
  }

  private static String json() {
    String records =
        IntStream.range(0, RECORDS).mapToObj(OtlpSuite::jsonRecord).collect(joining(","));
    return "{'resourceLogs':[{'resource':{'attributes':%s},'scopeLogs':[{'logRecords':[%s]}]}]}"
        .formatted(jsonAttributes(RESOURCE), records)
        .replace('\'', '"');
  }

  private static String jsonRecord(int record) {
    return ("{'timeUnixNano':'" + TIME_NANOS + "','severityText':'INFO'")
        + (",'body':{'stringValue':'" + body(record) + "'}")
        + (",'attributes':" + jsonAttributes(ATTRIBUTES))
        + (",'traceId':'" + TRACE_ID + "','spanId':'" + SPAN_ID + "'}");
  }

  private static String jsonAttributes(List<String> names) {
    return names.stream()
        .map(name -> "{'key':'" + name + "','value':{'stringValue':'" + name + "'}}")
        .collect(joining(",", "[", "]"));
  }
}
