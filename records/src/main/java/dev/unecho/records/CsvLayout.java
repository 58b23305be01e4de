package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Dialect.Quoting;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** The shape of a CSV or TSV table: its separator, line ending, columns and header. Immutable. */
public final class CsvLayout {
  private final Dialect dialect;
  private final String lineEnding;
  private final List<String> columns;
  private final Charset encoding;

  /** The header row as it was read, without its line ending. Empty if there is none. */
  private final byte[] header;

  CsvLayout(
      Dialect dialect, String lineEnding, List<String> columns, byte[] header, Charset encoding) {
    this.dialect = dialect;
    this.lineEnding = lineEnding;
    this.columns = List.copyOf(columns);
    this.header = header;
    this.encoding = encoding;
  }

  /** A table in UTF-8 with LF line endings and a header. */
  public static CsvLayout of(char separator, List<String> columns) {
    Dialect dialect = new Dialect(separator, (byte) '\n', Quoting.ALWAYS);
    CsvLayout bare = new CsvLayout(dialect, "\n", List.of(), new byte[0], UTF_8);
    return new CsvLayout(dialect, "\n", columns, bare.headerWith(columns), UTF_8);
  }

  public char separator() {
    return dialect.separator();
  }

  /** The first row's line ending. */
  public String lineEnding() {
    return lineEnding;
  }

  /** The names in the header. Without one, 1, 2 and so on, as far as the first row goes. */
  public List<String> columns() {
    return columns;
  }

  public boolean hasHeader() {
    return header.length > 0;
  }

  /** This layout with more columns at its end. */
  public CsvLayout withColumns(List<String> added) {
    List<String> all = new ArrayList<>(columns);
    all.addAll(added);
    byte[] longer = hasHeader() ? headerWith(added) : header;
    return new CsvLayout(dialect, lineEnding, all, longer, encoding);
  }

  private byte[] headerWith(List<String> added) {
    ByteBuilder row = new ByteBuilder();
    row.append(header);
    for (int i = 0; i < added.size(); i++) {
      if (i > 0 || hasHeader()) {
        row.append(separator());
      }
      byte[] name = added.get(i).getBytes(UTF_8);
      appendCell(name, 0, name.length, row);
    }
    return row.toArray();
  }

  /** Appends text as one cell, in quotes if it needs them. */
  public void appendCell(byte[] text, int offset, int length, ByteBuilder out) {
    int end = offset + length;
    char separator = separator();
    byte quote = dialect.quote();
    boolean plain = true;
    for (int at = offset; at < end && plain; at++) {
      plain = text[at] != separator && text[at] != quote && text[at] != '\n' && text[at] != '\r';
    }
    if (plain) {
      out.append(text, offset, length);
      return;
    }
    out.append('"');
    for (int at = offset; at < end; at++) {
      out.append(text[at]);
      if (text[at] == '"') {
        out.append('"');
      }
    }
    out.append('"');
  }

  /** A splitter for rows in this layout. */
  public CsvRow newRow() {
    return new CsvRow(dialect, columns.size());
  }

  /** A parser for rows in this layout. */
  public RecordParser newParser(Fields fields) {
    return new CsvRecordParser(this, fields);
  }

  /** A writer for rows in this layout, which writes the header first. */
  public RecordWriter newWriter(OutputStream out) {
    ByteBuilder row = new ByteBuilder();
    if (hasHeader()) {
      row.append(header);
      row.append(lineEnding.getBytes(UTF_8));
    }
    return new TextWriter(out, row.toArray(), encoding);
  }

  Dialect dialect() {
    return dialect;
  }

  /** A framer for the rows under the header, which start on {@code firstLine}. */
  Framer newFramer(long firstLine) {
    RepeatedHeader repeats = RepeatedHeader.isTold(this) ? new RepeatedHeader(this) : null;
    return new Framer(new CsvCutter(dialect, repeats, firstLine));
  }
}
