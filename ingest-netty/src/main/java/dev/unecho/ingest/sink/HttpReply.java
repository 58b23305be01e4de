package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.google.common.base.Ascii;
import dev.unecho.pipeline.SinkException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * The body of a sink's reply, read as it comes. Only its start is kept, since a bulk API's reply
 * can be larger than the request. The client's threads hand it to the delivery thread when it ends.
 */
final class HttpReply {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int KEPT_BYTES = 64 << 10;
  private static final int EXCERPT_CHARS = 200;

  /** A sink may quote a record in its reply, and so spoil its JSON. Then its text has to tell. */
  private static final Pattern ERRORS = Pattern.compile("\"errors\"\\s*+:\\s*+true");

  private static final int OVERLAP_CHARS = 64;

  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private final JsonParser json = JSON.createNonBlockingByteArrayParser();
  private boolean isJson = true;
  private boolean reportsErrors;
  private boolean mentionsErrors;
  private String overlap = "";

  HttpReply() throws IOException {}

  void append(byte[] part) {
    start.write(part, 0, Math.min(part.length, KEPT_BYTES - start.size()));
    search(part);
    try {
      if (isJson) {
        scan(part);
      }
    } catch (IOException e) {
      isJson = false;
    }
  }

  private void search(byte[] part) {
    String text = overlap + new String(part, ISO_8859_1);
    mentionsErrors |= ERRORS.matcher(text).find();
    overlap = text.substring(Math.max(0, text.length() - OVERLAP_CHARS));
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

  /**
   * The reply that this one holds in gzip. Unless that can be read whole, it vouches for nothing.
   */
  HttpReply gunzip() throws IOException {
    if (start.size() == 0) {
      return this;
    }
    var plain = new HttpReply();
    try (var in = new GZIPInputStream(new ByteArrayInputStream(start()))) {
      for (byte[] part = in.readNBytes(KEPT_BYTES);
          part.length > 0;
          part = in.readNBytes(KEPT_BYTES)) {
        plain.append(part);
      }
    } catch (IOException e) {
      throw SinkException.refused("its reply in gzip is damaged, or too long to read");
    }
    return plain;
  }

  /** Whether it is a JSON object with {@code "errors":true}, as Elasticsearch sends with a 200. */
  boolean reportsErrors() {
    return isJson ? reportsErrors : mentionsErrors;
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
