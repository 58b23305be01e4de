package dev.unecho.ingest.otlp;

import static dev.unecho.ingest.otlp.Samples.attribute;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Utf8;
import com.google.common.io.ByteSource;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.unecho.ingest.http.Refusal;
import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Fields;
import dev.unecho.records.Fuzzer;
import dev.unecho.records.JsonTokens;
import dev.unecho.records.KeyWriter;
import io.opentelemetry.proto.logs.v1.LogsData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class OtlpFuzzTest {
  private static final List<LogKeys.Plan> PLANS =
      List.of(
          LogKeys.Plan.of(
              Fields.ignoring("attributes.a.b", "resource.service.name", "flags")
                  .withTime("attributes.a")),
          LogKeys.Plan.of(
              Fields.key("body", "attributes.a.b?", "scope", "attributes")
                  .withTime("timeUnixNano")));

  @Test
  void anyBodyIsRefusedOrGivesOneWholeLineForEachRecord(@TempDir Path folder) throws Exception {
    var record =
        Samples.log("x").toBuilder()
            .setSeverityNumberValue(9)
            .setTimeUnixNano(1)
            .addAttributes(attribute("a", "1"));
    record
        .addAttributesBuilder()
        .setKey("a")
        .getValueBuilder()
        .getKvlistValueBuilder()
        .addValues(attribute("b", "2"));
    LogsData sample = Samples.logs("s", List.of(record.build(), Samples.log("y")));
    byte[] json = Samples.toJson(sample).replaceAll("\\s", "").getBytes(UTF_8);
    Fuzzer.run(OtlpFuzzTest.class, 5_000, folder, List.of(sample.toByteArray(), json));
  }

  public static void fuzzerTestOneInput(byte[] body) throws IOException, Refusal {
    Encoding encoding =
        body.length > 0 && body[0] == '{' ? JsonEncoding.JSON : ProtobufEncoding.PROTOBUF;
    Export export;
    try {
      export = Export.of(new Kind(Telemetry.LOGS, encoding), ByteSource.wrap(body));
    } catch (MalformedException e) {
      return;
    }
    if (encoding == ProtobufEncoding.PROTOBUF) {
      compareWithLibrary(export, body);
    }
    for (Export.Cursor record = export.records(new ByteArrayInputStream(body)); record.next(); ) {
      if (encoding == JsonEncoding.JSON) {
        compareTokens(Arrays.copyOf(record.bytes(), record.length()));
      }
      checkLine(record);
      makeKeys(record, encoding);
    }
  }

  private static void compareWithLibrary(Export export, byte[] body) {
    try {
      int records =
          LogsData.parseFrom(body).getResourceLogsList().stream()
              .flatMap(resource -> resource.getScopeLogsList().stream())
              .mapToInt(scope -> scope.getLogRecordsCount())
              .sum();
      require(records == export.size(), "the library finds " + records + " records");
    } catch (InvalidProtocolBufferException e) {
      // The library is stricter about text and nesting.
      require(e.getMessage().matches(".*(UTF-8|nesting).*"), "the library refuses it: " + e);
    }
  }

  private static void compareTokens(byte[] record) throws IOException {
    var tokens = new JsonTokens();
    tokens.open(record, 0, record.length);
    try (JsonParser library = new JsonFactory().createParser(record)) {
      while (Utf8.isWellFormed(record) && library.nextToken() != null) {
        boolean isName = tokens.next() == JsonTokens.Token.NAME;
        String text = library.getText();
        boolean hasLoneSurrogate = !UTF_8.newEncoder().canEncode(text);
        require(isName == library.hasToken(JsonToken.FIELD_NAME), "a name or not: " + text);
        require(hasLoneSurrogate || text.equals(tokens.text()), "the library reads " + text);
      }
    }
  }

  private static void checkLine(Export.Cursor record) throws IOException, Refusal {
    var line = new ByteBuilder();
    record.envelope().writeLine(record.bytes(), 0, record.length(), line);
    require(line.toString().lines().count() == 1, "not one line: " + line);
    require(
        Export.of(new Kind(Telemetry.LOGS, JsonEncoding.JSON), ByteSource.wrap(line.toArray()))
                .size()
            == 1,
        "not one record: " + line);
  }

  private static void makeKeys(Export.Cursor record, Encoding encoding) {
    for (LogKeys.Plan plan : PLANS) {
      var keys = new LogKeys(plan, encoding);
      keys.enter(record.envelope());
      try {
        WireReader message =
            encoding
                .newReader()
                .read(record.bytes(), 0, record.length(), Telemetry.LOGS.records().message());
        KeyWriter key = keys.key(message);
        if (key != null) {
          KeyWriter.toJson(key.bytes(), key.offset(), key.length());
        }
        keys.timeMicros(message);
      } catch (MalformedException e) {
        require(encoding == JsonEncoding.JSON || e.getMessage().contains("time"), e.getMessage());
      }
    }
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new AssertionError(fault);
    }
  }
}
