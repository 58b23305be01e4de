package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.google.common.base.Ascii;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/**
 * The body of a sink's reply, read as it comes. Only its start is kept, since a bulk API's reply
 * can be larger than the request. The client's threads hand it to the delivery thread when it ends.
 */
final class HttpReply {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int KEPT_BYTES = 64 << 10;
  private static final int EXCERPT_CHARS = 200;

  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private final JsonParser json = JSON.createNonBlockingByteArrayParser();
  private boolean isJson = true;
  private boolean reportsErrors;

  HttpReply() throws IOException {}

  void append(byte[] part) {
    start.write(part, 0, Math.min(part.length, KEPT_BYTES - start.size()));
    try {
      if (isJson) {
        scan(part);
      }
    } catch (IOException e) {
      isJson = false;
    }
  }

  private void scan(byte[] part) throws IOException {
    ((ByteArrayFeeder) json.getNonBlockingInputFeeder()).feedInput(part, 0, part.length);
    for (var token = json.nextToken(); token != JsonToken.NOT_AVAILABLE; token = json.nextToken()) {
      reportsErrors |=
          token == JsonToken.VALUE_TRUE
              && json.getParsingContext().getNestingDepth() == 1
              && "errors".equals(json.currentName());
    }
  }

  /** Whether it is a JSON object with {@code "errors":true}, as Elasticsearch sends with a 200. */
  boolean reportsErrors() {
    return reportsErrors;
  }

  /** Whether it may be longer than its {@link #start}. */
  boolean isCut() {
    return start.size() == KEPT_BYTES;
  }

  byte[] start() {
    return start.toByteArray();
  }

  /** Enough for a log to show why a request failed. */
  String excerpt() {
    return Ascii.truncate(start.toString(UTF_8).strip(), EXCERPT_CHARS, "...");
  }
}
