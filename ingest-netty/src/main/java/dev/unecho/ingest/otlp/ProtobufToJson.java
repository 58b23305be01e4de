package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Utf8;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.stream.IntStream;

/**
 * Spells protobuf in OTLP's JSON, which is protobuf's own but for ids in hex and enums as numbers.
 * Unknown fields have no names, so they stand in Base64, tags included, in one more member.
 *
 * <p>Every member and element is written with a comma after it, and the last comma then gives way
 * to the closing bracket.
 */
final class ProtobufToJson {
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);
  private static final byte[] UNKNOWN_FIELDS = Schema.lead(Schema.UNKNOWN_FIELDS);

  /** The longest number in quotes, and more than any other value needs around it. */
  private static final int VALUE_BYTES = 28;

  private static final int REPLACEMENT_BYTES = 3;

  /** A multiple of three, so that no piece but the last is padded. */
  private static final int BASE64_PIECE_BYTES = 3 << 10;

  /** How JSON spells each ASCII character inside a string. */
  private static final byte[][] ESCAPED =
      IntStream.rangeClosed(0, Byte.MAX_VALUE)
          .mapToObj(ascii -> JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(ascii)))
          .toArray(byte[][]::new);

  private ProtobufToJson() {}

  /** At least as many bytes as {@link #write} would append, found without taking any memory. */
  static long mostBytes(WireReader message, Schema schema) {
    long bytes = UNKNOWN_FIELDS.length;
    while (message.next()) {
      Field field = schema.field(message.tag());
      if (field == null) {
        bytes += 2L * (message.fieldEnd() - message.fieldStart());
      } else {
        bytes += field.lead().length + mostValueBytes(message, field);
      }
    }
    return bytes;
  }

  private static long mostValueBytes(WireReader value, Field field) {
    return switch (field.type()) {
      case MESSAGE -> mostBytes(value.enter(), field.message());
      case STRING -> VALUE_BYTES + mostTextBytes(value.bytes(), value.offset(), value.length());
      case BYTES -> VALUE_BYTES + value.length() * (field.hex() ? 6L : 4L) / 3;
      default -> VALUE_BYTES;
    };
  }

  private static long mostTextBytes(byte[] text, int offset, int length) {
    int beyondAscii = Utf8.isWellFormed(text, offset, length) ? 1 : REPLACEMENT_BYTES;
    long bytes = 0;
    for (int i = offset; i < offset + length; i++) {
      bytes += text[i] < 0 ? beyondAscii : ESCAPED[text[i]].length;
    }
    return bytes;
  }

  /** Writes the rest of the reader's message as one object. */
  static void write(WireReader message, Schema schema, ByteBuilder json) {
    json.append('{');
    long listed = 0;
    boolean anyUnknown = false;
    while (message.next()) {
      Field field = schema.field(message.tag());
      if (field == null) {
        anyUnknown = true;
      } else if ((listed & field.bit()) == 0) {
        json.append(field.lead());
        if (field.repeated()) {
          listed |= field.bit();
          writeList(message, field, json);
        } else {
          writeValue(message, field, json);
        }
        json.append(',');
      }
    }
    if (anyUnknown) {
      writeUnknown(message.rewind(), schema, json);
    }
    close(json, '}');
  }

  /** Other fields may stand between the elements, so this reads ahead and then goes back. */
  private static void writeList(WireReader message, Field field, ByteBuilder json) {
    int place = message.fieldEnd();
    json.append('[');
    do {
      writeValue(message, field, json);
      json.append(',');
    } while (message.next(field.tag()));
    close(json, ']');
    message.seek(place);
  }

  private static void writeUnknown(WireReader message, Schema schema, ByteBuilder json) {
    var unknown = new ByteBuilder();
    while (message.next()) {
      if (schema.field(message.tag()) == null) {
        message.copyField(unknown);
      }
    }
    json.append(UNKNOWN_FIELDS);
    writeBase64(unknown.bytes(), 0, unknown.length(), json);
  }

  private static void close(ByteBuilder json, char bracket) {
    if (json.bytes()[json.length() - 1] == ',') {
      json.truncate(json.length() - 1);
    }
    json.append(bracket);
  }

  private static void writeValue(WireReader value, Field field, ByteBuilder json) {
    int int32 = (int) value.number();
    switch (field.type()) {
      case MESSAGE -> write(value.enter(), field.message(), json);
      case STRING -> writeText(value.bytes(), value.offset(), value.length(), json);
      case BYTES -> writeBytes(value, field, json);
      case BOOL -> json.append(value.number() != 0 ? TRUE : FALSE);
      case DOUBLE -> writeDouble(Double.longBitsToDouble(value.number()), json);
      case INT64 -> writeLong(value.number(), false, json);
      case UINT64, FIXED64 -> writeLong(value.number(), true, json);
      case UINT32, FIXED32 -> json.appendDecimal(Integer.toUnsignedLong(int32));
      default -> json.appendDecimal(int32);
    }
  }

  private static void writeDouble(double number, ByteBuilder json) {
    byte[] spelled = Double.toString(number).getBytes(US_ASCII);
    if (Double.isFinite(number)) {
      json.append(spelled);
    } else {
      writeText(spelled, 0, spelled.length, json);
    }
  }

  private static void writeLong(long number, boolean unsigned, ByteBuilder json) {
    json.append('"');
    if (unsigned && number < 0) {
      json.append(Long.toUnsignedString(number).getBytes(US_ASCII));
    } else {
      json.appendDecimal(number);
    }
    json.append('"');
  }

  /** Some senders put any bytes in a string. Those that are not UTF-8 become U+FFFD. */
  private static void writeText(byte[] bytes, int offset, int length, ByteBuilder json) {
    json.append('"');
    int end = offset + length;
    for (int at = offset; at < end; ) {
      int start = at;
      while (at < end && isPlain(bytes[at])) {
        at++;
      }
      json.append(bytes, start, at - start);
      if (at < end) {
        at = writeUnusual(bytes, at, end, json);
      }
    }
    json.append('"');
  }

  /** Writes one escape, or a run of bytes beyond ASCII, and returns the place after it. */
  private static int writeUnusual(byte[] bytes, int start, int end, ByteBuilder json) {
    if (bytes[start] >= 0) {
      json.append(ESCAPED[bytes[start]]);
      return start + 1;
    }
    int at = start;
    while (at < end && bytes[at] < 0) {
      at++;
    }
    if (Utf8.isWellFormed(bytes, start, at - start)) {
      json.append(bytes, start, at - start);
    } else {
      json.append(UTF_8.encode(UTF_8.decode(ByteBuffer.wrap(bytes, start, at - start))));
    }
    return at;
  }

  private static boolean isPlain(byte character) {
    return character >= ' ' && character != '"' && character != '\\';
  }

  private static void writeBytes(WireReader value, Field field, ByteBuilder json) {
    if (field.hex()) {
      json.append('"');
      json.appendHex(value.bytes(), value.offset(), value.length());
      json.append('"');
    } else {
      writeBase64(value.bytes(), value.offset(), value.length(), json);
    }
  }

  private static void writeBase64(byte[] bytes, int offset, int length, ByteBuilder json) {
    json.append('"');
    for (int done = 0; done < length; done += BASE64_PIECE_BYTES) {
      int count = Math.min(BASE64_PIECE_BYTES, length - done);
      json.append(Base64.getEncoder().encode(ByteBuffer.wrap(bytes, offset + done, count)));
    }
    json.append('"');
  }
}
