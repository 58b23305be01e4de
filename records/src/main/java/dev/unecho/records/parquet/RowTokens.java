package dev.unecho.records.parquet;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.JsonTokens;
import dev.unecho.records.JsonTokens.Token;

/** The current token of a row of valid JSON, as a {@link Shape} shreds it. One thread. */
final class RowTokens {
  private final JsonTokens tokens = new JsonTokens();
  private final ByteBuilder text = new ByteBuilder();
  private Token current = Token.NULL;

  /** Moves to the row's first token. */
  void open(byte[] bytes, int offset, int length) {
    tokens.open(bytes, offset, length);
    next();
  }

  void next() {
    current = tokens.next();
  }

  /** Moves on, and returns whether that ends an object or an array. */
  boolean nextEnds() {
    next();
    return is(Token.END_OBJECT) || is(Token.END_ARRAY);
  }

  boolean is(Token token) {
    return current == token;
  }

  boolean isSpelled(byte[] spelling) {
    return tokens.isSpelled(spelling);
  }

  String text() {
    return tokens.text();
  }

  /** As {@link #text}, in a buffer that the next call uses again. */
  ByteBuilder bytes() {
    text.clear();
    tokens.appendTo(text);
    return text;
  }
}
