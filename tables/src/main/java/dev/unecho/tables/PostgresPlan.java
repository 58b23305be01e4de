package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Columns;
import dev.unecho.records.Quote;
import dev.unecho.records.RecordException;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.tables.UpsertSql.Column;
import dev.unecho.tables.UpsertSql.Rank;
import dev.unecho.tables.layout.Cell;
import dev.unecho.tables.layout.Conversion;
import dev.unecho.tables.order.ColumnSurvey;
import dev.unecho.tables.order.RankKind;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** How a delta's columns fall on a table's, and its rows as {@code COPY} takes them. */
final class PostgresPlan {
  private final Delta delta;
  private final Map<String, Column> stored;
  private final Conversion conversion;
  private final List<Column> columns;
  private final List<Column> key;
  private final boolean[] hasNull;
  private final UpsertSql sql;

  PostgresPlan(PostgresTable table, Map<String, Column> stored, Delta delta) {
    this.delta = delta;
    this.stored = stored;
    Map<String, ColumnType> types = new LinkedHashMap<>();
    stored.forEach((name, column) -> types.put(name, typeOf(column)));
    conversion = new Conversion(delta.columns().keySet(), types, delta.key().timeFormat());
    List<String> lacking =
        delta.columns().keySet().stream().filter(n -> !conversion.has(n)).toList();
    if (!lacking.isEmpty()) {
      throw RecordException.failure(
          table.name() + " has no column " + Quote.all(lacking) + "; add it with ALTER TABLE");
    }
    columns = delta.columns().keySet().stream().map(this::stored).toList();
    key = keyColumns(delta).stream().map(this::stored).toList();
    hasNull = new boolean[columns.size()];
    sql = new UpsertSql(table.name(), columns, key, delta.by().stream().map(this::rank).toList());
  }

  /** Only times are respelled. The server reads all else from its text. */
  private static ColumnType typeOf(Column column) {
    return switch (column.type()) {
      case "date" -> ColumnType.DATE;
      case "timestamp", "timestamptz" -> ColumnType.INSTANT;
      default -> ColumnType.TEXT;
    };
  }

  static List<String> keyColumns(Delta delta) {
    List<String> names = List.copyOf(delta.columns().keySet());
    Columns index = new Columns(names);
    return IntStream.range(0, delta.key().key().size())
        .mapToObj(part -> column(names, index, delta.key().bareName(part)))
        .distinct()
        .toList();
  }

  /** The delta's column that an option names. A path into a column will not do. */
  static String column(Delta delta, String field) {
    List<String> names = List.copyOf(delta.columns().keySet());
    return column(names, new Columns(names), field);
  }

  private static String column(List<String> names, Columns index, String field) {
    int column = index.indexOf(field);
    if (column == Columns.ABSENT) {
      throw RecordException.usage(
          "a database is keyed and ranked by whole columns, and %s is none of %s"
              .formatted(Quote.of(field), Quote.all(names)));
    }
    return names.get(column);
  }

  private Column stored(String name) {
    return Objects.requireNonNull(stored.get(conversion.rename(name)));
  }

  private Rank rank(ColumnSurvey survey) {
    Column column = stored(column(delta, survey.column().name()));
    var rank = new Rank(column, survey.kind(), survey.column().ascending(), survey.column().text());
    if (survey.hasTypedNumbers()) {
      throw RecordException.failure(
          "PostgreSQL cannot rank the numbers of %s; write them plainly, as in 1234.5"
              .formatted(Quote.of(column.name())));
    }
    if (!rank.isNative() && survey.kind() == RankKind.TIME && delta.key().timeFormat() != null) {
      throw RecordException.failure(
          "PostgreSQL cannot rank times that are text in a --time-format; make %s a timestamptz"
              .formatted(Quote.of(column.name())));
    }
    return rank;
  }

  UpsertSql sql() {
    return sql;
  }

  /** The key's columns in which some row that was written is null. */
  List<Column> nullKeyParts() {
    return key.stream().filter(part -> hasNull[columns.indexOf(part)]).toList();
  }

  /** Writes each row in the text format of {@code COPY}, after its number. */
  void writeRows(OutputStream out) throws IOException {
    ByteBuilder line = new ByteBuilder();
    delta
        .rows()
        .forEach(
            (number, chunk, record) -> {
              Map<String, Cell> cells = conversion.fit(delta.layout().read(chunk, record));
              line.clear();
              line.appendDecimal(number);
              for (int i = 0; i < hasNull.length; i++) {
                Cell cell = cells.getOrDefault(columns.get(i).name(), Cell.NULL);
                hasNull[i] |= cell.isNull();
                appendCell(cell, line);
              }
              line.append('\n');
              out.write(line.bytes(), 0, line.length());
            });
  }

  private static void appendCell(Cell cell, ByteBuilder line) {
    line.append('\t');
    if (cell.isNull()) {
      line.append('\\');
      line.append('N');
      return;
    }
    for (byte b : cell.text().getBytes(UTF_8)) {
      int special = b > '\r' && b != '\\' ? -1 : "\\\t\n\r".indexOf(b);
      if (special >= 0) {
        line.append('\\');
      }
      line.append(special >= 0 ? "\\tnr".charAt(special) : b);
    }
  }
}
