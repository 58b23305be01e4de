package dev.unecho.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class LatestIT {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    return Cases.from("latest.json", folder);
  }

  @TestFactory
  Stream<DynamicTest> pipesAndReports() throws IOException {
    return Cases.from("latest-usage.json", folder);
  }

  @Test
  void filterReadsAndWritesParquet() throws Exception {
    Files.writeString(
        folder.resolve("t.ndjson"),
        """
        {"id":1,"at":0}
        {"id":1,"at":5}
        {"id":1,"at":20}
        """);
    run("latest t.ndjson -o t.parquet");

    run("filter --key ID --time at --window 10s t.parquet -o new.parquet --duplicates old.parquet");
    run("filter old.parquet new.parquet t.parquet -o all.ndjson");

    assertThat(Files.readAllLines(folder.resolve("all.ndjson")))
        .containsExactly("{\"id\":1,\"at\":5}", "{\"id\":1,\"at\":0}", "{\"id\":1,\"at\":20}");
  }

  @Test
  void aWideParquetTableTakesMemoryFromFilterButNotFromAStoredState() throws Exception {
    String row = IntStream.range(0, 2064).mapToObj(i -> "c" + i).collect(joining(",", "", "\n"));
    Files.writeString(folder.resolve("t.csv"), row + row.replace('c', 'x').repeat(2));
    run("latest --key c0 t.csv -o t.parquet");
    String filter = "filter --key c0 t.parquet -o o.ndjson --memory 2m";

    assertThat(Unecho.run(folder, filter.split(" ")).stderr()).contains("--memory 3m");
    assertThat(Unecho.run(folder, (filter + " --state seen").split(" ")).stderr())
        .contains("which --state cannot spare");
    run(filter.replace("2m", "3m"));

    assertThat(Files.readAllLines(folder.resolve("o.ndjson"))).hasSize(1);
  }

  /** The JVM takes about 80 MiB beside its heap, of the 256 that come on top of --memory. */
  @Test
  void theLongestRowsFitTheHeapOnFourThreads() throws Exception {
    String text = "€" + "x".repeat((16 << 20) - 100);
    try (var csv = Files.newBufferedWriter(folder.resolve("t.csv"))) {
      csv.write("id,text\n");
      for (int id = 0; id < 6; id++) {
        csv.write(id + "," + text + "\n");
      }
    }
    run("latest --key id t.csv -o t.parquet");

    for (String job : List.of("latest --key id t.csv -o o.csv", "filter t.parquet -o o.parquet")) {
      ProcessBuilder command = Unecho.command(folder, (job + " --memory 1m").split(" "));
      command.environment().put("UNECHO_JAVA_OPTS", "-Xmx172m -XX:ActiveProcessorCount=4");
      assertThat(Unecho.run(command, "")).as(job).isEqualTo(new Unecho.Result(0, "", ""));
    }
    run("latest o.parquet -o back.csv");
    assertThat(Files.mismatch(folder.resolve("t.csv"), folder.resolve("o.csv"))).isEqualTo(-1);
    assertThat(Files.mismatch(folder.resolve("t.csv"), folder.resolve("back.csv"))).isEqualTo(-1);
  }

  @Test
  void aClosedPipeEndsTheRunQuietly() throws Exception {
    String script = "set -o pipefail; seq 200000 | \"$0\" latest - | head -n 1";
    var shell = new ProcessBuilder("bash", "-c", script, Unecho.LAUNCHER.toString());

    assertThat(Unecho.run(shell, "")).isEqualTo(new Unecho.Result(0, "1\n", ""));
  }

  private void run(String args) throws Exception {
    assertThat(Unecho.run(folder, args.split(" "))).isEqualTo(new Unecho.Result(0, "", ""));
  }
}
