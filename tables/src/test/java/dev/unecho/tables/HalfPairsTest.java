package dev.unecho.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Texts that were cut inside an emoji. */
class HalfPairsTest {
  private static final String MERGE = "d.ndjson --key id --by v --into ";

  private Trial trial;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    trial = new Trial(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.csv", "t.parquet"})
  void keysStayApartInATable(String target) throws Exception {
    trial.file(
        "d.ndjson",
        """
        {"id":"a\\ud83d","v":1}
        {"id":"a\\ud83e","v":2}
        {"id":"a?","v":3}
        {"id":"\\ude00a\\ud83d\\ude00","v":4}
        """);

    assertThat(trial.run(MERGE + target).merge()).isEqualTo(new Merge(4, 0, 0, 0, 0));
    assertThat(trial.run(MERGE + target).merge()).isEqualTo(new Merge(0, 0, 4, 0, 0));
    assertThat(Sql.duckDb(trial.folder(), "SELECT id FROM '~/" + target + "' ORDER BY v"))
        .containsExactly("a\\ud83d", "a\\ud83e", "a?", "\\ude00a😀");
  }

  @Test
  void aListOfParquetStaysValidText() throws Exception {
    Sql.duckDb(trial.folder(), "COPY (SELECT 1 AS id, 1 AS v, ['x'] AS l) TO '~/t.parquet'");
    trial.file(
        "d.ndjson",
        """
        {"id":1,"v":2,"l":["\\ud83d","\\ud83d\\ude00","\\\\ud83e","\\\\\\ud83e"]}
        """);

    trial.run(MERGE + "t.parquet");

    assertThat(Sql.duckDb(trial.folder(), "SELECT unnest(l) FROM '~/t.parquet'"))
        .containsExactly("\\ud83d", "😀", "\\ud83e", "\\\\ud83e");
  }

  @Test
  void ndjsonKeepsThemInARowThatIsRewritten() throws IOException {
    trial.file("t.ndjson", "{\"id\":\"a\\ud83d\",\"v\":1,\"x\":\"\\\"😀\\ud83d\"}\n");
    trial.file("d.ndjson", "{\"id\":\"a\\ud83d\",\"v\":2}\n");

    trial.run(MERGE + "t.ndjson");

    assertThat(trial.text("t.ndjson"))
        .isEqualTo("{\"id\":\"a\\ud83d\",\"v\":2,\"x\":\"\\\"😀\\ud83d\"}\n");
  }
}
