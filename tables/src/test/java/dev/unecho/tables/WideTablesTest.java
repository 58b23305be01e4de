package dev.unecho.tables;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WideTablesTest {
  private Trial trial;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    trial = new Trial(folder);
  }

  @Test
  void everyColumnCountsInAWholeRowKeyOfAMerge() throws IOException {
    IntFunction<String> withOdd =
        odd ->
            IntStream.range(0, 40)
                .mapToObj(i -> "\"c%d\":%d".formatted(i, i == odd ? 1 : 0))
                .collect(joining(","));
    trial.file("t.ndjson", "{\"v\":1," + withOdd.apply(-1) + "}\n");
    trial.file(
        "d.ndjson",
        IntStream.range(-1, 40)
            .mapToObj(odd -> "{" + withOdd.apply(odd) + ",\"v\":2}\n")
            .collect(joining()));

    assertThat(trial.run("d.ndjson --ignore v --by v --into t.ndjson").merge())
        .isEqualTo(new Merge(40, 1, 0, 0, 0));
  }

  @Test
  void aNameThatComesVeryOftenIsNumbered() throws IOException {
    String row = IntStream.range(0, 103).mapToObj(i -> "," + i).collect(joining("", "a", "\n"));
    trial.file("d.csv", "id" + ",x".repeat(103) + "\n" + row);

    trial.run("d.csv --key id -o t.parquet");
    trial.run("t.parquet --key id -o back.csv");

    assertThat(trial.text("back.csv"))
        .startsWith("id,x,x_,x__,")
        .endsWith(",x" + "_".repeat(100) + ",x_101,x_102\n" + row);
  }
}
