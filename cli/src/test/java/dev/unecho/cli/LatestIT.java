package dev.unecho.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
