package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;

import com.google.common.base.Ascii;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.http.HttpProtocol.Posts;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.EventExecutor;
import org.jspecify.annotations.Nullable;

/** One request, from its head to its reply. Its connection's event loop owns it. */
final class Exchange {
  private static final int RETRY_AFTER_SECONDS = 1;

  private final HttpProtocol protocol;
  private final HttpRequest head;
  private final EventExecutor loop;
  private final Runnable onProgress;
  private final String path;
  private @Nullable Route route;
  private @Nullable Post post;
  private @Nullable FullHttpResponse reply;

  Exchange(HttpProtocol protocol, HttpRequest head, EventExecutor loop, Runnable onProgress) {
    this.protocol = protocol;
    this.head = head;
    this.loop = loop;
    this.onProgress = onProgress;
    this.path = new QueryStringDecoder(head.uri()).rawPath();
  }

  HttpRequest head() {
    return head;
  }

  String path() {
    return path;
  }

  String mediaType() {
    CharSequence type = HttpUtil.getMimeType(head);
    return type == null ? "" : Ascii.toLowerCase(type).strip();
  }

  EventExecutor loop() {
    return loop;
  }

  /** The reply, once there is one. */
  @Nullable FullHttpResponse reply() {
    return reply;
  }

  /** Answers from the head alone if it can, and else gets ready for the body. */
  void begin() {
    try {
      requireWellFormed(head.decoderResult());
      protocol.gate().admit(head.headers());
      if (isFetch()) {
        answer(page());
      } else {
        post = newPost();
      }
    } catch (Refusal refusal) {
      refuse(refusal);
    }
  }

  /** Takes a part of the body, or discards it if the request is answered. */
  void receive(HttpContent content) {
    try {
      if (post != null) {
        requireWellFormed(content.decoderResult());
        post.receive(content.content(), content instanceof LastHttpContent);
      }
    } catch (Refusal refusal) {
      refuse(refusal);
    }
  }

  /** Refuses the request if it has waited too long. */
  void checkProgress(long nowNanos) {
    if (post != null) {
      post.checkProgress(nowNanos);
    }
  }

  /** Whether its body waits for room. */
  boolean isWaiting() {
    return post != null && post.isWaiting();
  }

  /** Tells the connection that a wait for room is over. */
  void readOn() {
    onProgress.run();
  }

  void answer(FullHttpResponse response) {
    abandon();
    reply = response;
    onProgress.run();
  }

  void refuse(Refusal refusal) {
    protocol.log().accept("answered " + refusal.status().code() + ": " + refusal.getMessage());
    FullHttpResponse response =
        route == null ? Replies.error(refusal) : route.refused(refusal, mediaType());
    if (refusal.isPassing()) {
      response.headers().setInt(HttpHeaderNames.RETRY_AFTER, RETRY_AFTER_SECONDS);
    } else if (refusal.status().equals(UNAUTHORIZED)) {
      String challenge = isFetch() ? "Basic realm=\"unecho\"" : "Bearer";
      response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, challenge);
    } else if (refusal.status().equals(METHOD_NOT_ALLOWED)) {
      response.headers().set(HttpHeaderNames.ALLOW, HttpMethod.POST.asciiName());
    }
    answer(response);
  }

  /** Frees the body, and judges no more of it. */
  void abandon() {
    if (post != null) {
      post.close();
      post = null;
    }
  }

  private boolean isFetch() {
    return head.method().equals(HttpMethod.GET) || head.method().equals(HttpMethod.HEAD);
  }

  private FullHttpResponse page() throws Refusal {
    FullHttpResponse page = protocol.pages().get(path);
    if (page == null) {
      throw takesPosts() ? postOnly() : notFound();
    }
    return page;
  }

  private boolean takesPosts() {
    Posts posts = protocol.posts();
    return posts != null && posts.routes().stream().anyMatch(any -> any.ruleName(path) != null);
  }

  private Post newPost() throws Refusal {
    protocol.gate().admitPost(head.headers());
    Posts posts = protocol.posts();
    if (posts == null) {
      throw notFound();
    }
    for (Route candidate : posts.routes()) {
      String name = candidate.ruleName(path);
      if (name != null) {
        route = candidate;
        if (!head.method().equals(HttpMethod.POST)) {
          throw postOnly();
        }
        return new Post(this, candidate, rule(posts, name), posts);
      }
    }
    throw notFound();
  }

  private static ServedRule rule(Posts posts, String name) throws Refusal {
    ServedRule rule = name.isEmpty() ? posts.rules().primary() : posts.rules().find(name);
    if (rule == null) {
      throw new Refusal(
          NOT_FOUND,
          "no rule is named '%s'; use one of %s"
              .formatted(name, posts.rules().all().stream().map(ServedRule::name).toList()));
    }
    return rule;
  }

  private Refusal notFound() {
    String cure =
        protocol.posts() == null
            ? "this port has only probes and metrics"
            : "records go to /events";
    return new Refusal(NOT_FOUND, "nothing is at " + path + "; " + cure);
  }

  private Refusal postOnly() {
    return new Refusal(METHOD_NOT_ALLOWED, "use POST for " + path);
  }

  /** Netty's reason is left out, since it can quote a header that holds a token. */
  private static void requireWellFormed(DecoderResult result) throws Refusal {
    if (result.isFailure()) {
      throw new Refusal(
          BAD_REQUEST,
          "the request is not HTTP/1.1, or its first line is over 4 KiB, or its headers over 8 KiB");
    }
  }
}
