package dev.unecho.cli;

import dev.unecho.records.Format;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.ZstdWindow;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the input is laid out. */
final class RecordOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = {
        "ndjson, csv, tsv, lines or parquet. Default: from the file's extension; else ndjson if an"
            + " option names a field, else lines."
      })
  @Nullable Format format;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "The separator of a CSV, as in ';' or tab. Default: found from the header.")
  @Nullable String separator;

  @Option(
      names = "--no-header",
      description = "The CSV or TSV has no header. Its columns are named 1, 2 and so on.")
  boolean noHeader;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line of a CSV's header, as in 3. All above is dropped. Default: found.")
  @Nullable Integer headerLine;

  @Option(
      names = "--quotes",
      negatable = true,
      description = {
        "Whether a quote at the start of a cell opens a quoted cell, or is text. Default: it does"
            + " in CSV; in TSV, if another ends the cell."
      })
  @Nullable Boolean quotes;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "The encoding of the input, as in windows-1252. Default: UTF-8.")
  @Nullable String encoding;

  ReadOptions readOptions() {
    return new ReadOptions(
        format, separator(), !noHeader, charset(), headerLine, quotes, ZstdWindow.WIDEST);
  }

  private @Nullable Character separator() {
    if (separator == null) {
      return null;
    }
    String text = separator.equals("tab") || separator.equals("\\t") ? "\t" : separator;
    UsageException.require(text.length() == 1, "--separator takes one character, or the word tab");
    return text.charAt(0);
  }

  private Charset charset() {
    try {
      return encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw new UsageException(
          "--encoding " + encoding + " is unknown; give a name such as UTF-16 or windows-1252");
    }
  }
}
