package dev.unecho.records;

import static dev.unecho.records.Words.HIGH_BITS;
import static dev.unecho.records.Words.ONES;

import java.util.HexFormat;

/**
 * Checks JSON (RFC 8259, in strict UTF-8) and finds where values end, without building anything.
 * One thread at a time.
 *
 * <p>The text must be followed by a line break and then {@link Words#SLACK} bytes. No token can
 * hold a line break, so only the skipping of white space has to watch for the end. Each method
 * takes the index at which its token starts, and returns the index after it.
 */
final class JsonScanner {
  /** The text is not valid. One instance, without a stack trace, serves for every fault. */
  static final class Invalid extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Invalid() {
      super(null, null, false, false);
    }
  }

  static final int NOT_VALID = -1;

  private static final int TRUE = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
  private static final int NULL = 'n' | 'u' << 8 | 'l' << 16 | 'l' << 24;
  private static final int ALSE = 'a' | 'l' << 8 | 's' << 16 | 'e' << 24;

  private final Invalid invalid = new Invalid();
  private int end;
  private int faultAt;
  private boolean tooDeep;
  private int lastEscapeAt;

  /** Starts on a text whose closing line break is at {@code textEnd}. */
  void begin(int textEnd) {
    end = textEnd;
    tooDeep = false;
    lastEscapeAt = -1;
  }

  /** Whether a range is one JSON value. */
  boolean isValid(byte[] bytes, int from, int to) {
    int valueEnd = validEnd(bytes, skipSpace(bytes, from, to), to);
    return valueEnd != NOT_VALID && skipSpace(bytes, valueEnd, to) == to;
  }

  /**
   * The end of the value that a range starts with, or {@link #NOT_VALID}. It borrows the byte after
   * the range for the line break.
   */
  int validEnd(byte[] bytes, int from, int to) {
    byte borrowed = bytes[to];
    bytes[to] = '\n';
    begin(to);
    try {
      return value(bytes, from, 0);
    } catch (Invalid e) {
      return NOT_VALID;
    } finally {
      bytes[to] = borrowed;
    }
  }

  /** Whether the last {@link Invalid} text was sound as far as it went. */
  boolean endedEarly() {
    return faultAt >= end;
  }

  /** Why the text that starts at {@code from} was {@link Invalid}. */
  String fault(byte[] bytes, int from) {
    if (tooDeep) {
      return "it is nested deeper than the limit of " + Limits.NESTING;
    }
    if (endedEarly()) {
      return "it is not valid JSON: it ends too early";
    }
    int found = bytes[faultAt] & 0xFF;
    String what =
        found > ' ' && found <= '~' ? "'" + (char) found + "'" : "0x%02X".formatted(found);
    String cure = "";
    if (found == 0 || found > '~') {
      cure = "; if it is not UTF-8, state --encoding";
    } else if (bytes[from] != '{' && bytes[from] != '[') {
      cure = "; if the input is no JSON, state its --format";
    }
    return "it is not valid JSON: unexpected " + what + " at byte " + (faultAt - from + 1) + cure;
  }

  /** Whether an escape has been passed at or after {@code from}. */
  boolean hasEscapeSince(int from) {
    return lastEscapeAt >= from;
  }

  int end() {
    return end;
  }

  void expectEnd(byte[] bytes, int at) {
    if (at != end && space(bytes, at) != end) {
      throw invalid(space(bytes, at));
    }
  }

  /** Passes {@code wanted} and the white space on both sides of it. */
  int expect(byte[] bytes, int from, char wanted) {
    int at = bytes[from] == wanted ? from : space(bytes, from);
    if (bytes[at] != wanted) {
      throw invalid(at);
    }
    return space(bytes, at + 1);
  }

  int space(byte[] bytes, int at) {
    return bytes[at] > ' ' ? at : skipSpace(bytes, at, end);
  }

  static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  static boolean isSpace(byte value) {
    return value <= ' ' && (value == ' ' || value == '\n' || value == '\r' || value == '\t');
  }

  /** Passes any value that lies inside {@code depth} objects and arrays. */
  int value(byte[] bytes, int at, int depth) {
    byte first = bytes[at];
    if (first == '"') {
      return restOfString(bytes, at + 1);
    }
    return first <= '9' ? number(bytes, at) : otherValue(bytes, at, depth);
  }

  private int otherValue(byte[] bytes, int at, int depth) {
    return switch (bytes[at]) {
      case '{' -> object(bytes, at, depth + 1);
      case '[' -> array(bytes, at, depth + 1);
      case 't' -> fourLetters(bytes, at, TRUE);
      case 'n' -> fourLetters(bytes, at, NULL);
      case 'f' -> fourLetters(bytes, at + 1, ALSE);
      default -> throw invalid(at);
    };
  }

  private int fourLetters(byte[] bytes, int at, int letters) {
    if ((int) Words.at(bytes, at) != letters) {
      throw invalid(at);
    }
    return at + Integer.BYTES;
  }

  private int object(byte[] bytes, int from, int depth) {
    int at = open(bytes, from, depth);
    if (bytes[at] == '}') {
      return at + 1;
    }
    while (true) {
      at = expect(bytes, string(bytes, at), ':');
      at = space(bytes, value(bytes, at, depth));
      if (bytes[at] == '}') {
        return at + 1;
      }
      at = expect(bytes, at, ',');
    }
  }

  private int array(byte[] bytes, int from, int depth) {
    int at = open(bytes, from, depth);
    if (bytes[at] == ']') {
      return at + 1;
    }
    while (true) {
      at = space(bytes, value(bytes, at, depth));
      if (bytes[at] == ']') {
        return at + 1;
      }
      at = expect(bytes, at, ',');
    }
  }

  private int open(byte[] bytes, int at, int depth) {
    if (depth > Limits.NESTING) {
      tooDeep = true;
      throw invalid(at);
    }
    return space(bytes, at + 1);
  }

  int string(byte[] bytes, int at) {
    if (bytes[at] != '"') {
      throw invalid(at);
    }
    return restOfString(bytes, at + 1);
  }

  private int restOfString(byte[] bytes, int from) {
    int at = from;
    while (true) {
      long word = Words.at(bytes, at);
      long stops = (specials(word) | word) & HIGH_BITS;
      if (stops == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Words.firstHit(stops);
      if (bytes[at] == '"') {
        return at + 1;
      }
      at = bytes[at] == '\\' ? escape(bytes, at) : multibyteText(bytes, at);
    }
  }

  /** The index of the first quote, backslash or control character in a range, or {@code to}. */
  static int skipPlainText(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Words.at(bytes, at);
      long stops = specials(word) & ~word & HIGH_BITS;
      if (stops != 0) {
        return Math.min(at + Words.firstHit(stops), to);
      }
    }
    return to;
  }

  /**
   * Sets the high bit of the first quote, backslash or control character. Flipping bit 1 moves the
   * quote to 0x20, just above the control characters, so that one subtraction finds them all.
   */
  private static long specials(long word) {
    return ((word ^ (0x02 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES);
  }

  private int escape(byte[] bytes, int at) {
    lastEscapeAt = at;
    return switch (bytes[at + 1]) {
      case '"', '\\', '/', 'b', 'f', 'n', 'r', 't' -> at + 2;
      case 'u' -> hexDigits(bytes, at + 2);
      default -> throw invalid(at + 1);
    };
  }

  private int hexDigits(byte[] bytes, int from) {
    int to = from + JsonText.HEX_DIGITS;
    for (int at = from; at < to; at++) {
      if (!HexFormat.isHexDigit(bytes[at])) {
        throw invalid(at);
      }
    }
    return to;
  }

  /** Passes characters beyond ASCII, by the table of well-formed sequences in Unicode's §3.9. */
  private int multibyteText(byte[] bytes, int from) {
    int at = from;
    do {
      int lead = bytes[at] & 0xFF;
      int second = bytes[at + 1] & 0xFF;
      int sequence = (int) Words.at(bytes, at);
      if ((sequence & 0xC0E0) == 0x80C0 && lead >= 0xC2) {
        at += 2;
      } else if ((sequence & 0xC0C0F0) == 0x8080E0 && lead != (second < 0xA0 ? 0xE0 : 0xED)) {
        at += 3;
      } else if ((sequence & 0xC0C0C0F8) == 0x808080F0
          && (second < 0x90 ? lead > 0xF0 && lead <= 0xF4 : lead < 0xF4)) {
        at += 4;
      } else {
        throw invalid(at);
      }
    } while (bytes[at] < 0);
    return at;
  }

  private int number(byte[] bytes, int from) {
    int at = bytes[from] == '-' ? from + 1 : from;
    at = bytes[at] == '0' ? at + 1 : digits(bytes, at);
    if (bytes[at] == '.') {
      at = digits(bytes, at + 1);
    }
    if (bytes[at] == 'e' || bytes[at] == 'E') {
      at = digits(bytes, bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1);
    }
    return at;
  }

  /** Passes one digit or more. */
  private int digits(byte[] bytes, int from) {
    int at = from;
    long others;
    while ((others = Words.nonDigits(Words.at(bytes, at))) == 0) {
      at += Long.BYTES;
    }
    at += Words.firstHit(others);
    if (at == from) {
      throw invalid(at);
    }
    return at;
  }

  private Invalid invalid(int at) {
    faultAt = at;
    return invalid;
  }
}
