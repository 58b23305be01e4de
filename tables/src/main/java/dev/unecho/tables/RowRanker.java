package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Chunk;
import dev.unecho.records.KeyWriter;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordParser.Outcome;
import dev.unecho.records.Value;
import dev.unecho.tables.order.RankColumn;
import dev.unecho.tables.order.RankEncoder;
import dev.unecho.tables.spill.RankSort;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the key and the rank of one row after another. One thread. */
final class RowRanker {
  private final RecordParser parser;
  private final RankEncoder encoder;
  private final Value[] values;
  private final Value file = new Value();
  private final @Nullable ValueKey valueKey;
  private Chunk chunk = new Chunk();
  private int record;
  private boolean unrankable;

  /** The parser must be one for the order's fields. */
  RowRanker(RecordParser parser, Order order) {
    this(parser, order, Set.of());
  }

  /** The same, where the parser gives some ranking columns as the integers that store them. */
  RowRanker(RecordParser parser, Order order, Set<RankColumn> raw) {
    this.parser = parser;
    valueKey = order.byValue().isEmpty() ? null : new ValueKey(order);
    values = new Value[order.by().size()];
    for (int i = 0, extra = 0; i < values.length; i++) {
      RankColumn column = order.by().get(i);
      int part = order.keyPartOf(column);
      if (order.isFile(column)) {
        values[i] = file;
      } else {
        values[i] = part < 0 ? parser.extra(extra++) : parser.keyPart(part);
      }
    }
    encoder =
        new RankEncoder(order.by(), order.key().timeFormat(), RankSort.MAX_RANK_BYTES, this::where);
    raw.forEach(column -> encoder.takeRaw(order.by().indexOf(column)));
  }

  /** Turns to the rows of a chunk. */
  void enter(Chunk next) {
    chunk = next;
    byte[] path = Inputs.pathOf(next.source()).getBytes(UTF_8);
    file.set(Value.Kind.TEXT, path, 0, path.length);
  }

  Outcome read(int index, long row) {
    record = index;
    Outcome outcome = parser.parse(chunk, index);
    unrankable = outcome == Outcome.KEYED && !encoder.encode(values, row);
    return unrankable ? Outcome.UNREADABLE : outcome;
  }

  /** Adds the keyed row that was just read. */
  void addTo(RankSort.Writer sort, long row) throws IOException {
    if (valueKey != null) {
      KeyWriter key = valueKey.of(parser);
      sort.add(row, key.bytes(), key.offset(), key.length(), encoder.bytes(), encoder.length());
      return;
    }
    sort.add(
        row,
        parser.keyBytes(),
        parser.keyOffset(),
        parser.keyLength(),
        encoder.bytes(),
        encoder.length());
  }

  /** Names the row that was just read, and says why it is not keyed. */
  String problem() {
    return where() + ": " + (unrankable ? encoder.problem() : parser.problem());
  }

  private String where() {
    return chunk.where(record);
  }

  /** The path of the chunk's file. */
  Value file() {
    return file;
  }

  RecordParser parser() {
    return parser;
  }

  RankEncoder encoder() {
    return encoder;
  }
}
