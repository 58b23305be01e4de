package dev.unecho.records.parquet;

import dev.unecho.records.RecordException;
import dev.unecho.records.RecordWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** The columns of a Parquet table, with their exact types. Immutable. */
public final class ParquetSchema {
  /** Each column has buffers in every reader and writer. So many fit beside {@code --memory}. */
  private static final int FREE_COLUMNS = 2_000;

  private static final long COLUMN_BYTES = 32 << 10;
  private static final long MIB = 1 << 20;

  private final MessageType type;
  private final Map<String, String> notes;
  private final CompressionCodecName codec;

  private ParquetSchema(MessageType type, Map<String, String> notes, CompressionCodecName codec) {
    this.type = type;
    this.notes = notes;
    this.codec = codec;
  }

  /** Takes the codec from the first row group, and so moves the file past that. */
  static ParquetSchema of(ParquetFile file) {
    GroupLayout first = file.nextGroup();
    CompressionCodecName codec =
        first == null || first.parts().isEmpty()
            ? CompressionCodecName.SNAPPY
            : first.parts().get(0).codec();
    return new ParquetSchema(file.schema(), file.notes(), codec);
  }

  /**
   * Returns what a table this wide leaves of {@code --memory}, and refuses if that is too little.
   */
  public long memoryLeftOf(long memoryBytes) {
    int columns = type.getPaths().size();
    long taken = Math.max(0, columns - FREE_COLUMNS) * COLUMN_BYTES;
    long takenMib = (taken + MIB - 1) / MIB;
    if (taken > 0 && memoryBytes - taken < MIB) {
      throw RecordException.failure(
          "a Parquet table of %d columns takes %d MiB of --memory; give at least --memory %dm"
              .formatted(columns, takenMib, takenMib + 1));
    }
    return memoryBytes - taken;
  }

  /** Returns a schema with no columns, to add some to. */
  public static ParquetSchema empty() {
    return new ParquetSchema(new MessageType("schema"), Map.of(), CompressionCodecName.SNAPPY);
  }

  MessageType type() {
    return type;
  }

  /** Returns the top-level columns, in order. */
  public Map<String, ColumnType> columns() {
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    for (Type field : type.getFields()) {
      boolean flat = field.isPrimitive() && !field.isRepetition(Repetition.REPEATED);
      columns.put(field.getName(), flat ? kind(field) : ColumnType.NESTED);
    }
    return columns;
  }

  /** Adds columns after these. Booleans, integers and floats keep their type; all else is text. */
  public ParquetSchema with(Map<String, ColumnType> added) {
    List<Type> fields = new ArrayList<>(type.getFields());
    added.forEach((name, kind) -> fields.add(newField(name, kind)));
    return withFields(fields);
  }

  /** Adds another schema's columns after these, with their types. */
  public ParquetSchema with(ParquetSchema other) {
    List<Type> fields = new ArrayList<>(type.getFields());
    other.type.getFields().forEach(field -> fields.add(omissible(field)));
    return withFields(fields);
  }

  /**
   * Returns this schema with room for null in every column. Some writers leave none if they had
   * none.
   */
  public ParquetSchema nullable() {
    return withFields(type.getFields().stream().map(ParquetSchema::omissible).toList());
  }

  /** Returns this schema with none but the named columns. */
  public ParquetSchema only(Collection<String> names) {
    Set<String> kept = new HashSet<>(names);
    return withFields(
        type.getFields().stream().filter(field -> kept.contains(field.getName())).toList());
  }

  /**
   * Returns a schema that holds the rows of both, with fields matched by name at any depth.
   *
   * @param source where the other schema comes from, for the message if a column's types clash
   */
  ParquetSchema unite(ParquetSchema other, String source) {
    try {
      return withFields(uniteFields(type, other.type));
    } catch (Clash clash) {
      throw RecordException.failure(source + ": " + clash.getMessage() + "; cast one to the other");
    }
  }

  /**
   * Returns a writer that takes rows as lines of valid JSON. Any value may be given as a string.
   *
   * @param temporaryDirectory where a large footer waits until it is written
   */
  public RecordWriter newWriter(OutputStream out, Path temporaryDirectory) {
    return new RowShredder(type, newGroups(out, temporaryDirectory));
  }

  RowGroupWriter newGroups(OutputStream out, Path temporaryDirectory) {
    try {
      return new RowGroupWriter(
          type, codec, new ParquetStream(out, type, notes, temporaryDirectory));
    } catch (IOException e) {
      throw RecordException.cannot("write Parquet", e);
    }
  }

  /** The notes describe the columns, so they go when those change. */
  private ParquetSchema withFields(List<Type> fields) {
    return fields.equals(type.getFields())
        ? this
        : new ParquetSchema(new MessageType(type.getName(), fields), Map.of(), codec);
  }

  private static Type newField(String name, ColumnType kind) {
    var column =
        switch (kind) {
          case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
          case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
          case FLOAT -> Types.optional(PrimitiveTypeName.DOUBLE);
          default ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
        };
    return column.named(name);
  }

  private static List<Type> uniteFields(GroupType first, GroupType second) throws Clash {
    List<Type> fields = new ArrayList<>();
    for (Type field : first.getFields()) {
      String name = field.getName();
      fields.add(
          second.containsField(name) ? unite(field, second.getType(name)) : omissible(field));
    }
    for (Type field : second.getFields()) {
      if (!first.containsField(field.getName())) {
        fields.add(omissible(field));
      }
    }
    return fields;
  }

  private static Type unite(Type first, Type second) throws Clash {
    if (first.equals(second) || holdsOnlyNulls(second)) {
      return second.isRepetition(Repetition.OPTIONAL) ? omissible(first) : first;
    }
    if (holdsOnlyNulls(first)) {
      return omissible(second);
    }
    boolean alike =
        first.isRepetition(Repetition.REPEATED) == second.isRepetition(Repetition.REPEATED)
            && kind(first) == kind(second)
            && (first.isPrimitive()
                || Objects.equals(
                    first.getLogicalTypeAnnotation(), second.getLogicalTypeAnnotation()));
    if (!alike) {
      throw new Clash(first, second);
    }
    Type united =
        first.isPrimitive()
            ? wider(first.asPrimitiveType(), second.asPrimitiveType())
            : uniteGroups(first.asGroupType(), second.asGroupType());
    return first.getRepetition() == second.getRepetition() ? united : omissible(united);
  }

  /** Writers differ in what they call the inner levels of a list, so those are matched by place. */
  private static Type uniteGroups(GroupType first, GroupType second) throws Clash {
    boolean wrappers =
        first.getFieldCount() == 1
            && second.getFieldCount() == 1
            && (Shapes.isCollection(first) || first.isRepetition(Repetition.REPEATED));
    return wrappers
        ? first.withNewFields(unite(first.getType(0), second.getType(0)))
        : first.withNewFields(uniteFields(first, second));
  }

  /** A value that even the wider type cannot hold is refused when it is written. */
  private static Type wider(PrimitiveType first, PrimitiveType second) {
    return width(second) > width(first)
        ? copy(second, first.getName(), second.getRepetition())
        : first;
  }

  private static int width(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal.getPrecision();
    }
    if (meaning instanceof IntLogicalTypeAnnotation whole) {
      return whole.getBitWidth();
    }
    if (meaning instanceof TimestampLogicalTypeAnnotation stamp) {
      return switch (stamp.getUnit()) {
        case MILLIS -> 3;
        case MICROS -> 6;
        case NANOS -> 9;
      };
    }
    return switch (type.getPrimitiveTypeName()) {
      case INT32, FLOAT -> Integer.SIZE;
      case INT64, DOUBLE -> Long.SIZE;
      default -> Integer.MAX_VALUE;
    };
  }

  private static boolean holdsOnlyNulls(Type type) {
    return type.getLogicalTypeAnnotation() instanceof UnknownLogicalTypeAnnotation;
  }

  private static ColumnType kind(Type type) {
    return type.isPrimitive() ? Scalar.of(type.asPrimitiveType()).type() : ColumnType.NESTED;
  }

  private static Type omissible(Type type) {
    return type.isRepetition(Repetition.REQUIRED)
        ? copy(type, type.getName(), Repetition.OPTIONAL)
        : type;
  }

  private static Type copy(Type type, String name, Repetition repetition) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    Type copy =
        type.isPrimitive()
            ? Types.primitive(type.asPrimitiveType().getPrimitiveTypeName(), repetition)
                .length(type.asPrimitiveType().getTypeLength())
                .as(meaning)
                .named(name)
            : Types.buildGroup(repetition)
                .addFields(type.asGroupType().getFields().toArray(Type[]::new))
                .as(meaning)
                .named(name);
    return type.getId() == null ? copy : copy.withId(type.getId().intValue());
  }

  private static final class Clash extends Exception {
    private static final long serialVersionUID = 1;

    Clash(Type first, Type second) {
      super(
          "column %s holds %s values here but %s values in an earlier file"
              .formatted(first.getName(), kind(second), kind(first)));
    }
  }
}
