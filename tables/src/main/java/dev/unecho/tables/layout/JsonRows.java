package dev.unecho.tables.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.Quote;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.Value;
import dev.unecho.records.Value.Kind;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.JsonLine;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.tables.spill.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows that are JSON objects: those of NDJSON, and, with a schema, those of Parquet. */
final class JsonRows implements Layout {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_KEPT_NAMES = 10_000;

  private final @Nullable ParquetSchema schema;
  private final @Nullable Map<String, ColumnType> columns;
  private final Function<OutputStream, RecordWriter> textWriters;
  private final Map<String, byte[]> quotedNames = new HashMap<>();

  JsonRows(@Nullable ParquetSchema schema, Function<OutputStream, RecordWriter> textWriters) {
    this.schema = schema;
    this.textWriters = textWriters;
    columns = schema == null ? null : schema.columns();
  }

  @Override
  public @Nullable Map<String, ColumnType> columns() {
    return columns;
  }

  @Override
  public @Nullable ParquetSchema schema() {
    return schema;
  }

  @Override
  public Layout with(Map<String, ColumnType> added) {
    return schema == null ? this : Layout.of(schema.with(added));
  }

  @Override
  public boolean takesRowsOf(Layout other) {
    return other instanceof JsonRows rows
        && (columns == null
            || (rows.columns != null && columns.entrySet().containsAll(rows.columns.entrySet())));
  }

  @Override
  public Map<String, Cell> read(Chunk chunk, int record) {
    byte[] bytes = chunk.bytes();
    int from = chunk.start(record);
    Map<String, Cell> cells = new LinkedHashMap<>();
    try (JsonParser json = JSON.createParser(bytes, from, chunk.end(record) - from)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw noObject(chunk, record);
      }
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        cells.put(name, nextCell(json, bytes, from));
      }
      return cells;
    } catch (IOException e) {
      throw RecordException.failure(
          chunk.where(record) + ": it cannot be split into columns; check its --encoding", e);
    }
  }

  private static Cell nextCell(JsonParser json, byte[] bytes, int from) throws IOException {
    JsonToken token = json.nextToken();
    if (token.isStructStart()) {
      int start = (int) json.currentTokenLocation().getByteOffset();
      int end = (int) json.skipChildren().currentLocation().getByteOffset();
      return new Cell(Kind.NESTED, new String(bytes, from + start, end - start, UTF_8));
    }
    return switch (token) {
      case VALUE_NULL -> Cell.NULL;
      case VALUE_STRING -> Cell.text(json.getText());
      default -> new Cell(token.isBoolean() ? Kind.BOOLEAN : Kind.NUMBER, json.getText());
    };
  }

  @Override
  public void write(Map<String, Cell> cells, ByteBuilder out) {
    char before = '{';
    for (var member : cells.entrySet()) {
      Cell cell = member.getValue();
      out.append(before);
      out.append(quotedName(member.getKey()));
      out.append(':');
      if (cell.kind() == Kind.TEXT) {
        appendText(cell.text(), out);
      } else {
        out.append(cell.text().getBytes(UTF_8));
      }
      before = ',';
    }
    out.append((cells.isEmpty() ? "{}\n" : "}\n").getBytes(UTF_8));
  }

  @Override
  public void extend(Chunk chunk, int record, List<String> names, Value[] cells, ByteBuilder out) {
    byte[] bytes = chunk.bytes();
    int from = chunk.start(record);
    int to = chunk.end(record);
    int close = lastSign(bytes, from, to);
    if (bytes[close] != '}') {
      throw noObject(chunk, record);
    }
    out.append(bytes, from, close - from);
    for (int i = 0; i < cells.length; i++) {
      byte[] name = quotedName(names.get(i));
      if (contains(bytes, from, to, name) && read(chunk, record).containsKey(names.get(i))) {
        throw RecordException.usage(
            chunk.where(record)
                + ": it has the field "
                + Quote.of(names.get(i))
                + " already; add it under another name");
      }
      if (i > 0 || bytes[lastSign(bytes, from, close)] != '{') {
        out.append(',');
      }
      out.append(name);
      out.append(':');
      append(cells[i].kind(), cells[i].bytes(), cells[i].offset(), cells[i].length(), out);
    }
    out.append(bytes, close, to - close);
  }

  /** The index of the last byte that is not white space. */
  private static int lastSign(byte[] bytes, int from, int to) {
    int at = to - 1;
    while (at > from && bytes[at] >= 0 && bytes[at] <= ' ') {
      at--;
    }
    return at;
  }

  private static boolean contains(byte[] bytes, int from, int to, byte[] quoted) {
    for (int at = from; at <= to - quoted.length; at++) {
      if (bytes[at + 1] == quoted[1]
          && Arrays.equals(bytes, at, at + quoted.length, quoted, 0, quoted.length)) {
        return true;
      }
    }
    return false;
  }

  private static void append(Kind kind, byte[] value, int offset, int length, ByteBuilder out) {
    if (kind == Kind.TEXT) {
      JsonLine.appendText(value, offset, length, out);
    } else {
      out.append(value, offset, length);
    }
  }

  private byte[] quotedName(String name) {
    if (quotedNames.size() > MAX_KEPT_NAMES) {
      quotedNames.clear();
    }
    return quotedNames.computeIfAbsent(name, JsonRows::quoted);
  }

  private static byte[] quoted(String name) {
    ByteBuilder json = new ByteBuilder();
    appendText(name, json);
    return json.toArray();
  }

  private static void appendText(String text, ByteBuilder out) {
    if (HalfPairs.areIn(text)) {
      String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
      out.append(('"' + HalfPairs.spellOut(escaped) + '"').getBytes(UTF_8));
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      JsonLine.appendText(bytes, 0, bytes.length, out);
    }
  }

  private static RecordException noObject(Chunk chunk, int record) {
    return RecordException.failure(
        chunk.where(record) + ": it is no JSON object, so it has no columns; check --format");
  }

  @Override
  public RecordParser newParser(Fields fields) {
    return RecordParser.of(Format.NDJSON, fields);
  }

  @Override
  public RecordWriter newWriter(OutputStream out, Scratch scratch) {
    if (schema == null) {
      return textWriters.apply(out);
    }
    scratch.shareWith(schema::memoryLeftOf);
    return schema.newWriter(out, scratch.directory());
  }
}
