package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpReplyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'errors':true} | true",
        "{'reason':'\377\376','errors' : true} | true",
        "{'reason':'a\tb \\q','errors':true} | true",
        "{'reason':'field 'a' is wrong','errors':true} | true",
        "{'took':NaN,'errors':true} | true",
        "\357\273\277{'errors':true} | true",
        "{'reason':'\377','errors':false} | false",
        "{'items':[{'errors':true}]} | false",
        "OK | false"
      })
  void errorsAreHeardHoweverBadlyTheRestIsWritten(String text, boolean errors) throws IOException {
    byte[] bytes = text.replace('\'', '"').getBytes(ISO_8859_1);
    var whole = new HttpReply();
    var inParts = new HttpReply();

    whole.append(bytes);
    for (byte part : bytes) {
      inParts.append(new byte[] {part});
    }

    assertThat(whole.reportsErrors()).isEqualTo(errors);
    assertThat(inParts.reportsErrors()).isEqualTo(errors);
  }
}
