package dev.unecho.ingest.sink;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.unecho.ingest.otlp.OtlpRequest;
import dev.unecho.pipeline.Parcel;
import dev.unecho.pipeline.Sink;
import dev.unecho.pipeline.SinkException;
import dev.unecho.records.ByteBuilder;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Posts each parcel, and sorts the answers into taken, failed for now, and refused for good. It
 * follows no redirect and uses no proxy. The delivery thread owns it.
 */
final class HttpSink implements Sink {
  private static final String NDJSON = "application/x-ndjson";

  /**
   * What a record can be blamed for, which includes the content type that it came with. Any other
   * 4xx, such as a 403, is about the sender.
   */
  private static final Set<Integer> REFUSALS = Set.of(400, 409, 413, 415, 422);

  private static final int INTERNAL_ERROR = 500;

  private final URI url;
  private final Map<String, String> headers;
  private final Duration timeout;
  private final HttpClient client;
  private final Blame blame;

  HttpSink(URI url, Map<String, String> headers, Duration timeout, @Nullable Path authorities)
      throws IOException {
    this.url = url;
    this.headers = Map.copyOf(headers);
    this.timeout = timeout;
    this.blame = new Blame(timeout);
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(timeout)
            .executor(Runnable::run);
    if (authorities != null) {
      var tls = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
      builder.sslContext(
          ((JdkSslContext) tls.trustManager(authorities.toFile()).build()).context());
    }
    this.client = builder.build();
    // The client refuses a malformed or reserved header, which is better heard at the start.
    headed(url, NDJSON);
  }

  @Override
  public void send(Parcel parcel) throws IOException {
    OtlpRequest otlp = OtlpRequest.of(parcel);
    var reply = new HttpReply();
    HttpResponse<Void> response =
        post(
            otlp == null
                ? request(url, NDJSON, lines(parcel))
                : request(otlp.target(url), otlp.contentType(), otlp.body()),
            reply);
    boolean isWhole = reply.inflate();
    if (response.statusCode() / 100 != 2) {
      throw failure(response, reply, parcel);
    }
    blame.taken(System.nanoTime());
    if (!isWhole) {
      throw SinkException.refused(
          "its compressed reply is damaged, too long, or not gzip, deflate or zstd; have it answer"
              + " without compression");
    }
    // Only a long list of errors makes an OTLP reply too long to read.
    boolean rejected = otlp != null && (reply.isCut() || otlp.isRejectedBy(reply.start()));
    if (rejected || reply.reportsErrors()) {
      throw SinkException.refused("it reported errors: " + reply.excerpt());
    }
  }

  private IOException failure(HttpResponse<Void> response, HttpReply reply, Parcel parcel) {
    int status = response.statusCode();
    String message = ("it answered " + status + " " + reply.excerpt()).strip();
    Duration delay = delay(response.headers().firstValue("Retry-After").orElse(""));
    if (status == INTERNAL_ERROR && delay == null) {
      return isToBlame(parcel) ? SinkException.refused(message) : new IOException(message);
    }
    blame.endedOtherwise();
    if (REFUSALS.contains(status)) {
      return SinkException.refused(message);
    }
    return delay == null ? new IOException(message) : SinkException.retryAfter(message, delay);
  }

  /** To blame several records only splits them, in order, which does no harm in an outage. */
  private boolean isToBlame(Parcel parcel) {
    if (parcel.size() > 1) {
      return true;
    }
    long hash =
        Hashing.farmHashFingerprint64()
            .hashBytes(parcel.bytes(0), parcel.offset(0), parcel.length(0))
            .asLong();
    return blame.fallsOn(hash, System.nanoTime());
  }

  private static ByteBuilder lines(Parcel parcel) throws IOException {
    var body = new ByteBuilder();
    body.reserve(IntStream.range(0, parcel.size()).map(parcel::length).sum());
    parcel.writeLines(body::append);
    return body;
  }

  private HttpRequest.Builder headed(URI target, String contentType) {
    var request = HttpRequest.newBuilder(target).header("Content-Type", contentType);
    request.header("User-Agent", "unecho");
    headers.forEach(request::setHeader);
    // A compressed reply that cannot be read counts as a refusal. Some sinks compress all the same.
    return request.setHeader("Accept-Encoding", "identity");
  }

  private HttpRequest request(URI target, String contentType, ByteBuilder body) {
    // The client would copy an array whole; a stream it copies as the socket takes it.
    var stream =
        BodyPublishers.ofInputStream(
            () -> new ByteArrayInputStream(body.bytes(), 0, body.length()));
    return headed(target, contentType)
        .POST(BodyPublishers.fromPublisher(stream, body.length()))
        .build();
  }

  /** The client's own timeout ends at the reply's head, and a body can stall too. */
  private HttpResponse<Void> post(HttpRequest request, HttpReply reply) throws IOException {
    Future<HttpResponse<Void>> exchange = client.sendAsync(request, reply::receive);
    try {
      return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      blame.endedOtherwise();
      if (e.getCause() instanceof HttpTimeoutException) {
        throw noAnswer();
      }
      String reason = Throwables.getRootCause(e).getMessage();
      throw new IOException(reason == null ? "it cannot be reached" : reason, e);
    } catch (TimeoutException e) {
      blame.endedOtherwise();
      throw noAnswer();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped before it answered");
    } finally {
      exchange.cancel(true);
    }
  }

  private IOException noAnswer() {
    return new HttpTimeoutException("no answer in " + timeout.toMillis() + " ms");
  }

  private static @Nullable Duration delay(String retryAfter) {
    Long seconds = Longs.tryParse(retryAfter);
    if (seconds != null) {
      return Duration.ofSeconds(seconds);
    }
    Date date = DateFormatter.parseHttpDate(retryAfter);
    return date == null
        ? null
        : Duration.ofMillis(date.toInstant().toEpochMilli() - System.currentTimeMillis());
  }

  /** The URL without its path and query, which can hold a secret. */
  @Override
  public String toString() {
    return url.getScheme() + "://" + url.getRawAuthority();
  }
}
