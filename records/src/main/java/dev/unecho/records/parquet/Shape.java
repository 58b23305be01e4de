package dev.unecho.records.parquet;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.JsonTokens.Token;
import dev.unecho.records.Limits;
import dev.unecho.records.RecordException;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.PrimitiveType;

/**
 * One node of a schema, which assembles its value from columns as JSON and shreds JSON back into
 * them. The method is that of "Dremel" (Melnik et al., 2010): a value's definition level says how
 * many of its optional ancestors are there, and its repetition level which list it continues.
 *
 * <p>A tree belongs to one thread. {@link Shapes} builds it.
 */
abstract class Shape {
  /** Where a node lies: its name, its primitive columns, and the levels at which it is there. */
  record Place(String path, int firstColumn, int endColumn, int repetition, int definition) {}

  final Place place;

  Shape(Place place) {
    this.place = place;
  }

  /** Writes the value that the columns stand on, and moves them past it. */
  abstract void assemble(ColumnCursor[] columns, JsonLine json) throws IOException;

  /** Stores the value whose first token is the current one. */
  abstract void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException;

  /** Stores a value that the row lacks. */
  void shredAbsent(ColumnWriter[] columns, int repetition) throws IOException {
    throw misfit("null");
  }

  final RecordException misfit(String value) {
    return RecordException.failure(
        "the Parquet column " + place.path() + " cannot hold " + value + "; correct the value");
  }

  /** A few bytes of a file can spell a list of billions. */
  static void requireWithinLimit(long rowBytes) throws IOException {
    if (rowBytes > Limits.RECORD_BYTES) {
      throw new IOException(
          "a row with a list is larger than the limit of " + (Limits.RECORD_BYTES >> 20) + " MiB");
    }
  }

  /** A node that may be missing altogether: an optional value, or a list with no elements. */
  private abstract static class Omissible extends Shape {
    Omissible(Place place) {
      super(place);
    }

    /** If the node is missing, moves its columns on and returns true. */
    final boolean skipIfAbsent(ColumnCursor[] columns) throws IOException {
      if (columns[place.firstColumn()].definition() >= place.definition()) {
        return false;
      }
      for (int i = place.firstColumn(); i < place.endColumn(); i++) {
        ParquetFile.requireSound(columns[i].definition() < place.definition());
        columns[i].skip();
      }
      return true;
    }

    @Override
    final void shredAbsent(ColumnWriter[] columns, int repetition) throws IOException {
      for (int i = place.firstColumn(); i < place.endColumn(); i++) {
        columns[i].addAbsent(repetition, place.definition() - 1);
      }
    }
  }

  static final class Optional extends Omissible {
    private final Shape value;

    Optional(Place place, Shape value) {
      super(place);
      this.value = value;
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      if (skipIfAbsent(columns)) {
        json.nullValue();
      } else {
        value.assemble(columns, json);
      }
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      if (json.is(Token.NULL)) {
        shredAbsent(columns, repetition);
      } else {
        value.shred(json, columns, repetition);
      }
    }
  }

  /** A list as an array, or a map with text keys as an object. */
  static final class Repeated extends Omissible {
    private final Shape element;

    Repeated(Place place, Shape element) {
      super(place);
      this.element = element;
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      json.sign(element instanceof Member ? '{' : '[');
      if (!skipIfAbsent(columns)) {
        element.assemble(columns, json);
        while (columns[place.firstColumn()].repetition() == place.repetition()) {
          requireWithinLimit(json.bytes().length());
          json.sign(',');
          element.assemble(columns, json);
        }
      }
      json.sign(element instanceof Member ? '}' : ']');
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      Token start = element instanceof Member ? Token.BEGIN_OBJECT : Token.BEGIN_ARRAY;
      if (json.is(Token.NULL)) {
        shredAbsent(columns, repetition);
      } else if (!json.is(start)) {
        throw misfit(json.text());
      } else if (json.nextEnds()) {
        shredAbsent(columns, repetition);
      } else {
        element.shred(json, columns, repetition);
        while (!json.nextEnds()) {
          element.shred(json, columns, place.repetition());
        }
      }
    }
  }

  /** An entry of a map with text keys. */
  static final class Member extends Shape {
    private final Shape key;
    private final Shape value;

    Member(Place place, Shape key, Shape value) {
      super(place);
      this.key = key;
      this.value = value;
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      key.assemble(columns, json);
      json.sign(':');
      value.assemble(columns, json);
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      key.shred(json, columns, repetition);
      json.next();
      value.shred(json, columns, repetition);
    }
  }

  static final class Struct extends Shape {
    private final byte[][] labels;

    /** The names inside their quotes. Members mostly come in order, and need no looking up. */
    private final byte[][] spellings;

    private final Shape[] fields;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final BitSet filled = new BitSet();

    Struct(Place place, List<String> names, List<Shape> fields) {
      super(place);
      labels = names.stream().map(Struct::label).toArray(byte[][]::new);
      spellings = new byte[labels.length][];
      Arrays.setAll(spellings, i -> Arrays.copyOfRange(labels[i], 1, labels[i].length - 2));
      this.fields = fields.toArray(Shape[]::new);
      names.forEach(name -> indexes.put(name, indexes.size()));
    }

    private static byte[] label(String name) {
      JsonLine json = new JsonLine(true);
      json.text(name);
      json.sign(':');
      return json.bytes().toArray();
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      json.sign('{');
      assembleMembers(columns, json, false);
      json.sign('}');
    }

    void assembleMembers(ColumnCursor[] columns, JsonLine json, boolean afterOthers)
        throws IOException {
      for (int i = 0; i < fields.length; i++) {
        if (i > 0 || afterOthers) {
          json.sign(',');
        }
        json.raw(labels[i], labels[i].length);
        fields[i].assemble(columns, json);
      }
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      if (!json.is(Token.BEGIN_OBJECT)) {
        throw misfit(json.text());
      }
      filled.clear();
      for (int index = 0; !json.nextEnds(); index++) {
        if (index == fields.length || !json.isSpelled(spellings[index])) {
          index = indexes.getOrDefault(json.text(), -1);
        }
        if (index < 0 || filled.get(index)) {
          throw misfit("another field " + json.text());
        }
        filled.set(index);
        json.next();
        fields[index].shred(json, columns, repetition);
      }
      for (int i = filled.nextClearBit(0); i < fields.length; i = filled.nextClearBit(i + 1)) {
        fields[i].shredAbsent(columns, repetition);
      }
    }
  }

  static final class Primitive extends Shape {
    private final Scalar scalar;

    Primitive(Place place, PrimitiveType type) {
      super(place);
      scalar = Scalar.of(type);
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      ColumnCursor column = columns[place.firstColumn()];
      column.take();
      scalar.speller().spell(column, json);
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      if (json.is(Token.BEGIN_OBJECT) || json.is(Token.BEGIN_ARRAY) || json.is(Token.NULL)) {
        throw misfit(json.text());
      }
      ColumnWriter column = columns[place.firstColumn()];
      column.addPresent(repetition);
      if (scalar.type() == ColumnType.TEXT) {
        ByteBuilder text = json.bytes();
        column.put(text.bytes(), 0, text.length());
        return;
      }
      try {
        scalar.storer().store(json.text(), column);
      } catch (RuntimeException e) {
        throw misfit('"' + json.text() + '"');
      }
    }
  }

  /** A column that other files have and this one lacks. It is only ever assembled. */
  static final class Lacking extends Omissible {
    Lacking(Place place) {
      super(place);
    }

    @Override
    void assemble(ColumnCursor[] columns, JsonLine json) throws IOException {
      json.nullValue();
    }

    @Override
    void shred(RowTokens json, ColumnWriter[] columns, int repetition) throws IOException {
      throw new IllegalStateException("a column that is written is in the schema");
    }
  }
}
