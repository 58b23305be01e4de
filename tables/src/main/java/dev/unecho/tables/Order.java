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

  List<RankColumn> inRows() {
    return by.stream().filter(c -> !isFile(c)).toList();
  }

  Order with(List<RankColumn> columns) {
    return new Order(key, columns, fileColumn, byValue);
  }

  Order withByValue(Set<Integer> parts) {
    return new Order(key, by, fileColumn, parts);
  }
}
