package dev.unecho.cli;

import static dev.unecho.cli.Events.answer;
import static dev.unecho.cli.Events.event;
import static dev.unecho.cli.Events.events;
import static dev.unecho.cli.Events.ndjson;
import static dev.unecho.cli.ServeProcess.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.cli.HttpReceiver.Answer;
import dev.unecho.records.Programs;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What "taken" means for each sink, and what becomes of records that are not. */
class ServeSinksIT {
  private static final String RULE = "--key id --window 1h ";

  private final List<String> taken = new CopyOnWriteArrayList<>();

  @TempDir Path folder;

  @Test
  void aFileIsAppendedToMendedAndFollowedThroughRotation() throws Exception {
    Path out = Files.writeString(folder.resolve("out"), "torn");
    try (var server = ServeProcess.start(folder, RULE + "--out out --fsync")) {
      server.deliver("/events", ndjson(0, 2));
      Path rotated = Files.move(out, folder.resolve("out.1"));
      server.deliver("/events", ndjson(0, 4));

      assertThat(rotated).content().isEqualTo("torn\n" + ndjson(0, 2));
      assertThat(out).content().isEqualTo(ndjson(2, 4));
    }
  }

  @Test
  void aWriteThatFailsInMidLineTearsNothing() throws Exception {
    try (var server = ServeProcess.start(folder, RULE + "--out out")) {
      limitFileSize(server, "10000");
      var refused = server.post("/events", ndjson(0, 1000));
      assertThat(refused.statusCode()).isEqualTo(503);
      assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(server.get("/readyz").statusCode()).isEqualTo(503);
      assertThat(server.get("/healthz").statusCode()).isEqualTo(200);
      assertThat(Files.size(folder.resolve("out"))).isEqualTo(10_000);

      limitFileSize(server, "unlimited");
      server.deliver("/events", ndjson(0, 1000));
    }
    assertThat(Files.readAllLines(folder.resolve("out"))).hasSameElementsAs(events(0, 1000));
  }

  @Test
  void aTcpSinkThatHasClosedIsNoticedBeforeTheNextWrite() throws Exception {
    try (var sink = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var server =
            ServeProcess.start(folder, RULE + "--out tcp://127.0.0.1:" + sink.getLocalPort())) {
      for (int from = 0; from < 30; from += 10) {
        server.deliver("/events", ndjson(0, from + 10));
        String expected = ndjson(from, from + 10);
        try (Socket connection = sink.accept()) {
          assertThat(connection.getInputStream().readNBytes(expected.length()))
              .asString()
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void anHttpSinkIsRetriedAfterATimeout() throws Exception {
    var hangs = new AtomicBoolean(true);
    try (var sink =
            new HttpReceiver(
                (lines, headers) -> {
                  Thread.sleep(hangs.getAndSet(false) ? Long.MAX_VALUE : 0);
                  taken.addAll(lines);
                  return Answer.TAKEN;
                });
        var server =
            ServeProcess.start(
                folder, RULE + "--out-timeout 1s --out " + sink.url() + "?key=secret")) {
      server.exchange("tcp", event(1) + "\n");

      assertThat(taken).containsOnly(event(1));
      assertThat(server.stderr()).contains("no answer").doesNotContain("secret", "spill");
    }
  }

  @Test
  void anHttpSinkIsRetriedAfterFailuresAndAsRetryAfterSays() throws Exception {
    var script =
        new ConcurrentLinkedQueue<>(
            List.of(
                new Answer(429, "", "Retry-After", "1"),
                new Answer(307, "", "Location", "/elsewhere"),
                new Answer(401, ""),
                new Answer(403, ""),
                new Answer(502, ""),
                new Answer(410, ""),
                new Answer(200, "{\"items\":[{\"errors\":true}],\"errors\":false}")));
    var attempts = new CopyOnWriteArrayList<Long>();
    try (var sink =
            new HttpReceiver(
                (lines, headers) -> {
                  attempts.add(System.nanoTime());
                  taken.add(headers.get("X-Tenant") + " " + headers.get("Content-Type") + lines);
                  return script.remove();
                });
        var server =
            ServeProcess.start(
                folder,
                RULE + "--out " + sink.url() + "?key=secret",
                "--out-header",
                "X-Tenant: a, b")) {
      server.exchange("tcp", event(1) + "\n");

      assertThat(taken).hasSize(7).containsOnly("[a, b] [application/x-ndjson]" + events(1, 2));
      assertThat(attempts.get(1) - attempts.get(0)).isGreaterThan(TimeUnit.SECONDS.toNanos(1));
      assertThat(server.stderr()).contains("429").doesNotContain("secret", "spill");
    }
  }

  @Test
  void aRefusedRecordIsRetriedByItsProducerOrSpilledAndBlocksNoOther() throws Exception {
    var refuses = new AtomicBoolean(true);
    try (var sink = picky(refuses, new Answer(400, "bad field"));
        var server = ServeProcess.start(folder, RULE + "--state state --out " + sink.url())) {
      assertThat(server.post("/events", ndjson(0, 20)).statusCode()).isEqualTo(503);
      server.exchange("tcp", ndjson(0, 30));

      assertThat(taken).hasSize(29).doesNotContain(event(7));
      var spill = Pattern.compile("spill file (.*)").matcher(server.stderr());
      assertThat(spill.find()).isTrue();
      assertThat(Path.of(spill.group(1))).content().isEqualTo(ndjson(7, 8));
      assertThat(server.stderr()).contains("400 bad field");

      refuses.set(false);
      assertThat(server.deliver("/events", ndjson(0, 30))).isEqualTo(answer(1, 29, 0));
    }
  }

  @Test
  void aRecordThatAlwaysDrawsA500IsSetAsideAndTheOthersKeepTheirOrder() throws Exception {
    try (var sink = picky(new AtomicBoolean(true), new Answer(500, "oops"));
        var server =
            ServeProcess.start(
                folder, RULE + "--rejects rejects --out-timeout 1s --out " + sink.url())) {
      server.exchange("tcp", ndjson(0, 20));

      assertThat(taken)
          .containsSubsequence(events(0, 7))
          .endsWith(event(19))
          .containsSubsequence(events(8, 20));
      assertThat(folder.resolve("rejects")).content().isEqualTo(ndjson(7, 8));
    }
  }

  @Test
  void sideOutputsGetWhatTheSinkDoesNot() throws Exception {
    String sides = "--rejects rejects --duplicates duplicates --counts counts --stats stats ";
    try (var sink = picky(new AtomicBoolean(true), new Answer(200, "{ \"errors\" : true }"));
        var server = ServeProcess.start(folder, RULE + sides + "--out " + sink.url())) {
      server.deliver("/events", ndjson(0, 10));
      assertThat(server.deliver("/events", ndjson(2, 3) + "oops\n")).isEqualTo(answer(0, 1, 1));
      assertThat(server.stop()).isZero();
    }
    assertThat(taken).hasSize(9);
    assertThat(folder.resolve("rejects")).content().isEqualTo(ndjson(7, 8) + "oops\n");
    assertThat(folder.resolve("duplicates")).content().isEqualTo(ndjson(2, 3));
    assertThat(folder.resolve("counts")).content().contains("[2]", "\"duplicates\":1");
    assertThat(folder.resolve("stats"))
        .content()
        .startsWith("{\"read\":12,\"passed\":9,\"duplicates\":1,\"rejected\":2,");
  }

  @Test
  void sigtermWithADeadSinkSpillsWhatTcpSentAndForgetsTheKeys() throws Exception {
    String state = RULE + "--state state --drain-timeout 4s --spill spill ";
    String moreThanTheRingHolds = ndjson(0, 60_000);
    try (var server = ServeProcess.start(folder, state + "--out /dev/full");
        var sender = new Crowd<>(1, n -> server.exchange("tcp", moreThanTheRingHolds))) {
      eventually(() -> server.get("/readyz").statusCode() == 503);

      assertThat(server.stop()).isZero();
      sender.join();
      assertThat(server.stderr()).contains("No space left", "spill file");
    }
    String spilled = Files.readString(folder.resolve("spill"));
    assertThat(spilled.equals(moreThanTheRingHolds)).isTrue();
    try (var server = ServeProcess.start(folder, state)) {
      assertThat(server.deliver("/events", spilled)).isEqualTo(answer(60_000, 0, 0));
    }
  }

  /** A sink that refuses every request that holds event 7. */
  private HttpReceiver picky(AtomicBoolean refuses, Answer refusal) throws Exception {
    return new HttpReceiver(
        (lines, headers) -> {
          if (refuses.get() && lines.contains(event(7))) {
            return refusal;
          }
          taken.addAll(lines);
          return Answer.TAKEN;
        });
  }

  /** Makes writes stop short at a size, as they do when a disk fills. */
  private static void limitFileSize(ServeProcess server, String bytes) throws Exception {
    Programs.output(Programs.command("prlimit", "--pid=" + server.pid(), "--fsize=" + bytes + ":"));
  }
}
