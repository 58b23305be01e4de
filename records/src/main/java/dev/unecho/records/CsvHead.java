package dev.unecho.records;

import dev.unecho.records.HeaderSearch.Choice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the start of a table for a {@link HeaderSearch}, and no further than that needs, so that a
 * live pipe is not held up.
 */
final class CsvHead {
  /** A table's layout, and its rows, which start on {@code firstLine}. */
  record Table(CsvLayout layout, InputStream rows, long firstLine) {}

  private static final int READ_BYTES = 4 << 10;
  private static final int LONG_HEAD_BYTES = 10 * READ_BYTES;

  private final String source;
  private final ReadOptions options;
  private final Fields fields;
  private final String separators;

  CsvHead(String source, Format format, ReadOptions options, Fields fields) {
    this.source = source;
    this.options = options;
    this.fields = fields;
    if (options.separator() != null) {
      separators = options.separator().toString();
    } else if (format == Format.TSV) {
      separators = options.header() && fields.namesAny() ? "\t,;|" : "\t";
    } else {
      separators = ",;\t|";
    }
  }

  /** The table in a stream, or null if that has no rows at all. */
  @Nullable Table read(InputStream in) throws IOException {
    ByteBuilder head = new ByteBuilder();
    while (true) {
      boolean whole = !head.appendFrom(in, READ_BYTES);
      if (head.length() > LONG_HEAD_BYTES) {
        // Each pass starts afresh, so a long head must grow by doubling.
        head.append(in.readNBytes(Math.min(head.length(), Limits.RECORD_BYTES / 4)));
      }
      head.removeFirst(Framer.byteOrderMarkLength(head.bytes(), 0, head.length()));
      List<CsvSample> samples = sample(head, whole);
      if (whole && samples.stream().allMatch(sample -> sample.size() == 0)) {
        return noTable(head);
      }
      boolean exhausted =
          whole
              || head.length() > Limits.RECORD_BYTES
              || samples.stream().anyMatch(sample -> sample.size() == CsvSample.MOST_ROWS);
      Choice choice = choose(new HeaderSearch(source, fields, samples, exhausted));
      if (choice != null) {
        return table(choice, head, in);
      }
      if (exhausted) {
        throw RecordException.failure(
            source + " has no header within the limit of 16 MiB; look for an unclosed quote");
      }
    }
  }

  /** The rows from the stated header line on, under each separator. */
  private List<CsvSample> sample(ByteBuilder head, boolean whole) {
    byte lineBreak = lineBreak(head);
    int firstLine = options.headerLine() == null ? 1 : options.headerLine();
    int from = 0;
    for (int line = 1; line < firstLine && from < head.length(); line++) {
      from =
          Math.min(Words.indexOf(head.bytes(), from, head.length(), lineBreak) + 1, head.length());
    }
    List<CsvSample> samples = new ArrayList<>();
    boolean anyAbsent = false;
    for (int i = 0; i < separators.length(); i++) {
      char separator = separators.charAt(i);
      boolean absent =
          Words.indexOf(head.bytes(), from, head.length(), (byte) separator) == head.length();
      // The separators that do not occur all give the same rows.
      if (!(absent && anyAbsent)) {
        Dialect dialect = Dialect.of(separator, lineBreak, options);
        samples.add(new CsvSample(source, dialect, head, from, firstLine, whole));
      }
      anyAbsent |= absent;
    }
    return samples;
  }

  /** LF, unless the first line ends in CR alone. */
  private static byte lineBreak(ByteBuilder head) {
    byte[] text = head.bytes();
    boolean quoted = false;
    for (int at = 0; at + 1 < head.length() && text[at] != '\n'; at++) {
      quoted ^= text[at] == '"';
      if (!quoted && text[at] == '\r' && text[at + 1] != '\n' && text[at + 1] != '\r') {
        return '\r';
      }
    }
    return '\n';
  }

  private @Nullable Choice choose(HeaderSearch search) {
    if (!options.header()) {
      return search.withoutHeader();
    }
    return options.headerLine() == null ? search.anywhere() : search.inFirstRow();
  }

  private @Nullable Table noTable(ByteBuilder head) {
    if (options.headerLine() != null && !head.toString().isBlank()) {
      throw RecordException.usage(source + " ends above --header-line " + options.headerLine());
    }
    return null;
  }

  private Table table(Choice choice, ByteBuilder head, InputStream in) {
    CsvSample sample = choice.sample();
    CsvLayout layout =
        options.header()
            ? sample.layoutWithHeader(choice.row(), options.encoding())
            : sample.layoutWithoutHeader(options.encoding());
    List<String> missing = Columns.missing(layout.columns(), fields);
    if (!missing.isEmpty()) {
      throw Columns.unknown(source, missing, layout.columns());
    }
    int start = options.header() ? Math.min(sample.end(choice.row()), head.length()) : 0;
    InputStream sampled = new ByteArrayInputStream(head.bytes(), start, head.length() - start);
    int linesAbove = Words.count(head.bytes(), 0, start, layout.dialect().lineBreak());
    return new Table(layout, new SequenceInputStream(sampled, in), 1 + linesAbove);
  }
}
