package dev.unecho.records;

import static dev.unecho.records.JsonAgreement.agree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Checks the CSV cutter and splitter against FastCSV, and the header search, on any bytes. */
public final class CsvAgreement {
  private CsvAgreement() {}

  /** The fuzzer's way in. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    // FastCSV ends a row at a lone CR too, and needs characters rather than bytes.
    check(new String(bytes, ISO_8859_1).replaceAll("\r(?!\n)", ""), 1 + bytes.length % 7);
    for (Fields fields : List.of(Fields.WHOLE_RECORD, Fields.key("id"))) {
      try {
        Input input = Input.of("a.csv", Reading.trickle(bytes, 64));
        Reading.of(List.of(input), ReadOptions.DEFAULTS, fields);
      } catch (RecordException refused) {
        agree(true, refused.getMessage().matches("(?s).*(a\\.csv|column).*"), bytes);
      }
    }
  }

  /** Returns whether FastCSV could read the text, so that there was something to compare. */
  static boolean check(String text, int piece) {
    byte[] bytes = text.getBytes(UTF_8);
    List<List<String>> ours = ours(',', bytes, piece);
    agree(ours(',', bytes, bytes.length), ours, bytes);
    byte[] tabbed = text.replace(',', '\t').getBytes(UTF_8);
    agree(ours('\t', tabbed, tabbed.length), ours('\t', tabbed, piece), tabbed);
    try {
      agree(fastCsv(text), withoutEmptyRows(ours), bytes);
      return true;
    } catch (CsvParseException strictlyMalformed) {
      return false;
    }
  }

  private static List<List<String>> ours(char separator, byte[] bytes, int piece) {
    Dialect dialect = Dialect.of(separator, (byte) '\n', ReadOptions.DEFAULTS);
    Framer framer = new Framer(new CsvCutter(dialect, null, 1));
    Chunk chunk = new Chunk();
    for (int at = 0; at < bytes.length; at += piece) {
      framer.feed(ByteBuffer.wrap(bytes, at, Math.min(piece, bytes.length - at)), chunk);
    }
    framer.finish(chunk);
    List<List<String>> rows = new ArrayList<>();
    CsvRow row = new CsvRow(dialect, CsvRow.ANY_WIDTH);
    for (int i = 0; i < chunk.size(); i++) {
      rows.add(row.split(chunk, i) ? row.texts() : List.of("broken quoting"));
    }
    return rows;
  }

  private static List<List<String>> fastCsv(String text) {
    return withoutEmptyRows(
        CsvReader.builder()
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .ofCsvRecord(text)
            .stream()
            .map(CsvRecord::getFields)
            .toList());
  }

  private static List<List<String>> withoutEmptyRows(List<List<String>> rows) {
    return rows.stream().filter(row -> !String.join("", row).matches("[ \t\r\n]*")).toList();
  }
}
