package dev.unecho.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real process on large inputs, and on pipes that stay open or close early. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FilterIT {
  private static final Duration PATIENCE = Duration.ofSeconds(120);
  private static final int OVERHEAD_MIB = 256;

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void aLargeFileKeepsItsOrderAcrossReadersShardsAndGrowth() throws Exception {
    var random = new Random(3);
    var input = new StringBuilder();
    var expected = new StringBuilder();
    Set<Integer> seen = new HashSet<>();
    for (int row = 0; row < 1_000_000; row++) {
      int id = random.nextInt(1_500_000);
      String line = "{\"row\":" + row + ",\"id\":\"a-rather-long-key-" + id + "\"}\n";
      input.append(line);
      expected.append(seen.add(id) ? line : "");
    }
    Files.writeString(folder.resolve("in.ndjson"), input);
    Files.writeString(folder.resolve("expected"), expected);

    var result = Unecho.run(folder, "filter --key id --shards 3 in.ndjson -o out".split(" "));

    assertThat(result).isEqualTo(new Unecho.Result(0, "", ""));
    assertThat(Files.mismatch(folder.resolve("out"), folder.resolve("expected"))).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"interleaved", "guava"})
  void tenTimesMoreKeysThanFitStayWithinTheMemoryAndAllPass(String filter) throws Exception {
    int keys = 2_000_000;
    Process process = start("filter --memory 8m --filter " + filter + " -o /dev/null --stats s");
    try (Writer in = process.outputWriter(UTF_8)) {
      for (int key = 0; key < keys; key++) {
        in.write("a key that takes over forty bytes to hold " + key + "\n");
      }
      in.flush();
      assertThat(Unecho.statusMiB(process, "VmHWM")).isLessThan(8 + OVERHEAD_MIB);
    }

    assertThat(process.waitFor()).isOne();
    assertThat(stderr()).contains("uncertain", "--memory");
    assertThat(json("s").get("passed").asInt()).isEqualTo(keys);
    assertThat(json("s").get("uncertain").asInt()).isGreaterThan(keys / 2);
  }

  @Test
  void theLargestRecordsStayWithinTheMemory() throws Exception {
    String padding = "x".repeat((16 << 20) - 100);
    Process process =
        start(
            onSixteenCores(command("filter --format ndjson --memory 1m -o /dev/null --counts c")));
    try (Writer in = process.outputWriter(UTF_8)) {
      for (int row = 0; row < 16; row++) {
        in.write("{\"text\":\"" + padding + "\",\"id\":" + row / 2 + "}\n");
      }
      in.flush();
      assertThat(Unecho.statusMiB(process, "VmHWM")).isLessThan(1 + OVERHEAD_MIB);
    }

    assertThat(process.waitFor()).isZero();
    assertThat(Files.readAllLines(folder.resolve("c")))
        .hasSize(8)
        .allMatch(line -> line.startsWith("{\"key\":[\"sha256:"));
  }

  @Test
  void moreOpenCountsThanFitStayWithinTheMemory() throws Exception {
    int keys = 700_000;
    Process process = start("filter --window 1h --memory 64m -o /dev/null --counts c");
    try (Writer in = process.outputWriter(UTF_8)) {
      for (int row = 0; row < 3 * keys; row++) {
        in.write("key " + row % keys + "\n");
      }
      in.flush();
      assertThat(Unecho.statusMiB(process, "VmHWM")).isLessThan(64 + OVERHEAD_MIB);
    }

    assertThat(process.waitFor()).isZero();
    try (var lines = Files.lines(folder.resolve("c"))) {
      assertThat(lines.filter(line -> line.endsWith("\"duplicates\":2}")).count()).isEqualTo(keys);
    }
  }

  @Test
  void aLivePipeGetsEachRecordAtOnceAndASignalWritesTheCounts() throws Exception {
    Process process = start("filter --window 1h --duplicates d --counts c --stats s");
    Writer in = process.outputWriter(UTF_8);
    BufferedReader out = process.inputReader(UTF_8);

    in.append("a\n").flush();
    assertThat(out.readLine()).isEqualTo("a");
    in.append("a\nb\n").flush();
    assertThat(out.readLine()).isEqualTo("b");
    await().atMost(PATIENCE).until(() -> Files.readString(folder.resolve("d")).equals("a\n"));

    process.toHandle().destroy();
    process.waitFor();
    assertThat(stderr()).isEmpty();
    assertThat(json("c").get("duplicates").asInt()).isOne();
    assertThat(json("s").get("read").asInt()).isEqualTo(3);
  }

  @Test
  void afterASignalAnOutputThatNobodyReadsIsGivenUpAloud() throws Exception {
    Files.writeString(folder.resolve("in"), "a".repeat(4 << 20) + "\n");
    Process process = start("filter in");
    assertThat(process.getInputStream().read()).isEqualTo('a');

    process.toHandle().destroy();

    assertThat(process.waitFor()).isEqualTo(143);
    assertThat(stderr())
        .isEqualTo("unecho: gave up 5 s after the signal; the outputs are cut short\n");
  }

  @Test
  void aClosedOutputEndsTheRunQuietlyThoughTheInputStaysOpen() throws Exception {
    Process process = start("filter");
    process.getInputStream().close();
    process.outputWriter(UTF_8).append("a\n").flush();

    assertThat(process.waitFor()).isZero();
    assertThat(stderr()).isEmpty();
  }

  @Test
  void aClosedOutputSavesNoState() throws Exception {
    Process process = start("filter --state st");
    process.getInputStream().close();
    process.outputWriter(UTF_8).append("a\n").close();

    assertThat(process.waitFor()).isOne();
    assertThat(Unecho.run(command("filter --state st"), "a\n").stdout()).isEqualTo("a\n");
  }

  @Test
  void aRunThatIsStoppedLeavesNoOutputAndNoState() throws Exception {
    Process process = start("filter --state st -o out --duplicates d");
    process.outputWriter(UTF_8).append("a\na\n").flush();
    await().atMost(PATIENCE).until(() -> folder.resolve("d").toFile().length() > 0);
    process.toHandle().destroy();

    assertThat(process.waitFor()).isNotZero();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("st", "d", "stderr");
    assertThat(Unecho.run(command("filter --state st"), "a\n").stdout()).isEqualTo("a\n");
  }

  @Test
  void aFileOnStandardInputNeedsAClockToo() throws Exception {
    Path file = Files.writeString(folder.resolve("in"), "a\n");

    var result = Unecho.run(command("filter --window 1s").redirectInput(file.toFile()), "");

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.stderr()).contains("--arrival-time");
  }

  private ProcessBuilder command(String args) {
    return Unecho.command(folder, args.split(" "));
  }

  private static ProcessBuilder onSixteenCores(ProcessBuilder command) {
    command.environment().put("UNECHO_JAVA_OPTS", "-XX:ActiveProcessorCount=16");
    return command;
  }

  private Process start(String args) throws IOException {
    return start(command(args));
  }

  private Process start(ProcessBuilder command) throws IOException {
    started.add(command.redirectError(folder.resolve("stderr").toFile()).start());
    return started.get(started.size() - 1);
  }

  private String stderr() throws IOException {
    return Files.readString(folder.resolve("stderr"));
  }

  private JsonNode json(String name) throws IOException {
    return new ObjectMapper().readTree(folder.resolve(name).toFile());
  }
}
