package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTargetTest {
  private static final String MERGE = "d.csv --key id --by v --into t.csv";

  private Trial trial;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    trial = new Trial(folder);
  }

  @Test
  void eachWinnerIsInsertedUpdatedUnchangedOrStale() throws IOException {
    trial.file("t.csv", "id,v,x\nold,5,a\n\"same\",5,a\ntied,5,a\nnewer,5,a\nother,5,a\n");
    trial.file("d.csv", "id,v,x\nnew,1,\"b\"\nold,6,b\nold,2,b\nsame,5,a\ntied,5,b\nnewer,4,b\n");

    assertThat(trial.run(MERGE + " --duplicates lost").merge()).isEqualTo(new Merge(1, 2, 1, 1, 1));
    String merged = "id,v,x\nold,6,b\n\"same\",5,a\ntied,5,b\nnewer,5,a\nother,5,a\nnew,1,\"b\"\n";
    assertThat(trial.text("t.csv")).isEqualTo(merged);
    assertThat(trial.text("lost")).isEqualTo("id,v,x\nold,2,b\nnewer,4,b\n");

    var written = Files.getLastModifiedTime(trial.folder().resolve("t.csv"));
    assertThat(trial.run(MERGE).merge()).isEqualTo(new Merge(0, 0, 4, 1, 0));
    assertThat(Files.getLastModifiedTime(trial.folder().resolve("t.csv"))).isEqualTo(written);
    assertThat(trial.names()).containsExactlyInAnyOrder("t.csv", "d.csv", "lost");
  }

  @Test
  void columnsThatOnlyOneSideHasAreKept() throws IOException {
    trial
        .file("t.csv", "id;owner;v\r\na;Ann;1\r\nb;Bo;1\r\n")
        .file("d.csv", "V,ID,note\n2,a,x;y\n1,c,\n");

    trial.run(MERGE);

    assertThat(trial.text("t.csv"))
        .isEqualTo("id;owner;v;note\r\na;Ann;2;\"x;y\"\r\nb;Bo;1;\r\nc;;1;\r\n");
  }

  @Test
  void jsonMembersThatNoInputRowHasAreKept() throws IOException {
    trial.file("t.ndjson", "{\"id\":1,\"v\":1,\"tags\":[1, 2]}\n{\"id\":2,\"v\":1}\n");
    trial.file("d.ndjson", "{\"id\":1,\"v\":2}\n{ \"v\": 2.50, \"id\": 2 }\n");

    trial.run("d.ndjson --key id --by v --into t.ndjson");

    assertThat(trial.text("t.ndjson"))
        .isEqualTo("{\"id\":1,\"v\":2,\"tags\":[1, 2]}\n{ \"v\": 2.50, \"id\": 2 }\n");
  }

  @Test
  void csvStartsNoJsonTargetThatItCouldNotMergeIntoAgain() throws IOException {
    trial.file("d.csv", "id,v\n1,1\n");

    assertThatThrownBy(() -> trial.run("d.csv --key id --by v --into t.ndjson"))
        .hasMessageContaining("merge into CSV or Parquet");
    assertThat(trial.names()).doesNotContain("t.ndjson");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "parquet"})
  void keysThatANewTargetSpellsAlikeAreOneKey(String format) throws Exception {
    trial.file(
        "d.ndjson",
        """
        {"id":1,"v":2}
        {"id":"1","v":1}
        {"id":"true","v":1}
        {"id":true,"v":3}
        {"id":[4],"v":4}
        {"id":"[4]","v":1}
        """);
    String merge = "d.ndjson --key id --by v --duplicates lost --into t." + format;

    assertThat(trial.run(merge).merge()).isEqualTo(new Merge(3, 0, 0, 3, 0));
    assertThat(trial.text("lost").lines()).hasSize(3).allMatch(row -> row.endsWith("\"v\":1}"));
    assertThat(trial.run(merge).merge()).isEqualTo(new Merge(0, 0, 3, 3, 0));
    assertThat(Sql.duckDb(trial.folder(), "FROM '~/t." + format + "'"))
        .containsExactly("1|2", "true|3", "[4]|4");
  }

  /** The key {@code "x"} makes a Parquet column one of text. */
  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet"})
  void mergingInTwoStepsEqualsMergingAtOnce(String format) throws Exception {
    trial.file("a.ndjson", rows(2, "'x'", "1", "2.50", "-0", "[1, 2]", "{'a':1,'b':2}", "'03'"));
    trial.file("b.ndjson", rows(3, "'y'", "1.0", "0", "[1.0,2]", "{'b':2,'a':1}", "3", "'1 '"));
    trial.file("c.ndjson", rows(1, "25e-1"));
    String options = " --key id --by v --into ";

    trial.run("a.ndjson b.ndjson c.ndjson" + options + "once." + format);
    trial.run("a.ndjson" + options + "steps." + format);
    Merge second = trial.run("b.ndjson" + options + "steps." + format).merge();
    Merge third = trial.run("c.ndjson" + options + "steps." + format).merge();

    assertThat(second).isEqualTo(new Merge(3, 4, 0, 0, 0));
    assertThat(third).isEqualTo(new Merge(0, 0, 0, 1, 0));
    assertThat(Sql.duckDb(trial.folder(), "FROM '~/steps." + format + "' ORDER BY id"))
        .hasSize(10)
        .isEqualTo(Sql.duckDb(trial.folder(), "FROM '~/once." + format + "' ORDER BY id"));
  }

  @Test
  void onlyThePartsOfAKeyThatAreNumbersMatchByValue() throws Exception {
    trial.file("t.csv", "n,s,v\n1,1.1,1\n1,1.10,1\n01,1.1,1\n");
    Sql.duckDb(
        trial.folder(), "COPY (SELECT 1::DECIMAL(9, 2) AS n, '1.1' AS s, 2 AS v) TO '~/d.parquet'");
    trial.file("d.csv", "n,s,v\n1.0,1.10,3\n");

    trial.run("d.parquet --key n,s --by v --into t.csv");
    trial.run("d.csv --key n,s --by v --into t.csv");

    assertThat(trial.text("t.csv"))
        .isEqualTo("n,s,v\n1.00,1.1,2\n1,1.10,1\n01,1.1,1\n1.0,1.10,3\n");
  }

  @Test
  void keysThatMayBeNumbersOrTextAreRefusedWhereThatMatters() throws IOException {
    String merge = "d.ndjson --key id --by v --into t.csv";
    trial.file("t.csv", "id,v\n5,1\n1.0,1\n").file("d.ndjson", rows(2, "'7'", "1"));
    assertThatThrownBy(() -> trial.run(merge))
        .hasMessageContainingAll("row 2 of", "t.csv and row 2 of the input", "'id'", "one type");

    trial.file("d.ndjson", rows(2, "'7'", "5"));
    assertThat(trial.run(merge).merge()).isEqualTo(new Merge(1, 1, 0, 0, 0));

    trial.file("t.csv", "id,v\n1,1\n1.0,1\n").file("d.ndjson", rows(2, "1"));
    assertThatThrownBy(() -> trial.run(merge)).hasMessageContainingAll("rows 1 and 2", "1.0 match");
  }

  @Test
  void anOptionalKeyPartOfBothKindsMayBeNewToTheTarget() throws IOException {
    trial.file("t.csv", "id,v\na,1\n");
    trial.file("d.ndjson", "{\"id\":\"a\",\"r\":1,\"v\":2}\n{\"id\":\"b\",\"r\":\"2\",\"v\":2}\n");

    trial.run("d.ndjson --key id,r? --by v --into t.csv");

    assertThat(trial.text("t.csv")).isEqualTo("id,v,r\na,1,\na,2,1\nb,2,2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-o t.parquet", "--into t.parquet", "--into t.tsv"})
  void cellsThatAreNoUtf8AreNotRespelledAlike(String output) throws IOException {
    Files.writeString(trial.folder().resolve("d.csv"), "id,v\ncafé,1\ncafè,1\n", ISO_8859_1);
    String job = "d.csv --key id --by v " + output;

    assertThatThrownBy(() -> trial.run(job)).hasMessageContainingAll("line 2", "--encoding");
    trial.file("d.csv", "id,v\ncaf\uFFFD,1\n");
    assertThat(trial.run(job).stats().passed()).isEqualTo(1);
  }

  private static String rows(int version, String... ids) {
    return Stream.of(ids)
        .map(id -> "{'id':%s,'v':%d}\n".formatted(id, version).replace('\'', '"'))
        .collect(Collectors.joining());
  }

  @Test
  void nullAndEmptyKeyPartsOfParquetAreOneKeyInCsv() throws Exception {
    Sql.duckDb(
        trial.folder(),
        "COPY (FROM (VALUES (1, '', 2), (1, NULL, 1)) t(a, b, v)) TO '~/d.parquet'");

    trial.run("d.parquet --key a,b --by v --into t.csv");

    assertThat(trial.text("t.csv")).isEqualTo("a,b,v\n1,,2\n");
  }

  @Test
  void aMemberWithoutANameIsNotLostInCsv() throws IOException {
    trial.file("d.ndjson", "{\"id\":1,\"v\":1,\"\":7}\n");
    trial.file("old.csv", "id,v\n");

    for (String target : new String[] {"new.csv", "old.csv"}) {
      assertThatThrownBy(() -> trial.run("d.ndjson --key id --by v --into " + target))
          .hasMessageContaining("has no name");
    }
  }

  @Test
  void noTargetIsStartedThatLacksItsKey() throws IOException {
    trial.file("d.ndjson", "{\"a\":{\"b\":1},\"v\":1}\n");

    assertThatThrownBy(() -> trial.run("d.ndjson --key a.b --by v --into t.csv"))
        .hasMessageContainingAll("the new target", "a.b");
    assertThat(trial.names()).containsExactly("d.ndjson");
  }

  @Test
  void csvGoesIntoParquetWithTheTargetsTypes() throws Exception {
    Sql.duckDb(
        trial.folder(),
        "COPY (SELECT 7 AS id, TIMESTAMP '2025-03-01 09:00' AS v, [1, 2] AS tags) TO '~/t.parquet'");
    trial.file("d.csv", "id,v\n07,2025-03-01T12:00:00+02:00\n8,2025-03-02\n");
    String merge = "d.csv --key id --by v --into t.parquet";

    assertThat(trial.run(merge).merge()).isEqualTo(new Merge(1, 1, 0, 0, 0));
    assertThat(trial.run(merge).merge()).isEqualTo(new Merge(0, 0, 2, 0, 0));
    assertThat(Sql.duckDb(trial.folder(), "SELECT id + 1, v::TEXT, tags::TEXT FROM '~/t.parquet'"))
        .containsExactly("8|2025-03-01 10:00:00|[1, 2]", "9|2025-03-02 00:00:00|null");

    trial.file("d.csv", "id,v\nseven,2025-03-03\n");
    assertThatThrownBy(() -> trial.run(merge)).hasMessageContainingAll("line 2", "id", "seven");
  }

  @Test
  void aTargetWithARepeatedKeyIsLeftAlone() throws IOException {
    trial.file("t.csv", "id,v\na,1\nb,1\na,2\n").file("d.csv", "id,v\na,3\n");

    assertThatThrownBy(() -> trial.run(MERGE)).hasMessageContaining("rows 1 and 3");
    assertThat(trial.text("t.csv")).isEqualTo("id,v\na,1\nb,1\na,2\n");
  }

  @Test
  void unkeyedRowsAreUnreadable() throws IOException {
    trial.file("d.csv", "id,v\n,1\na,1\n");

    assertThatThrownBy(() -> trial.run(MERGE)).hasMessageContainingAll("line 2", "--rejects");
    assertThat(trial.names()).containsExactly("d.csv");
    trial.run(MERGE + " --rejects bad");
    assertThat(trial.text("t.csv") + trial.text("bad")).isEqualTo("id,v\na,1\nid,v\n,1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "ndjson", "parquet"})
  void deltasInAnyOrderOrTwiceGiveTheSameTable(String format) throws Exception {
    List<String> deltas = Deltas.write(trial.folder(), format);
    deltas.addAll(List.copyOf(deltas));
    Collections.shuffle(deltas, new Random(1));

    for (String delta : deltas) {
      trial.run(delta + Deltas.OPTIONS + " --memory 50000 --into t." + format);
    }

    assertThat(Sql.duckDb(trial.folder(), Deltas.select("'~/t." + format + "'")))
        .isEqualTo(Deltas.expected(trial.folder(), format));
  }

  @Test
  void runsAtOnceLoseNothing() throws Exception {
    List<Process> runs = new ArrayList<>();
    for (String delta : Deltas.write(trial.folder(), "csv")) {
      runs.add(trial.start(delta + Deltas.OPTIONS + " --into t.csv"));
    }
    for (Process run : runs) {
      assertThat(run.waitFor()).isZero();
    }

    assertThat(Sql.duckDb(trial.folder(), Deltas.select("'~/t.csv'")))
        .isEqualTo(Deltas.expected(trial.folder(), "csv"));
    assertThat(trial.names()).noneMatch(name -> name.startsWith("."));
  }
}
