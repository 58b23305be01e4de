package dev.unecho.records.parquet;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.Input;
import dev.unecho.records.OutputFile;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordReader;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.TemporaryFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files as one table, each row as a line of JSON. Files are united by column name,
 * and a column that a file lacks is null in its rows.
 */
public final class ParquetReader implements RecordReader {
  private static final int CHUNK_BYTES = 128 << 10;
  private static final int CHUNK_ROWS = 4096;

  private final ParquetFiles files;
  private final NamedColumns named;
  private final Cursors cursors;
  private List<String> shown;
  private boolean numbered;
  private boolean flat;
  private boolean[] raw = {};
  private @Nullable Rows rows;
  private volatile long bytesRead;

  /** Reads the footers, and refuses fields that are in no column. */
  public ParquetReader(List<Input> inputs, Fields fields) {
    this(inputs, fields, TemporaryFile.defaultDirectory());
  }

  /** The same, with a directory for the copy of a pipe, and for pages that memory cannot hold. */
  public ParquetReader(List<Input> inputs, Fields fields, Path temporaryDirectory) {
    files = new ParquetFiles(inputs, temporaryDirectory);
    cursors = new Cursors(files);
    shown = columns();
    try {
      named = new NamedColumns(inputs.get(0).name(), shown, fields);
    } catch (RecordException e) {
      files.close();
      throw e;
    }
  }

  public ParquetSchema schema() {
    return files.schema();
  }

  /** Whether all files have the same columns, which {@link #newCopier} needs. */
  public boolean canCopy() {
    return files.isUniform();
  }

  /** Returns a copier of these rows into a schema that is theirs, perhaps with more columns. */
  public RowCopier newCopier(ParquetSchema schema, OutputStream out) {
    if (!canCopy()) {
      throw new IllegalStateException("rows of files with different columns cannot be copied");
    }
    return new RowCopier(files, schema, out);
  }

  /**
   * From here on rows are good only for {@link #newParser}, which is much quicker. Call it before
   * reading, and before making parsers.
   */
  public void showOnlyFields() {
    Map<String, ColumnType> columns = schema().columns();
    columns.values().removeIf(type -> type == ColumnType.NESTED);
    List<String> whole = named.wholeColumns(columns.keySet());
    flat = canCopy() && !whole.isEmpty();
    shown = flat ? whole : named.columns();
    raw = new boolean[flat ? whole.size() : 0];
  }

  /**
   * After {@link #showOnlyFields}, has a field come as text that holds its stored bytes, if those
   * serve as well: for a part of the key, to tell values apart; for another field, as a signed
   * integer of 4 or 8 bytes, lowest first, to order them. They match no other table's.
   *
   * @param field a place in {@link Fields#located}
   * @return whether it will
   */
  public boolean showRaw(int field) {
    if (!flat) {
      return false;
    }
    PrimitiveType type = schema().type().getType(shown.get(field)).asPrimitiveType();
    boolean inKey = field < named.fields(false).key().size();
    raw[field] = inKey ? FlatRows.isKeyAsStored(type) : FlatRows.isOrderedAsStored(type);
    return raw[field];
  }

  /**
   * Passes over a row group, in place of all reading, and names its file in the chunk.
   *
   * @return the number of its rows, or 0 at the end
   */
  public long skipGroup(Chunk chunk) throws IOException {
    ParquetFiles.Group group = cursors.skip();
    if (group == null) {
      return 0;
    }
    chunk.source(group.file().name());
    bytesRead = bytesRead() + group.layout().storedBytes();
    return group.layout().rows();
  }

  @Override
  public void expect(List<Path> outputs) {
    boolean allParquet = true;
    for (Path output : outputs) {
      Format format = Format.ofOutput(output.toString(), Format.PARQUET);
      if (format != Format.PARQUET && format != Format.NDJSON) {
        throw RecordException.usage(
            "Parquet goes to .parquet or .ndjson here, not to "
                + output
                + "; 'unecho latest' converts it");
      }
      allParquet &= format == Format.PARQUET;
    }
    if (allParquet && canCopy()) {
      shown = named.columns();
      numbered = true;
    }
  }

  @Override
  public boolean read(Chunk chunk) {
    chunk.clear();
    try {
      if (rows == null || rows.areRead()) {
        Cursors.Open group = cursors.next(Set.copyOf(shown));
        if (group == null) {
          return false;
        }
        rows = new Rows(group, rows);
      }
      rows.fill(chunk);
      return true;
    } catch (IOException e) {
      throw RecordException.cannot("read Parquet", e);
    }
  }

  /** The rows of one row group. */
  private final class Rows {
    private final ParquetFiles.Group group;
    private final Shape.Struct shape;
    private final long bytesBefore = bytesRead;
    private final @Nullable FlatRows fields;
    private final JsonLine json = new JsonLine(!flat);
    private final ColumnCursor[] columns;
    private long done;

    Rows(Cursors.Open open, @Nullable Rows before) {
      group = open.group();
      if (before != null && before.group.file() == group.file()) {
        shape = before.shape;
        fields = before.fields;
      } else {
        shape = Shapes.ofRow(group.file().schema(), shown);
        fields = flat ? new FlatRows(group.file().schema(), shown, raw) : null;
      }
      columns = open.columns().toArray(ColumnCursor[]::new);
    }

    boolean areRead() {
      return done == group.layout().rows();
    }

    void fill(Chunk chunk) {
      chunk.source(group.file().name());
      ByteBuilder line = json.bytes();
      try {
        while (!areRead() && chunk.length() < CHUNK_BYTES && chunk.size() < CHUNK_ROWS) {
          spell();
          chunk.add(line.bytes(), 0, line.length(), group.firstInFile() + ++done);
          line.reset();
        }
        if (areRead()) {
          Arrays.stream(columns).forEach(ColumnCursor::requireEnd);
        }
      } catch (IOException | RuntimeException e) {
        throw group.file().unreadable(e);
      }
      double share = done / (double) group.layout().rows();
      bytesRead = bytesBefore + (long) (share * group.layout().storedBytes());
    }

    private void spell() throws IOException {
      if (fields != null) {
        fields.assemble(columns, json);
        return;
      }
      if (numbered) {
        NumberedRows.begin(group.firstRow() + done, json);
      } else {
        json.sign('{');
      }
      shape.assembleMembers(columns, json, numbered);
      json.sign('}');
      json.sign('\n');
    }
  }

  @Override
  public RecordParser newParser() {
    Fields fields = named.fields(numbered);
    return flat ? new FlatRows.Parser(fields, raw) : RecordParser.of(Format.NDJSON, fields);
  }

  @Override
  public RecordWriter newWriter(OutputStream out) {
    if (out instanceof OutputFile file && Format.ofOutput(file.name(), format()) == Format.NDJSON) {
      return RecordWriter.plain(out);
    }
    return numbered
        ? new NumberedRows(newCopier(schema(), out))
        : schema().newWriter(out, files.room().directory());
  }

  @Override
  public Format format() {
    return Format.PARQUET;
  }

  @Override
  public List<String> columns() {
    return Shapes.names(schema().type());
  }

  @Override
  public long memoryLeftOf(long memoryBytes) {
    return schema().memoryLeftOf(memoryBytes);
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public long totalBytes() {
    return files.totalBytes();
  }

  @Override
  public void close() {
    cursors.close();
    files.close();
  }
}
