package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Chunk;
import dev.unecho.records.Fields;
import dev.unecho.records.Input;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Makes a file of one column, {@code v}, from pages that are given byte by byte. */
final class OneColumn {
  private final Type type;
  private final FieldRepetitionType repetition;
  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();

  OneColumn(Type type, FieldRepetitionType repetition) {
    this.type = type;
    this.repetition = repetition;
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  OneColumn dictionary(int size, String body) throws IOException {
    var header = new DictionaryPageHeader(size, Encoding.PLAIN);
    return page(header(PageType.DICTIONARY_PAGE, body).setDictionary_page_header(header), body);
  }

  OneColumn first(int entries, Encoding values, String body) throws IOException {
    return first(entries, values, Encoding.RLE, body);
  }

  OneColumn first(int entries, Encoding values, Encoding levels, String body) throws IOException {
    var header = new DataPageHeader(entries, values, levels, levels);
    return page(header(PageType.DATA_PAGE, body).setData_page_header(header), body);
  }

  OneColumn second(int entries, Encoding values, String definitions, String body)
      throws IOException {
    var header = new DataPageHeaderV2(entries, 0, entries, values, hex(definitions).length, 0);
    String all = definitions + body;
    return page(header(PageType.DATA_PAGE_V2, all).setData_page_header_v2(header), all);
  }

  private static PageHeader header(PageType kind, String body) {
    return new PageHeader(kind, hex(body).length, hex(body).length);
  }

  OneColumn page(PageHeader header, String body) throws IOException {
    Util.writePageHeader(header, pages);
    return raw(hex(body));
  }

  OneColumn raw(byte[] bytes) {
    pages.writeBytes(bytes);
    return this;
  }

  byte[] pages() {
    return pages.toByteArray();
  }

  byte[] file(long rows, long entries) throws IOException {
    var chunk =
        new ColumnMetaData(
            type,
            List.of(),
            List.of("v"),
            CompressionCodec.UNCOMPRESSED,
            entries,
            pages.size(),
            pages.size(),
            ParquetFileWriter.MAGIC.length);
    var group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), pages.size(), rows);
    var column = new SchemaElement("v").setType(type).setRepetition_type(repetition);
    var schema = List.of(new SchemaElement("m").setNum_children(1), column.setType_length(2));
    var file = new ByteArrayOutputStream();
    file.write(ParquetFileWriter.MAGIC);
    pages.writeTo(file);
    int footerStart = file.size();
    Util.writeFileMetaData(new FileMetaData(1, schema, rows, List.of(group)), file);
    BytesUtils.writeIntLittleEndian(file, file.size() - footerStart);
    file.write(ParquetFileWriter.MAGIC);
    return file.toByteArray();
  }

  static ParquetReader open(byte[] file) {
    return new ParquetReader(
        List.of(Input.of("file", new ByteArrayInputStream(file))), Fields.WHOLE_RECORD);
  }

  /** The rows of any file. */
  static List<String> read(byte[] file) {
    var text = new ByteArrayOutputStream();
    try (ParquetReader reader = open(file)) {
      for (Chunk chunk = new Chunk(); reader.read(chunk); ) {
        text.write(chunk.bytes(), 0, chunk.length());
      }
    }
    return text.toString(UTF_8).lines().toList();
  }

  static byte[] copy(byte[] file, int... rows) throws IOException {
    var copy = new ByteArrayOutputStream();
    try (ParquetReader reader = open(file)) {
      RowCopier copier = reader.newCopier(reader.schema(), copy);
      for (int row : rows) {
        copier.write(row);
      }
      copier.finish();
    }
    return copy.toByteArray();
  }
}
