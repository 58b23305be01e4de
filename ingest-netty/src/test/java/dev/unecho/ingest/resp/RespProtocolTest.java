package dev.unecho.ingest.resp;

import static dev.unecho.ingest.resp.RawClient.encode;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.unecho.ingest.Access;
import dev.unecho.ingest.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real Redis cannot vouch for: rules, the Bloom commands and the limits. */
class RespProtocolTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private RespServer server;
  private RawClient client;

  @BeforeEach
  void start() throws IOException {
    server = new RespServer(Access.OPEN, Limits.DEFAULT);
    client = new RawClient(server.port);
  }

  @AfterEach
  void everyByteOfTheBudgetComesBack() throws IOException {
    client.close();
    await().atMost(PATIENCE).until(() -> server.budget.freeBytes() == RespServer.BUDGET_BYTES);
    server.close();
  }

  @Test
  void pipelinedCommandsOnSeveralRulesAreAnsweredInOrder() throws IOException {
    client.write(
        """
        BF.EXISTS default k
        BF.ADD default k
        BF.ADD quiet k
        BF.MEXISTS default k other
        SET k v NX EX 600
        BF.MADD quiet other k other
        DEL k
        BF.MEXISTS quiet k other
        """);
    client.finishWriting();
    assertThat(client.rest().replace("\r\n", " "))
        .isEqualTo(":0 :1 :1 *2 :1 :0 $-1 *3 :1 :0 :0 :1 *2 :0 :1 ");
  }

  @Test
  void nestedMultiIsRefusedAndSpoilsNothing() throws IOException {
    client.write("MULTI\nMULTI\nBF.ADD default k\nEXEC\nQUIT\n");
    assertThat(client.rest().replace("\r\n", " "))
        .isEqualTo("+OK -ERR MULTI calls can not be nested +QUEUED *1 :1 +OK ");
  }

  @Test
  void eachConnectionKeepsItsOwnProtocolVersion() throws IOException {
    try (var modern = new RawClient(server.port)) {
      modern.call("HELLO 3");
      assertThat(client.call("BF.ADD default k")).isEqualTo(":1\r\n");
      assertThat(modern.call("BF.MADD default k l")).isEqualTo("*2\r\n#f\r\n#t\r\n");
    }
  }

  @Test
  void keyPassesAgainOnceItsWindowIsOver() throws IOException {
    client.write(encode("SET", "k", "v", "NX", "PX", "50").repeat(2));
    assertThat(client.reply() + client.reply()).isEqualTo("+OK\r\n$-1\r\n");
    await().atMost(PATIENCE).until(() -> client.call("SET k v NX PX 50").equals("+OK\r\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SET k v NX EX 77 | no fixed rule has a window of 77000 ms, only of [600000, 50] ms",
        "SET k v EX 600 | only as SET key value NX",
        "SET k v NX | only as SET key value NX",
        "SET k v NX EX 600 GET | only as SET key value NX",
        "BF.ADD Default k | no rule is named 'Default'; the rules are: quiet, default, brief",
        "BF.ADD default | wrong number of arguments for 'bf.add'",
        "GET k | unknown command 'GET'",
        "FLUSHALL | unknown command 'FLUSHALL'",
        "SELECT 1 | out of range",
        "AUTH secret | without any password configured",
      })
  void whatCannotBeDoneGetsAnErrorAndChangesNothing(String command, String cause)
      throws IOException {
    assertThat(client.call(command)).startsWith("-ERR").contains(cause);
    assertThat(client.call("BF.ADD default k")).isEqualTo(":1\r\n");
  }

  @Test
  void quotedTextCannotForgeAReply() throws IOException {
    assertThat(client.call("BF.ADD x\r\n+OK k")).contains("'x  +OK'");
    assertThat(client.call("PING")).isEqualTo("+PONG\r\n");
  }

  @ParameterizedTest
  @CsvSource({"POST", "PUT"})
  void browserIsCutOffBeforeItsBody(String method) throws IOException {
    client.write(method + " / HTTP/1.1\r\nHost: localhost\r\n\r\nBF.ADD default k\r\n");
    assertThat(client.rest()).endsWith("not HTTP\r\n");
    assertThat(server.stats().read()).isZero();
  }

  @Test
  void manyClientsThatSendTheSameKeysGetOnePassForEach() throws Exception {
    String keys = IntStream.range(0, 3000).mapToObj(i -> " k" + i).collect(joining());
    Callable<Long> sender =
        () -> {
          try (var own = new RawClient(server.port)) {
            return own.call("BF.MADD default" + keys).lines().filter(":1"::equals).count();
          }
        };
    var threads = Executors.newCachedThreadPool();
    long passes = 0;
    for (Future<Long> result : threads.invokeAll(Collections.nCopies(8, sender))) {
      passes += result.get();
    }
    threads.shutdown();
    assertThat(passes).isEqualTo(3000);
    assertThat(client.call("DEL" + keys + keys)).isEqualTo(":3000\r\n");
  }

  @Test
  void longKeysThatDifferInTheirLastByteAreTwoKeys() throws IOException {
    String stem = "k".repeat(1 << 20);
    assertThat(client.call("BF.MADD default %1$sa %1$sb %1$sa".formatted(stem)))
        .isEqualTo("*3\r\n:1\r\n:1\r\n:0\r\n");
  }

  @ParameterizedTest
  @CsvSource({"*2\\r\\n$4\\r\\nECHO\\r\\n$16777216\\r\\n", "*1048577\\r\\n"})
  void commandPastALimitIsRefusedBeforeItComes(String start) throws IOException {
    client.write(start.translateEscapes());
    assertThat(client.rest()).contains("may have 16 MiB and 1,048,576 arguments");
  }

  @Test
  void strangerMaySendOnlyLittle(@TempDir Path folder) throws IOException {
    try (var guarded = RespServer.withToken(folder, Limits.DEFAULT);
        var stranger = new RawClient(guarded.port)) {
      stranger.write("*2\r\n$4\r\nAUTH\r\n$100000\r\n");
      assertThat(stranger.rest()).contains("too much data before AUTH");
    }
  }

  @Test
  void silenceClosesOnlyStrangersAndHalfSentCommands(@TempDir Path folder) throws IOException {
    String logIn = "AUTH " + RespServer.TOKEN + "\r\n";
    try (var guarded = RespServer.withToken(folder, new Limits(9, Duration.ofSeconds(1)));
        var pooled = new RawClient(guarded.port);
        var stuck = new RawClient(guarded.port)) {
      pooled.write(logIn);
      stuck.write(logIn + "PIN");
      assertThat(pooled.reply()).isEqualTo("+OK\r\n");
      try (var stranger = new RawClient(guarded.port)) {
        assertThat(stranger.rest() + stuck.rest()).isEqualTo("+OK\r\n");
      }
      assertThat(pooled.call("PING")).isEqualTo("+PONG\r\n");
    }
  }

  @Test
  void unfinishedCommandThatFindsNoRoomIsRefused() throws IOException {
    assertThat(server.budget.tryReserve(RespServer.BUDGET_BYTES)).isTrue();
    assertThat(client.call("BF.ADD default small")).isEqualTo(":1\r\n");
    client.write("*2\r\n$4\r\nECHO\r\n$100000\r\n" + "x".repeat(40_000));
    assertThat(client.reply()).startsWith("-OOM");
    server.budget.release(RespServer.BUDGET_BYTES);
  }

  @Test
  void longPipelineIsAnsweredWhileNothingCanBeHeld() throws IOException {
    assertThat(server.budget.tryReserve(RespServer.BUDGET_BYTES)).isTrue();
    client.write("INFO\n".repeat(5000) + "QUIT\n");
    assertThat(client.rest().lines().filter("role:master"::equals)).hasSize(5000);
    server.budget.release(RespServer.BUDGET_BYTES);
  }

  @Test
  void clientMayWriteALongPipelineBeforeItReads() throws IOException {
    String text = "x".repeat(1000);
    client.write(encode("ECHO", text).repeat(12_000));
    client.finishWriting();
    assertThat(client.rest()).hasSize(12_000 * ("$1000\r\n" + text + "\r\n").length());
  }

  @Test
  void clientThatDoesNotReadIsStalledAndLosesNoReply() throws Exception {
    int replyBytes = client.call("INFO").length();
    int commands = (48 << 20) / replyBytes;
    client.write("MULTI\r\n" + "INFO\r\n".repeat(commands) + "BF.ADD default last\r\nEXEC\r\n");
    client.finishWriting();
    await()
        .atMost(PATIENCE)
        .until(() -> server.budget.freeBytes() < RespServer.BUDGET_BYTES - (30 << 20));
    try (var other = new RawClient(server.port)) {
      assertThat(other.call("BF.EXISTS default last")).isEqualTo(":0\r\n");
    }
    String replies = client.rest();
    assertThat(replies.length()).isGreaterThan(commands * (replyBytes + "+QUEUED\r\n".length()));
    assertThat(replies.substring(replies.length() - 4)).isEqualTo(":1\r\n");
  }
}
