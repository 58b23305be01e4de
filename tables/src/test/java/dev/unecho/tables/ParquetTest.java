package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.RecordException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes the inputs and reads the outputs. */
class ParquetTest {
  private static final String EVERY_TYPE =
      """
      SELECT i AS n, (i % 1500)::INT AS id, i % 2 = 0 AS flag, (i % 200 - 100)::TINYINT AS tiny,
        (4294967295 - i)::UINTEGER AS uint, (18446744073709551615 - i)::UBIGINT AS ulong,
        (i / 7)::FLOAT AS single, ['nan', '-inf', '-0.0', '0.1', NULL][1 + i % 5]::DOUBLE AS real,
        (i / 8 - 9)::DECIMAL(9, 3) AS small, (-i * 1e20)::DECIMAL(38, 10) AS large,
        CASE WHEN i % 9 > 0 THEN 'é"\\' || chr(10) || md5(i::TEXT) END AS words,
        ['a', '', NULL][1 + i % 3] AS few, unhex(md5(i::TEXT)) AS raw, md5(i::TEXT)::UUID AS uid,
        DATE '1969-01-01' + (i * i)::INT AS day, TIME '00:00:00' + to_microseconds(i * 1001) AS clock,
        make_timestamp(i * 999999999 - 5000000) AS micros, make_timestamp_ns(i * 1000000007) AS nanos,
        to_timestamp(i * 1.5) AS instant, to_days(i::INT) AS span,
        CASE i % 4 WHEN 0 THEN NULL WHEN 1 THEN [] ELSE [[i, NULL], [], NULL] END AS lists,
        CASE WHEN i % 3 > 0 THEN {'a': i, 'b': [{'c': NULL::TEXT}, {'c': 'x'}]} END AS struct,
        CASE i % 3 WHEN 0 THEN MAP {} WHEN 1 THEN MAP {'k': [i], 'l': NULL} END AS named,
        MAP {i: 'v'} AS numbered
      FROM range(5000) r(i)""";

  private Trial trial;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    trial = new Trial(folder);
  }

  private List<String> sql(String sql) throws SQLException {
    return Sql.duckDb(trial.folder(), sql);
  }

  /** Rows are copied by column, unless some output is text. Then they go through JSON. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CODEC snappy",
        "CODEC zstd, PARQUET_VERSION v2",
        "CODEC gzip",
        "CODEC lz4_raw",
        "CODEC uncompressed, PARQUET_VERSION v2"
      })
  void everyTypeAndValueIsKept(String options) throws Exception {
    sql("COPY (" + EVERY_TYPE + ") TO '~/in.parquet' (ROW_GROUP_SIZE 2048, " + options + ")");

    trial.run("in.parquet --key ID --by micros -o copied.parquet --duplicates lost.parquet");
    trial.run("in.parquet --key id --by nanos --rank r -o ranked.parquet");
    trial.run("in.parquet --key n -o respelled.parquet --duplicates none.ndjson");

    assertSameTable("FROM '~/copied.parquet'", "FROM '~/in.parquet' WHERE n >= 3500");
    assertSameTable("FROM '~/lost.parquet'", "FROM '~/in.parquet' WHERE n < 3500");
    assertSameTable("SELECT * EXCLUDE r FROM '~/ranked.parquet'", "FROM '~/in.parquet'");
    assertSameTable("FROM '~/respelled.parquet'", "FROM '~/in.parquet'");
  }

  /** A field that is named twice is found in JSON, and else straight in its column. */
  @Test
  void aFieldGivesTheSameKeysAndRanksEitherWay() throws Exception {
    sql(
        "COPY (SELECT * REPLACE (id % 9 AS id) FROM ("
            + EVERY_TYPE
            + ") LIMIT 300) TO '~/in.parquet'");

    String fields =
        "flag tiny uint ulong real small large words few raw uid day clock micros nanos";
    for (String field : fields.split(" ")) {
      String by = List.of("real", "raw", "uid").contains(field) ? field + ":text" : field;
      assertThat(ranks("--key " + field)).isEqualTo(ranks("--key " + field + "," + field));
      assertThat(ranks("--key id --by " + by)).isEqualTo(ranks("--key id,id --by " + by));
    }
  }

  @Test
  void storedIntegersRankWithTheirSignAndNullLast() throws Exception {
    sql(
        """
        COPY (SELECT nullif(i % 2, 1) AS id, nullif(i % 3 - 1, 0)::INT AS a,
          nullif(i % 7 - 3, 2) * (1::BIGINT << 60) AS b, (i % 5)::TEXT AS c, i AS n
        FROM range(300) r(i)) TO '~/in.parquet'""");

    trial.run("in.parquet --key id --by a:asc,c,b --rank r -o out.parquet");

    assertSameTable(
        "FROM '~/out.parquet'",
        """
        SELECT *, row_number() OVER (PARTITION BY coalesce(id, -n)
          ORDER BY a NULLS LAST, c DESC, b DESC NULLS LAST, n DESC) r
        FROM '~/in.parquet' ORDER BY n""");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DATE", "TIMESTAMP", "TIMESTAMPTZ"})
  void infiniteTimesRankInAMergeAsTheyDoAlone(String type) throws Exception {
    sql(
        """
        COPY (SELECT id, t::%s AS t FROM (VALUES (1, 'infinity'), (1, '-infinity'),
          (2, '2025-01-01'), (2, '-infinity'), (3, 'infinity'), (3, '9999-12-31')) v(id, t))
        TO '~/in.parquet'"""
            .formatted(type));

    trial.run("in.parquet --key id --by t --into out.parquet");

    assertSameTable(
        "FROM '~/out.parquet'", "SELECT id, max(t) t FROM '~/in.parquet' GROUP BY id ORDER BY id");
  }

  @Test
  void aWideInputOutputOrTargetComesOutOfMemory() throws Exception {
    String header =
        IntStream.range(0, 2064).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"));
    trial.file("wide.csv", header + header.replace('c', 'x')).file("d.csv", "c0,c1\na,b\n");
    trial.run("wide.csv --key c0 -o t.parquet --memory " + (3 << 20));

    for (String job :
        List.of("wide.csv -o o.parquet", "t.parquet -o o.parquet", "d.csv --into t.parquet")) {
      assertThatThrownBy(() -> trial.run(job + " --key c0 --by c1 --memory " + (2 << 20)))
          .hasMessageContainingAll("2064 columns takes 2 MiB", "--memory 3m");
    }
    assertThat(trial.names()).doesNotContain("o.parquet");
  }

  private List<String> ranks(String options) throws Exception {
    trial.run("in.parquet " + options + " --rank r -o out.ndjson");
    return trial.text("out.ndjson").lines().toList();
  }

  @Test
  void copiedRowsGainColumnsUnlessTheyAreUnreadable() throws Exception {
    sql(
        """
        COPY (FROM (VALUES ('a', '2025-03-01'), ('a', '2025-13-01'), ('a', '2025-03-02')) t(id, v))
        TO '~/in.parquet'""");

    trial.run(
        "in.parquet --key id --by v --rank r --file-column f --surrogate-key s -o out.parquet"
            + " --rejects bad.parquet");

    assertThat(sql("SELECT v, f LIKE '%/in.parquet', r, s = md5(id) FROM '~/out.parquet'"))
        .containsExactly("2025-03-01|true|2|true", "2025-03-02|true|1|true");
    assertThat(sql("FROM '~/bad.parquet'")).containsExactly("a|2025-13-01");
  }

  @Test
  void aDictionaryGivesAwayNoValueOfARowThatWasLeftOut() throws Exception {
    sql(
        """
        COPY (SELECT i % 100 AS id, CASE WHEN i < 100 THEN 'secret' ELSE 'open' END AS note
        FROM range(200) r(i)) TO '~/in.parquet' (CODEC uncompressed)""");

    trial.run("in.parquet --key id -o out.parquet");

    assertThat(Files.readString(trial.folder().resolve("out.parquet"), ISO_8859_1))
        .contains("open")
        .doesNotContain("secret");
  }

  /** Four pages of 40 MB and a dictionary, in a process whose heap could not hold them. */
  @ParameterizedTest
  @ValueSource(strings = {"CODEC snappy", "CODEC zstd, PARQUET_VERSION v2"})
  void largePagesAreNotHeldInMemory(String options) throws Exception {
    sql(
        """
        COPY (SELECT i AS n, i %% 9 AS id, repeat(md5(i::TEXT), 64) AS a, a AS b, a AS c,
          CASE WHEN i %% 7 > 0 THEN repeat(md5((i %% 2000)::TEXT), 64) END AS d, a AS e
        FROM range(20000) r(i)) TO '~/in.parquet' (%s)"""
            .formatted(options));

    assertThat(trial.start("in.parquet --key id --by n -o out.parquet").waitFor()).isZero();

    assertSameTable("FROM '~/out.parquet'", "FROM '~/in.parquet' WHERE n >= 19991");
  }

  /** The first column's page is larger than all the room for pages, and has 15 kB of levels. */
  @Test
  void theNullsOfAPageOnDiskStayInTheirRows() throws Exception {
    sql(
        """
        COPY (SELECT CASE WHEN hash(i) % 3 > 0 THEN i || repeat('x', 450) END AS a, i AS n,
          i % 500 AS id FROM range(120000) r(i)) TO '~/in.parquet'""");

    trial.run("in.parquet --key id --by n -o out.parquet");

    assertSameTable("FROM '~/out.parquet'", "FROM '~/in.parquet' WHERE n >= 119500");
  }

  /** Most of the values are distinct, yet without a dictionary they would take 50 MB. */
  @Test
  void aLongValueThatRepeatsAmongShortOnesStaysInTheDictionary() throws Exception {
    sql(
        """
        COPY (SELECT i AS n, CASE WHEN i % 8 > 0 THEN i::TEXT ELSE repeat('x', 20000) END AS v
        FROM range(20000) r(i)) TO '~/in.parquet' (DICTIONARY_SIZE_LIMIT 100000)""");

    trial.run("in.parquet --key n -o out.parquet");

    assertThat(
            sql("SELECT max(total_uncompressed_size) < 1e6 FROM parquet_metadata('~/out.parquet')"))
        .containsExactly("true");
  }

  /** The long values are in the input's dictionary, or else in its one page. */
  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void longRowsAfterManyShortOnesDoNotSwellARowGroup(int dictionary) throws Exception {
    sql(
        """
        COPY (SELECT i AS n, CASE WHEN i < 2048 THEN 'a' ELSE repeat(md5((i %% 5)::TEXT), 8192) END v
        FROM range(2304) r(i)) TO '~/in.parquet'
        (DICTIONARY_SIZE_LIMIT %d, STRING_DICTIONARY_PAGE_SIZE_LIMIT 9000000)"""
            .formatted(dictionary));

    trial.run("in.parquet --key n -o out.parquet");

    assertThat(
            sql("SELECT max(total_uncompressed_size) < 2e7 FROM parquet_metadata('~/out.parquet')"))
        .containsExactly("true");
    String summary = "SELECT count(*), bit_xor(hash(n, v)) FROM ";
    assertThat(sql(summary + "'~/out.parquet'")).isEqualTo(sql(summary + "'~/in.parquet'"));
  }

  /** A reader that trusts the statistics skips rows if they are wrong. */
  @Test
  void statisticsCoverTheRowsThatAreCopied() throws Exception {
    sql("COPY (" + EVERY_TYPE + ") TO '~/in.parquet' (ROW_GROUP_SIZE 2048)");

    trial.run("in.parquet --key id -o out.parquet");

    for (String test :
        List.of(
            "n = 4999",
            "tiny < -99",
            "words IS NULL",
            "few = ''",
            "uint > 4294963794",
            "large < -4e23",
            "words > 'é\"\\' || chr(10) || 'ff'")) {
      assertThat(sql("SELECT n FROM '~/out.parquet' WHERE " + test))
          .isNotEmpty()
          .isEqualTo(sql("SELECT n FROM '~/in.parquet' WHERE n >= 3500 AND " + test));
    }
  }

  @Test
  void aRowGroupOfMillionsIsCopied() throws Exception {
    sql(
        """
        COPY (SELECT i % 700000 AS id, i AS v, hash(i) AS noise FROM range(1200000) r(i))
        TO '~/in.parquet' (ROW_GROUP_SIZE 2000000)""");

    trial.run("in.parquet --key id --by v -o out.parquet");

    String summary =
        "SELECT count(DISTINCT v), min(v), bool_and(id = v % 700000 AND noise = hash(v))";
    assertThat(sql(summary + " FROM '~/out.parquet'")).containsExactly("700000|500000|true");
  }

  @Test
  void filesThatGainAColumnAreMatchedByName() throws Exception {
    sql(
        """
        COPY (SELECT i::INT AS id, {'a': i} AS s FROM range(2) r(i)) TO '~/a.parquet';
        COPY (SELECT [7] AS more, {'b': 'x', 'a': 5} AS s, 1::BIGINT AS id) TO '~/b.parquet'""");

    trial.run("a.parquet b.parquet --key id -o out.parquet");

    assertSameTable(
        "FROM '~/out.parquet'",
        "FROM (VALUES (0::BIGINT, {'a': 0::BIGINT, 'b': NULL}, NULL), (1, {'a': 5, 'b': 'x'}, [7])) t(id, s, more)");
  }

  @Test
  void columnsOfClashingTypesAreRefused() throws Exception {
    sql("COPY (SELECT 1 AS id) TO '~/a.parquet'; COPY (SELECT '1' AS id) TO '~/b.parquet'");

    assertThatThrownBy(() -> trial.output("a.parquet b.parquet --key id"))
        .hasMessageContainingAll("b.parquet", "column id");
  }

  @Test
  void aFieldMayLieInsideAColumnAndAnUnknownOneIsWrongUsage() throws Exception {
    sql("COPY (SELECT {'k': i % 2} AS s, i AS v FROM range(4) r(i)) TO '~/in.parquet'");

    trial.run("in.parquet --key s.k --by v:asc -o out.csv --duplicates lost.ndjson");

    assertThat(trial.text("out.csv")).isEqualTo("s,v\n\"{\"\"k\"\":0}\",0\n\"{\"\"k\"\":1}\",1\n");
    assertThat(trial.text("lost.ndjson"))
        .isEqualTo("{\"s\":{\"k\":0},\"v\":2}\n{\"s\":{\"k\":1},\"v\":3}\n");
    assertThatThrownBy(() -> trial.output("in.parquet --key k"))
        .hasMessageContaining("'s', 'v'")
        .matches(error -> ((RecordException) error).isUsage());
  }

  @Test
  void textBecomesParquetWithoutLoss() throws Exception {
    trial.file("t.csv", "id,zip\na,007\nb,\n");
    trial.file(
        "t.ndjson",
        "{\"id\":1,\"x\":1,\"big\":1e999}\n{\"id\":2,\"x\":0.5,\"ok\":true,\"o\":[1]}\n");

    trial.run("t.csv -o csv.parquet");
    trial.run("t.ndjson --key id -o json.parquet");

    assertThat(sql("FROM '~/csv.parquet'")).containsExactly("a|007", "b|null");
    assertThat(sql("SELECT id + 1, x * 2, big, NOT ok, o FROM '~/json.parquet'"))
        .containsExactly("2|2.0|1e999|null|null", "3|1.0|null|false|[1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e-999", "1e99999999999"})
  void aNumberThatNoDoubleHoldsBecomesText(String number) throws Exception {
    trial.file("t.ndjson", "{\"x\":" + number + "}\n");

    trial.run("t.ndjson -o out.parquet");

    assertThat(sql("FROM '~/out.parquet'")).containsExactly(number);
  }

  @Test
  void aTargetRefusesWhatItsColumnsWouldChange() throws Exception {
    sql(
        "COPY (SELECT 1 AS id, 1 AS v, 1::FLOAT AS f, 1::DOUBLE AS d, uuid() AS u) TO '~/t.parquet'");

    for (String cells : List.of("1e50,,", "1e-50,,", ",1e999,", ",7d,", ",,1-2-3-4-5")) {
      trial.file("d.csv", "id,v,f,d,u\n1,2," + cells + "\n");
      assertThatThrownBy(() -> trial.run("d.csv --key id --by v --into t.parquet"))
          .hasMessageContainingAll("cannot hold", cells.replace(",", ""));
    }
  }

  @Test
  void aFilePastALimitIsRefused() throws Exception {
    sql(
        """
        COPY (SELECT 1 AS id, repeat('x', 16 * 1024 * 1024 + 1) AS v) TO '~/long.parquet';
        COPY (FROM range(4194305) r(id)) TO '~/deltas.parquet'
          (PARQUET_VERSION v2, ROW_GROUP_SIZE 5000000)""");

    assertThatThrownBy(() -> trial.run("long.parquet --key id -o out.parquet"))
        .hasMessageContainingAll("long.parquet", "column v", "16 MiB");
    assertThatThrownBy(() -> trial.run("deltas.parquet --key id -o out.parquet"))
        .hasMessageContainingAll("deltas.parquet", "4194304 values");
  }

  @Test
  void aFileWithNoRowsKeepsItsColumns() throws Exception {
    sql("COPY (SELECT 1 AS id WHERE false) TO '~/in.parquet'");

    trial.run("in.parquet --key id -o out.parquet");

    assertSameTable("FROM '~/out.parquet'", "FROM '~/in.parquet'");
  }

  @Test
  void damageEitherGoesUnnoticedOrIsNamed() throws Exception {
    sql(
        "COPY (SELECT i AS id, ['a' || i % 3] AS l, md5(i::TEXT) AS s FROM range(40) r(i)) TO '~/in.parquet'");
    byte[] whole = Files.readAllBytes(trial.folder().resolve("in.parquet"));
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 200; round++) {
      byte[] bytes =
          Arrays.copyOf(
              whole, round % 20 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Files.write(trial.folder().resolve("bad.parquet"), bytes);
      try {
        trial.run(
            "bad.parquet" + (round % 2 == 0 ? "" : " --key l") + " -o out" + round + ".parquet");
      } catch (RecordException e) {
        assertThat(e).hasMessageContaining("bad.parquet");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  private void assertSameTable(String actual, String expected) throws SQLException {
    assertThat(sql("DESCRIBE " + actual)).isEqualTo(sql("DESCRIBE " + expected));
    assertThat(sql("SELECT t::TEXT FROM (" + actual + ") t"))
        .isEqualTo(sql("SELECT t::TEXT FROM (" + expected + ") t"));
  }
}
