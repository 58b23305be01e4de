package dev.unecho.records;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/**
 * Turns a key's parts into bytes that are equal exactly when the parts are equal in value and type.
 * Reusable; one thread at a time. Stored keys depend on this layout.
 *
 * <p>A key of one non-empty text is that text, bare. Any other starts with 0xFF, which UTF-8 never
 * holds, and goes on with its parts:
 *
 * <pre>
 * short text     | 0x80 + length | bytes |            up to 127 bytes
 * long text      | S | length: 4 bytes | bytes |
 * binary         | B | length: 4 bytes | bytes |
 * number         | # | digits as in Decimals |        ends where the next tag starts
 * true false null| T |   | F |   | N |
 * array          | [ | values | ] |
 * object         | { | text, value, ... | } |         in the order of MemberSorter
 * </pre>
 */
public final class KeyWriter {
  static final byte MARK = (byte) 0xFF;
  static final int SHORT_TEXT = 0x80;
  static final int MOST_SHORT_BYTES = 0x7F;
  static final byte LONG_TEXT = 'S';
  static final byte BINARY = 'B';
  static final byte NUMBER = '#';
  static final byte TRUE = 'T';
  static final byte FALSE = 'F';
  static final byte NULL = 'N';

  private final ByteBuilder out = new ByteBuilder();
  private final MemberSorter members = new MemberSorter();
  private final JsonKeyWalk walk = new JsonKeyWalk();
  private final ByteBuilder scratch = new ByteBuilder();
  private boolean blank;

  // Where the first part's bytes lie, if it is text that can stand bare.
  private int bareStart;
  private int bareEnd;

  /** Starts with an empty key. */
  public KeyWriter() {
    reset();
  }

  /** A key as a JSON array of its parts. */
  public static String toJson(byte[] key, int offset, int length) {
    var json = new ByteBuilder();
    appendJson(key, offset, length, json);
    return json.toString();
  }

  /** Appends a key as a JSON array of its parts. */
  public static void appendJson(byte[] key, int offset, int length, ByteBuilder out) {
    new KeyPrinter(key, offset, offset + length, out).print();
  }

  /** Starts a new key. */
  public void reset() {
    out.reset();
    out.append(MARK);
    members.clear();
    blank = true;
    bareEnd = 0;
  }

  /** Spares a long key the garbage of growing step by step. */
  void expect(int bytes) {
    out.reserve(bytes);
  }

  /** The array that holds the key. */
  public byte[] bytes() {
    return out.bytes();
  }

  public int offset() {
    return bareEnd == out.length() ? bareStart : 0;
  }

  public int length() {
    return out.length() - offset();
  }

  /** Whether the key holds nothing but nulls, empty texts and containers with nothing else. */
  public boolean isBlank() {
    return blank;
  }

  /** Adds a field. An absent one is null. A nested one must be valid JSON. */
  public void value(Value value) {
    Value.Kind kind = value.kind();
    if (kind == Value.Kind.TEXT) {
      text(value.bytes(), value.offset(), value.length());
    } else if (kind == Value.Kind.NUMBER) {
      number(value.bytes(), value.offset(), value.length());
    } else if (kind == Value.Kind.NESTED) {
      scratch.reset();
      scratch.append(value.bytes(), value.offset(), value.length());
      walk.write(scratch.bytes(), 0, scratch.length(), this);
    } else if (kind == Value.Kind.BOOLEAN) {
      bool(value.bytes()[value.offset()] == 't');
    } else {
      nullValue();
    }
  }

  /** Adds text in UTF-8. */
  public void text(byte[] bytes, int offset, int length) {
    boolean first = out.length() == 1;
    appendText(bytes, offset, length, out);
    blank &= length == 0;
    if (first && standsBare(bytes, offset, length)) {
      bareEnd = out.length();
      bareStart = bareEnd - length;
    }
  }

  /** Spells a text into any buffer. */
  static void appendText(byte[] bytes, int offset, int length, ByteBuilder out) {
    if (length <= MOST_SHORT_BYTES) {
      out.append(SHORT_TEXT + length);
    } else {
      appendTag(LONG_TEXT, length, out);
    }
    out.append(bytes, offset, length);
  }

  /** Adds what {@link #appendText} has spelled, as the name of a member that comes in its order. */
  void spelled(byte[] bytes, int offset, int length) {
    out.append(bytes, offset, length);
  }

  /** The index after the text whose tag is at {@code start}. */
  static int textEnd(byte[] key, int start) {
    return key[start] == LONG_TEXT
        ? start + 1 + Integer.BYTES + ByteBuffer.wrap(key).getInt(start + 1)
        : start + 1 + (key[start] & MOST_SHORT_BYTES);
  }

  /** Whether a text, as a key's only part, is the key. */
  static boolean standsBare(byte[] bytes, int offset, int length) {
    return length > 0 && bytes[offset] != MARK;
  }

  public void text(String text) {
    encode(text);
    text(scratch.bytes(), 0, scratch.length());
  }

  /** Adds a number that is spelled as in JSON. */
  public void number(byte[] bytes, int offset, int length) {
    tag(NUMBER);
    Decimals.normalize(bytes, offset, offset + length, out);
  }

  public void number(long number) {
    scratch.reset();
    scratch.appendDecimal(number);
    number(scratch.bytes(), 0, scratch.length());
  }

  /** Adds the decimal that Java prints for a double. One that is not finite is added as binary. */
  public void number(double number) {
    byte[] spelled = Double.toString(number).getBytes(US_ASCII);
    if (Double.isFinite(number)) {
      number(spelled, 0, spelled.length);
    } else {
      binary(spelled, 0, spelled.length);
    }
  }

  /** Adds bytes that are not text. */
  public void binary(byte[] bytes, int offset, int length) {
    appendTag(BINARY, length, out);
    out.append(bytes, offset, length);
    blank &= length == 0;
  }

  public void bool(boolean value) {
    tag(value ? TRUE : FALSE);
  }

  public void nullValue() {
    out.append(NULL);
  }

  public void beginArray() {
    out.append('[');
  }

  public void endArray() {
    out.append(']');
  }

  /** Opens an object. Its members, each a name and then a value, may come in any order. */
  public void beginObject() {
    out.append('{');
    members.open();
  }

  /** Starts a member of the open object. */
  public void name(byte[] bytes, int offset, int length) {
    int start = out.length();
    text(bytes, offset, length);
    members.add(out.bytes(), start, out.length());
  }

  /** Starts a member of the open object. */
  public void name(String name) {
    encode(name);
    name(scratch.bytes(), 0, scratch.length());
  }

  public void endObject() {
    members.close(out);
    out.append('}');
  }

  private void tag(byte tag) {
    out.append(tag);
    blank = false;
  }

  private static void appendTag(byte tag, int length, ByteBuilder out) {
    out.append(tag);
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.append(length >> shift);
    }
  }

  private void encode(String text) {
    scratch.reset();
    int at = 0;
    while (at < text.length()) {
      int codePoint = text.codePointAt(at);
      scratch.appendCodePoint(codePoint);
      at += Character.charCount(codePoint);
    }
  }
}
