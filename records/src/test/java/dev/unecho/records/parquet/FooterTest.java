package dev.unecho.records.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.RecordException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterTest {
  /** Enough for both the indexes and the footer to leave memory. */
  private static final int GROUPS = 100;

  private static final int COLUMNS = 100;

  @TempDir Path folder;

  @Test
  void aFooterThatWaitedOnDiskFindsEveryPageAndIndex() throws IOException {
    byte[] file = write(COLUMNS, GROUPS, Map.of("note", "kept"), folder);

    int end = file.length - ParquetFile.TRAILER_BYTES;
    FileMetaData footer = Util.readFileMetaData(from(file, end - Plain.intAt(file, end)));
    assertThat(footer.getNum_rows()).isEqualTo(GROUPS);
    assertThat(footer.getKey_value_metadata()).anyMatch(note -> note.getValue().equals("kept"));
    List<String> rows = OneColumn.read(file);
    assertThat(rows).hasSize(GROUPS);
    for (int group = 0; group < GROUPS; group++) {
      ColumnChunk last = footer.getRow_groups().get(group).getColumns().get(COLUMNS - 1);
      var bounds = Util.readColumnIndex(from(file, last.getColumn_index_offset()));
      var pages = Util.readOffsetIndex(from(file, last.getOffset_index_offset()));
      assertThat(rows.get(group)).endsWith(":" + group + "}");
      assertThat(bounds.getMax_values().get(0).get()).isEqualTo((byte) group);
      assertThat(pages.getPage_locations().get(0).getOffset())
          .isEqualTo(last.getMeta_data().getData_page_offset());
    }
  }

  @Test
  void onlyALargeFooterNeedsTheTemporaryDirectory() throws IOException {
    Path absent = folder.resolve("absent");

    assertThat(OneColumn.read(write(COLUMNS, 2, Map.of(), absent))).hasSize(2);
    assertThatThrownBy(() -> write(COLUMNS, GROUPS, Map.of(), absent))
        .isInstanceOf(RecordException.class)
        .hasMessageContaining("footer in " + absent);
  }

  @Test
  void tooManyColumnsOrTooLongANoteAreRefused() throws IOException {
    byte[] wide = write(4001, 0, Map.of(), folder);
    byte[] wordy = write(1, 0, Map.of("note", "x".repeat(32 << 20)), folder);

    assertThat(OneColumn.read(write(4000, 1, Map.of(), folder))).hasSize(1);
    assertThatThrownBy(() -> OneColumn.read(wide)).hasMessageContainingAll("4001 columns", "4000");
    assertThatThrownBy(() -> OneColumn.read(wordy)).hasMessageContainingAll("notes", "32 MiB");
  }

  private static InputStream from(byte[] file, long position) {
    return new ByteArrayInputStream(file, (int) position, file.length);
  }

  /** Each group has one row, with the group's number in every column. */
  private static byte[] write(int columns, int groups, Map<String, String> notes, Path directory)
      throws IOException {
    List<Type> fields =
        IntStream.range(0, columns)
            .<Type>mapToObj(i -> Types.required(PrimitiveTypeName.INT64).named("c" + i))
            .toList();
    MessageType schema = new MessageType("m", fields);
    var bytes = new ByteArrayOutputStream();
    var stream = new ParquetStream(bytes, schema, notes, directory);
    var writers = new RowGroupWriter(schema, CompressionCodecName.SNAPPY, stream).columns();
    for (int group = 0; group < groups; group++) {
      int number = group;
      stream.writeGroup(
          1,
          file -> {
            for (ColumnWriter column : writers) {
              column.addPresent(0);
              column.put(number);
              column.moveTo(file);
            }
          });
    }
    stream.finish();
    return bytes.toByteArray();
  }
}
