package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.unecho.records.JsonTokens;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of one OTLP message, from the published descriptors, arranged for quick lookup. */
final class Schema {
  /** The name that a message's unknown fields go by, where they need one. */
  static final String UNKNOWN_FIELDS = "unknownFields";

  private static final Map<Descriptor, Schema> KNOWN = new HashMap<>();
  private static final Set<String> HEX_FIELDS = Set.of("traceId", "spanId", "parentSpanId");

  /**
   * One field.
   *
   * @param tag its number and wire type, as they precede its value
   * @param spelling its name in UTF-8
   * @param lead what precedes its value in JSON
   * @param hex whether JSON spells its bytes in hex, and not in Base64
   * @param inOneOf whether it is one of several choices, so that even a zero says something
   */
  @SuppressWarnings("ArrayRecordComponent") // Fields are neither compared nor changed.
  record Field(
      FieldDescriptor descriptor,
      FieldDescriptor.Type type,
      int tag,
      String name,
      byte[] spelling,
      byte[] lead,
      boolean repeated,
      boolean hex,
      boolean inOneOf,
      @Nullable Schema schema) {

    /** Its place in a set of one message's fields. */
    long bit() {
      return 1L << WireFormat.getTagFieldNumber(tag);
    }

    Schema message() {
      return Objects.requireNonNull(schema);
    }
  }

  private final @Nullable Field[] byNumber = new Field[Long.SIZE];
  private final Map<String, Field> byName = new HashMap<>();

  private Field[] fields = {};

  private Schema() {}

  /** The one schema of a message, so that schemas compare by identity. */
  static synchronized Schema of(Descriptor message) {
    Schema schema = KNOWN.get(message);
    if (schema == null) {
      schema = new Schema();
      KNOWN.put(message, schema);
      for (FieldDescriptor field : message.getFields()) {
        boolean nested = field.getType() == FieldDescriptor.Type.MESSAGE;
        schema.add(field, nested ? of(field.getMessageType()) : null);
      }
    }
    return schema;
  }

  private void add(FieldDescriptor descriptor, @Nullable Schema message) {
    Field field =
        new Field(
            descriptor,
            descriptor.getType(),
            WireReader.tag(descriptor.getNumber(), descriptor.getLiteType().getWireType()),
            descriptor.getJsonName(),
            descriptor.getJsonName().getBytes(US_ASCII),
            lead(descriptor.getJsonName()),
            descriptor.isRepeated(),
            HEX_FIELDS.contains(descriptor.getJsonName()),
            descriptor.getRealContainingOneof() != null,
            message);
    fields = Arrays.copyOf(fields, fields.length + 1);
    fields[fields.length - 1] = field;
    byNumber[descriptor.getNumber()] = field;
    byName.put(descriptor.getJsonName(), field);
    byName.put(descriptor.getName(), field);
  }

  static byte[] lead(String name) {
    return ('"' + name + "\":").getBytes(US_ASCII);
  }

  /** The field with this tag. As in protobuf, one of another wire type is an unknown field. */
  @Nullable Field field(int tag) {
    int number = WireFormat.getTagFieldNumber(tag);
    Field field = number < byNumber.length ? byNumber[number] : null;
    return field != null && field.tag() == tag ? field : null;
  }

  /** The field with this name, in camel case or snake case. */
  @Nullable Field field(String name) {
    return byName.get(name);
  }

  /** The same, for the name that the tokens stand on. The usual spelling allocates nothing. */
  @Nullable Field field(JsonTokens name) {
    for (Field field : fields) {
      if (name.isSpelled(field.spelling())) {
        return field;
      }
    }
    return field(name.text());
  }

  Field require(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }
}
