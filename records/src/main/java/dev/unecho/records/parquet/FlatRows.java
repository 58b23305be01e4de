package dev.unecho.records.parquet;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Fields;
import dev.unecho.records.KeyWriter;
import dev.unecho.records.RecordParser;
import dev.unecho.records.Value;
import dev.unecho.records.Value.Kind;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Rows that are only their fields, each a whole column that is not nested. They give the same keys
 * and values as JSON does, with nothing to escape and nothing to search. One thread at a time.
 *
 * <pre>
 * each column   | length: 4 | the value in JSON, but with text as it is between its quotes |
 * if raw        | length: 4 | the value as it is stored |
 * null          | -1: 4 |
 * </pre>
 */
final class FlatRows {
  private static final byte[] NO_LENGTH = new byte[2 * Long.BYTES];
  private static final int NULL = -1;

  private final int[] columns;
  private final Scalar[] scalars;
  private final boolean[] raw;

  /** Takes top-level columns of the schema. */
  FlatRows(MessageType schema, List<String> names, boolean[] raw) {
    this.raw = raw;
    columns = new int[names.size()];
    scalars = new Scalar[names.size()];
    List<Shape.Place> places = Shapes.placesInRow(schema);
    for (int i = 0; i < columns.length; i++) {
      int field = schema.getFieldIndex(names.get(i));
      columns[i] = places.get(field).firstColumn();
      scalars[i] = Scalar.of(schema.getType(field).asPrimitiveType());
    }
  }

  /** Whether equal values of a type, and only those, are stored alike. */
  static boolean isKeyAsStored(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case FLOAT, DOUBLE, INT96 -> false;
      case BINARY -> Scalar.of(type).type() != ColumnType.DECIMAL;
      default -> true;
    };
  }

  /** Whether the values of a type are in the order of the signed integers that store them. */
  static boolean isOrderedAsStored(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case INT32, INT64 ->
          !(type.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation whole)
              || whole.isSigned();
      default -> false;
    };
  }

  /** Writes the row that the cursors stand on, and moves them past it. */
  void assemble(ColumnCursor[] cursors, JsonLine row) throws IOException {
    ByteBuilder line = row.bytes();
    for (int i = 0; i < columns.length; i++) {
      ColumnCursor column = cursors[columns[i]];
      line.append(NO_LENGTH, 0, Integer.BYTES);
      int start = line.length();
      if (!column.isPresent()) {
        column.skip();
        Plain.putInt(line.bytes(), start - Integer.BYTES, NULL);
        continue;
      }
      column.take();
      if (raw[i]) {
        line.append(column.bytes(), column.offset(), column.length());
      } else {
        scalars[i].speller().spell(column, row);
      }
      Plain.putInt(line.bytes(), start - Integer.BYTES, line.length() - start);
    }
  }

  /** Parses rows whose columns are the located fields, in order. */
  static final class Parser extends RecordParser {
    private final boolean[] raw;

    Parser(Fields fields, boolean[] raw) {
      super(fields);
      this.raw = raw;
    }

    @Override
    protected boolean locate(byte[] bytes, int from, int to) {
      for (int i = 0, at = from; i < raw.length; i++) {
        int length = Plain.intAt(bytes, at);
        at += Integer.BYTES;
        if (length == NULL) {
          field(i).set(Kind.NULL);
        } else if (raw[i]) {
          field(i).set(Kind.TEXT, bytes, at, length);
        } else {
          set(field(i), bytes, at, length);
        }
        at += Math.max(0, length);
      }
      return true;
    }

    private static void set(Value value, byte[] bytes, int at, int length) {
      switch (bytes[at]) {
        case '"' -> value.set(Kind.TEXT, bytes, at + 1, length - 2);
        case 't', 'f' -> value.set(Kind.BOOLEAN, bytes, at, length);
        default -> value.set(Kind.NUMBER, bytes, at, length);
      }
    }

    @Override
    protected void writeWholeRecord(byte[] bytes, int from, int to, KeyWriter out) {
      throw new IllegalStateException("flat rows have a named key");
    }

    @Override
    protected String malformation() {
      throw new IllegalStateException("flat rows are always well formed");
    }

    @Override
    protected boolean isText() {
      return false;
    }
  }
}
