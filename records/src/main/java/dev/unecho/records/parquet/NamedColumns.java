package dev.unecho.records.parquet;

import dev.unecho.records.Columns;
import dev.unecho.records.Fields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Matches fields to a table's columns, which, unlike JSON's members, ignore letter case. */
final class NamedColumns {
  private final String source;
  private final List<String> columns;
  private final Columns index;
  private final Set<String> used = new HashSet<>();
  private final Fields fields;

  NamedColumns(String source, List<String> columns, Fields given) {
    this.source = source;
    this.columns = columns;
    index = new Columns(columns);
    fields =
        new Fields(
            respell(given.key()),
            respell(given.ignore()),
            respell(given.time()),
            given.timeFormat(),
            respell(given.extra()));
  }

  /** The columns that keys, times and extra fields are made from. */
  List<String> columns() {
    return columns.stream().filter(name -> fields.key().isEmpty() || used.contains(name)).toList();
  }

  /** The column of each located field; none unless each is one of the given, and a key is named. */
  List<String> wholeColumns(Set<String> among) {
    List<String> names = new ArrayList<>();
    Set<String> all = new HashSet<>(columns);
    for (int field = 0, count = fields.located().size(); field < count; field++) {
      boolean nameHasMark = fields.isOptional(field) && all.contains(fields.key().get(field));
      if (fields.key().isEmpty() || nameHasMark || !among.contains(fields.bareName(field))) {
        return List.of();
      }
      names.add(fields.bareName(field));
    }
    return Set.copyOf(names).size() == names.size() ? names : List.of();
  }

  /** The fields as the table spells them. A row's number is no part of a whole-record key. */
  Fields fields(boolean numbered) {
    if (!numbered || !fields.key().isEmpty()) {
      return fields;
    }
    List<String> ignore = new ArrayList<>(fields.ignore());
    ignore.add(NumberedRows.MEMBER);
    return new Fields(fields.key(), ignore, fields.time(), fields.timeFormat(), fields.extra());
  }

  private List<String> respell(List<String> names) {
    return names.stream().map(this::respell).toList();
  }

  /** The longest start of a path that is a column's name decides. */
  private String respell(String field) {
    boolean optional = field.endsWith("?");
    for (int end = field.length() - (optional ? 1 : 0);
        end > 0;
        end = field.lastIndexOf('.', end - 1)) {
      int column = index.indexOf(field.substring(0, end));
      if (column != Columns.ABSENT) {
        used.add(columns.get(column));
        return columns.get(column) + field.substring(end);
      }
    }
    if (!optional) {
      throw Columns.unknown(source, List.of(field), columns);
    }
    return field;
  }
}
