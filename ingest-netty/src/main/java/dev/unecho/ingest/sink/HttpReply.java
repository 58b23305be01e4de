package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.google.common.base.Ascii;
import dev.unecho.ingest.http.ContentEncoding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The body of a sink's reply, read as it comes. Only its start is kept, since a bulk API's reply
 * can be larger than the request. The client's threads hand it to the delivery thread when it ends.
 */
final class HttpReply {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int KEPT_BYTES = 64 << 10;
  private static final int EXCERPT_CHARS = 200;

  /** The decoders cannot be fed in parts, so a compressed reply is kept whole. */
  private static final int MOST_ZIPPED_BYTES = 4 << 20;

  private static final int MOST_INFLATED_BYTES = 64 << 20;

  /** What tells compressed bytes from text: a control character, or a sequence that is no UTF-8. */
  private static final Pattern BINARY = Pattern.compile("[\\p{Cntrl}&&\\S]|\\uFFFD");

  /** A sink may quote a record in its reply, and so spoil its JSON. Then its text has to tell. */
  private static final Pattern ERRORS = Pattern.compile("\"errors\"\\s*+:\\s*+true");

  private static final int OVERLAP_CHARS = 64;

  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private final ByteArrayOutputStream zipped = new ByteArrayOutputStream();
  private final JsonParser json = JSON.createNonBlockingByteArrayParser();
  private boolean isJson = true;
  private boolean isZippedCut;

  /** Null if the reply names one that is not read. */
  private @Nullable ContentEncoding encoding = ContentEncoding.IDENTITY;

  /** Whether an object was begun at the top, of which no "errors" has been read. */
  private boolean awaitsErrors;

  private boolean reportsErrors;
  private boolean mentionsErrors;
  private String overlap = "";

  HttpReply() throws IOException {}

  BodySubscriber<Void> receive(ResponseInfo head) {
    encoding =
        ContentEncoding.named(String.join(",", head.headers().allValues("Content-Encoding")));
    boolean isZipped = encoding != null && encoding != ContentEncoding.IDENTITY;
    return BodySubscribers.ofByteArrayConsumer(
        part -> part.ifPresent(isZipped ? this::keepZipped : this::append));
  }

  private void keepZipped(byte[] part) {
    isZippedCut |= part.length > MOST_ZIPPED_BYTES - zipped.size();
    if (!isZippedCut) {
      zipped.writeBytes(part);
    }
  }

  /** Reads what came compressed, if anything did, and says whether all of it could be read. */
  boolean inflate() {
    if (encoding == null) {
      // Some servers put a charset, or "none", where the compression belongs.
      return !BINARY.matcher(start.toString(UTF_8)).find();
    }
    if (zipped.size() == 0) {
      return true;
    }
    try (InputStream in = encoding.decoder(new ByteArrayInputStream(zipped.toByteArray()))) {
      for (int bytes = 0; bytes <= MOST_INFLATED_BYTES; ) {
        byte[] part = in.readNBytes(KEPT_BYTES);
        if (part.length == 0) {
          return !isZippedCut;
        }
        append(part);
        bytes += part.length;
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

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
      if (json.getParsingContext().getNestingDepth() != 1) {
        continue;
      }
      if (token == JsonToken.START_OBJECT) {
        awaitsErrors = true;
      } else if (token.isBoolean() && "errors".equals(json.currentName())) {
        awaitsErrors = false;
        reportsErrors |= token == JsonToken.VALUE_TRUE;
      }
    }
  }

  /** Whether it is a JSON object with {@code "errors":true}, as Elasticsearch sends with a 200. */
  boolean reportsErrors() {
    boolean isSpoiled = !isJson || !json.getParsingContext().inRoot();
    return reportsErrors || (isSpoiled && awaitsErrors && mentionsErrors);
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
