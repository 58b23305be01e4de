package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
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

  /** Each item takes about ten bytes when compressed. */
  @ParameterizedTest
  @CsvSource({
    "gzip, false",
    "GZIP, true",
    "x-gzip, true",
    "deflate, false",
    "deflate, true",
    "zstd, false",
    "zstd, true"
  })
  void aLongCompressedReplyIsReadToItsEnd(String encoding, boolean errors) throws Exception {
    var text = new StringBuilder("{\"items\":[0");
    new Random(1).longs(20_000).forEach(id -> text.append(',').append(id));
    text.append("],\"errors\":").append(errors).append('}');
    byte[] body = compress(encoding, text.toString().getBytes(UTF_8));

    HttpReply reply = receive(encoding, body);

    assertThat(reply.inflate()).isTrue();
    assertThat(reply.reportsErrors()).isEqualTo(errors);
    assertThat(receive(encoding, Arrays.copyOf(body, body.length - 1)).inflate()).isFalse();
  }

  /** The decoder ignores what follows a whole stream, so it would not notice a cut there. */
  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void aCompressedReplyMayHaveFourMebibytes(int excessBytes, boolean isRead) throws Exception {
    byte[] member = compress("gzip", "{}".getBytes(UTF_8));
    byte[] padded = Arrays.copyOf(member, (4 << 20) + excessBytes);

    assertThat(receive("gzip", padded).inflate()).isEqualTo(isRead);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void aReplyMayInflateToSixtyFourMebibytes(int excessBytes, boolean isRead) throws Exception {
    var body = new ByteArrayOutputStream();
    byte[] mebibyte = compress("gzip", new byte[1 << 20]);
    for (int i = 0; i < 64; i++) {
      body.writeBytes(mebibyte);
    }
    body.writeBytes(compress("gzip", new byte[excessBytes]));

    assertThat(receive("gzip", body.toByteArray()).inflate()).isEqualTo(isRead);
  }

  @Test
  void aCompressionThatIsNotReadVouchesForNothing() throws Exception {
    byte[] brotli =
        HexFormat.of()
            .parseHex(
                "1b4e00509c07b68d3a7d43a198efc90595c85ee8340b4c579f9ca1d9820d3801c85a34c7c121b79df080a565e9c0f50ca092f3bf74b001");
    byte[] twice = compress("gzip", compress("gzip", "{}".getBytes(UTF_8)));

    assertThat(receive("br", brotli).inflate()).isFalse();
    assertThat(receive("gzip, gzip", twice).inflate()).isFalse();
    assertThat(receive("br", new byte[0]).inflate()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, false", "none, true"})
  void textIsReadWhateverItsEncodingIsCalled(String encoding, boolean errors) throws Exception {
    String text = "{\"index\":\"größe\",\r\n\t\"errors\":" + errors + "}";

    HttpReply reply = receive(encoding, text.getBytes(UTF_8));

    assertThat(reply.inflate()).isTrue();
    assertThat(reply.reportsErrors()).isEqualTo(errors);
  }

  private static byte[] compress(String encoding, byte[] plain) throws IOException {
    var zipped = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (encoding) {
          case "zstd" -> new ZstdOutputStream(zipped);
          case "deflate" -> new DeflaterOutputStream(zipped);
          default -> new GZIPOutputStream(zipped);
        }) {
      out.write(plain);
    }
    return zipped.toByteArray();
  }

  private static HttpReply receive(String encoding, byte[] body) throws Exception {
    var sink = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    sink.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Encoding", encoding);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body);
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
    return reply;
  }
}
