package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.io.ByteSource;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Limits;
import java.io.IOException;

/** OTLP as JSON. */
enum JsonEncoding implements Encoding {
  JSON;

  /** Only a text that is copied is held to its length; those of records are passed over. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING)
                  .maxStringLength(HeaderBuffer.MOST_BYTES)
                  .build())
          .build();

  /** Room for the brackets that end a line, which would make a huge one grow again. */
  private static final int CLOSING_BYTES = 8;

  @Override
  public String mediaType() {
    return "application/json";
  }

  /** Requests may follow one another, as they do in the lines that a file sink has written. */
  @Override
  public void index(ByteSource body, Export export) throws Refusal {
    Field resources = export.kind().telemetry().resources();
    try (JsonParser json = FACTORY.createParser(body.openStream())) {
      while (json.nextToken() != null) {
        int before = export.size();
        byte[] others = readObject(json, resources, () -> indexResource(json, export));
        if (export.size() == before && !JsonRequestWriter.isEmpty(others)) {
          throw new MalformedException("it has no " + resources.name());
        }
      }
    } catch (IOException e) {
      throw malformed(e);
    }
  }

  /** Reading from memory fails only on what was read. */
  private static MalformedException malformed(IOException cause) {
    if (cause instanceof StreamConstraintsException) {
      return new MalformedException(
          "it is nested more than 500 deep, or a name, number, resource or scope is too long");
    }
    if (cause instanceof JsonProcessingException fault && fault.getLocation() != null) {
      return new MalformedException(
          "bad JSON on line "
              + fault.getLocation().getLineNr()
              + ": "
              + fault.getOriginalMessage());
    }
    return new MalformedException("bad JSON: " + cause.getMessage());
  }

  private static void indexResource(JsonParser json, Export export) throws IOException, Refusal {
    Field scopes = export.kind().telemetry().scopes();
    export.endResource(readObject(json, scopes, () -> indexScope(json, export)));
  }

  private static void indexScope(JsonParser json, Export export) throws IOException, Refusal {
    Field records = export.kind().telemetry().records();
    export.endScope(readObject(json, records, () -> indexRecord(json, export)));
  }

  private static void indexRecord(JsonParser json, Export export) throws IOException, Refusal {
    if (!json.isExpectedStartObjectToken()) {
      throw new MalformedException("a record is not an object");
    }
    int start = (int) json.currentTokenLocation().getByteOffset();
    json.skipChildren();
    export.addRecord(start, (int) json.currentLocation().getByteOffset() - start);
  }

  /** Reads each element of the object's list, and returns an object of its other members. */
  private static byte[] readObject(JsonParser json, Field list, Element element)
      throws IOException, Refusal {
    if (!json.isExpectedStartObjectToken()) {
      throw new MalformedException("what should hold " + list.name() + " is not an object");
    }
    var others = new HeaderBuffer();
    try (JsonGenerator header = FACTORY.createGenerator(others)) {
      header.writeStartObject();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (!name.equals(list.name()) && !name.equals(list.descriptor().getName())) {
          header.copyCurrentStructureExact(json);
        } else if (json.nextToken() == JsonToken.START_ARRAY) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            element.read();
          }
        } else if (json.currentToken() != JsonToken.VALUE_NULL) {
          throw new MalformedException(name + " is not an array");
        }
      }
      header.writeEndObject();
    }
    return others.toByteArray();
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
