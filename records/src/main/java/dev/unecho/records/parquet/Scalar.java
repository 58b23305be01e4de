package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** How the values of one primitive column are spelled in JSON, and read back without loss. */
record Scalar(ColumnType type, Speller speller, Storer storer) {
  interface Speller {
    void spell(ColumnCursor column, JsonLine json);
  }

  interface Storer {
    /** Throws an unchecked exception if the column cannot hold exactly this value. */
    void store(String text, ColumnWriter column);
  }

  static Scalar of(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal(type, decimal);
    }
    Scalar time = TimeScalars.of(type);
    if (time != null) {
      return time;
    }
    boolean unsigned = meaning instanceof IntLogicalTypeAnnotation whole && !whole.isSigned();
    int bits = meaning instanceof IntLogicalTypeAnnotation whole ? whole.getBitWidth() : 32;
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN ->
          new Scalar(
              ColumnType.BOOLEAN,
              (column, json) -> json.raw(column.bytes()[column.offset()] == 0 ? "false" : "true"),
              (text, column) -> column.put(truth(text) ? 1 : 0));
      case INT32 -> narrowInteger(bits, unsigned);
      case INT64 -> unsigned ? unsignedLong() : signedLong();
      case FLOAT -> singleFloat();
      case DOUBLE -> doubleFloat();
      default -> binary(type);
    };
  }

  static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException("does not fit");
    }
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }

  private static Scalar singleFloat() {
    return new Scalar(
        ColumnType.FLOAT,
        (column, json) -> {
          float value = Float.intBitsToFloat(column.asInt());
          spellFloat(NumberOutput.toString(value, true), Float.isFinite(value), json);
        },
        (text, column) -> {
          float value = Float.parseFloat(text);
          requireInRange(text, value);
          column.put(Float.floatToIntBits(value));
        });
  }

  private static Scalar doubleFloat() {
    return new Scalar(
        ColumnType.FLOAT,
        (column, json) -> {
          double value = Double.longBitsToDouble(column.asLong());
          spellFloat(NumberOutput.toString(value, true), Double.isFinite(value), json);
        },
        (text, column) -> {
          double value = Double.parseDouble(text);
          requireInRange(text, value);
          column.put(Double.doubleToLongBits(value));
        });
  }

  /** Java reads {@code 1e999} as infinity, {@code 1e-999} as zero and {@code 7d} as seven. */
  private static void requireInRange(String text, double value) {
    String number = text.strip();
    if (!number.endsWith("Infinity") && !Double.isNaN(value)) {
      require(Double.isFinite(value) && !Character.isLetter(number.charAt(number.length() - 1)));
      require(value != 0 || new BigDecimal(number).signum() == 0);
    }
  }

  private static void spellFloat(String spelled, boolean finite, JsonLine json) {
    if (finite) {
      json.raw(spelled);
    } else {
      json.text(spelled);
    }
  }

  private static Scalar narrowInteger(int bits, boolean unsigned) {
    long least = unsigned ? 0 : -(1L << (bits - 1));
    long mask = unsigned ? 0xFFFF_FFFFL : -1;
    return new Scalar(
        ColumnType.INTEGER,
        (column, json) -> json.number(column.asInt() & mask),
        (text, column) -> {
          long value = whole(text);
          require(value >= least && value < least + (1L << bits));
          column.put(value);
        });
  }

  private static Scalar signedLong() {
    return new Scalar(
        ColumnType.INTEGER,
        (column, json) -> json.number(column.asLong()),
        (text, column) -> column.put(whole(text)));
  }

  /** Takes {@code 7.0} too, as pandas writes the integers of a column that has a null. */
  private static long whole(String text) {
    return text.indexOf('.') < 0 ? Long.parseLong(text) : new BigDecimal(text).longValueExact();
  }

  private static Scalar unsignedLong() {
    return new Scalar(
        ColumnType.DECIMAL,
        (column, json) -> json.raw(Long.toUnsignedString(column.asLong())),
        (text, column) -> column.put(Long.parseUnsignedLong(text)));
  }

  private static Scalar decimal(PrimitiveType type, DecimalLogicalTypeAnnotation decimal) {
    PrimitiveTypeName stored = type.getPrimitiveTypeName();
    return new Scalar(
        ColumnType.DECIMAL,
        (column, json) -> {
          BigDecimal value =
              switch (stored) {
                case INT32 -> BigDecimal.valueOf(column.asInt(), decimal.getScale());
                case INT64 -> BigDecimal.valueOf(column.asLong(), decimal.getScale());
                default ->
                    new BigDecimal(
                        new BigInteger(column.bytes(), column.offset(), column.length()),
                        decimal.getScale());
              };
          json.raw(value.toPlainString());
        },
        (text, column) -> {
          BigDecimal value = new BigDecimal(text).stripTrailingZeros();
          long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
          require(value.scale() <= decimal.getScale());
          require(wholeDigits <= decimal.getPrecision() - decimal.getScale());
          BigInteger digits = value.setScale(decimal.getScale()).unscaledValue();
          switch (stored) {
            case INT32 -> column.put(digits.intValueExact());
            case INT64 -> column.put(digits.longValueExact());
            default -> column.put(widened(digits, type.getTypeLength()));
          }
        });
  }

  private static byte[] widened(BigInteger digits, int width) {
    byte[] shortest = digits.toByteArray();
    byte[] bytes = new byte[width > 0 ? width : shortest.length];
    Arrays.fill(bytes, (byte) (digits.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, bytes, bytes.length - shortest.length, shortest.length);
    return bytes;
  }

  private static Scalar binary(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.stringType().equals(meaning)
        || LogicalTypeAnnotation.enumType().equals(meaning)
        || LogicalTypeAnnotation.jsonType().equals(meaning)) {
      return new Scalar(
          ColumnType.TEXT,
          (column, json) -> json.text(column.bytes(), column.offset(), column.length()),
          (text, column) -> column.put(text.getBytes(UTF_8)));
    }
    if (LogicalTypeAnnotation.uuidType().equals(meaning)) {
      return uuid();
    }
    boolean fixed = type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    return new Scalar(
        ColumnType.BYTES,
        (column, json) -> json.text(escaped(bytesOf(column))),
        (text, column) -> {
          byte[] value = unescaped(text);
          require(!fixed || value.length == type.getTypeLength());
          column.put(value);
        });
  }

  private static Scalar uuid() {
    return new Scalar(
        ColumnType.UUID,
        (column, json) -> {
          ByteBuffer bytes = bytesOf(column);
          json.text(new UUID(bytes.getLong(), bytes.getLong()).toString());
        },
        (text, column) -> {
          UUID value = UUID.fromString(text);
          require(value.toString().equalsIgnoreCase(text));
          ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
          bytes.putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
          column.put(bytes.array());
        });
  }

  private static ByteBuffer bytesOf(ColumnCursor column) {
    return ByteBuffer.wrap(column.bytes(), column.offset(), column.length());
  }

  /** PostgreSQL's escape format, which leaves text that was stored as plain bytes readable. */
  private static String escaped(ByteBuffer bytes) {
    StringBuilder text = new StringBuilder(bytes.remaining());
    while (bytes.hasRemaining()) {
      byte b = bytes.get();
      if (b == '\\') {
        text.append("\\\\");
      } else if (b >= ' ' && b <= '~') {
        text.append((char) b);
      } else {
        text.append('\\').append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    return text.toString();
  }

  private static byte[] unescaped(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int length = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] != '\\') {
        bytes[length++] = bytes[i];
      } else if (bytes[i + 1] == '\\') {
        bytes[length++] = bytes[++i];
      } else {
        bytes[length++] = (byte) Integer.parseInt(new String(bytes, i + 1, 3, UTF_8), 8);
        i += 3;
      }
    }
    return Arrays.copyOf(bytes, length);
  }
}
