package dev.unecho.records;

import dev.unecho.records.parquet.ParquetReader;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of several inputs, in order, all in one layout. One thread at a time, except
 * where noted. Every fault is a {@link RecordException}.
 */
public interface RecordReader extends AutoCloseable {
  /** Checks that all inputs can be read, and reads the header of a table, which may block. */
  static RecordReader open(List<Input> inputs, ReadOptions options, Fields fields) {
    Format format = options.formatOf(inputs, fields);
    return switch (format) {
      case NDJSON, CSV, TSV, LINES -> new TextReader(inputs, format, options, fields);
      case PARQUET -> new ParquetReader(inputs, fields);
    };
  }

  /**
   * Clears a chunk and fills it with the next records, all from one input. It waits for one record,
   * but not for more.
   *
   * @return false if there are no more records
   */
  boolean read(Chunk chunk);

  /**
   * Learns which files {@link #newWriter} will be asked to write, and refuses one whose name asks
   * for what it cannot. Call it before reading, and before making parsers or writers.
   */
  default void expect(List<Path> outputs) {
    for (Path output : outputs) {
      if (Format.ofFileName(output.toString()) == Format.PARQUET) {
        throw RecordException.usage(
            "text is copied as it is, so it cannot go to "
                + output
                + "; 'unecho latest' converts it");
      }
    }
  }

  /** A parser for these records. Any thread. */
  RecordParser newParser();

  /** A writer that gives these records the shape that they were read in. Any thread. */
  RecordWriter newWriter(OutputStream out);

  Format format();

  /** The columns of a table; none if records have no fixed columns. */
  List<String> columns();

  /** The layout of a CSV or TSV table; null for other formats, or if no input has a row. */
  default @Nullable CsvLayout csv() {
    return null;
  }

  /** What reading and writing these records leave of {@code --memory}. It refuses too little. */
  default long memoryLeftOf(long memoryBytes) {
    return memoryBytes;
  }

  /** How many of the stored bytes have been read. Any thread. */
  long bytesRead();

  /** The stored size of all inputs, or -1 if one is a pipe. */
  long totalBytes();

  @Override
  void close();
}
