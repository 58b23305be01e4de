package dev.unecho.records.parquet;

import static dev.unecho.records.parquet.OneColumn.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.TemporaryFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Reads what Spark's library writes and DuckDB does not: many pages with checksums, in both
 * versions, shared prefixes, and dictionaries that fill up.
 */
class ParquetJavaTest {
  private static final int ROWS = 10_000;
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int64 n; optional binary word (STRING); required boolean odd;
            repeated int32 list; required fixed_len_byte_array(2) pair; optional double none;
          }""");

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0,true", "PARQUET_1_0,false", "PARQUET_2_0,true", "PARQUET_2_0,false"})
  void rowsAreReadAndCopied(WriterVersion version, boolean dictionary) throws IOException {
    byte[] file =
        write(
            ParquetProperties.builder()
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withDictionaryPageSize(4096)
                .withPageRowCountLimit(700)
                .build());
    byte[] copy = OneColumn.copy(file, someRows().toArray());

    assertThat(read(file)).isEqualTo(spell(IntStream.range(0, ROWS)));
    assertThat(read(copy)).isEqualTo(spell(someRows()));
  }

  private static IntStream someRows() {
    return IntStream.range(0, ROWS).filter(row -> row % 7 > 0 && row / 1000 != 5);
  }

  /** Few at first, and then enough to fill the copy's dictionary too. */
  private static String word(int row) {
    return "a long beginning that all words share, é".repeat(8) + (row < 4000 ? row % 9 : row);
  }

  private static List<String> spell(IntStream rows) {
    return rows.mapToObj(
            row ->
                "{\"n\":%d,\"word\":%s,\"odd\":%b,\"list\":%s,\"pair\":\"%d\",\"none\":null}"
                    .formatted(
                        -3L * row,
                        row % 5 == 0 ? "null" : '"' + word(row) + '"',
                        row % 2 == 1,
                        row % 3 == 0 ? "[]" : "[" + row + ",7]",
                        10 + row % 90))
        .toList();
  }

  private static void writeRow(int row, List<org.apache.parquet.column.ColumnWriter> columns) {
    columns.get(0).write(-3L * row, 0, 0);
    if (row % 5 == 0) {
      columns.get(1).writeNull(0, 0);
    } else {
      columns.get(1).write(Binary.fromString(word(row)), 0, 1);
    }
    columns.get(2).write(row % 2 == 1, 0, 0);
    if (row % 3 == 0) {
      columns.get(3).writeNull(0, 0);
    } else {
      columns.get(3).write(row, 0, 1);
      columns.get(3).write(7, 1, 1);
    }
    columns.get(4).write(Binary.fromString(Integer.toString(10 + row % 90)), 0, 0);
    columns.get(5).writeNull(0, 0);
  }

  private static byte[] write(ParquetProperties properties) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var file = new ParquetStream(bytes, SCHEMA, Map.of(), TemporaryFile.defaultDirectory());
    var pages = new ColumnChunkPageWriteStore(new Snappy(), SCHEMA, properties.getAllocator(), 64);
    ColumnWriteStore values = properties.newColumnWriteStore(SCHEMA, pages);
    var columns = SCHEMA.getColumns().stream().map(values::getColumnWriter).toList();
    for (int row = 0; row < ROWS; row++) {
      writeRow(row, columns);
      values.endRecord();
    }
    values.flush();
    file.writeGroup(ROWS, pages::flushToFileWriter);
    file.finish();
    return bytes.toByteArray();
  }

  private static final class Snappy implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      var bytes = new ByteArrayOutputStream();
      page.writeAllTo(bytes);
      return BytesInput.from(PageCodec.deflate(getCodecName(), bytes.toByteArray()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
  }
}
