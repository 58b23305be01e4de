package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.io.ByteSource;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.records.ByteBuilder;

/** OTLP as JSON. */
enum JsonEncoding implements Encoding {
  JSON;

  /** Room for the brackets that end a line, which would make a huge one grow again. */
  private static final int CLOSING_BYTES = 8;

  @Override
  public String mediaType() {
    return "application/json";
  }

  @Override
  public void index(ByteSource body, Export export) throws Refusal {
    JsonIndexer.index(body, export);
  }

  @Override
  public Reader newReader() {
    return new JsonToProtobuf();
  }

  /** A line end in JSON is never part of a value, so it goes, with the indentation after it. */
  @Override
  public void writeJson(byte[] bytes, int offset, int length, Schema schema, ByteBuilder out) {
    out.reserve(length + CLOSING_BYTES);
    int end = offset + length;
    int position = offset;
    while (position < end) {
      int start = position;
      while (position < end && !isLineEnd(bytes[position])) {
        position++;
      }
      out.append(bytes, start, position - start);
      while (position < end && Character.isWhitespace(bytes[position])) {
        position++;
      }
    }
  }

  private static boolean isLineEnd(byte character) {
    return character <= '\r' && (character == '\n' || character == '\r');
  }

  @Override
  public RequestWriter newRequest(ByteBuilder out) {
    return new JsonRequestWriter(out);
  }

  @Override
  public byte[] status(String message) {
    String quoted = new String(JsonStringEncoder.getInstance().quoteAsString(message));
    return (message.isEmpty() ? "{}" : "{\"message\":\"" + quoted + "\"}").getBytes(UTF_8);
  }
}
