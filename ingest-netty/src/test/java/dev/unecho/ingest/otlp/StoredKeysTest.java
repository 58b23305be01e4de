package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import dev.unecho.records.Fields;
import dev.unecho.records.KeyWriter;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' state directories hold these keys, so their bytes may never change. */
class StoredKeysTest {
  private static final String REQUEST =
      """
      {"resourceLogs":[{"resource":{"attributes":[{"key":"a","value":{"doubleValue":0.5}}]},
       "scopeLogs":[{"logRecords":[{"time_unix_nano":"1700000000000000001","severityNumber":%s,
        "traceId":"0aFf","body":{"arrayValue":{"values":[{"bytesValue":"%s"},{"intValue":-7}]}},
        "attributes":[{"key":"é\\n","value":{"stringValue":"\\ud83d\\ude00"}}],
        "later" : [{"x":null},1,1.50,true,false,"\\u0041"]}]}]}]}
      """;

  @ParameterizedTest
  @CsvSource({"9, MQ==", "9.0, MQ==", "0.9e1, MQ==\\n", "'\"SEVERITY_NUMBER_INFO\"', \\r\\nMQ=="})
  void aWholeRecordKeepsItsKey(String severity, String base64) throws Exception {
    byte[] body = REQUEST.formatted(severity, base64).getBytes(UTF_8);
    Encoding json = JsonEncoding.JSON;
    var record =
        Export.of(new Kind(Telemetry.LOGS, json), ByteSource.wrap(body))
            .records(new ByteArrayInputStream(body));
    record.next();
    var keys = new LogKeys(LogKeys.Plan.of(Fields.WHOLE_RECORD), json);
    keys.enter(record.envelope());

    KeyWriter key =
        keys.key(
            json.newReader()
                .read(record.bytes(), 0, record.length(), Telemetry.LOGS.records().message()));

    assertThat(Hashing.farmHashFingerprint64().hashBytes(key.bytes(), key.offset(), key.length()))
        .hasToString("25de11aa408566d3");
  }
}
