package dev.unecho.ingest.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Deduplicator;
import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Limits;
import dev.unecho.ingest.Rules;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Server;
import dev.unecho.ingest.http.HttpProtocol.Posts;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in while others, whom the test stands in for, hold most of the budget. */
@Timeout(60)
class BodyRoomTest {
  private static final long HELD_BYTES = Posts.LONG_BODIES_BYTES - (2 << 20);
  private static final String LONG_BODY = ("x".repeat(999) + "\n").repeat(4000);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Budget budget = new Budget(Posts.LONG_BODIES_BYTES);
  private final Budget shortBodies = new Budget(1 << 20);
  private final Deduplicator engine = Deduplicator.builder().build();
  private final Semaphore sinkIsUp = new Semaphore(1);
  private final Pipeline pipeline =
      Pipeline.builder(
              engine,
              parcel -> {
                sinkIsUp.acquireUninterruptibly();
                sinkIsUp.release();
              })
          .start();
  private final Server server = new Server(Limits.DEFAULT, warning -> {});

  @AfterEach
  void everyByteComesBack() {
    server.close();
    pipeline.close();
    engine.close();
    assertThat(budget.freeBytes()).isEqualTo(Posts.LONG_BODIES_BYTES);
    assertThat(shortBodies.freeBytes()).isEqualTo(1 << 20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"identity", "gzip"})
  void aLongBodyKeepsItsPlaceWhileShortOnesGoBy(String encoding) throws Exception {
    URI events = listen(Duration.ofMinutes(1));
    assertThat(budget.tryReserve(HELD_BYTES)).isTrue();

    var waiting = post(events, LONG_BODY, encoding);
    while (budget.freeBytes() >= 0) {
      Thread.sleep(5);
    }
    assertThat(post(events, "short\n".repeat(50_000), encoding).get().statusCode()).isEqualTo(200);
    assertThat(post(events, LONG_BODY, encoding).get().statusCode()).isEqualTo(429);
    assertThat(waiting).isNotDone();
    budget.release(HELD_BYTES);

    assertThat(waiting.get().body()).contains("\"passed\":1,\"duplicates\":3999");
  }

  @Test
  void aBodyThatInflatesPastTheLimitIsNotWorthARetry() throws Exception {
    byte[] noise = new byte[4 << 20];
    new Random(1).nextBytes(noise);
    String text = "x".repeat(63 << 20) + Base64.getEncoder().encodeToString(noise);

    assertThat(post(listen(Duration.ofMinutes(1)), text, "gzip").get().statusCode()).isEqualTo(413);
  }

  @Test
  void aWaitForRoomEndsWithTheReplyTimeout() throws Exception {
    URI events = listen(Duration.ofMillis(100));
    assertThat(budget.tryReserve(HELD_BYTES)).isTrue();

    assertThat(post(events, LONG_BODY, "identity").get().statusCode()).isEqualTo(429);
    budget.release(HELD_BYTES);
  }

  @Test
  void aHugeRecordStaysPaidForUntilTheSinkHasIt() throws Exception {
    URI events = listen(Duration.ofMillis(100));
    int recordBytes = 2 << 20;
    sinkIsUp.acquire();

    assertThat(post(events, "x".repeat(recordBytes), "identity").get().statusCode()).isEqualTo(503);
    assertThat(budget.freeBytes()).isLessThan(Posts.LONG_BODIES_BYTES - recordBytes);
    sinkIsUp.release();
    assertThat(pipeline.drain(Duration.ofSeconds(30))).isTrue();
  }

  private URI listen(Duration replyTimeout) throws IOException {
    var rule =
        new ServedRule("default", pipeline, Fields.WHOLE_RECORD, Format.LINES, warning -> {});
    var posts =
        new Posts(
            List.of(new EventsRoute()),
            new Rules(List.of(rule)),
            shortBodies,
            budget,
            replyTimeout);
    var address = Addresses.parse("0");
    var gate = new Gate(address, Access.OPEN, List.of());
    var http = new HttpProtocol(gate, path -> null, posts, warning -> {});
    return URI.create(
        "http://" + Addresses.format(server.listen(address, Access.OPEN, http)) + "/events");
  }

  private CompletableFuture<HttpResponse<String>> post(URI target, String text, String encoding)
      throws IOException {
    var body = new ByteArrayOutputStream();
    try (var out = encoding.equals("gzip") ? new GZIPOutputStream(body) : body) {
      out.write(text.getBytes(UTF_8));
    }
    var request = HttpRequest.newBuilder(target).header("Content-Encoding", encoding);
    return client.sendAsync(
        request.POST(BodyPublishers.ofByteArray(body.toByteArray())).build(),
        BodyHandlers.ofString());
  }
}
