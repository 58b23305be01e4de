package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.Columns;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.Input;
import dev.unecho.records.RecordWriter;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.tables.layout.Conversion;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.layout.Respelling;
import dev.unecho.tables.order.ColumnSurvey;
import dev.unecho.tables.spill.Scratch;
import dev.unecho.tables.spill.Spool;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The input's winners, with their added cells, on their way into a target.
 *
 * @param key the key, by name even if it is the whole record, since a target may have more columns
 * @param by the ranking columns and what they hold
 */
record Delta(
    Format format,
    Layout layout,
    Map<String, ColumnType> columns,
    Fields key,
    List<ColumnSurvey> by,
    Rows rows) {

  interface Visitor {
    /** Takes a row, and its number in the input. */
    void visit(long row, Chunk chunk, int record) throws IOException;
  }

  interface Rows {
    void forEach(Visitor visitor) throws IOException;
  }

  static Delta of(Ranking ranking, Job.Added added, Meter meter) throws IOException {
    Rows winners =
        visitor -> {
          try (Replay replay = new Replay(ranking, added)) {
            meter.follow(replay.reader(), Meter.MERGED);
            replay.run(
                true,
                (row, rank, chunk, record) -> {
                  if (rank == 1) {
                    visitor.visit(row, chunk, record);
                  }
                });
          }
        };
    try (Replay replay = new Replay(ranking, added)) {
      Map<String, ColumnType> columns = replay.columns(1);
      Fields key = keyByName(ranking.order().key(), columns, added);
      return new Delta(
          replay.reader().format(),
          replay.layout(),
          columns,
          key,
          ranking.scan().surveys(),
          winners);
    }
  }

  /** How these rows, and the target's, are grouped and ranked. */
  Order order() {
    return new Order(key, by.stream().map(ColumnSurvey::column).toList(), null, Set.of());
  }

  /**
   * These rows as a Parquet table would give them back. Only so do {@code 07} and {@code 7}, or two
   * spellings of one time, match what is stored.
   */
  Delta storedAs(ParquetSchema table, Scratch scratch) throws IOException {
    Conversion names = new Conversion(columns.keySet(), table.columns(), null);
    Layout typed = Layout.of(table.only(columns.keySet().stream().map(names::rename).toList()));
    Respelling respelling = new Respelling(layout, columns.keySet(), typed, key.timeFormat());
    Spool file = new Spool(scratch);
    Spool numbers = new Spool(scratch);
    try (file;
        var out = new DataOutputStream(numbers)) {
      RecordWriter writer = typed.newWriter(file, scratch);
      rows.forEach(
          (row, chunk, record) -> {
            respelling.write(chunk, record, writer);
            out.writeLong(row);
          });
      writer.finish();
    }
    Map<String, ColumnType> kept = Objects.requireNonNull(typed.columns());
    return new Delta(
        Format.PARQUET, typed, kept, key, by, visitor -> readBack(file, numbers, scratch, visitor));
  }

  private static void readBack(Spool file, Spool numbers, Scratch scratch, Visitor visitor)
      throws IOException {
    List<Input> input = List.of(Input.of("the input's winners", file.newStream()));
    try (var reader = new ParquetReader(input, Fields.WHOLE_RECORD, scratch.directory());
        var in = new DataInputStream(new BufferedInputStream(numbers.newStream()))) {
      for (Chunk chunk = new Chunk(); reader.read(chunk); ) {
        for (int i = 0; i < chunk.size(); i++) {
          visitor.visit(in.readLong(), chunk, i);
        }
      }
    }
  }

  private static Fields keyByName(Fields key, Map<String, ColumnType> columns, Job.Added added) {
    if (!key.key().isEmpty()) {
      return key;
    }
    List<String> names = new ArrayList<>(columns.keySet());
    names.remove(added.file());
    Columns index = new Columns(names);
    Set<String> kept = new LinkedHashSet<>(names);
    for (String ignored : key.ignore()) {
      int column = index.indexOf(ignored);
      if (column == Columns.ABSENT && !columns.isEmpty()) {
        throw Columns.unknown("the input", List.of(ignored), names);
      }
      if (column != Columns.ABSENT) {
        kept.remove(names.get(column));
      }
    }
    String[] optional = kept.stream().map(name -> name + "?").toArray(String[]::new);
    return Fields.key(optional).withTimeFormat(key.timeFormat());
  }
}
