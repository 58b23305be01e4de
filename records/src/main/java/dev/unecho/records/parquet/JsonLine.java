package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.unecho.records.ByteBuilder;
import java.util.Arrays;

/**
 * A row as JSON. The shapes know where each sign goes, so this keeps none of the state that makes a
 * generator several times slower. One thread.
 */
public final class JsonLine {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[][] SPELLINGS = new byte[Byte.MAX_VALUE + 1][];

  static {
    JsonStringEncoder encoder = JsonStringEncoder.getInstance();
    Arrays.setAll(SPELLINGS, c -> encoder.quoteAsUTF8(Character.toString(c)));
  }

  private final ByteBuilder line = new ByteBuilder();
  private final boolean escapes;

  /** Without escapes, text stands as it is between its quotes, as {@link FlatRows} wants it. */
  JsonLine(boolean escapes) {
    this.escapes = escapes;
  }

  ByteBuilder bytes() {
    return line;
  }

  void sign(char sign) {
    line.append(sign);
  }

  /** Adds the first bytes of an array, which are JSON already. */
  void raw(byte[] json, int length) {
    line.append(json, 0, length);
  }

  void raw(String json) {
    line.append(json.getBytes(UTF_8));
  }

  void nullValue() {
    line.append(NULL);
  }

  void number(long number) {
    line.appendDecimal(number);
  }

  void text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    text(bytes, 0, bytes.length);
  }

  void text(byte[] bytes, int offset, int length) {
    if (escapes) {
      appendText(bytes, offset, length, line);
    } else {
      line.append('"');
      line.append(bytes, offset, length);
      line.append('"');
    }
  }

  /** Appends UTF-8 text as a JSON string. */
  public static void appendText(byte[] bytes, int offset, int length, ByteBuilder line) {
    line.append('"');
    int end = offset + length;
    int copied = offset;
    for (int at = skipPlain(bytes, offset, end); at < end; at = skipPlain(bytes, at + 1, end)) {
      line.append(bytes, copied, at - copied);
      line.append(SPELLINGS[bytes[at]]);
      copied = at + 1;
    }
    line.append(bytes, copied, end - copied);
    line.append('"');
  }

  /** The index of the first quote, backslash or control character, or else {@code end}. */
  private static int skipPlain(byte[] bytes, int from, int end) {
    int at = from;
    while (at <= end - Long.BYTES && isPlain(Plain.longAt(bytes, at))) {
      at += Long.BYTES;
    }
    while (at < end && (bytes[at] < 0 || SPELLINGS[bytes[at]].length == 1)) {
      at++;
    }
    return at;
  }

  private static boolean isPlain(long word) {
    return (below(word, ' ') | below(word ^ ('"' * ONES), 1) | below(word ^ ('\\' * ONES), 1)) == 0;
  }

  /** Is not zero if a byte of the word is below the bound. */
  private static long below(long word, int bound) {
    return (word - bound * ONES) & ~word & HIGH_BITS;
  }
}
