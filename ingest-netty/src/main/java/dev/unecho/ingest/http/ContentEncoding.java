package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.base.Ascii;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** How a body was compressed. */
public enum ContentEncoding {
  IDENTITY,
  GZIP,
  DEFLATE,
  ZSTD;

  private static final int GZIP_BUFFER_BYTES = 16 << 10;

  /** The decoder's window lies outside the budget. 16 MiB is twice what HTTP lets a sender use. */
  private static final int ZSTD_WINDOW_LOG = 24;

  static ContentEncoding of(HttpRequest head) throws Refusal {
    String name = head.headers().get(HttpHeaderNames.CONTENT_ENCODING, "");
    ContentEncoding encoding = named(name);
    if (encoding == null) {
      throw new Refusal(
          UNSUPPORTED_MEDIA_TYPE,
          "the Content-Encoding '" + name + "' is not read; use gzip, zstd or none");
    }
    return encoding;
  }

  /** The encoding that a header's value names, or null if it is none that is read. */
  public static @Nullable ContentEncoding named(String name) {
    return switch (Ascii.toLowerCase(name)) {
      case "", "identity" -> IDENTITY;
      case "gzip", "x-gzip" -> GZIP;
      case "deflate" -> DEFLATE;
      case "zstd" -> ZSTD;
      default -> null;
    };
  }

  /** The answer to a body that its decoder fails on. */
  Refusal damaged(IOException cause) {
    return new Refusal(
        BAD_REQUEST,
        "the body is not valid %s: %s".formatted(Ascii.toLowerCase(name()), cause.getMessage()));
  }

  /** The body as it was before compression. Close it, since it can hold native memory. */
  public InputStream decoder(InputStream in) throws IOException {
    return switch (this) {
      case IDENTITY -> in;
      case GZIP -> new GZIPInputStream(in, GZIP_BUFFER_BYTES);
      case DEFLATE -> new InflaterInputStream(in);
      case ZSTD ->
          new ZstdInputStreamNoFinalizer(in, RecyclingBufferPool.INSTANCE)
              .setLongMax(ZSTD_WINDOW_LOG);
    };
  }
}
