package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static java.util.Objects.requireNonNull;

import dev.unecho.ingest.Signal;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Answers the requests of one connection in order, and stops reading while too many are open, a
 * body waits for room, or the client does not take its replies. Its event loop owns it.
 *
 * <p>After an early refusal the rest of the body is read and discarded, for a while. Closing at
 * once would reset the connection, and most clients would never see the reply.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
  private static final int MOST_OPEN_REQUESTS = 16;
  private static final long TICK_MILLIS = 200;
  private static final long DISCARD_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final HttpProtocol protocol;
  private final PausingDecoder decoder;
  private final Deque<Exchange> open = new ArrayDeque<>();
  private @Nullable ChannelHandlerContext context;
  private @Nullable Exchange arriving;
  private long lastReplyNanos;
  private boolean handlingMessage;
  private boolean ticking;
  private boolean lastRequestSeen;
  private boolean inputEnded;

  HttpConnection(HttpProtocol protocol, PausingDecoder decoder) {
    this.protocol = protocol;
    this.decoder = decoder;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext added) {
    context = added;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext unused, HttpObject message) {
    handlingMessage = true;
    if (message instanceof HttpRequest head && !lastRequestSeen) {
      begin(head);
    }
    if (message instanceof HttpContent content && arriving != null) {
      arriving.receive(content);
    }
    if (message.decoderResult().isFailure()) {
      lastRequestSeen = true;
      arriving = null;
    } else if (message instanceof LastHttpContent) {
      arriving = null;
    }
    handlingMessage = false;
    proceed();
  }

  private void begin(HttpRequest head) {
    var exchange = new Exchange(protocol, head, context().executor(), this::proceed);
    arriving = exchange;
    lastRequestSeen = !HttpUtil.isKeepAlive(head);
    open.add(exchange);
    exchange.begin();
    if (HttpUtil.is100ContinueExpected(head)) {
      if (exchange.reply() != null) {
        // The client may or may not send the body now, so no later request could be told from it.
        lastRequestSeen = true;
      } else if (open.size() == 1) {
        context()
            .writeAndFlush(
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
      }
    }
    scheduleTick();
  }

  /** Sends the replies that are due, and then pauses, resumes or closes. */
  private void proceed() {
    if (handlingMessage) {
      return;
    }
    sendReplies();
    boolean crowded = open.size() >= MOST_OPEN_REQUESTS || !context().channel().isWritable();
    if (isWaiting() || (crowded && arriving == null)) {
      decoder.pause(context());
    } else if (decoder.isPaused()) {
      context().executor().execute(this::resume);
    } else if (inputEnded && arriving != null) {
      endArrival();
    } else if ((lastRequestSeen || inputEnded) && open.isEmpty() && arriving == null) {
      context().writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
  }

  private boolean isWaiting() {
    return !open.isEmpty() && open.getLast().isWaiting();
  }

  private void resume() {
    if (decoder.isPaused() && !isWaiting() && context().channel().isActive()) {
      decoder.resume(context());
      proceed();
    }
  }

  private void endArrival() {
    Exchange unfinished = requireNonNull(arriving);
    arriving = null;
    if (unfinished.reply() == null) {
      unfinished.refuse(new Refusal(BAD_REQUEST, "the body ended early; send all of it"));
    } else {
      proceed();
    }
  }

  private void sendReplies() {
    boolean wrote = false;
    while (!open.isEmpty() && open.element().reply() != null) {
      Exchange exchange = open.remove();
      context().write(finished(exchange));
      wrote = true;
    }
    if (wrote) {
      lastReplyNanos = System.nanoTime();
      context().flush();
    }
  }

  private FullHttpResponse finished(Exchange exchange) {
    FullHttpResponse reply = requireNonNull(exchange.reply());
    HttpRequest head = exchange.head();
    reply.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, reply.content().readableBytes());
    if (head.method().equals(HttpMethod.HEAD)) {
      reply.content().clear();
    }
    if (lastRequestSeen && open.isEmpty()) {
      HttpUtil.setKeepAlive(reply, false);
    } else {
      HttpUtil.setKeepAlive(reply.headers(), head.protocolVersion(), true);
    }
    return reply;
  }

  private void scheduleTick() {
    if (!ticking) {
      ticking = true;
      context().executor().schedule(this::tick, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void tick() {
    ticking = false;
    long now = System.nanoTime();
    List.copyOf(open).forEach(exchange -> exchange.checkProgress(now));
    if (open.isEmpty() && arriving != null && now - lastReplyNanos > DISCARD_NANOS) {
      context().close();
    } else if (!open.isEmpty() || arriving != null) {
      scheduleTick();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext unused) {
    context().executor().execute(this::proceed);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext unused, Object event) {
    if (event == Signal.END_OF_INPUT || event == Signal.DRAIN) {
      inputEnded |= event == Signal.END_OF_INPUT;
      lastRequestSeen |= event == Signal.DRAIN;
      proceed();
    } else if (open.isEmpty() || arriving != null) {
      context().fireUserEventTriggered(event);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext unused) {
    open.forEach(Exchange::abandon);
    open.clear();
    arriving = null;
  }

  private ChannelHandlerContext context() {
    return requireNonNull(context);
  }
}
