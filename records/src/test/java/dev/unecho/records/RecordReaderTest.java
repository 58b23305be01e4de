package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordReaderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "a.JSONL.gz, false, NDJSON",
    "a.csv.zst, false, CSV",
    "a.tsv, true, TSV",
    "a.log, true, NDJSON",
    "a.log, false, LINES",
    "csv, false, LINES"
  })
  void theFormatFollowsTheExtensionThenTheOptions(String name, boolean keyed, Format expected) {
    Fields fields = keyed ? Fields.key("id") : Fields.WHOLE_RECORD;
    assertThat(ReadOptions.DEFAULTS.formatOf(List.of(Reading.input(name, "")), fields))
        .isEqualTo(expected);
  }

  @Test
  void badInputsAreRefusedBeforeAnyIsRead() throws IOException {
    Path lines = Files.writeString(directory.resolve("a.txt"), "a\n");
    assertThatThrownBy(() -> open(lines, directory.resolve("b.txt")))
        .hasMessageEndingWith("b.txt: no such file or directory");
    assertThatThrownBy(() -> open(lines, directory)).hasMessageContaining("is a directory");
    assertThatThrownBy(() -> open(Path.of("a.csv"), Path.of("b.json")))
        .hasMessageStartingWith("b.json is ndjson, but an earlier input is csv");
  }

  @Test
  void readsLargeFilesWholeAndCountsTheirBytes() throws IOException {
    Path file = Files.writeString(directory.resolve("a.txt"), "0123456789\n".repeat(100_000));
    try (RecordReader reader = open(file, file)) {
      Chunk chunk = new Chunk();
      long records = 0;
      while (reader.read(chunk)) {
        assertThat(chunk.where(0)).isEqualTo(file + ", line " + (records % 100_000 + 1));
        records += chunk.size();
      }
      assertThat(records).isEqualTo(200_000);
      assertThat(reader.bytesRead()).isEqualTo(reader.totalBytes()).isEqualTo(2_200_000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD"})
  void readsJoinedCompressedStreamsFromASlowPipe(Compression compression) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (String part : List.of("a\n", "b\n")) {
      try (OutputStream out = compression.compress(joined)) {
        out.write(part.getBytes(UTF_8));
      }
    }
    assertThat(read("pipe", joined.toByteArray(), UTF_8).text()).isEqualTo("a\nb\n");
    byte[] truncated = Arrays.copyOf(joined.toByteArray(), joined.size() - 5);
    assertThatThrownBy(() -> read("pipe", truncated, UTF_8))
        .hasMessageStartingWith("cannot read pipe: ");
  }

  @ParameterizedTest
  @CsvSource({"a.txt, NONE", "a.json, NONE", "a.csv, NONE", "a.csv, GZIP", "a.json, ZSTD"})
  @Timeout(60)
  void handsOverWhatALivePipeHas(String name, Compression compression) throws IOException {
    Pipe pipe = Pipe.open();
    try (OutputStream out = compression.compress(Channels.newOutputStream(pipe.sink()))) {
      out.write((name.endsWith("csv") ? "a,b\n" : "").getBytes(UTF_8));
      out.write("{\"a\":1,\"b\":2}\n".getBytes(UTF_8));
      out.flush();
      Input input = Input.of(name, Channels.newInputStream(pipe.source()));
      RecordReader reader =
          RecordReader.open(List.of(input), ReadOptions.DEFAULTS, Fields.WHOLE_RECORD);
      Chunk chunk = new Chunk();
      assertThat(reader.read(chunk)).isTrue();
      assertThat(chunk.size()).isOne();
      assertThat(reader.totalBytes()).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, é€", "UTF-16LE, é😀", "Shift_JIS, 表"})
  void otherEncodingsAreKeyedAsTextAndWrittenBack(Charset encoding, String text) {
    byte[] file = ("id\n" + text + "\n").getBytes(encoding);
    Reading reading = read("a.csv", file, encoding);
    assertThat(reading.keys()).containsExactly("[\"" + text + "\"]");
    assertThat(reading.output()).isEqualTo(file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ",",
        "\n",
        ",{'a':",
        ", 7",
        ",{'a':[2]",
        ",{'a':'[x]",
        ",\n[{'a':2}]",
        "]\n[{'a':2}"
      })
  void anArrayThatIsCutShortFails(String end) {
    String text = ("[{'a':1}" + end).replace('\'', '"');
    assertThatThrownBy(() -> Reading.of("a.json", text, Fields.WHOLE_RECORD))
        .hasMessageMatching("a.json is cut short: the array that opens on line [12] lacks .*");
  }

  @Test
  void aBrokenLastRecordThatTakesTheClosingBracketIsOnlyUnreadable() {
    assertThat(Reading.of("a.json", "[{\"a\":1},{\"a\":[2}]", Fields.key("a")).keys())
        .map(key -> key.replaceAll(":.*", ""))
        .containsExactly("[1]", "UNREADABLE");
  }

  @Test
  void aZstdWindowIsReadUpToItsLimit() throws IOException {
    assertThat(read("a.zst", withZstdWindow(27), UTF_8).text()).isEqualTo("a\n");
    assertThatThrownBy(() -> read("a.zst", withZstdWindow(28), UTF_8))
        .hasMessageStartingWith("a.zst has a zstd window over the limit of 128 MiB");
  }

  @Test
  void theWidestWindowIsFoundByContentAndBindsLaterFrames() throws IOException {
    Path joined = Files.write(directory.resolve("joined"), withZstdWindow(25));
    Files.write(joined, withZstdWindow(26), StandardOpenOption.APPEND);
    List<Input> inputs = Input.all(List.of(Files.writeString(directory.resolve("a"), "a"), joined));

    ZstdWindow window = ZstdWindow.allowedFor(inputs, 25L << 20);

    assertThat(window.takeFrom(25 << 20)).isEqualTo(1 << 20);
    ReadOptions options = ReadOptions.DEFAULTS.withZstdWindow(window);
    assertThatThrownBy(() -> Reading.of(inputs, options, Fields.WHOLE_RECORD))
        .hasMessageContaining("joined has a zstd window over the 32 MiB that --memory leaves");
  }

  private static byte[] withZstdWindow(int log) throws IOException {
    var stored = new ByteArrayOutputStream();
    try (OutputStream out = new ZstdOutputStreamNoFinalizer(stored).setWindowLog(log)) {
      out.write("a\n".getBytes(UTF_8));
      // A frame whose whole length is known needs no more window than that.
      out.flush();
    }
    return stored.toByteArray();
  }

  @Test
  void aWrongEncodingIsNamed() {
    assertThatThrownBy(() -> read("a.csv", "\uFEFFid\n".getBytes(UTF_16LE), UTF_8))
        .hasMessage("a.csv is not UTF-8; state --encoding UTF-16");
    assertThatThrownBy(() -> read("a.txt", "é\n".getBytes(UTF_8), Charset.forName("US-ASCII")))
        .hasMessage("a.txt is not US-ASCII; state its --encoding");
  }

  @ParameterizedTest
  @CsvSource({
    "45717.375, 45718, spreadsheet-days",
    "20250301, 20250302, uuuuMMdd",
    "20250301090000, 20250301090005, uuuuMMddHHmmss"
  })
  void datesThatLookLikeEpochNumbersNeedAFormat(String first, String second, String format) {
    Fields fields = Fields.key("k").withTime("t");
    String text = "k,t\na," + first + "\na," + second + "\n";
    assertThatThrownBy(() -> Reading.of("a.csv", text, fields))
        .hasMessageContainingAll(first, "--time-format " + format + ",");
    assertThat(Reading.of("a.csv", text, fields.withTimeFormat(format)).keys())
        .containsExactly("[\"a\"]", "[\"a\"]");
    assertThat(Reading.of("a.csv", text + "a,7\n", fields).keys()).hasSize(3);
  }

  private static RecordReader open(Path... paths) {
    return RecordReader.open(Input.all(List.of(paths)), ReadOptions.DEFAULTS, Fields.WHOLE_RECORD);
  }

  private static Reading read(String name, byte[] bytes, Charset encoding) {
    return Reading.of(
        List.of(Input.of(name, Reading.trickle(bytes, 1))),
        new ReadOptions(null, null, true, encoding),
        Fields.WHOLE_RECORD);
  }
}
