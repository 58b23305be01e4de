package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final ReadOptions NO_HEADER = new ReadOptions(Format.CSV, null, false, UTF_8);

  @TempDir Path directory;

  @Test
  void readsWhatFastCsvWritesAsFastCsvDoes() throws IOException {
    Random random = new Random(4);
    String[] pieces = {"a", "longer text", ",", "\"", "\n", "\r\n", " ", "é", ";"};
    for (int table = 0; table < 1000; table++) {
      StringWriter text = new StringWriter();
      LineDelimiter ending = random.nextBoolean() ? LineDelimiter.LF : LineDelimiter.CRLF;
      try (CsvWriter writer = CsvWriter.builder().lineDelimiter(ending).build(text)) {
        for (int row = random.nextInt(6); row >= 0; row--) {
          List<String> cells = new ArrayList<>();
          for (int cell = random.nextInt(20); cell >= 0; cell--) {
            int[] picks = random.ints(random.nextInt(4), 0, pieces.length).toArray();
            cells.add(String.join("", Arrays.stream(picks).mapToObj(i -> pieces[i]).toList()));
          }
          writer.writeRecord(cells);
        }
      }
      assertThat(CsvAgreement.check(text.toString(), 1 + random.nextInt(20))).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,v\n1,x\n2,y\n",
        "id,v\r\n1,x\r\n2,y",
        "id,v,\"a\rb\"\n1,x,\n2,y,\n",
        "id,v\r1,x\r2,y\r",
        "id,v,5\" disk\r1,x,\r2,y,\r",
        "\uFEFF\"id\",\"v\"\n\"1\",\"x\"\n\"2\",\"y\"\n",
        "ID;V\n1;x\n2;y\n",
        " Id \tv\n1\tx\n2\ty\n",
        "v|id\nx|1\ny|2\n",
        "sep=;\nid;v\n1;x\n2;y\n",
        "Monthly export\n\nid,v\n1,x\n\n,\n2,y\n \n",
        "Monthly export;\n;\nid;v\n1;x\n;\n2;y\n",
        "Report,Sales\nBy,me\nOn,Monday\n\nid,v\n1,x\n2,y\n",
        "id,v\n1,x,\n2,y,,\n"
      })
  void aFileAsPeopleSaveItGivesTheSameKeys(String text) {
    for (int piece : new int[] {1, 1000}) {
      Input input = Input.of("a.csv", Reading.trickle(text.getBytes(UTF_8), piece));
      assertThat(Reading.of(List.of(input), ReadOptions.DEFAULTS, Fields.key("id", "v")).keys())
          .containsExactly("[\"1\",\"x\"]", "[\"2\",\"y\"]");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id;v\n1;2,5\n2;3,5\n",
        "Monthly export\nid;v\n1;2,5\n2;3,5\n",
        "# Exported: today\n# By: me\nid;v\n1;2,5\n2;3,5\n",
        "Export, by month\n\nid;v\n1;2,5\n2;3,5\n",
        "Monthly export;\nMarch;\n;\nid;v\n1;2,5\n2;3,5\n"
      })
  void findsTheHeaderWhenNoColumnIsNamed(String text) {
    assertThat(Reading.of("a.csv", text, Fields.WHOLE_RECORD).text())
        .isEqualTo("id;v\n1;2,5\n2;3,5\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name\nann\nbob\n", "a,b,c\n1,2\n3,4\n", ",v\n0,x\n1,y\n", "a,b\n", ""})
  void takesNoRowForATitleThatIsNone(String text) {
    assertThat(Reading.of("a.csv", text, Fields.WHOLE_RECORD).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tags\nred\nblue\nred;blue\nred;green\ngreen\nred\n",
        "name,\nann,\nbob,\ncarl,called twice\ndora,\n",
        "id,tags,note\n1,a;b\n2,c;d,x\n3,e;f,y\n"
      })
  void aSeparatorInSomeValuesMakesNoTitlesOfTheRowsAbove(String text) {
    for (int piece : new int[] {1, 1000}) {
      Input input = Input.of("a.csv", Reading.trickle(text.getBytes(UTF_8), piece));
      assertThat(Reading.of(List.of(input), ReadOptions.DEFAULTS, Fields.WHOLE_RECORD).text())
          .isEqualTo(text);
    }
  }

  @Test
  void rowsThatEndInASeparatorAreNoTitles() {
    String text = "id,v\n1,a,\n2,b,\n\n3,c,x\n4,c,x\n";
    assertThat(Reading.of("a.csv", text, Fields.WHOLE_RECORD).text())
        .isEqualTo(text.replace("\n\n", "\n"));
  }

  @Test
  void anUnknownColumnIsRefusedWithTheColumns() {
    for (String name : List.of("idd", "x3")) {
      assertThatThrownBy(
              () -> Reading.of("a.csv", "Title\nid;v\nx1;a\nx2;b\nx3;c\n", Fields.key(name)))
          .isInstanceOfSatisfying(RecordException.class, e -> assertThat(e.isUsage()).isTrue())
          .hasMessage("a.csv has no column '" + name + "'; its columns are 'id', 'v'");
    }
  }

  @Test
  void anExactNameWinsAndTwoAlikeAreRefused() {
    assertThat(Reading.of("a.csv", "ID,id,Paid?\n1,2,3\n", Fields.key("id", "Paid?", "x?")).keys())
        .containsExactly("[\"2\",\"3\",null]");
    assertThatThrownBy(() -> Reading.of("a.csv", "ID,id\n1,2\n", Fields.key("Id")))
        .hasMessageStartingWith("more than one column is named 'Id'");
  }

  @Test
  void doubtfulRowsAreNeverKeyed() {
    Reading reading =
        Reading.of(
            "a.csv",
            "v,id\n5\" disk,1\n\"Hi\" she said,2\nshort\n1,5,3\nx,\n\"a\nb,4\n\"c,5\n\"open,6\nd,7",
            Fields.key("id"));
    assertThat(reading.keys())
        .map(key -> key.replaceAll(";.*", ""))
        .containsExactly(
            "[\"1\"]",
            "[\"2\"]",
            "UNKEYED: it lacks the key field 'id'",
            "UNREADABLE: it has 3 cells, but the header has 2",
            "UNKEYED: its key 'id' is null or empty",
            "UNREADABLE: a quote is not closed where its cell ends",
            "UNREADABLE: a quote is not closed where its cell ends");
    assertThat(reading.lines()).containsExactly(2L, 3L, 4L, 5L, 6L, 7L, 10L);
  }

  @Test
  void theCellsInARowAreLimited() {
    String widest = "1" + ",".repeat(Limits.CELLS - 1);
    assertThat(
            Reading.of("a.csv", "id,v\n" + widest + "\n" + widest + ",\n", Fields.key("id")).keys())
        .containsExactly("[\"1\"]", "UNREADABLE: it has more cells than the limit of 1000000");
    assertThatThrownBy(() -> Reading.of("a.csv", widest + ",\n", Fields.WHOLE_RECORD))
        .hasMessage("a.csv, line 1: it has more cells than the limit of 1000000");
  }

  @Test
  void wholeRowsCompareByColumnNameAndText() {
    assertThat(Reading.of("a.csv", "b,seq,a\n\"x\",1,y\n", Fields.ignoring("SEQ")).keys())
        .isEqualTo(Reading.of("b.tsv", "a\tb\ny\tx\n", Fields.WHOLE_RECORD).keys());
  }

  @Test
  void withoutAHeaderColumnsAreNumbered() {
    Reading reading =
        Reading.of(List.of(Reading.input("a", "a;1\nb;2,5\n")), NO_HEADER, Fields.key("2"));
    assertThat(reading.keys()).containsExactly("[\"1\"]", "[\"2,5\"]");
    assertThat(reading.text()).isEqualTo("a;1\nb;2,5\n");
    assertThatThrownBy(
            () ->
                Reading.of(
                    List.of(Reading.input("a", "1;2,5\n2;3,5\n")), NO_HEADER, Fields.key("1")))
        .hasMessage("a could be separated by any of ',', ';'; state --separator");
  }

  @Test
  void laterFilesComeInTheFirstOnesLayout() throws IOException {
    Reading reading =
        read(
            "",
            "id,v\r\n1,x\r\n",
            "V;ID\n2,5;2\n\"a\"\"b\";3\nx;4;extra\n",
            "id,v,new\n5,\"y\",z\n");
    assertThat(reading.text())
        .isEqualTo("id,v,new\r\n1,x,\r\n2,\"2,5\",\r\n3,\"a\"\"b\",\r\nx;4;extra\n5,\"y\",z\n");
    assertThat(reading.keys().get(3)).startsWith("UNREADABLE");
  }

  @Test
  void narrowRowsThatGrowInAWideLayoutComeInSmallChunks() throws IOException {
    String header = "id" + ",c".repeat(999) + "\n";
    List<String> ids = IntStream.range(0, 3000).mapToObj(Integer::toString).toList();
    String narrow = "id\n" + String.join("\n", ids);
    String padding = ",".repeat(999) + "\n";

    assertThat(read(header, narrow, "id\nlast\n").text())
        .isEqualTo(header + String.join(padding, ids) + padding + "last" + padding);

    List<Input> inputs = List.of(Reading.input("a.csv", header), Reading.input("b.csv", narrow));
    try (var reader = RecordReader.open(inputs, ReadOptions.DEFAULTS, Fields.key("id"))) {
      for (Chunk chunk = new Chunk(); reader.read(chunk); ) {
        assertThat(chunk.length()).isLessThan(1 << 20);
      }
    }
  }

  @Test
  void aLaterPipeCannotAddAColumn() {
    List<Input> pipes =
        List.of(Reading.input("a.csv", "id\n1\n"), Reading.input("b.csv", "id,v\n2,x\n"));
    assertThatThrownBy(() -> Reading.of(pipes, ReadOptions.DEFAULTS, Fields.key("id")))
        .hasMessageStartingWith("b.csv has the column 'v'");
  }

  private Reading read(String... files) throws IOException {
    List<Path> paths = new ArrayList<>();
    for (String text : files) {
      paths.add(Files.writeString(directory.resolve(paths.size() + ".csv"), text));
    }
    return Reading.of(Input.all(paths), ReadOptions.DEFAULTS, Fields.key("id"));
  }
}
