package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import dev.unecho.engine.Deduplicator;
import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Limits;
import dev.unecho.ingest.Rules;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Server;
import dev.unecho.ingest.http.Gate;
import dev.unecho.ingest.http.HttpProtocol;
import dev.unecho.ingest.sink.Sinks;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.pipeline.Stats;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** An HTTP listener that takes OTLP under one rule, "app", with a window of ten minutes. */
final class OtlpServer implements AutoCloseable {
  static final String JSON = "application/json";
  static final String PROTOBUF = "application/x-protobuf";

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final List<String> log = new CopyOnWriteArrayList<>();
  final String url;

  private final Server server = new Server(Limits.DEFAULT, log::add);
  private final Deduplicator engine;
  private final Pipeline pipeline;

  OtlpServer(Fields fields, Object out) throws IOException {
    this(fields, out, UnaryOperator.identity());
  }

  OtlpServer(Fields fields, Object out, UnaryOperator<Pipeline.Builder> outputs)
      throws IOException {
    var rule = Deduplicator.builder().window(Duration.ofMinutes(10));
    engine = (fields.hasTime() ? rule.eventTime() : rule).build();
    var sink =
        new Sinks().open(out.toString(), new Sinks.Settings(List.of(), PATIENCE, null, false));
    pipeline = outputs.apply(Pipeline.builder(engine, sink).retrying()).start();
    var rules =
        new Rules(List.of(new ServedRule("app", pipeline, fields, Format.NDJSON, log::add)));
    var posts =
        new HttpProtocol.Posts(
            List.of(new OtlpRoute()),
            rules,
            new Budget(0),
            new Budget(HttpProtocol.Posts.LONG_BODIES_BYTES),
            PATIENCE);
    var address = Addresses.parse("0");
    var http =
        new HttpProtocol(new Gate(address, Access.OPEN, List.of()), path -> null, posts, log::add);
    url = "http://" + Addresses.format(server.listen(address, Access.OPEN, http));
  }

  Stats stats() {
    return pipeline.counters().stats();
  }

  HttpResponse<String> post(String path, String type, byte[] body)
      throws IOException, InterruptedException {
    var request = HttpRequest.newBuilder(URI.create(url + path)).header("Content-Type", type);
    return CLIENT.send(
        request.POST(BodyPublishers.ofByteArray(body)).build(), BodyHandlers.ofString());
  }

  HttpResponse<String> postLogs(String json) throws IOException, InterruptedException {
    return post("/v1/logs", JSON, json.getBytes(UTF_8));
  }

  HttpResponse<String> postLogs(Message logs) throws IOException, InterruptedException {
    return post("/v1/logs", PROTOBUF, logs.toByteArray());
  }

  @Override
  public void close() {
    server.close();
    pipeline.close();
    engine.close();
  }
}
