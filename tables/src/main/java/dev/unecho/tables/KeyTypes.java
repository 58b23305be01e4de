package dev.unecho.tables;

import dev.unecho.records.RecordParser;
import dev.unecho.records.Value;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.order.RankColumn;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * What a delta's key holds. A target's text has no types, so it is read with the delta's.
 *
 * @param typed the parts in which the delta has numbers, lists or objects
 * @param doubtful those of them in which it also has text that spells such values
 */
record KeyTypes(Set<Integer> typed, Set<Integer> doubtful) {
  /** Takes a reading of the delta, unless it has no types or the target keeps them. */
  static KeyTypes of(Delta delta, Layout target) throws IOException {
    if (FileTarget.isUntyped(delta.format()) || target.takesRowsOf(delta.layout())) {
      return new KeyTypes(Set.of(), Set.of());
    }
    RecordParser parser = delta.layout().newParser(delta.key());
    ValueKey values = new ValueKey(delta.order());
    boolean[] typed = new boolean[delta.key().key().size()];
    boolean[] spelled = new boolean[typed.length];
    delta
        .rows()
        .forEach(
            (row, chunk, record) -> {
              parser.parse(chunk, record);
              for (int i = 0; i < typed.length; i++) {
                Value part = parser.keyPart(i);
                typed[i] |= part.kind() == Value.Kind.NUMBER || part.kind() == Value.Kind.NESTED;
                spelled[i] = spelled[i] || values.spellsValue(part);
              }
            });
    List<Integer> parts = IntStream.range(0, typed.length).filter(i -> typed[i]).boxed().toList();
    return new KeyTypes(
        new TreeSet<>(parts), new TreeSet<>(parts.stream().filter(i -> spelled[i]).toList()));
  }

  /** An order in which the rows of a key tie only if they spell its doubtful parts alike. */
  Order bySpelling(Order order) {
    return order.with(
        doubtful.stream()
            .map(part -> new RankColumn(order.key().key().get(part), true, true, null))
            .toList());
  }
}
