package dev.unecho.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.Fields;
import dev.unecho.records.Input;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.RecordReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongRowsTest {
  private static final String HEADER = "id,v,text\n";
  private static final String LONG_ROW = "long,1," + "x".repeat((4 << 20) + 1000) + "\n";
  private static final String WITH_16_MIB = " --key id --by v --memory " + (16 << 20);

  private Trial trial;

  @BeforeEach
  void useFolder(@TempDir Path folder) throws IOException {
    trial = new Trial(folder);
    trial.file("long.csv", HEADER + LONG_ROW).file("short.csv", HEADER + "a,1,x\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "long.csv --into short.csv",
        "short.csv --into long.csv",
        "long.csv -o out.parquet",
        "long.csv -o out.csv --rank r"
      })
  void toRewriteOneNeedsMemoryThatTheRefusalNames(String job) throws IOException {
    assertThatThrownBy(() -> trial.run(job + WITH_16_MIB))
        .hasMessageContainingAll("long.csv has a row of 5 MiB", "add 16m");
    assertThat(trial.names()).containsExactlyInAnyOrder("long.csv", "short.csv");
    assertThat(trial.text("short.csv")).isEqualTo(HEADER + "a,1,x\n");
  }

  @Test
  void toCopyOneNeedsNone() throws IOException {
    assertThat(trial.output("long.csv" + WITH_16_MIB)).isEqualTo(HEADER + LONG_ROW);
  }

  @Test
  void theRowsThatAreReadWithOneDoNotCountTowardsIt() throws IOException {
    String text = "x".repeat((4 << 20) - 100);
    trial.file("d.csv", HEADER + rows(0, 5000, 1) + "a,1," + text + "\n" + rows(5000, 20_000, 1));

    assertThat(trial.output("d.csv --rank r" + WITH_16_MIB))
        .hasLineCount(20_002)
        .contains("\na,1," + text + ",1\n");
  }

  @Test
  void whatTheSortHoldsMovesToDiskToMakeRoom() throws IOException {
    String rows = HEADER + rows(0, 60_000, 1) + LONG_ROW + rows(60_000, 120_000, 1);
    trial.file("d.csv", rows + rows(0, 120_000, 0));

    Report report = trial.run("d.csv --into t.csv --key id --by v --memory " + (17 << 20));

    assertThat(report.spilledBytes()).isPositive();
    assertThat(trial.text("t.csv")).isEqualTo(rows);
  }

  /** To make room for it moves what was kept of a pipe, from under anyone who reads that. */
  @Test
  void nobodyReadsOnWhileOneIsWorkedOn() throws IOException {
    trial.file("three.csv", HEADER + rows(0, 200, 1) + LONG_ROW.repeat(3));
    List<Input> input = List.of(Input.of(trial.folder().resolve("three.csv")));
    List<Long> longRowsRead = new CopyOnWriteArrayList<>();
    try (var reader = RecordReader.open(input, ReadOptions.DEFAULTS, Fields.key("id"))) {
      Reading.Worker worker =
          (chunks, firstRow) -> {
            LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
            longRowsRead.add(reader.bytesRead() / LONG_ROW.length());
          };

      assertThat(new Reading(reader).run(Collections.nCopies(Crew.SIZE, worker))).isEqualTo(203);
    }
    assertThat(longRowsRead).containsExactly(1L, 2L, 3L);
  }

  private static String rows(int from, int to, int version) {
    return IntStream.range(from, to)
        .mapToObj(id -> id + "," + version + ",x\n")
        .collect(Collectors.joining());
  }
}
