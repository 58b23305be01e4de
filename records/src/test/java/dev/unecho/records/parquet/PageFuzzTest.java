package dev.unecho.records.parquet;

import static org.apache.parquet.format.Encoding.BIT_PACKED;
import static org.apache.parquet.format.Encoding.BYTE_STREAM_SPLIT;
import static org.apache.parquet.format.Encoding.DELTA_BINARY_PACKED;
import static org.apache.parquet.format.Encoding.DELTA_BYTE_ARRAY;
import static org.apache.parquet.format.Encoding.DELTA_LENGTH_BYTE_ARRAY;
import static org.apache.parquet.format.Encoding.PLAIN;
import static org.apache.parquet.format.Encoding.RLE;
import static org.apache.parquet.format.Encoding.RLE_DICTIONARY;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.Fuzzer;
import dev.unecho.records.RecordException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages of three rows, in each encoding, whole and damaged. */
public class PageFuzzTest {
  private static final int ROWS = 3;

  /** Blocks of 128 in 4 parts, and 3 numbers. Then the first, the step, and widths of zero. */
  private static final String DELTAS = "8001 04 03";

  private static final String NO_BITS = "00000000";
  private static final String ONE_TWO_THREE = DELTAS + "02 02" + NO_BITS;

  private record Sample(
      Type type, FieldRepetitionType repetition, int entries, byte[] pages, String values) {}

  private interface Pages {
    OneColumn addTo(OneColumn column) throws IOException;
  }

  private static Sample sample(
      Type type, FieldRepetitionType repetition, int entries, String values, Pages pages)
      throws IOException {
    byte[] bytes = pages.addTo(new OneColumn(type, repetition)).pages();
    return new Sample(type, repetition, entries, bytes, values);
  }

  private static Sample required(Type type, Encoding encoding, String body, String values)
      throws IOException {
    return sample(type, REQUIRED, ROWS, values, column -> column.first(ROWS, encoding, body));
  }

  private static List<Sample> samples() throws IOException {
    String sharing = DELTAS + "00 02" + NO_BITS + DELTAS + "02 00" + NO_BITS + "616263";
    return List.of(
        required(Type.BOOLEAN, PLAIN, "05", "true false true"),
        required(Type.BOOLEAN, RLE, "04000000 0401 0200", "true true false"),
        required(Type.INT64, DELTA_BINARY_PACKED, ONE_TWO_THREE, "1 2 3"),
        required(Type.FLOAT, BYTE_STREAM_SPLIT, "000000 000000 800040 3f4040", "1.0 2.0 3.0"),
        required(Type.FIXED_LEN_BYTE_ARRAY, BYTE_STREAM_SPLIT, "616263 646566", "ad be cf"),
        required(Type.BYTE_ARRAY, DELTA_BYTE_ARRAY, sharing, "a ab abc"),
        required(
            Type.BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY, ONE_TWO_THREE + "616262636363", "a bb ccc"),
        sample(
            Type.INT96,
            OPTIONAL,
            ROWS,
            "null 1970-01-02T00:00:00.000000001 null",
            column -> column.first(ROWS, PLAIN, BIT_PACKED, "40 0100000000000000 8d3d2500")),
        sample(
            Type.INT32,
            REPEATED,
            4,
            "[7,8] [] [9]",
            column ->
                column
                    .first(1, PLAIN, BIT_PACKED, "00 80 07000000")
                    .first(0, PLAIN, "")
                    .first(3, PLAIN, "02000000 0301 02000000 0305 08000000 09000000")),
        sample(
            Type.BYTE_ARRAY,
            OPTIONAL,
            ROWS,
            "b null c",
            column ->
                column
                    .dictionary(2, "01000000 61 01000000 62")
                    .second(1, RLE_DICTIONARY, "0201", "02 03 01")
                    .second(1, RLE_DICTIONARY, "0200", "")
                    .second(1, PLAIN, "0201", "01000000 63")));
  }

  @Test
  void everyEncodingIsReadAndCopied() throws IOException {
    for (Sample sample : samples()) {
      byte[] file =
          new OneColumn(sample.type(), sample.repetition())
              .raw(sample.pages())
              .file(ROWS, sample.entries());

      assertThat(values(file)).isEqualTo(sample.values());
      assertThat(values(OneColumn.copy(file, 0, 1, 2))).isEqualTo(sample.values());
    }
  }

  private static String values(byte[] file) {
    return OneColumn.read(file).stream()
        .map(row -> row.replaceAll("^\\{\"v\":|[\"}]", ""))
        .collect(Collectors.joining(" "));
  }

  /** Each of these pages has three entries. The dictionary has two numbers. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "ids that are cut short,     INT32,      REQUIRED, RLE_DICTIONARY,      08 03 01",
    "no ids,                     INT32,      REQUIRED, RLE_DICTIONARY,      ''",
    "a run of billions,          INT32,      REQUIRED, RLE_DICTIONARY,      08 ffffff7f 01",
    "a run's header cut short,   INT32,      REQUIRED, RLE_DICTIONARY,      08 ff",
    "no booleans,                BOOLEAN,    REQUIRED, PLAIN,               ''",
    "billions of booleans,       BOOLEAN,    REQUIRED, RLE,                 04000000 ffffff7f",
    "a level too high,           BOOLEAN,    OPTIONAL, PLAIN,               02000000 0609 07",
    "a list without a start,     BOOLEAN,    REPEATED, PLAIN, 02000000 0301 02000000 0601 07",
    "billions of deltas,         INT32,      REQUIRED, DELTA_BINARY_PACKED, 8001 04 ffffffff03 02",
    "deltas that are cut short,  INT32,      REQUIRED, DELTA_BINARY_PACKED, 8001 04 03 02",
    "a negative length,          BYTE_ARRAY, REQUIRED, PLAIN,               00000000 f8ffffff",
    "a vast shared beginning,    BYTE_ARRAY, REQUIRED, DELTA_BYTE_ARRAY,"
        + " 8001 04 03 f0ffffff0f 00 00000000 8001 04 03 02 00 00000000 616263",
    "values of another width,    FIXED_LEN_BYTE_ARRAY, REQUIRED, DELTA_LENGTH_BYTE_ARRAY,"
        + " 8001 04 03 02 02 00000000 616262636363"
  })
  @Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
  void aDamagedPageIsRefused(
      String damage, Type type, FieldRepetitionType repetition, Encoding encoding, String body)
      throws IOException {
    OneColumn column = new OneColumn(type, repetition);
    if (encoding == RLE_DICTIONARY) {
      column.dictionary(2, "07000000 08000000");
    }

    assertRefused(column.first(ROWS, encoding, body).file(ROWS, ROWS), 2);
  }

  @Test
  @Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
  void aHeaderThatLeadsBackToItselfIsRefused() throws IOException {
    var header = new PageHeader(PageType.INDEX_PAGE, 0, -1);
    var stored = new ByteArrayOutputStream();
    Util.writePageHeader(header, stored);
    header.setCompressed_page_size(-stored.size());

    assertRefused(new OneColumn(Type.INT32, REQUIRED).page(header, "").file(ROWS, ROWS), 0);
  }

  @Test
  void aGroupThatUnderstatesItsRowsIsRefused() throws IOException {
    OneColumn flat = new OneColumn(Type.BOOLEAN, REQUIRED).first(ROWS, PLAIN, "05");
    OneColumn lists =
        new OneColumn(Type.BOOLEAN, REPEATED).first(ROWS, PLAIN, "02000000 0600 02000000 0600");

    for (int rows : new int[] {-1, 0, 2}) {
      assertRefused(flat.file(rows, ROWS), 1);
      assertRefused(lists.file(rows, ROWS), 1);
    }
  }

  @Test
  void aListOfBillionsIsRefused() throws IOException {
    int entries = 1 << 30;
    String body = "08000000 0200 feffffff07 01 06000000 8080808008 01 00";
    OneColumn list = new OneColumn(Type.INT64, REPEATED).dictionary(1, "0123456789abcdef");
    byte[] file = list.first(entries, RLE_DICTIONARY, body).file(1, entries);

    assertThatThrownBy(() -> OneColumn.read(file)).hasMessageContaining("16 MiB");
    assertThatThrownBy(() -> OneColumn.copy(file, 0)).hasMessageContaining("16 MiB");
  }

  private static void assertRefused(byte[] file, int copiedRow) {
    ThrowingCallable copy = () -> OneColumn.copy(file, copiedRow);
    for (ThrowingCallable use : List.of(() -> OneColumn.read(file), copy)) {
      assertThatThrownBy(use)
          .isInstanceOf(RecordException.class)
          .hasMessageStartingWith("file cannot be read as Parquet")
          .hasMessageNotContaining("null");
    }
  }

  @Test
  void anyPagesAreRefusedOrCopiedFaithfully(@TempDir Path folder) throws Exception {
    List<byte[]> inputs = new ArrayList<>();
    for (Sample sample : samples()) {
      var input = new ByteArrayOutputStream();
      input.write(sample.type().ordinal());
      input.write(sample.repetition().ordinal());
      input.write(sample.entries());
      input.write(sample.pages());
      inputs.add(input.toByteArray());
    }
    Fuzzer.run(getClass(), 1000, folder, inputs);
  }

  /** The input is a byte each for the type, the repetition and the entries, and then pages. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length < 3) {
      return;
    }
    byte[] file =
        new OneColumn(Type.values()[input[0] & 7], FieldRepetitionType.values()[(input[1] & 3) % 3])
            .raw(Arrays.copyOfRange(input, 3, input.length))
            .file(ROWS, input[2]);
    List<String> rows;
    try {
      rows = OneColumn.read(file);
    } catch (RecordException refused) {
      assertThat(refused).hasMessageStartingWith("file cannot be read as Parquet");
      return;
    }
    assertThat(rows).hasSize(ROWS);
    assertThat(OneColumn.read(OneColumn.copy(file, 1, 2))).isEqualTo(rows.subList(1, ROWS));
  }
}
