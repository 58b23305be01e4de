package dev.unecho.ingest.http;

import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Protocol;
import dev.unecho.ingest.Rules;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * HTTP on one listener.
 *
 * @param pages what can be fetched
 * @param posts what can be posted, or null if nothing can
 * @param log takes each refusal
 */
public record HttpProtocol(Gate gate, Pages pages, @Nullable Posts posts, Consumer<String> log)
    implements Protocol {

  /** Answers GET and HEAD, on an event loop. */
  @FunctionalInterface
  public interface Pages {
    /** The page at a path, or null if there is none. */
    @Nullable FullHttpResponse get(String path);
  }

  /**
   * Where posted records go.
   *
   * @param shortBodies bounds the short bodies of all requests together
   * @param longBodies bounds the others, and holds at least {@link #LONG_BODIES_BYTES}
   * @param replyTimeout how long a request may wait for room, or for the sink with no progress
   */
  public record Posts(
      List<Route> routes,
      Rules rules,
      Budget shortBodies,
      Budget longBodies,
      Duration replyTimeout) {
    /** A body of the greatest size, and the blocks that inflating has in hand. */
    public static final long LONG_BODIES_BYTES = Body.LIMIT_BYTES + (1 << 20);
  }

  @Override
  public void install(ChannelPipeline handlers) {
    var decoder = new PausingDecoder();
    handlers.addLast(decoder, new HttpResponseEncoder(), new HttpConnection(this, decoder));
  }
}
