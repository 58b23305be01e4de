package dev.unecho.ingest.otlp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.io.ByteSource;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.ingest.otlp.Encoding.Element;
import dev.unecho.ingest.otlp.Schema.Field;
import dev.unecho.records.Limits;
import java.io.IOException;

/** Finds the resources, scopes and records of one JSON request. */
final class JsonIndexer {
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

  private final JsonParser json;
  private final Export export;
  private final Holder request;
  private final Holder resource;
  private final Holder scope;

  private JsonIndexer(JsonParser json, Export export) throws IOException {
    Telemetry telemetry = export.kind().telemetry();
    this.json = json;
    this.export = export;
    this.request = new Holder(telemetry.resources());
    this.resource = new Holder(telemetry.scopes());
    this.scope = new Holder(telemetry.records());
  }

  static void index(ByteSource body, Export export) throws Refusal {
    try (JsonParser json = FACTORY.createParser(body.openStream())) {
      new JsonIndexer(json, export).indexRequests();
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

  /** Requests may follow one another, as they do in the lines that a file sink has written. */
  private void indexRequests() throws IOException, Refusal {
    while (json.nextToken() != null) {
      int before = export.size();
      byte[] others = request.read(this::indexResource);
      if (export.size() == before && !JsonRequestWriter.isEmpty(others)) {
        throw new MalformedException("it has no " + request.list.name());
      }
    }
  }

  private void indexResource() throws IOException, Refusal {
    export.endResource(resource.read(this::indexScope));
  }

  private void indexScope() throws IOException, Refusal {
    export.endScope(scope.read(this::indexRecord));
  }

  private void indexRecord() throws IOException, Refusal {
    if (!json.isExpectedStartObjectToken()) {
      throw new MalformedException("a record is not an object");
    }
    int start = (int) json.currentTokenLocation().getByteOffset();
    json.skipChildren();
    export.addRecord(start, (int) json.currentLocation().getByteOffset() - start);
  }

  /** Reads the objects that hold one kind of list, with one generator, whose buffers are large. */
  private final class Holder {
    private final Field list;
    private final HeaderBuffer others = new HeaderBuffer();
    private final JsonGenerator header =
        FACTORY.createGenerator(others).setRootValueSeparator(null);

    Holder(Field list) throws IOException {
      this.list = list;
    }

    /** Reads each element of the object's list, and returns an object of its other members. */
    byte[] read(Element element) throws IOException, Refusal {
      if (!json.isExpectedStartObjectToken()) {
        throw new MalformedException("what should hold " + list.name() + " is not an object");
      }
      others.reset();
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
      header.flush();
      return others.toByteArray();
    }
  }
}
