package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Steps through the tokens of a valid JSON value, in place. Reusable; one thread at a time.
 *
 * <p>Unlike a parser that decodes to characters, it takes no memory for a long text.
 */
public final class JsonTokens {
  /** The kinds of token. Commas and colons are none. */
  public enum Token {
    BEGIN_OBJECT,
    END_OBJECT,
    BEGIN_ARRAY,
    END_ARRAY,
    NAME,
    TEXT,
    NUMBER,
    TRUE,
    FALSE,
    NULL
  }

  private byte[] bytes = {};
  private int position;
  private int limit;
  private int start;
  private int end;
  private boolean escaped;

  /** Starts before the first token. The range is copied if it lies at the end of its array. */
  public void open(byte[] json, int offset, int length) {
    boolean hasSlack = json.length - offset - length >= Words.SLACK;
    bytes = hasSlack ? json : Arrays.copyOfRange(json, offset, offset + length + 1 + Words.SLACK);
    position = hasSlack ? offset : 0;
    limit = position + length;
  }

  /** Moves to the next token. There must be one. */
  public Token next() {
    int at = position;
    while (bytes[at] == ',' || bytes[at] <= ' ') {
      at++;
    }
    return switch (bytes[at]) {
      case '"' -> string(at);
      case '{' -> bare(Token.BEGIN_OBJECT, at, 1);
      case '}' -> bare(Token.END_OBJECT, at, 1);
      case '[' -> bare(Token.BEGIN_ARRAY, at, 1);
      case ']' -> bare(Token.END_ARRAY, at, 1);
      case 't' -> bare(Token.TRUE, at, "true".length());
      case 'f' -> bare(Token.FALSE, at, "false".length());
      case 'n' -> bare(Token.NULL, at, "null".length());
      default -> number(at);
    };
  }

  private Token bare(Token token, int at, int length) {
    start = at;
    end = at + length;
    position = end;
    escaped = false;
    return token;
  }

  private Token number(int at) {
    int length = 1;
    while (at + length < limit && Decimals.isNumberByte(bytes[at + length])) {
      length++;
    }
    return bare(Token.NUMBER, at, length);
  }

  private Token string(int quote) {
    start = quote + 1;
    end = JsonScanner.skipPlainText(bytes, start, limit);
    escaped = bytes[end] != '"';
    if (escaped) {
      end = JsonText.stringEnd(bytes, quote, limit) - 1;
    }
    int after = JsonScanner.skipSpace(bytes, end + 1, limit);
    boolean isName = after < limit && bytes[after] == ':';
    position = isName ? after + 1 : after;
    return isName ? Token.NAME : Token.TEXT;
  }

  /** Whether the token, inside any quotes, is spelled exactly so. */
  public boolean isSpelled(byte[] spelling) {
    return end - start == spelling.length
        && Arrays.equals(bytes, start, end, spelling, 0, spelling.length);
  }

  /** Appends the token in UTF-8, without quotes and escapes. */
  public void appendTo(ByteBuilder out) {
    if (escaped) {
      JsonText.unescape(bytes, start, end, out);
    } else {
      out.append(bytes, start, end - start);
    }
  }

  /** The token, without quotes and escapes. */
  public String text() {
    if (!escaped) {
      return new String(bytes, start, end - start, UTF_8);
    }
    var text = new ByteBuilder();
    appendTo(text);
    return text.toString();
  }
}
