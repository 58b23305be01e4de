package dev.unecho.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code --by} makes of values as people write them. Values are joined by {@code " > "}. */
class OrderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--by v | 1e3 > 700 > 80 > 9.99 > 0.1 > 0.01 > 0 > -0.5 > -3 > -30",
        "--by v | 12345678901234567890124 > 12345678901234567890123",
        "--by v | 1,234,567 > 12,345.5 > 1,234 > 987 > 1.5",
        "--by v | 1.234.567 > 1.234,5 > 1.234 > 987 > 12,5 > 1,234",
        "--by v | 1 234,5 > 999,9 > (5) > 12- > \u221213",
        "--by v | $1,200.00 > $99.50 > -$5.00",
        "--by v | 100% > 12.5% > 9%",
        "--by v | 100 kg > 99 kg",
        "--by v | 9.000 > 2.500 > 1.999",
        "--by v --decimal-mark , | 1.234 > 987 > 1,234",
        "--by v --decimal-mark . | 1,234 > 987 > 1.234",
        "--by v | 2025-03-01T10:00:00Z > 2025-03-01 11:00:00+02:00 > 2025/03/01 > 28 Feb 2025",
        "--by v | 2025-03-01T10:00:00.000000002Z > 2025-03-01T10:00:00.000000001Z",
        "--by v | 1970-01-01 > 1969-12-31T23:59:59.5Z > 1900-01-01",
        "--by v | +5881580-07-11 > +10000-01-01T00:00:00.5Z > +10000-01-01 > 9999-12-31",
        "--by v:asc | -290308-12-21T19:59:05 > -0002-01-01 > -0001-01-01 > 0001-01-01",
        "--by v | 1:05 PM > 12:30 PM > 10:00 > 9:05:30 > 12:15 AM",
        "--by v --time-format dd/MM/uuuu | 03/04/2025 > 04/03/2025 > 31/12/2024",
        "--by v --time-format ddMMuuuu | 01012025 > 31122024",
        "--by v | 😀 > \uFF5E > é > b > ab > a > Z",
        "--by v:text | 9 > 80 > 700 > 1.2.3 > 03/04/2025",
        "--by v:asc | -30 > -3 > 0 > 80 > 700",
        "--by v:asc | Z > a > ab > b",
      })
  void valuesRankInThisOrder(String options, String bestFirst) throws IOException {
    List<String> values = List.of(bestFirst.split(" > "));

    String ranked = table(bestFirst + " > ").output("t.csv --key id --rank r " + options);

    assertThat(ranked.lines().skip(1).map(row -> row.substring(row.lastIndexOf(';') + 1)))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, values.size() + 1).mapToObj(Integer::toString).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "5 > soon | line 2 | line 3",
        "5 > 2025-03-01 | a number | a time",
        "03/04/2025 > 25/03/2025 | line 2 | --time-format",
        "3.4.2025 9:05 > 4.3.2025 9:05 | line 2 | --time-format",
        "1-Mar-25 > 2-Feb-25 | line 2 | --time-format",
        "9:05 AM 10/01/2025 > 10:05 AM 10/01/2025 | line 2 | --time-format",
        "9. März 2025 > 10. Mai 2025 | line 2 | --time-format",
        "9 de marzo de 2025 > 10 de mayo de 2025 | line 2 | --time-format",
        "2025年3月9日 > 2025年10月1日 | line 2 | --time-format",
        "987 > 1,234 | line 3 | --decimal-mark",
        "987 > 1.234 | line 3 | --decimal-mark",
        "1.5 > 2,5 | line 2 | decimal comma",
        "5 MB > 900 KB | line 3 | units",
        "2025-03-01 > 2025-02-30 | line 3 | --rejects",
      })
  void aColumnWithNoClearOrderIsRefused(String values, String named, String cause)
      throws IOException {
    Trial trial = table(values);

    assertThatThrownBy(() -> trial.output("t.csv --key id --by v"))
        .hasMessageContainingAll(named, cause);
    assertThat(trial.names()).containsExactly("t.csv");
  }

  @Test
  void aPointIsDecimalWhereTheSeparatorIsAComma() throws IOException {
    Trial trial = new Trial(folder).file("t.csv", "id,v\na,987\na,1.234\n");

    assertThat(trial.output("t.csv --key id --by v")).isEqualTo("id,v\na,987\n");
  }

  @Test
  void aRankMayHaveTwelveKibibytes() throws IOException {
    Trial trial = table("x".repeat(12 << 10) + " > " + "x".repeat((12 << 10) + 1));

    assertThat(trial.output("t.csv --key id --by v --rejects bad")).hasSize((12 << 10) + 8);
    assertThat(trial.text("bad")).hasSize((12 << 10) + 9);
  }

  @Test
  void aValueThatCannotBeRankedMakesItsRowUnreadable() throws IOException {
    String bad = "{\"id\":1,\"v\":[1]}\n{\"id\":1,\"v\":\"" + "x".repeat(20_000) + "\"}\n{oops\n";
    Trial trial =
        new Trial(folder).file("t.ndjson", "{\"id\":1,\"v\":\"a\"}\n" + bad + "{\"id\":1}\n");

    assertThat(trial.output("t.ndjson --key id --by v --rank r --rejects bad"))
        .isEqualTo("{\"id\":1,\"v\":\"a\",\"r\":1}\n{\"id\":1,\"r\":2}\n");
    assertThat(trial.text("bad")).isEqualTo(bad);
  }

  private Trial table(String values) throws IOException {
    return new Trial(folder).file("t.csv", "id;v\na;" + values.replace(" > ", "\na;") + "\n");
  }
}
