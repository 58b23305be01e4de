package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Reads one key of a {@link KeyWriter} back, as JSON. Binary parts come out in hex. */
final class KeyPrinter {
  /** A number with a power that is short enough to spell out. */
  private static final Pattern ORDINARY = Pattern.compile("-?\\d{1,100}e-?[12]?\\d");

  private final byte[] key;
  private final int end;
  private final ByteBuilder out;
  private int at;

  KeyPrinter(byte[] key, int from, int to, ByteBuilder out) {
    this.key = key;
    at = from;
    end = to;
    this.out = out;
  }

  void print() {
    if (at == end || key[at] != KeyWriter.MARK) {
      out.append('[');
      text(end - at);
      out.append(']');
    } else {
      at++;
      array();
    }
  }

  private void value() {
    byte tag = key[at++];
    switch (tag) {
      case KeyWriter.LONG_TEXT -> text(length());
      case KeyWriter.BINARY -> binary(length());
      case KeyWriter.NUMBER -> number();
      case KeyWriter.TRUE -> append("true");
      case KeyWriter.FALSE -> append("false");
      case KeyWriter.NULL -> append("null");
      case '[' -> array();
      case '{' -> object();
      default -> text(tag & KeyWriter.MOST_SHORT_BYTES);
    }
  }

  private void array() {
    out.append('[');
    for (int first = at; at < end && key[at] != ']'; value()) {
      if (at > first) {
        out.append(',');
      }
    }
    at++;
    out.append(']');
  }

  private void object() {
    List<String> members = new ArrayList<>();
    int start = out.length();
    while (key[at] != '}') {
      value();
      out.append(':');
      value();
      members.add(new String(out.bytes(), start, out.length() - start, UTF_8));
      out.truncate(start);
    }
    at++;
    Collections.sort(members);
    append("{" + String.join(",", members) + "}");
  }

  private int length() {
    int length = ByteBuffer.wrap(key).getInt(at);
    at += Integer.BYTES;
    return length;
  }

  private void text(int length) {
    boolean plain = true;
    for (int i = at; i < at + length && plain; i++) {
      plain = key[i] >= ' ' && key[i] != '"' && key[i] != '\\';
    }
    out.append('"');
    if (plain) {
      out.append(key, at, length);
    } else {
      out.append(JsonStringEncoder.getInstance().quoteAsUTF8(new String(key, at, length, UTF_8)));
    }
    out.append('"');
    at += length;
  }

  private void binary(int length) {
    out.append('"');
    out.appendHex(key, at, length);
    out.append('"');
    at += length;
  }

  private void append(String json) {
    out.append(json.getBytes(UTF_8));
  }

  private void number() {
    int start = at;
    while (at < end && Decimals.isNumberByte(key[at])) {
      at++;
    }
    String number = new String(key, start, at - start, UTF_8);
    append(ORDINARY.matcher(number).matches() ? new BigDecimal(number).toPlainString() : number);
  }
}
