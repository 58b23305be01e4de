package dev.unecho.ingest.otlp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.unecho.ingest.otlp.Encoding.RequestWriter;
import dev.unecho.pipeline.Parcel;
import dev.unecho.records.ByteBuilder;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A parcel of OTLP records as a request to the next receiver, in the encoding that they came in.
 */
public final class OtlpRequest {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern PARTIAL_SUCCESS = Pattern.compile("(?i)partial_?success");
  private static final Pattern REJECTED = Pattern.compile("(?i)rejected_?(log_?records|spans)");

  /** A count above zero, for a reply whose JSON is spoiled by a record that it quotes. */
  private static final Pattern REJECTED_IN_TEXT =
      Pattern.compile("(?s)(?>.*?" + PARTIAL_SUCCESS + ").*?" + REJECTED + "[\\s\":]++[0.]*+[1-9]");

  private final Parcel parcel;
  private final Kind kind;

  private OtlpRequest(Parcel parcel, Kind kind) {
    this.parcel = parcel;
    this.kind = kind;
  }

  /** The request for a parcel, or null if its records did not come as OTLP. */
  public static @Nullable OtlpRequest of(Parcel parcel) {
    return parcel.envelope(0) instanceof OtlpEnvelope first
        ? new OtlpRequest(parcel, first.kind())
        : null;
  }

  /** Where to post it, given a receiver's base URL or its URL for either kind of telemetry. */
  public URI target(URI receiver) {
    String base = receiver.getRawPath().replaceFirst("(/v1/(logs|traces))?/?$", "");
    String query = receiver.getRawQuery() == null ? "" : "?" + receiver.getRawQuery();
    String origin = receiver.getScheme() + "://" + receiver.getRawAuthority();
    return URI.create(origin + base + kind.telemetry().path() + query);
  }

  /** The media type of the body. */
  public String contentType() {
    return kind.encoding().mediaType();
  }

  /** The records in order. Neighbours with the same resource, or scope, share one copy of it. */
  public ByteBuilder body() {
    var body = new ByteBuilder();
    // To grow step by step would take twice the memory.
    body.reserve(
        IntStream.range(0, parcel.size())
            .map(i -> parcel.length(i) + envelope(i).sharedBytes())
            .sum());
    RequestWriter request = kind.encoding().newRequest(body);
    int record = 0;
    while (record < parcel.size()) {
      record = writeResource(request, record);
    }
    request.close();
    return body;
  }

  private int writeResource(RequestWriter request, int first) {
    byte[] resource = envelope(first).resource().bytes();
    request.open(kind.telemetry().resources(), resource);
    int record = first;
    while (record < parcel.size() && Arrays.equals(resource, envelope(record).resource().bytes())) {
      record = writeScope(request, record);
    }
    request.close();
    return record;
  }

  private int writeScope(RequestWriter request, int first) {
    OtlpEnvelope envelope = envelope(first);
    request.open(kind.telemetry().scopes(), envelope.scope().bytes());
    int record = first;
    for (; record < parcel.size() && envelope.equals(envelope(record)); record++) {
      request.add(
          kind.telemetry().records(),
          parcel.bytes(record),
          parcel.offset(record),
          parcel.length(record));
    }
    request.close();
    return record;
  }

  private OtlpEnvelope envelope(int record) {
    return (OtlpEnvelope) Objects.requireNonNull(parcel.envelope(record));
  }

  /**
   * Whether the body of a successful reply says that records were rejected all the same. It should
   * be spelled like its request, but a proxy may have written it. No fault elsewhere in it hides
   * the count.
   */
  public boolean isRejectedBy(byte[] reply) {
    String text = new String(reply, ISO_8859_1);
    try (JsonParser json = JSON.createParser(text)) {
      return isRejectedBy(json);
    } catch (IOException e) {
      return REJECTED_IN_TEXT.matcher(text).lookingAt()
          || isRejectedBy(new WireReader().open(reply, 0, reply.length));
    }
  }

  private static boolean isRejectedBy(JsonParser reply) throws IOException {
    while (reply.nextToken() != null) {
      if (isName(REJECTED, reply.currentName())
          && isName(PARTIAL_SUCCESS, reply.getParsingContext().getParent().getCurrentName())
          && reply.getValueAsDouble() != 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean isName(Pattern spellings, @Nullable String name) {
    return name != null && spellings.matcher(name).matches();
  }

  private boolean isRejectedBy(WireReader reply) {
    FieldPath rejected = kind.telemetry().rejected();
    try {
      while (reply.next(rejected.step(0).tag())) {
        WireReader partialSuccess = reply.enter();
        if (partialSuccess.next(rejected.field().tag()) && partialSuccess.number() != 0) {
          return true;
        }
      }
      return false;
    } catch (MalformedException e) {
      return false;
    }
  }
}
