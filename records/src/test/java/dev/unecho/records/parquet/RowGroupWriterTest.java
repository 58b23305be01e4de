package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.RecordWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowGroupWriterTest {
  @Test
  void oneRowDoesNotFillAGroupHoweverManyColumnsItHas(@TempDir Path folder) throws IOException {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    while (columns.size() < 70_000) {
      columns.put("c" + columns.size(), ColumnType.TEXT);
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    RecordWriter writer = ParquetSchema.empty().with(columns).newWriter(file, folder);
    byte[] row = "{\"c0\":\"x\"}\n".getBytes(UTF_8);

    writer.write(row, 0, row.length);

    assertThat(file.size()).isEqualTo("PAR1".length());
  }
}
