package dev.unecho.records;

import java.util.Arrays;

/** Tells a {@link KeyWriter} each token of a valid JSON value. One thread at a time. */
final class JsonKeyWalk {
  private final ByteBuilder unescaped = new ByteBuilder();

  /** The start and end of each member value that the next walk leaves out. */
  private int[] leftOut = {};

  private int leftOutLength;

  /** Leaves the member with the value in this range out of the next walk. */
  void leaveOut(int start, int end) {
    if (leftOutLength == leftOut.length) {
      leftOut = Arrays.copyOf(leftOut, leftOutLength + 2);
    }
    leftOut[leftOutLength++] = start;
    leftOut[leftOutLength++] = end;
  }

  /** Walks a range, which must have {@link Words#SLACK} bytes after it. */
  void write(byte[] bytes, int from, int to, KeyWriter out) {
    out.expect(to - from);
    walk(bytes, from, to, out);
    leftOutLength = 0;
  }

  /** The same for an object whose members have been found, and whose order is known. */
  void write(byte[] bytes, JsonShape shape, MemberOrder order, KeyWriter out) {
    out.beginObject();
    for (int place : order.places()) {
      JsonShape.Lead lead = shape.leadAt(place);
      int start = lead.valueStart;
      if (pastLeftOut(start) == start) {
        order.writeName(place, out);
        if (bytes[start] == '"' && !lead.escaped) {
          out.text(bytes, start + 1, lead.valueEnd - start - 2);
        } else if (bytes[start] != '"' && bytes[start] <= '9') {
          out.number(bytes, start, lead.valueEnd - start);
        } else {
          walk(bytes, start, lead.valueEnd, out);
        }
      }
    }
    out.endObject();
    leftOutLength = 0;
  }

  private void walk(byte[] bytes, int from, int to, KeyWriter out) {
    int at = from;
    while (at < to) {
      byte first = bytes[at];
      if (first == '"') {
        at = string(bytes, at, to, out);
      } else if (first == ',' || first <= ' ') {
        at++;
      } else if (first <= '9') {
        at = number(bytes, at, to, out);
      } else {
        at += otherToken(first, out);
      }
    }
  }

  private static int otherToken(byte first, KeyWriter out) {
    switch (first) {
      case '{' -> out.beginObject();
      case '}' -> out.endObject();
      case '[' -> out.beginArray();
      case ']' -> out.endArray();
      case 'n' -> out.nullValue();
      default -> out.bool(first == 't');
    }
    return first == 'f' ? "false".length() : first == 't' || first == 'n' ? "true".length() : 1;
  }

  private static int number(byte[] bytes, int start, int to, KeyWriter out) {
    int end = start + 1;
    while (end < to && Decimals.isNumberByte(bytes[end])) {
      end++;
    }
    out.number(bytes, start, end - start);
    return end;
  }

  /** Writes a text value, or a member's name if a colon follows. */
  private int string(byte[] bytes, int start, int to, KeyWriter out) {
    int close = JsonScanner.skipPlainText(bytes, start + 1, to);
    byte[] text = bytes;
    int offset = start + 1;
    int length = close - offset;
    if (bytes[close] != '"') {
      close = JsonText.stringEnd(bytes, start, to) - 1;
      unescaped.reset();
      JsonText.unescape(bytes, offset, close, unescaped);
      text = unescaped.bytes();
      offset = 0;
      length = unescaped.length();
    }
    int next = JsonScanner.skipSpace(bytes, close + 1, to);
    if (next == to || bytes[next] != ':') {
      out.text(text, offset, length);
      return next;
    }
    int value = JsonScanner.skipSpace(bytes, next + 1, to);
    int rest = pastLeftOut(value);
    if (rest == value) {
      out.name(text, offset, length);
    }
    return rest;
  }

  /** The end of the value that starts at an index, if it is left out; else that index. */
  private int pastLeftOut(int value) {
    for (int i = 0; i < leftOutLength; i += 2) {
      if (leftOut[i] == value) {
        return leftOut[i + 1];
      }
    }
    return value;
  }
}
