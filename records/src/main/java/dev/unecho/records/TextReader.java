package dev.unecho.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads NDJSON, CSV, TSV and plain lines.
 *
 * <p>Tables come out in the first one's layout. The headers of later files are read at the start,
 * so that a column which only they have can be added to it.
 */
final class TextReader implements RecordReader {
  /** Small enough that a chunk is still in the core's own cache when it is parsed. */
  private static final int READ_BYTES = 128 << 10;

  /** An open input, and for a table its own layout. */
  private record Source(String name, InputStream text, Framer framer, @Nullable CsvLayout csv) {}

  private final Format format;
  private final ReadOptions options;
  private final Fields fields;
  private final Queue<Input> waiting;
  private final long totalBytes;
  private final AtomicLong bytesRead = new AtomicLong();
  private final Chunk unarranged = new Chunk();
  private final @Nullable CsvLayout csv;
  private @Nullable Source source;
  private @Nullable CsvRearranger rearranger;
  private @Nullable DisguisedDates dates;

  /** How many rows of {@link #unarranged} have been given out. */
  private int arranged;

  /** Whether the open input goes on after its last read. */
  private boolean more;

  /** The failure that is due once the records before it have been given out. */
  private @Nullable String truncation;

  TextReader(List<Input> inputs, Format format, ReadOptions options, Fields fields) {
    this.format = format;
    this.options = options;
    this.fields = fields;
    waiting = new ArrayDeque<>(inputs);
    totalBytes = sizeOf(inputs);
    try {
      csv = isTable() ? commonLayout() : null;
      // Fields that do not fit the format are refused before anything is written.
      newParser();
      prepare();
    } catch (RecordException e) {
      close();
      throw e;
    }
  }

  private static long sizeOf(List<Input> inputs) {
    long total = 0;
    for (Input input : inputs) {
      long size = input.size();
      total = size < 0 || total < 0 ? -1 : total + size;
    }
    return total;
  }

  private boolean isTable() {
    return format == Format.CSV || format == Format.TSV;
  }

  private @Nullable CsvLayout commonLayout() {
    Source first = openNext();
    source = first;
    if (first == null) {
      return null;
    }
    CsvLayout layout = Objects.requireNonNull(first.csv());
    for (Input input : waiting) {
      Source later =
          options.header() && input.isRegularFile() ? open(input, new AtomicLong()) : null;
      if (later != null) {
        release(later);
        List<String> columns = Objects.requireNonNull(later.csv()).columns();
        requireHeaders(first.name(), layout.columns(), later.name(), columns);
        layout = layout.withColumns(Columns.gained(layout.columns(), columns));
      }
    }
    return layout;
  }

  /** Data that was matched as names would be moved to other columns, and a row of it dropped. */
  private void requireHeaders(String first, List<String> one, String later, List<String> other) {
    boolean stated = options.headerLine() != null || !Columns.required(fields).isEmpty();
    if (options.header() && !stated && !Columns.areHeadersOfOneTable(one, other)) {
      throw RecordException.usage(
          "%s and %s start with different rows; state --no-header if those are data, else --header-line"
              .formatted(first, later));
    }
  }

  @Override
  public boolean read(Chunk chunk) {
    chunk.clear();
    while (chunk.size() == 0) {
      if (truncation != null) {
        throw RecordException.failure(truncation);
      }
      if (source == null) {
        source = openNext();
        prepare();
      }
      if (source == null) {
        return false;
      }
      chunk.clear();
      chunk.source(source.name());
      readOnce(source, chunk);
      checkDates(chunk);
    }
    return true;
  }

  private void checkDates(Chunk chunk) {
    int checked = 0;
    while (dates != null && dates.leavesInDoubt(chunk, checked, source == null)) {
      checked = chunk.size();
      readOnce(Objects.requireNonNull(source), chunk);
    }
    dates = dates == null || dates.isSettled() ? null : dates;
  }

  private void readOnce(Source from, Chunk chunk) {
    if (arranged == unarranged.size()) {
      arranged = 0;
      unarranged.clear();
      unarranged.source(from.name());
      try {
        more =
            from.framer()
                .feedFrom(from.text(), READ_BYTES, rearranger == null ? chunk : unarranged);
      } catch (IOException e) {
        throw unreadable(from.name(), e);
      }
    }
    if (rearranger != null) {
      arranged = rearranger.rearrange(unarranged, arranged, chunk);
    }
    if (!more && arranged == unarranged.size()) {
      String sign = from.framer().truncation();
      truncation = sign == null ? null : from.name() + " is cut short: " + sign;
      close();
    }
  }

  /** Prepares to check the open input's times, and to bring its rows into the common layout. */
  private void prepare() {
    boolean guessesTimes = fields.hasTime() && fields.timeFormat() == null;
    dates = guessesTimes && source != null ? new DisguisedDates(newParser(), isTable()) : null;
    rearranger = null;
    if (source == null || source.csv() == null || csv == null) {
      return;
    }
    CsvLayout own = source.csv();
    requireHeaders("the first input", csv.columns(), source.name(), own.columns());
    List<String> gained = Columns.gained(csv.columns(), own.columns());
    if (own.hasHeader() && !gained.isEmpty()) {
      throw RecordException.failure(
          "%s has the column %s, which the header that is already written lacks; name it first"
              .formatted(source.name(), Quote.all(gained)));
    }
    CsvRearranger candidate = new CsvRearranger(own, csv);
    rearranger = candidate.isNeeded() ? candidate : null;
  }

  private @Nullable Source openNext() {
    Source next = null;
    while (next == null && !waiting.isEmpty()) {
      next = open(waiting.remove(), bytesRead);
    }
    return next;
  }

  /** Returns null for a table that has no rows at all. */
  private @Nullable Source open(Input input, AtomicLong counter) {
    try {
      InputStream text = TextStream.open(input, options, counter);
      if (isTable()) {
        return openTable(input, text);
      }
      Framer framer = format == Format.NDJSON ? Framer.json() : Framer.lines(format);
      return new Source(input.name(), text, framer, null);
    } catch (IOException e) {
      throw unreadable(input.name(), e);
    }
  }

  private @Nullable Source openTable(Input input, InputStream text) throws IOException {
    String name = input.name();
    Format named = options.format() == null ? Format.ofFileName(name) : null;
    CsvHead.Table table = null;
    try {
      table = new CsvHead(input, named == null ? format : named, options, fields).read(text);
    } finally {
      if (table == null) {
        text.close();
      }
    }
    if (table == null) {
      return null;
    }
    CsvLayout layout = table.layout();
    return new Source(name, table.rows(), layout.newFramer(table.firstLine()), layout);
  }

  private RecordException unreadable(String name, IOException cause) {
    if (Compression.isWindowTooLarge(cause)) {
      return RecordException.failure(options.zstdWindow().refusal(name), cause);
    }
    return cause instanceof CharacterCodingException
        ? RecordException.failure(
            name + " is not " + options.encoding() + "; state its --encoding", cause)
        : RecordException.cannot("read " + name, cause);
  }

  @Override
  public RecordParser newParser() {
    if (!isTable()) {
      return RecordParser.of(format, fields);
    }
    return (csv == null ? CsvLayout.of(',', List.of()) : csv).newParser(fields);
  }

  @Override
  public RecordWriter newWriter(OutputStream out) {
    return csv == null ? new TextWriter(out, new byte[0], options.encoding()) : csv.newWriter(out);
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public List<String> columns() {
    return csv == null ? List.of() : csv.columns();
  }

  @Override
  public @Nullable CsvLayout csv() {
    return csv;
  }

  @Override
  public long memoryLeftOf(long memoryBytes) {
    return options.zstdWindow().takeFrom(memoryBytes);
  }

  @Override
  public long bytesRead() {
    return bytesRead.get();
  }

  @Override
  public long totalBytes() {
    return totalBytes;
  }

  @Override
  public void close() {
    Source open = source;
    source = null;
    if (open != null) {
      release(open);
    }
  }

  private void release(Source open) {
    try {
      open.text().close();
    } catch (IOException e) {
      throw unreadable(open.name(), e);
    }
  }
}
