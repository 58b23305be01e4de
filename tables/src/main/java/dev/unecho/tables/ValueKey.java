package dev.unecho.tables;

import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.KeyWriter;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordParser.Outcome;
import dev.unecho.records.Value;

/**
 * Makes keys from cells that were numbers, lists or objects before a target took them as text. So
 * {@code 1} is {@code 1.0}, while {@code 01}, which is no JSON, stays text. One thread.
 */
final class ValueKey {
  private final RecordParser json = RecordParser.of(Format.NDJSON, Fields.WHOLE_RECORD);
  private final KeyWriter key = new KeyWriter();
  private final boolean[] byValue;

  ValueKey(Order order) {
    byValue = new boolean[order.key().key().size()];
    order.byValue().forEach(part -> byValue[part] = true);
  }

  /** The key of the row that the parser has just read, good until the next call. */
  KeyWriter of(RecordParser row) {
    key.reset();
    for (int i = 0; i < byValue.length; i++) {
      if (byValue[i] && spellsValue(row.keyPart(i))) {
        key.binary(json.keyBytes(), json.keyOffset(), json.keyLength());
      } else {
        key.value(row.keyPart(i));
      }
    }
    return key;
  }

  /** Whether a cell is text that spells a number, a list or an object, with no space around it. */
  boolean spellsValue(Value cell) {
    if (cell.kind() != Value.Kind.TEXT || cell.isEmpty()) {
      return false;
    }
    byte first = cell.bytes()[cell.offset()];
    return (Character.isDigit(first) || first == '-' || first == '[' || first == '{')
        && cell.bytes()[cell.offset() + cell.length() - 1] > ' '
        && json.parse(cell.bytes(), cell.offset(), cell.length()) != Outcome.UNREADABLE;
  }
}
