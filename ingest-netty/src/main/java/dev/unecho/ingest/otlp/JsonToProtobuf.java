package dev.unecho.ingest.otlp;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;

import com.fasterxml.jackson.core.JsonTokenId;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.JsonTokens;
import dev.unecho.records.JsonTokens.Token;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Turns a valid JSON object of OTLP into protobuf, to make keys from. An unknown member becomes an
 * unknown field, so that records which differ only there stay different. One thread owns it.
 */
final class JsonToProtobuf implements Encoding.Reader {
  private static final int GREATEST_FIELD_NUMBER = (1 << 29) - 1;
  private static final int UNKNOWN_TAG =
      WireReader.tag(GREATEST_FIELD_NUMBER, WIRETYPE_LENGTH_DELIMITED);

  private static final int BASE64_PIECE_BYTES = 4 << 10;

  private final JsonTokens json = new JsonTokens();
  private final ByteBuilder converted = new ByteBuilder();
  private final WireWriter out = new WireWriter(converted);
  private final WireReader result = new WireReader();

  @Override
  public WireReader read(byte[] bytes, int offset, int length, Schema schema) {
    converted.clear();
    converted.reserve(length);
    json.open(bytes, offset, length);
    json.next();
    writeMembers(schema);
    return result.open(converted.bytes(), 0, converted.length());
  }

  private void writeMembers(Schema schema) {
    while (json.next() == Token.NAME) {
      Field field = schema.field(json);
      if (field == null) {
        writeUnknown();
      } else {
        writeField(json.next(), field);
      }
    }
  }

  private void writeField(Token first, Field field) {
    if (first == Token.NULL) {
      return;
    }
    if (!field.repeated()) {
      writeValue(first, field);
      return;
    }
    require(first == Token.BEGIN_ARRAY, field);
    for (Token token = json.next(); token != Token.END_ARRAY; token = json.next()) {
      writeValue(token, field);
    }
  }

  private void writeUnknown() {
    int mark = out.begin(UNKNOWN_TAG);
    writeToken(Token.NAME);
    int depth = 0;
    do {
      Token token = json.next();
      depth += token == Token.BEGIN_OBJECT || token == Token.BEGIN_ARRAY ? 1 : 0;
      depth -= token == Token.END_OBJECT || token == Token.END_ARRAY ? 1 : 0;
      writeToken(token);
    } while (depth > 0);
    out.end(mark);
  }

  /** Stored keys depend on these numbers. */
  private void writeToken(Token token) {
    int number =
        switch (token) {
          case BEGIN_OBJECT -> JsonTokenId.ID_START_OBJECT;
          case END_OBJECT -> JsonTokenId.ID_END_OBJECT;
          case BEGIN_ARRAY -> JsonTokenId.ID_START_ARRAY;
          case END_ARRAY -> JsonTokenId.ID_END_ARRAY;
          case NAME -> JsonTokenId.ID_FIELD_NAME;
          case TEXT -> JsonTokenId.ID_STRING;
          case NUMBER ->
              json.text().matches("-?\\d+")
                  ? JsonTokenId.ID_NUMBER_INT
                  : JsonTokenId.ID_NUMBER_FLOAT;
          case TRUE -> JsonTokenId.ID_TRUE;
          case FALSE -> JsonTokenId.ID_FALSE;
          case NULL -> JsonTokenId.ID_NULL;
        };
    writeText(WireReader.tag(number, WIRETYPE_LENGTH_DELIMITED));
  }

  private void writeValue(Token token, Field field) {
    switch (field.type()) {
      case MESSAGE -> {
        require(token == Token.BEGIN_OBJECT, field);
        int mark = out.begin(field.tag());
        writeMembers(field.message());
        out.end(mark);
      }
      case STRING -> {
        require(token == Token.TEXT, field);
        writeText(field.tag());
      }
      case BOOL -> {
        require(token == Token.TRUE || token == Token.FALSE, field);
        out.number(field.tag(), token == Token.TRUE ? 1 : 0);
      }
      default -> {
        require(token == Token.TEXT || token == Token.NUMBER, field);
        writeSpelled(field);
      }
    }
  }

  private void writeText(int tag) {
    int mark = out.begin(tag);
    json.appendTo(converted);
    out.end(mark);
  }

  /** Bytes are always text, and any number may be. */
  private void writeSpelled(Field field) {
    try {
      if (field.type() == FieldDescriptor.Type.BYTES) {
        writeBytes(field);
      } else {
        out.number(field.tag(), number(json.text(), field));
      }
    } catch (IllegalArgumentException e) {
      throw unfit(field);
    }
  }

  /** The bytes take the place of their spelling, which is longer. */
  private void writeBytes(Field field) {
    int mark = out.begin(field.tag());
    json.appendTo(converted);
    byte[] bytes = converted.bytes();
    int length = converted.length() - mark;
    if (field.hex()) {
      require(length % 2 == 0, field);
      for (int i = 0; i < length / 2; i++) {
        int high = HexFormat.fromHexDigit(bytes[mark + 2 * i]);
        bytes[mark + i] = (byte) (high << 4 | HexFormat.fromHexDigit(bytes[mark + 2 * i + 1]));
      }
      converted.truncate(mark + length / 2);
    } else {
      decodeBase64(bytes, mark);
    }
    out.end(mark);
  }

  /** Some encoders break their lines. */
  private void decodeBase64(byte[] bytes, int mark) {
    int end = mark;
    for (int i = mark; i < converted.length(); i++) {
      if (!Character.isWhitespace(bytes[i])) {
        bytes[end++] = bytes[i];
      }
    }
    converted.truncate(mark);
    for (int at = mark; at < end; at += BASE64_PIECE_BYTES) {
      var piece = ByteBuffer.wrap(bytes, at, Math.min(BASE64_PIECE_BYTES, end - at));
      converted.append(Base64.getDecoder().decode(piece));
    }
  }

  private static long number(String text, Field field) {
    return switch (field.type()) {
      case DOUBLE -> Double.doubleToLongBits(Double.parseDouble(text));
      case UINT64, FIXED64 -> Long.parseUnsignedLong(text);
      case UINT32, FIXED32 -> Integer.toUnsignedLong(Integer.parseUnsignedInt(text));
      case INT64 -> Long.parseLong(text);
      case ENUM -> named(text, field);
      default -> Integer.parseInt(text);
    };
  }

  private static int named(String text, Field field) {
    boolean isNumber = !text.isEmpty() && text.charAt(0) <= '9';
    EnumValueDescriptor value =
        isNumber ? null : field.descriptor().getEnumType().findValueByName(text);
    if (value != null) {
      return value.getNumber();
    }
    // A sender that holds every number as a double writes 9.0.
    double number = Double.parseDouble(text);
    require(number == (int) number, field);
    return (int) number;
  }

  private static void require(boolean fits, Field field) {
    if (!fits) {
      throw unfit(field);
    }
  }

  private static MalformedException unfit(Field field) {
    return new MalformedException(field.name() + " has a value that OTLP does not allow there");
  }
}
