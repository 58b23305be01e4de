package dev.unecho.records;

import dev.unecho.records.HeaderSearch.Choice;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the start of one table for a {@link HeaderSearch}. A pipe may be live, and must not be held
 * up: its header is taken as soon as there is one, and {@linkplain Watched confirmed} later.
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
  private final boolean mayBeLive;
  private final ByteBuilder head = new ByteBuilder();

  CsvHead(Input input, Format format, ReadOptions options, Fields fields) {
    source = input.name();
    mayBeLive = !input.isRegularFile();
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
    while (true) {
      boolean whole = !head.appendFrom(in, READ_BYTES);
      if (head.length() > LONG_HEAD_BYTES) {
        // Each pass starts afresh, so a long head must grow by doubling.
        head.append(in.readNBytes(Math.min(head.length(), Limits.RECORD_BYTES / 4)));
      }
      head.removeFirst(Framer.byteOrderMarkLength(head.bytes(), 0, head.length()));
      List<CsvSample> samples = sample(whole);
      if (whole && samples.stream().allMatch(sample -> sample.size() == 0)) {
        return noTable();
      }
      boolean exhausted =
          whole
              || head.length() > Limits.RECORD_BYTES
              || samples.stream().anyMatch(sample -> sample.size() == CsvSample.MOST_ROWS);
      HeaderSearch search = new HeaderSearch(source, fields, samples, exhausted);
      Choice choice = choose(search);
      if (choice != null && (exhausted || isSettled(search))) {
        return table(choice, in);
      }
      if (choice != null && mayBeLive) {
        return table(choice, new Watched(in, choice));
      }
      if (exhausted) {
        throw RecordException.failure(
            source + " has no header within the limit of 16 MiB; look for an unclosed quote");
      }
    }
  }

  /** Whether a header that has been found stands, whatever follows. */
  private boolean isSettled(HeaderSearch search) {
    boolean stated = !options.header() || options.headerLine() != null;
    return stated || head.length() > LONG_HEAD_BYTES || !search.mayMeetRival();
  }

  /** The rows from the stated header line on, under each separator. */
  private List<CsvSample> sample(boolean whole) {
    byte lineBreak = lineBreak();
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
  private byte lineBreak() {
    byte[] text = head.bytes();
    boolean quoted = false;
    for (int at = 0; at + 1 < head.length() && text[at] != '\n'; at++) {
      boolean mayOpen = at == 0 || text[at - 1] == '"' || separators.indexOf(text[at - 1]) >= 0;
      quoted ^= text[at] == '"' && (quoted || mayOpen);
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

  private @Nullable Table noTable() {
    if (options.headerLine() != null && !head.toString().isBlank()) {
      throw RecordException.usage(source + " ends above --header-line " + options.headerLine());
    }
    return null;
  }

  private Table table(Choice choice, InputStream in) {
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

  /** The rest of a pipe, which fails if its next rows put the header in doubt. */
  private final class Watched extends FilterInputStream {
    private final Choice header;
    private boolean settled;

    Watched(InputStream in, Choice header) {
      super(in);
      this.header = header;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      if (!settled) {
        head.append(bytes, offset, Math.max(count, 0));
        HeaderSearch search = new HeaderSearch(source, fields, sample(count < 0), true);
        search.confirm(header);
        settled = count < 0 || isSettled(search);
      }
      return count;
    }
  }
}
