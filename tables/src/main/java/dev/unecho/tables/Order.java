package dev.unecho.tables;

import dev.unecho.records.Fields;
import dev.unecho.tables.order.RankColumn;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows are grouped and ranked.
 *
 * @param fileColumn the name under which {@code by} finds a row's file, if the row does not hold it
 * @param byValue the parts of the key in which text that spells JSON counts as that value
 */
record Order(Fields key, List<RankColumn> by, @Nullable String fileColumn, Set<Integer> byValue) {
  Order {
    by = by.stream().map(c -> c.name().equals(fileColumn) ? c.asText() : c).toList();
  }

  boolean isFile(RankColumn column) {
    return column.name().equals(fileColumn);
  }

  /** The key, and as extra fields those of {@code by} that are in the rows. */
  Fields fields() {
    return key.withExtra(inRows().stream().map(RankColumn::name).toList());
  }

  /** The part of the key whose spelling a column ranks by, or -1. Such a part may be optional. */
  int keyPartOf(RankColumn column) {
    return column.text() && !byValue.isEmpty() ? key.key().indexOf(column.name()) : -1;
  }

  List<RankColumn> inRows() {
    return by.stream().filter(c -> !isFile(c) && keyPartOf(c) < 0).toList();
  }

  Order with(List<RankColumn> columns) {
    return new Order(key, columns, fileColumn, byValue);
  }

  Order withByValue(Set<Integer> parts) {
    return new Order(key, by, fileColumn, parts);
  }
}
