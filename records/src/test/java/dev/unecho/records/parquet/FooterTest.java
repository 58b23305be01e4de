package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unecho.records.Chunk;
import dev.unecho.records.Fields;
import dev.unecho.records.Input;
import dev.unecho.records.RecordException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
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
  private static final int LONG_GROUPS = 700;
  private static final int SMALL_HEAP_BYTES = 24 << 20;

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
  void tooLongANoteIsRefused() throws IOException {
    byte[] wordy = write(1, 0, Map.of("note", "x".repeat(32 << 20)), folder);

    assertThatThrownBy(() -> OneColumn.read(wordy)).hasMessageContainingAll("notes", "32 MiB");
  }

  @Test
  void aFooterLargerThanTheHeapIsWrittenAndRead() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process run =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx" + SMALL_HEAP_BYTES,
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(run.getInputStream().readAllBytes(), UTF_8);

    assertThat(run.waitFor()).as(said).isZero();
    assertThat(said).endsWith(LONG_GROUPS + " rows");
    byte[] file = Files.readAllBytes(folder.resolve("long.parquet"));
    assertThat(Plain.intAt(file, file.length - ParquetFile.TRAILER_BYTES))
        .isGreaterThan(SMALL_HEAP_BYTES);
  }

  /** Long names make a long footer quickly, since each row group repeats them. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Path file = folder.resolve("long.parquet");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      write(schema(10, "c".repeat(4000)), LONG_GROUPS, Map.of(), folder, out);
    }
    long rows = 0;
    try (var reader = new ParquetReader(Input.all(List.of(file)), Fields.WHOLE_RECORD, folder)) {
      for (Chunk chunk = new Chunk(); reader.read(chunk); ) {
        rows += chunk.size();
      }
    }
    System.out.print(rows + " rows");
  }

  private static InputStream from(byte[] file, long position) {
    return new ByteArrayInputStream(file, (int) position, file.length);
  }

  private static MessageType schema(int columns, String prefix) {
    List<Type> fields =
        IntStream.range(0, columns)
            .<Type>mapToObj(i -> Types.required(PrimitiveTypeName.INT64).named(prefix + i))
            .toList();
    return new MessageType("m", fields);
  }

  private static byte[] write(int columns, int groups, Map<String, String> notes, Path directory)
      throws IOException {
    var bytes = new ByteArrayOutputStream();
    write(schema(columns, "c"), groups, notes, directory, bytes);
    return bytes.toByteArray();
  }

  /** Each group has one row, with the group's number in every column. */
  private static void write(
      MessageType schema, int groups, Map<String, String> notes, Path directory, OutputStream out)
      throws IOException {
    var stream = new ParquetStream(out, schema, notes, directory);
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
  }
}
