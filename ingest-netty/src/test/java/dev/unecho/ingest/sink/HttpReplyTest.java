package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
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
        "{'item':{'cut':{'a':1},'errors':true} | true",
        "{'item':{'a':1}},'errors':true} | true",
        "{'\\u0065rrors':true,'reason':'a\tb'} | true",
        "{'errors':false,'took':'{'errors':true}'} | false",
        "received {'id':1,'result':{'errors':true}} | false",
        "{'reason':'\377','errors':false} | false",
        "{'items':[{'errors':true}]} | false",
        "OK | false"
      })
  void onlyTheSinksOwnErrorsAreHeardHoweverBadlyTheRestIsWritten(String text, boolean errors)
      throws IOException {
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

  /** Each item takes about ten bytes in gzip. */
  @ParameterizedTest
  @CsvSource({"gzip, false", "GZIP, true", "x-gzip, true"})
  void aLongReplyInGzipIsReadToItsEnd(String encoding, boolean errors) throws Exception {
    var text = new StringBuilder("{\"items\":[0");
    new Random(1).longs(20_000).forEach(id -> text.append(',').append(id));
    text.append("],\"errors\":").append(errors).append('}');
    var sink = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    sink.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Encoding", encoding);
          exchange.sendResponseHeaders(200, 0);
          try (var out = new GZIPOutputStream(exchange.getResponseBody())) {
            out.write(text.toString().getBytes(ISO_8859_1));
          }
        });
    sink.start();
    var reply = new HttpReply();
    try {
      URI url = URI.create("http://127.0.0.1:" + sink.getAddress().getPort());
      HttpClient.newHttpClient().send(HttpRequest.newBuilder(url).build(), reply::receive);
    } finally {
      sink.stop(0);
    }

    assertThat(reply.inflate()).isTrue();
    assertThat(reply.reportsErrors()).isEqualTo(errors);
  }
}
