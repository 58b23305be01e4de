package dev.unecho.cli;

import static dev.unecho.cli.Events.answer;
import static dev.unecho.cli.Events.ndjson;
import static dev.unecho.cli.ServeProcess.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.unecho.cli.HttpReceiver.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Producers that retry until they get a 200, while the server is killed and its sink misbehaves.
 * The system property {@code unecho.kills} says how often each test kills it.
 */
class ServeFaultsIT {
  private static final int KILLS = Integer.getInteger("unecho.kills", 4);
  private static final long SEED = Long.getLong("unecho.seed", 1);
  private static final int PRODUCERS = 4;

  private final Random random = new Random(SEED);
  private final AtomicInteger nextId = new AtomicInteger();
  private final AtomicInteger acknowledged = new AtomicInteger();

  /** Odd from just before a fault that may double records until just after it. */
  private final AtomicInteger faultClock = new AtomicInteger();

  /** Each event, once for each fault at which it was in flight. */
  private final Multiset<Integer> inFlight = ConcurrentHashMultiset.create();

  private final Multiset<Integer> delivered = ConcurrentHashMultiset.create();
  private volatile ServeProcess server;
  private volatile boolean producing = true;
  private volatile boolean sinkDown;

  @TempDir Path folder;

  private interface Outage {
    void set(boolean down) throws IOException;
  }

  @AfterEach
  void stop() {
    producing = false;
    server.close();
  }

  @Test
  void aFileGetsEveryEventThroughKillsAndAFullDisk() throws Exception {
    Path file = folder.resolve("events.ndjson");
    Path link = Files.createSymbolicLink(folder.resolve("out"), file);

    run("out", down -> point(link, down ? Path.of("/dev/full") : file));

    var torn = new ArrayList<String>();
    try (Stream<String> lines = Files.lines(file)) {
      lines.forEach(line -> record(line, torn));
    }
    assertThat(torn).hasSizeLessThanOrEqualTo(KILLS).allMatch(line -> line.lastIndexOf('{') == 0);
    verifyDeliveries();
  }

  @Test
  void anHttpSinkGetsEveryEventThroughKillsOutagesRefusalsAndSlowReads() throws Exception {
    var torn = new ArrayList<String>();
    var moods = new Random(SEED);
    try (var sink = new HttpReceiver((lines, headers) -> misbehave(lines, moods, torn))) {
      run(sink.url(), down -> sinkDown = down);
    }
    assertThat(torn).isEmpty();
    verifyDeliveries();
  }

  private Answer misbehave(List<String> lines, Random moods, List<String> torn)
      throws InterruptedException {
    int mood = moods.nextInt(100);
    if (sinkDown) {
      throw new IllegalStateException("hangs up");
    } else if (mood < 15) {
      return new Answer(mood < 13 ? 400 : 500, "no");
    } else if (mood < 18) {
      Thread.sleep(moods.nextInt(100));
    }
    lines.forEach(line -> record(line, torn));
    if (mood == 99) {
      lines.forEach(line -> inFlight.add(Events.idOf(line)));
      return new Answer(500, "stored, but says otherwise");
    }
    return Answer.TAKEN;
  }

  private void run(String out, Outage outage) throws Exception {
    String options = "--key id --window 1d --state state --memory 512m --out " + out;
    server = ServeProcess.start(folder, options);
    try (var producers = new Crowd<>(PRODUCERS, this::produce)) {
      for (int kill = 0; kill < KILLS; kill++) {
        letProduce();
        if (kill % 2 == 1) {
          outage.set(true);
          eventually(() -> server.get("/readyz").statusCode() == 503);
        }
        if (kill % 4 == 1) {
          outage.set(false);
          letProduce();
        }
        faultClock.incrementAndGet();
        server.kill();
        faultClock.incrementAndGet();
        outage.set(false);
        restart(options, kill % 3 == 2);
      }
      letProduce();
      producing = false;
      producers.join();
    }
    assertThat(server.stop()).isZero();
    server = ServeProcess.start(folder, options);
    int some = Math.min(nextId.get(), 100_000);
    assertThat(server.deliver("/events", ndjson(0, some))).isEqualTo(answer(0, some, 0));
  }

  private void letProduce() throws InterruptedException {
    int before = acknowledged.get();
    eventually(() -> acknowledged.get() > before + PRODUCERS);
    Thread.sleep(random.nextInt(400));
  }

  private void restart(String options, boolean killsRecovery) throws Exception {
    if (killsRecovery) {
      try (var recovering = ServeProcess.launch(folder, options)) {
        Thread.sleep(300 + random.nextInt(700));
      }
    }
    server = ServeProcess.start(folder, options);
  }

  /** Each request has new events, some of them twice, and those of an acknowledged request. */
  private int produce(int producer) throws Exception {
    var choices = new Random(SEED + producer);
    var earlier = new ArrayList<>(List.of(new int[] {0, 0}));
    while (producing) {
      int count = 1 + choices.nextInt(1 << choices.nextInt(9));
      int from = nextId.getAndAdd(count);
      int[] old = earlier.get(earlier.size() - 1 - choices.nextInt(Math.min(earlier.size(), 50)));
      String body = ndjson(from, from + count) + ndjson(old[0], old[1]) + ndjson(from, from + 1);
      int before = faultClock.get();
      // A dead server's port may be another's by now.
      while (!server.isAlive() || !accepts(body)) {
        Thread.sleep(20);
      }
      int faults = (faultClock.get() + 1) / 2 - before / 2;
      IntStream.range(from, from + count).forEach(id -> inFlight.add(id, faults));
      earlier.add(new int[] {from, from + count});
      acknowledged.incrementAndGet();
    }
    return earlier.size();
  }

  private boolean accepts(String body) throws InterruptedException {
    try {
      var reply = server.post("/events", body.getBytes(UTF_8));
      assertThat(reply.statusCode()).as(reply.body()).isIn(200, 503);
      return reply.statusCode() == 200;
    } catch (IOException killed) {
      return false;
    }
  }

  private synchronized void record(String line, List<String> torn) {
    int id = Events.idOf(line);
    if (id < 0) {
      torn.add(line);
    } else {
      delivered.add(id);
    }
  }

  private void verifyDeliveries() {
    int events = nextId.get();
    assertThat(IntStream.range(0, events).filter(id -> !delivered.contains(id)))
        .as("missing")
        .isEmpty();
    assertThat(
            IntStream.range(0, events).filter(id -> delivered.count(id) > 1 + inFlight.count(id)))
        .as("delivered again although not in flight at a fault")
        .isEmpty();
    System.out.printf(
        "%d kills, %d events, %d in flight at a fault, %d delivered again%n",
        KILLS, events, inFlight.elementSet().size(), delivered.size() - events);
  }

  private static void point(Path link, Path target) throws IOException {
    Path next = Files.createSymbolicLink(link.resolveSibling("next"), target);
    Files.move(next, link, StandardCopyOption.ATOMIC_MOVE);
  }
}
