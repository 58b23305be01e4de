package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that can be read in two ways are read in the right one, or refused. */
class CsvDoubtTest {
  private static final Fields ID = Fields.key("id");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"ID\n", "id\n\n", "Id;\n;\n"})
  void aTitleThatIsTheKeysNameIsNoHeader(String titles) {
    Reading reading = Reading.of("a.csv", titles + "v;id\nx;1\nx;2\n", ID);
    assertThat(reading.text()).isEqualTo("v;id\nx;1\nx;2\n");
    assertThat(reading.keys()).containsExactly("[\"1\"]", "[\"2\"]");
  }

  @Test
  void twoRowsThatCouldBeTheHeaderAreRefusedUntilOneIsStated() {
    String text = "ID,77\nBy,me\n\nv,id\nx,1\nx,2\n";
    assertThatThrownBy(() -> Reading.of("a.csv", text, ID))
        .hasMessage(
            "a.csv could have its header on line 1 or on line 4; say which with --header-line");
    Reading stated = Reading.of(List.of(Reading.input("a.csv", text)), headerOn(4), ID);
    assertThat(stated.keys()).containsExactly("[\"1\"]", "[\"2\"]");
    assertThat(stated.lines()).containsExactly(5L, 6L);
    assertThatThrownBy(() -> Reading.of(List.of(Reading.input("a.csv", text)), headerOn(7), ID))
        .hasMessage("a.csv ends above --header-line 7");
  }

  @ParameterizedTest
  @CsvSource({
    "'ID,77', 'By,me', 1, 'v,id', id",
    "ID, March, 1, 'v,id', id",
    "'ID,77', 'By,me', 90, 'v,id', id",
    "'ID,77', 'By,me', 90, 'v;id', id",
    "Sales, March, 90, 'v;id',",
    "'Shop,North', 'By,me', 5, 'v,w,id',"
  })
  void aRivalFarBelowTheHeaderIsRefusedHoweverTheBytesArrive(
      String top, String title, int titles, String header, @Nullable String key)
      throws IOException {
    String preamble = top + "\n" + (title + "e".repeat(50_000 / titles) + "\n").repeat(titles);
    String text = preamble + "\n" + header + "\n" + header.replaceAll("\\w+", "1");
    assertThat(outcome(text, ReadOptions.DEFAULTS, key == null ? Fields.WHOLE_RECORD : ID))
        .contains("could have its header on line 1 or on line " + (titles + 3));
  }

  @Test
  void aRowOfDataThatHoldsTheKeysNameIsNoRival() throws IOException {
    String rows = "id,state\n" + "1,CA\n".repeat(40);
    assertThat(outcome(rows + "\n2,ID\n", ReadOptions.DEFAULTS, ID)).endsWith(rows + "2,ID\n");
    assertThat(outcome(rows + "\n2,ID,3\n", ReadOptions.DEFAULTS, ID)).contains("on line 43");
  }

  @Test
  void aHeaderUnderLongTitlesIsFoundOrAskedFor() throws IOException {
    String title = "t".repeat(1000) + "\n";
    String table = "v,id\nx,1\n";
    assertThat(outcome(title.repeat(98) + table, ReadOptions.DEFAULTS, ID)).endsWith(table);
    assertThat(outcome(title.repeat(100) + table, ReadOptions.DEFAULTS, ID))
        .endsWith("state --header-line");
    assertThat(outcome(title.repeat(100) + table, headerOn(101), ID)).endsWith(table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,v\n1,x\n2,a|id|b\n", "id,v\n1,\"x\n\nid;y\"\n", "id,\"a\nb\"\n1,x\n"})
  void theTextOfACellIsNoRival(String text) throws IOException {
    assertThat(outcome(text, ReadOptions.DEFAULTS, ID)).startsWith("[id, ").endsWith(text);
    assertThat(outcome(text, headerOn(1), ID)).startsWith("[id, ").endsWith(text);
  }

  @Test
  void timesThatMayBeDatesAreJudgedAlikeHoweverTheyArrive() throws IOException {
    Fields timed = ID.withTime("t");
    String dates = "id,t\n0,\n1,45000\n2,45001\n";
    assertThat(outcome(dates, ReadOptions.DEFAULTS, timed)).contains("spreadsheet-days");
    assertThat(outcome(dates + "3,7\n", ReadOptions.DEFAULTS, timed)).endsWith(dates + "3,7\n");
  }

  @Test
  void anyTableFaresTheSameHoweverItsBytesArrive() throws IOException {
    Random random = new Random(5);
    String[] pieces = {"id", "ID", "a", "7", ",", ",", ";", "\t", "\"", "\n", "\n", "\r\n", "\r"};
    ReadOptions[] options = {
      ReadOptions.DEFAULTS,
      ReadOptions.DEFAULTS,
      headerOn(2),
      new ReadOptions(null, null, false, UTF_8)
    };
    int read = 0;
    for (int table = 0; table < 1500; table++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(80), 0, pieces.length).forEach(i -> text.append(pieces[i]));
      ReadOptions how = options[random.nextInt(options.length)];
      Fields named = how.header() ? ID : Fields.key("2");
      Fields fields = random.nextBoolean() ? named : Fields.WHOLE_RECORD;
      Set<String> outcomes = outcomes(text.toString(), how, fields);
      // A table with two faults may be refused for either.
      if (outcomes.stream().anyMatch(outcome -> outcome.startsWith("["))) {
        assertThat(outcomes).as(text.toString()).hasSize(1);
        read++;
      }
    }
    assertThat(read).isGreaterThan(500);
  }

  private String outcome(String text, ReadOptions options, Fields fields) throws IOException {
    Set<String> outcomes = outcomes(text, options, fields);
    assertThat(outcomes).hasSize(1);
    return outcomes.iterator().next();
  }

  /** What comes of a file, and of its bytes in a pipe, fast or slow. */
  private Set<String> outcomes(String text, ReadOptions options, Fields fields) throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), text);
    Set<String> outcomes = new HashSet<>(Set.of(outcome(Input.of(file), options, fields)));
    for (int piece : new int[] {1 + text.length() / 1000, 7, Integer.MAX_VALUE}) {
      InputStream pipe = Reading.trickle(text.getBytes(UTF_8), piece);
      outcomes.add(outcome(Input.of(file.toString(), pipe), options, fields));
    }
    return outcomes;
  }

  private static String outcome(Input input, ReadOptions options, Fields fields) {
    try {
      Reading reading = Reading.of(List.of(input), options, fields);
      return "" + reading.columns() + reading.keys() + reading.lines() + reading.text();
    } catch (RecordException refused) {
      return String.valueOf(refused.getMessage());
    }
  }

  @ParameterizedTest
  @CsvSource({"'id,v', 1, '1,x'", "'id,v', 50000, '1,x'", "id, 0, 1", "'id,v', 0, '1,\"x;\"'"})
  void aPipeGivesItsFirstRowWithoutWaitingForMore(String header, int padding, String row) {
    String text = header + "v".repeat(padding) + "\n" + row + "\n2,y\n";
    var pipe = new ByteArrayInputStream(text.getBytes(UTF_8));
    InputStream firstRows =
        new FilterInputStream(pipe) {
          @Override
          public int read(byte[] bytes, int offset, int length) {
            return pipe.read(bytes, offset, 1);
          }
        };
    List<Input> inputs = List.of(Input.of("a.csv", firstRows));
    try (RecordReader reader = RecordReader.open(inputs, ReadOptions.DEFAULTS, ID)) {
      assertThat(reader.read(new Chunk())).isTrue();
      assertThat(pipe.available()).isEqualTo("2,y\n".length());
    }
  }

  @Test
  void aWideHeaderIsFoundUnderTitlesThatHoldTheKeysName() throws IOException {
    String table = "v".repeat(10_000) + ",id\nx,1\n";
    List<Input> inputs = files("ID\n\n" + table, table);
    assertThat(Reading.of(inputs, ReadOptions.DEFAULTS, ID).text()).isEqualTo(table + "x,1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name\nann\nid\nbob\n", "a,b,c\n1,,\n2,,\nid,x,y\n3,,\n"})
  void aValueThatIsTheKeysNameIsNoHeader(String text) {
    assertThatThrownBy(() -> Reading.of("a.csv", text, ID))
        .hasMessageStartingWith("a.csv has no column 'id'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,,\n1,a,b\n2,c,d\n", "id,,\n1,,\n2,,\n3,a,b\n4,c,d\n"})
  void aHeaderWithUnnamedColumnsIsNoTitle(String text) {
    assertThat(Reading.of("a.csv", text, Fields.WHOLE_RECORD).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,,\nann,a,b\nbob,c,d\n",
        "tags\nred\nblue\na;b\nc;d\ne;f\ng;h\n",
        "tags\nred\na;b;c\nd;e;f\ng;h;i\n",
        "tags\na;b;c\nd;e;f\ng;h\n",
        "place\nRome, Lazio, Italy\nGraz, Styria, Austria\nLyon, Rhone, France\n"
      })
  void rowsThatOnlyMightBeTitlesAreRefusedUntilTheHeaderIsStated(String text) {
    assertThatThrownBy(() -> Reading.of("a.csv", text, Fields.WHOLE_RECORD))
        .hasMessageEndingWith("--header-line");
    List<Input> inputs = List.of(Reading.input("a.csv", text));
    assertThat(Reading.of(inputs, headerOn(1), Fields.WHOLE_RECORD).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Staff\n", "Staff\nMarch\n\n"})
  void titlesAboveAWideTableOfTextAreDropped(String titles) {
    String table = "name,city,role\nann,Rome,cook\nbob,Oslo,\n";
    assertThat(Reading.of("a.csv", titles + table, Fields.WHOLE_RECORD).text()).isEqualTo(table);
  }

  @Test
  void noRowUnderAHeaderVanishes() {
    Random random = new Random(11);
    String[] headers = {"id", "id,,", "id,v", "id;v;w", ",id"};
    String[] values = {"", "ann", "7", "a;b", "1;2", "x|y", "\"p,q\""};
    int read = 0;
    for (int table = 0; table < 5000; table++) {
      String header = headers[random.nextInt(headers.length)];
      List<String> rows = new ArrayList<>();
      for (int row = random.nextInt(8); row >= 0; row--) {
        String first = values[1 + random.nextInt(values.length - 1)];
        rows.add(
            first + ("," + values[random.nextInt(values.length)]).repeat(random.nextInt(3)) + "\n");
      }
      try {
        String text = header + "\n" + String.join("", rows);
        assertThat(Reading.of("a.csv", text, Fields.WHOLE_RECORD).text()).contains(rows);
        read++;
      } catch (RecordException refused) {
        assertThat(refused).hasMessageContaining("header");
      }
    }
    assertThat(read).isGreaterThan(4000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,v\n", "id,v\r\n", "\uFEFFid,v\n", "\"id\",\"v\"\n", "\nid,v\n"})
  void aRepeatedHeaderIsNoRow(String repeat) {
    assertThat(Reading.of("a.csv", "id,v\n1,x\n" + repeat + "id,y\n", ID).text())
        .isEqualTo("id,v\n1,x\nid,y\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v,id,w", "ID,V,W", "w,id"})
  void anotherHeaderAmongTheRowsIsRefused(String other) {
    assertThatThrownBy(() -> Reading.of("a.csv", "id,v,w\n1,x,y\n" + other + "\nx,2\n", ID))
        .hasMessageStartingWith("a.csv, line 3 is a header unlike the first");
  }

  @Test
  void inOneColumnTheNameIsAValueToo() {
    assertThat(Reading.of("a.csv", "id\na\nid\n", ID).keys()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3,c\n", "3,a\n", "a,1\n"})
  void filesWhoseFirstRowsMayBeDataAreRefused(String firstRow) throws IOException {
    List<Input> files = files("1,a\n2,b\n", firstRow + "2,b\n");
    List<Input> pipes =
        List.of(Reading.input("a.csv", "1,a\n2,b\n"), Reading.input("b.csv", firstRow + "2,b\n"));
    for (List<Input> inputs : List.of(files, pipes)) {
      assertThatThrownBy(() -> Reading.of(inputs, ReadOptions.DEFAULTS, Fields.WHOLE_RECORD))
          .hasMessageContainingAll("start with different rows", "--no-header");
    }
  }

  @Test
  void filesThatAddColumnsOrStateTheirHeadersAreMatchedByName() throws IOException {
    List<Input> growing = files("a,b\n1,2\n", "c,b,a\n5,4,3\n");
    assertThat(Reading.of(growing, ReadOptions.DEFAULTS, Fields.WHOLE_RECORD).text())
        .isEqualTo("a,b,c\n1,2,\n3,4,5\n");
    assertThat(
            Reading.of(files("a,b\n1,2\n", "a,c\n3,4\n"), headerOn(1), Fields.WHOLE_RECORD).text())
        .isEqualTo("a,b,c\n1,2,\n3,,4\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"Hi\t1\nx\t2\ny\t3",
        "\"Hi\t1\n\"Ho\t2\n\"Hu\t3\n",
        "\"Hi\t1\nx\t2\n5\" disk\t3\n",
        "\"Hi\" she said\t1\n\"a\nb\"\t2\n\"c\td\"\t3\n"
      })
  void inTsvAQuoteThatNoPartnerClosesIsText(String rows) {
    for (int piece : new int[] {1, 1000}) {
      Input input = Input.of("a.tsv", Reading.trickle(("v\tid\n" + rows).getBytes(UTF_8), piece));
      assertThat(Reading.of(List.of(input), ReadOptions.DEFAULTS, ID).keys())
          .containsExactly("[\"1\"]", "[\"2\"]", "[\"3\"]");
    }
  }

  @Test
  void inTsvABrokenCellOfSeveralLinesIsNotCutIntoRows() {
    assertThat(Reading.of("a.tsv", "id\tv\n1\t\"a\nb \\\"c\\\"\"\n2\tx\n", ID).keys())
        .map(key -> key.replaceAll(":.*", ""))
        .containsExactly("UNREADABLE", "[\"2\"]");
  }

  @Test
  void inTsvAQuoteSwallowsNoMoreThanARecordMayHold() {
    String row = "x".repeat(1 << 20) + "\t2\n";
    Reading reading = Reading.of("a.tsv", "v\tid\na\t0\n\"Hi\t1\n" + row.repeat(20), ID);
    assertThat(reading.lines()).hasSize(22).endsWith(23L);
  }

  @Test
  void theRowsThatAQuoteHeldBackComeInChunksOfTheUsualSize() {
    int rows = 300_000;
    Input input =
        Reading.input("a.tsv", "v\tid\na\t0\n\"Hi\t1\n" + "x\t2\n".repeat(rows - 3) + "y\t3");
    try (RecordReader reader = RecordReader.open(List.of(input), ReadOptions.DEFAULTS, ID)) {
      Chunk chunk = new Chunk();
      int read = 0;
      while (reader.read(chunk)) {
        assertThat(chunk.line(0)).isEqualTo(read + 2);
        assertThat(chunk.size()).isLessThan(100_000);
        read += chunk.size();
      }
      assertThat(read).isEqualTo(rows);
    }
  }

  @Test
  void inTsvQuotesAroundWholeRowsAreUnreadableUntilTheirMeaningIsStated() {
    String text = "id\tv\n1\t\"Hi\n2\tx\n3\t5\"\n";
    assertThat(Reading.of("a.tsv", text, ID).keys())
        .singleElement()
        .asString()
        .startsWith("UNREADABLE")
        .endsWith("state --no-quotes or --quotes");
    assertThat(keysWithQuotes(text, false)).containsExactly("[\"1\"]", "[\"2\"]", "[\"3\"]");
    assertThat(keysWithQuotes(text, true)).containsExactly("[\"1\"]");
    assertThat(Reading.of("a.tsv", "a\tb\tid\n\"\t\"\t1\n", ID).keys().get(0))
        .startsWith("UNREADABLE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1\t\"Hi\n5\"\tx\n", "1\t\"Hi\n5\"\t\n"})
  void inTsvQuotesInTwoColumnsDoNotJoinTwoRows(String rows) {
    for (boolean header : new boolean[] {true, false}) {
      List<Input> inputs = List.of(Reading.input("a.tsv", "id\tv\n" + rows));
      ReadOptions options = new ReadOptions(null, null, header, UTF_8);
      assertThat(Reading.of(inputs, options, Fields.WHOLE_RECORD).keys())
          .last()
          .asString()
          .endsWith("state --no-quotes or --quotes");
    }
  }

  private static List<String> keysWithQuotes(String text, boolean quotes) {
    ReadOptions options = ReadOptions.DEFAULTS.withQuotes(quotes);
    return Reading.of(List.of(Reading.input("a.tsv", text)), options, ID).keys();
  }

  private static ReadOptions headerOn(int line) {
    return new ReadOptions(null, null, true, UTF_8, line, null, ZstdWindow.WIDEST);
  }

  private List<Input> files(String one, String other) throws IOException {
    return Input.all(
        List.of(
            Files.writeString(directory.resolve("a.csv"), one),
            Files.writeString(directory.resolve("b.csv"), other)));
  }
}
