package dev.unecho.records;

import dev.unecho.records.HeaderSearch.Choice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the start of one table for a {@link HeaderSearch}.
 *
 * <p>The search is shown one more line at a time, so its result does not depend on how the bytes
 * arrive. It takes a header as early as it can, since a pipe may be live. The rows after that can
 * only put the header in doubt: a file's are looked at first, and a pipe's {@linkplain Watched as
 * they go by}.
 */
final class CsvHead {
  /** A table's layout, and its rows, which start on {@code firstLine}. */
  record Table(CsvLayout layout, InputStream rows, long firstLine) {}

  private static final int READ_BYTES = 16 << 10;
  private static final int MOST_BYTES = Limits.RECORD_BYTES + "\r\n".length();

  private final String source;
  private final ReadOptions options;
  private final Fields fields;
  private final String separators;
  private final boolean mayBeLive;
  private final int firstLine;
  private final List<CsvSample> samples = new ArrayList<>();

  /** The samples that keep up with the text: all, until one has given the header. */
  private List<CsvSample> followed = samples;

  /** What the samples have been shown, and the rows that they cut from it. */
  private final Chunk shown = new Chunk();

  /** What has been read, and from {@link #next} on not yet shown. */
  private final ByteBuilder ahead = new ByteBuilder();

  private int next;
  private byte lineBreak;
  private int linesShown;

  /** Without the line ending that the samples add to a last row. */
  private int bytesShown;

  private boolean ended;

  /** Whether the samples have all the rows that they will get. */
  private boolean exhausted;

  CsvHead(Input input, Format format, ReadOptions options, Fields fields) {
    source = input.name();
    shown.source(source);
    mayBeLive = !input.isRegularFile();
    this.options = options;
    this.fields = fields;
    firstLine = options.headerLine() == null ? 1 : options.headerLine();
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
    lineBreak = readLineBreak(in);
    next = Framer.byteOrderMarkLength(ahead.bytes(), 0, ahead.length());
    Choice choice = null;
    while (choice == null && !exhausted) {
      int rows = shown.size();
      readLine(in);
      choice = exhausted || shown.size() > rows ? choose() : null;
    }
    if (choice == null) {
      return noTable();
    }
    if (!options.header() || options.headerLine() != null) {
      return table(choice, in);
    }
    followed = List.of(choice.sample());
    while (!exhausted && (!mayBeLive || next < ahead.length())) {
      readLine(in);
    }
    confirm(choice);
    return table(choice, exhausted ? in : new Watched(in, choice));
  }

  /** LF, unless the first line ends in CR alone. */
  private byte readLineBreak(InputStream in) throws IOException {
    boolean quoted = false;
    for (int at = 0; at < MOST_BYTES && readsPast(at, in) && ahead.bytes()[at] != '\n'; at++) {
      byte[] text = ahead.bytes();
      if (text[at] == '"') {
        boolean first = at == Framer.byteOrderMarkLength(text, 0, at);
        quoted = !quoted && (first || text[at - 1] == '"' || separators.indexOf(text[at - 1]) >= 0);
      } else if (text[at] == '\r' && !quoted && readsPast(at + 1, in)) {
        byte following = ahead.bytes()[at + 1];
        if (following != '\n' && following != '\r') {
          return '\r';
        }
      }
    }
    return '\n';
  }

  /** Reads until there is a byte at an index of {@link #ahead}, and returns whether there is. */
  private boolean readsPast(int index, InputStream in) throws IOException {
    while (index >= ahead.length() && !ended) {
      ended = !ahead.appendFrom(in, READ_BYTES);
    }
    return index < ahead.length();
  }

  private void readLine(InputStream in) throws IOException {
    if (next == ahead.length()) {
      forgetAhead();
      readsPast(0, in);
    }
    showLine();
  }

  private void forgetAhead() {
    ahead.reset();
    next = 0;
  }

  /** Shows the samples the next line once all of it has come, or that there is no more. */
  private void showLine() {
    ByteBuilder text = shown.data();
    if (samples.isEmpty() && linesShown == firstLine - 1) {
      for (int i = 0; i < separators.length(); i++) {
        Dialect dialect = Dialect.of(separators.charAt(i), lineBreak, options);
        samples.add(new CsvSample(dialect, fields, shown, firstLine));
      }
    }
    int limit = Math.min(ahead.length(), next + MOST_BYTES - bytesShown);
    int lineEnd = Words.indexOf(ahead.bytes(), next, limit, lineBreak);
    int count = Math.min(lineEnd + 1, limit) - next;
    text.append(ahead.bytes(), next, count);
    next += count;
    bytesShown += count;
    linesShown += lineEnd < limit ? 1 : 0;
    boolean last = ended && count == 0;
    exhausted = last || bytesShown == MOST_BYTES;
    if (lineEnd == limit && !exhausted) {
      return;
    }
    for (CsvSample sample : followed) {
      sample.cut(last);
      exhausted |= sample.size() == CsvSample.MOST_ROWS;
    }
  }

  /** Under another separator, a rival is on a line that does not fit the header's. */
  private void confirm(Choice header) {
    if (!header.sample().isEven()) {
      samples.forEach(sample -> sample.cut(ended));
    }
    search().confirm(header);
  }

  private HeaderSearch search() {
    return new HeaderSearch(source, fields, samples, exhausted);
  }

  private @Nullable Choice choose() {
    if (!options.header()) {
      return search().withoutHeader();
    }
    return options.headerLine() == null ? search().anywhere() : search().inFirstRow();
  }

  private @Nullable Table noTable() {
    if (bytesShown == MOST_BYTES) {
      throw RecordException.failure(
          source + " has no header within the limit of 16 MiB; look for an unclosed quote");
    }
    if (options.headerLine() != null && !shown.data().toString().isBlank()) {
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
      RecordException unknown = Columns.unknown(source, missing, layout.columns());
      throw sample.size() == CsvSample.MOST_ROWS && !sample.isEven()
          ? RecordException.usage(
              unknown.getMessage() + "; if its header is far down, state --header-line")
          : unknown;
    }
    int start = options.header() ? Math.min(sample.end(choice.row()), bytesShown) : 0;
    InputStream sampled = new ByteArrayInputStream(shown.bytes(), start, bytesShown - start);
    InputStream unshown =
        new ByteArrayInputStream(Arrays.copyOfRange(ahead.bytes(), next, ahead.length()));
    return new Table(
        layout,
        new SequenceInputStream(new SequenceInputStream(sampled, unshown), in),
        1 + Words.count(shown.bytes(), 0, start, lineBreak));
  }

  /** The rest of a pipe, which fails if its next rows put the header in doubt. */
  private final class Watched extends BulkInputStream {
    private final InputStream in;
    private final Choice header;

    Watched(InputStream in, Choice header) {
      this.in = in;
      this.header = header;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      if (!exhausted) {
        forgetAhead();
        ahead.append(bytes, offset, Math.max(count, 0));
        ended = count < 0;
        do {
          showLine();
        } while (!exhausted && next < ahead.length());
        confirm(header);
      }
      return count;
    }
  }
}
