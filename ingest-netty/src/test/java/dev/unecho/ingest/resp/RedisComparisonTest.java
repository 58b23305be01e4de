package dev.unecho.ingest.resp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.unecho.ingest.Limits;
import dev.unecho.records.Programs;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends the same bytes to Unecho and to a real Redis, and expects the same bytes back. */
class RedisComparisonTest {
  private static final String LOG_IN = "AUTH " + RespServer.TOKEN;

  private static RespServer unecho;
  private static Process redis;
  private static Socket reservation;
  private static int redisPort;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    // Redis cannot choose a port. It can share one with a socket that does not listen.
    reservation = new Socket();
    reservation.setReuseAddress(true);
    reservation.bind(new InetSocketAddress(RespServer.HOST, 0));
    redisPort = reservation.getLocalPort();
    String options = "--bind %s --port %d --requirepass %s --save";
    var command = Programs.command("redis-server").directory(folder.toFile());
    command
        .command()
        .addAll(
            List.of(options.formatted(RespServer.HOST, redisPort, RespServer.TOKEN).split(" ")));
    command.command().add("");
    redis = command.redirectOutput(Redirect.DISCARD).start();
    unecho = RespServer.withToken(folder, Limits.DEFAULT);
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> new RawClient(redisPort).close());
  }

  @AfterAll
  static void stop() throws IOException, InterruptedException {
    reservation.close();
    if (redis != null) {
      redis.destroyForcibly().waitFor();
      unecho.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET a 1 NX EX 600; SET a 2 NX PX 600000; set a 3 ex 600 nx; DEL a a b; SET a 4 nx NX EX 600",
        "SET b 1 NX EX 1 EX 600; UNLINK b; DEL b; DEL; SET b; SET b 1 NX EX; SET b 1 NX EX 1 PX 1",
        "SET c 1 NX EX 0; SET c 1 NX PX -5; SET c 1 NX EX ten; SET c 1 NX EX 0600; SET c 1 NX EX 6 NOW",
        "SET d 1 NX EX 9223372036854775807; SET d 1 NX PX 9223372036854775808; SET d 1 NX EX +600",
        "PING; PING there; PING a b; ECHO \377\r\n; ECHO; SELECT 0; SELECT 99; SELECT one; HELLO 4",
        "CLIENT GETNAME; CLIENT SETNAME tester; CLIENT GETNAME; CONFIG GET save; CONFIG GET nothing",
        "MULTI; SET e 1 NX EX 600; PING; SET e 1 NX EX 600; DEL e; SET e 1 NX EX x; EXEC; MULTI; EXEC",
        "EXEC; DISCARD; MULTI; SET f 1 NX EX 600; DISCARD; DEL f",
        "MULTI; SET g 1 NX EX 600; ECHO; EXEC; DEL g",
        "AUTH wrong; AUTH someone sesame; AUTH default sesame; AUTH a b c; HELLO 3 AUTH default wrong",
      })
  void commandsGetTheSameReplies(String script) throws IOException {
    for (int version : List.of(2, 3)) {
      compare(version, Stream.concat(Stream.of(script.split("; ")), Stream.of("DEL a")).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void longRandomPipelineGetsTheSameReplies(int version) throws IOException {
    var random = new Random(version);
    List<String> forms =
        List.of(
            "SET %s v NX EX 600",
            "set %s v px 600000 nx", "SET %s v NX EX 600", "DEL %s %s", "ECHO %s");
    List<String> keys =
        Stream.generate(() -> Long.toHexString(random.nextLong()).repeat(1 + random.nextInt(20)))
            .limit(500)
            .toList();
    compare(
        version,
        Stream.generate(() -> forms.get(random.nextInt(forms.size())))
            .map(
                form ->
                    form.formatted(keys.get(random.nextInt(500)), keys.get(random.nextInt(500))))
            .limit(5000)
            .toList());
  }

  @Test
  void strangersGetTheSameRefusals() throws IOException {
    try (var ours = new RawClient(unecho.port);
        var theirs = new RawClient(redisPort)) {
      for (String command :
          List.of("PING", "SET s 1 NX EX 600", "MULTI", "AUTH no", "DEL s", LOG_IN, "DEL s")) {
        assertThat(ours.call(command)).as(command).isEqualTo(theirs.call(command));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\r\n\n*0\r\n  PING  \nECHO \"a b\\x41\\n\\\"\\q\"\r\nECHO 'it\\'s \\n'\r\nECHO x\"y z\"\nECHO \"\"\nQUIT\r\nPING\r\n",
        "ECHO \"open\r\n",
        "*x\r\n",
        "*1\r\n+PING\r\n",
        "*1\r\n$-5\r\n",
        "*1\r\n$99999999999999\r\n",
      })
  void typedAndBrokenInputGetsTheSameRepliesAndEnd(String bytes) throws IOException {
    try (var ours = new RawClient(unecho.port);
        var theirs = new RawClient(redisPort)) {
      for (RawClient client : List.of(ours, theirs)) {
        client.call(LOG_IN);
        client.write(bytes);
      }
      assertThat(ours.rest()).isNotEmpty().isEqualTo(theirs.rest());
    }
  }

  private static void compare(int version, List<String> commands) throws IOException {
    var pipeline = new StringBuilder();
    commands.forEach(command -> pipeline.append(RawClient.encode(command.split(" "))));
    try (var ours = new RawClient(unecho.port);
        var theirs = new RawClient(redisPort)) {
      String hello = "HELLO " + version + " AUTH default " + RespServer.TOKEN;
      assertThat(withoutIdentity(ours.call(hello))).isEqualTo(withoutIdentity(theirs.call(hello)));
      ours.write(pipeline.toString());
      theirs.write(pipeline.toString());
      for (String command : commands) {
        assertThat(ours.reply()).as(command).isEqualTo(theirs.reply());
      }
    }
  }

  private static String withoutIdentity(String hello) {
    return hello.replaceAll(
        "(server|version)\r\n\\$\\d+\r\n\\S+|(id)\r\n:\\d+|(?s)(modules).*", "$1$2$3");
  }
}
