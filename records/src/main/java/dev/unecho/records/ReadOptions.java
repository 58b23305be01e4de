package dev.unecho.records;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read files.
 *
 * @param format null to go by the files' extensions
 * @param separator a CSV's separator, or null to find it
 * @param header whether a CSV names its columns; if not, they are 1, 2 and so on
 * @param encoding of the text, in the inputs and so in the outputs
 * @param headerLine the line of a CSV's header, counted from 1, or null to find it
 * @param quotes whether cells may be quoted, or null to go by the separator
 * @param zstdWindow the widest that an input may have
 */
public record ReadOptions(
    @Nullable Format format,
    @Nullable Character separator,
    boolean header,
    Charset encoding,
    @Nullable Integer headerLine,
    @Nullable Boolean quotes,
    ZstdWindow zstdWindow) {

  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, null, true, StandardCharsets.UTF_8);

  /** Refuses a separator or an encoding that cannot work. */
  public ReadOptions {
    if (separator != null && (separator > '~' || "\0\"\r\n".indexOf(separator) >= 0)) {
      throw RecordException.usage(
          "--separator takes one ASCII character other than a quote or a line break");
    }
    if (!encoding.canEncode()) {
      throw RecordException.usage("--encoding " + encoding + " can be read but not written");
    }
    if (headerLine != null && (headerLine < 1 || !header)) {
      throw RecordException.usage("--header-line counts from 1, and excludes --no-header");
    }
  }

  /** Options that leave the header's line and the quoting to be found. */
  public ReadOptions(
      @Nullable Format format, @Nullable Character separator, boolean header, Charset encoding) {
    this(format, separator, header, encoding, null, null, ZstdWindow.WIDEST);
  }

  /** These options with a stated quoting. */
  public ReadOptions withQuotes(@Nullable Boolean stated) {
    return new ReadOptions(format, separator, header, encoding, headerLine, stated, zstdWindow);
  }

  /** These options with another bound on zstd's window. */
  public ReadOptions withZstdWindow(ZstdWindow widest) {
    return new ReadOptions(format, separator, header, encoding, headerLine, quotes, widest);
  }

  /** The one format of these inputs: as stated, else by extension, else by what the options say. */
  public Format formatOf(List<Input> inputs, Fields fields) {
    if (format != null) {
      return format;
    }
    Format found = null;
    for (Input input : inputs) {
      Format named = Format.ofFileName(input.name());
      if (found == null) {
        found = named;
      } else if (named != null && named != found && !(isTable(named) && isTable(found))) {
        throw RecordException.usage(
            "%s is %s, but an earlier input is %s; give one format a run, or state --format"
                .formatted(input.name(), named, found));
      }
    }
    if (found != null) {
      return found;
    }
    if (separator != null || !header || headerLine != null || quotes != null) {
      return Format.CSV;
    }
    return fields.namesAny() ? Format.NDJSON : Format.LINES;
  }

  private static boolean isTable(Format format) {
    return format == Format.CSV || format == Format.TSV;
  }
}
