package dev.unecho.records.parquet;

import dev.unecho.records.parquet.Shape.Place;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

/** Builds the {@link Shape} of a schema, with the format's rules for lists and maps of all ages. */
final class Shapes {
  private Shapes() {}

  /** The shape of rows that have these top-level fields, whether or not the schema has them all. */
  static Shape.Struct ofRow(MessageType schema, List<String> names) {
    Place root = root(schema);
    List<Place> places = places(schema, root);
    List<Shape> fields = new ArrayList<>();
    for (String name : names) {
      fields.add(
          schema.containsField(name)
              ? field(schema.getType(name), places.get(schema.getFieldIndex(name)))
              : new Shape.Lacking(new Place(name, 0, 0, 0, 1)));
    }
    return new Shape.Struct(root, names, fields);
  }

  /** The place of each top-level field. */
  static List<Place> placesInRow(MessageType schema) {
    return places(schema, root(schema));
  }

  private static Place root(MessageType schema) {
    return new Place("", 0, columnsIn(schema), 0, 0);
  }

  static List<String> names(GroupType group) {
    return group.getFields().stream().map(Type::getName).toList();
  }

  private static List<Shape> fields(GroupType group, Place around) {
    List<Shape> fields = new ArrayList<>();
    for (Place place : places(group, around)) {
      fields.add(field(group.getType(fields.size()), place));
    }
    return fields;
  }

  private static Shape field(Type type, Place place) {
    Shape value = value(type, place);
    return switch (type.getRepetition()) {
      case REQUIRED -> value;
      case OPTIONAL -> new Shape.Optional(place, value);
      case REPEATED -> new Shape.Repeated(place, value);
    };
  }

  private static Shape value(Type type, Place place) {
    if (type.isPrimitive()) {
      return new Shape.Primitive(place, type.asPrimitiveType());
    }
    GroupType group = type.asGroupType();
    if (isCollection(group)) {
      Place repeated = places(group, place).get(0);
      return new Shape.Repeated(repeated, element(group, repeated));
    }
    return new Shape.Struct(place, names(group), fields(group, place));
  }

  /** Whether a group only wraps the elements of a list or the entries of a map. */
  static boolean isCollection(GroupType group) {
    return (isList(group) || isMap(group))
        && group.getFieldCount() == 1
        && group.getType(0).isRepetition(Repetition.REPEATED);
  }

  private static boolean isList(GroupType group) {
    return LogicalTypeAnnotation.listType().equals(group.getLogicalTypeAnnotation());
  }

  private static boolean isMap(GroupType group) {
    return LogicalTypeAnnotation.mapType().equals(group.getLogicalTypeAnnotation())
        || group.getLogicalTypeAnnotation() instanceof MapKeyValueTypeAnnotation;
  }

  private static Shape element(GroupType collection, Place place) {
    Type repeated = collection.getType(0);
    if (repeated.isPrimitive()) {
      return value(repeated, place);
    }
    GroupType entry = repeated.asGroupType();
    if (isMap(collection) && entry.getFieldCount() == 2 && isRequiredText(entry.getType(0))) {
      List<Shape> pair = fields(entry, place);
      return new Shape.Member(place, pair.get(0), pair.get(1));
    }
    boolean wrapsElement =
        isList(collection)
            && entry.getFieldCount() == 1
            && !entry.getType(0).isRepetition(Repetition.REPEATED)
            && !entry.getName().equals("array")
            && !entry.getName().equals(collection.getName() + "_tuple");
    return wrapsElement ? fields(entry, place).get(0) : value(entry, place);
  }

  private static boolean isRequiredText(Type type) {
    return type.isRepetition(Repetition.REQUIRED)
        && LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation());
  }

  /** The place of each of a group's fields. */
  private static List<Place> places(GroupType group, Place around) {
    List<Place> places = new ArrayList<>();
    int first = around.firstColumn();
    for (Type field : group.getFields()) {
      Place place = place(field, first, around);
      places.add(place);
      first = place.endColumn();
    }
    return places;
  }

  private static Place place(Type type, int first, Place around) {
    return new Place(
        around.path().isEmpty() ? type.getName() : around.path() + "." + type.getName(),
        first,
        first + columnsIn(type),
        around.repetition() + (type.isRepetition(Repetition.REPEATED) ? 1 : 0),
        around.definition() + (type.isRepetition(Repetition.REQUIRED) ? 0 : 1));
  }

  private static int columnsIn(Type type) {
    return type.isPrimitive()
        ? 1
        : type.asGroupType().getFields().stream().mapToInt(Shapes::columnsIn).sum();
  }
}
