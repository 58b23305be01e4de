package dev.unecho.ingest.http;

import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_TIMEOUT;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Closeables;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Feed;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.http.HttpProtocol.Posts;
import dev.unecho.ingest.http.Route.Upload;
import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Receipt;
import dev.unecho.pipeline.Stats;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The records of one request, on their way from the socket to the sink. Its event loop owns it.
 *
 * <p>Batches are delivered in the order of judging, so when the last receipt comes, the originals
 * of this request's duplicates are delivered too. A 503 for waiting too long takes nothing back:
 * the retry finds its records as duplicates, and waits for the same delivery.
 */
final class Post implements Feed {
  /** A body holds its share of the budget while it arrives, so it may not take for ever. */
  private static final long ARRIVAL_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** Long enough for the pipeline's first retries, so that a sink's hiccup fails no request. */
  private static final long FAILING_SINK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Exchange exchange;
  private final Route route;
  private final ServedRule rule;
  private final Posts posts;
  private final ContentEncoding encoding;
  private final BodyRoom room;
  private final Body sent;
  private final Body inflated;
  private @Nullable InputStream inflating;
  private @Nullable Upload upload;
  private @Nullable Refusal refusal;
  private Stats stats = Stats.NONE;
  private long progressNanos = System.nanoTime();
  private int unsettledBatches;
  private boolean arrived;
  private boolean queued;
  private boolean closed;

  Post(Exchange exchange, Route route, ServedRule rule, Posts posts) throws Refusal {
    this.exchange = exchange;
    this.route = route;
    this.rule = rule;
    this.posts = posts;
    this.encoding = ContentEncoding.of(exchange.head());
    long announcedBytes = HttpUtil.getContentLength(exchange.head(), 0L);
    long knownBytes = encoding == ContentEncoding.IDENTITY ? announcedBytes : 0;
    this.room = new BodyRoom(posts, knownBytes, () -> exchange.loop().execute(this::endWait));
    this.sent = new Body(room, announcedBytes);
    this.inflated = new Body(room, 0);
    if (rule.pipeline().isSinkFailing()) {
      throw sinkDown();
    }
  }

  void receive(ByteBuf bytes, boolean last) throws Refusal {
    sent.append(bytes);
    arrived = last;
    advance();
  }

  /** Whether it waits for room, so that its connection must read no further. */
  boolean isWaiting() {
    return room.isWaiting();
  }

  private void endWait() {
    if (closed) {
      return;
    }
    room.endWait();
    try {
      advance();
      exchange.readOn();
    } catch (Refusal e) {
      exchange.refuse(e);
    }
  }

  private void advance() throws Refusal {
    boolean plain = encoding == ContentEncoding.IDENTITY || sent.size() == 0;
    if (arrived && !room.isWaiting() && (plain || inflate())) {
      room.trim();
      upload = route.open(rule, exchange.path(), exchange.mediaType(), plain ? sent : inflated);
      progressNanos = System.nanoTime();
      queued = true;
      exchange.loop().execute(this::submit);
    }
  }

  /**
   * After all the reads of a round, so that their batches wake the pipeline's threads only once.
   */
  private void submit() {
    if (!closed) {
      rule.submit(exchange.loop(), this);
    }
  }

  /** Inflates all of a body before any is judged, so that a damaged one is refused whole. */
  private boolean inflate() throws Refusal {
    try {
      inflating = inflating == null ? encoding.decoder(sent.stream()) : inflating;
      if (!inflated.append(inflating)) {
        return false;
      }
    } catch (IOException e) {
      throw encoding.damaged(e);
    }
    discardSent();
    return true;
  }

  private void discardSent() {
    Closeables.closeQuietly(inflating);
    inflating = null;
    sent.discard();
  }

  @Override
  public boolean fill(Batch batch) {
    unsettledBatches++;
    try {
      queued = requireNonNull(upload).fill(batch);
    } catch (Refusal e) {
      refusal = e;
      queued = false;
    }
    return queued;
  }

  @Override
  public Budget budget() {
    return posts.longBodies();
  }

  @Override
  public void settle(Receipt receipt) {
    unsettledBatches--;
    progressNanos = System.nanoTime();
    stats = stats.plus(receipt.stats());
    if (receipt.undelivered() > 0 && refusal == null) {
      refusal =
          new Refusal(
              SERVICE_UNAVAILABLE,
              "the sink did not take every record; try again, or set them aside with --rejects");
    }
    if (closed || queued || unsettledBatches > 0) {
      return;
    }
    if (refusal == null) {
      exchange.answer(requireNonNull(upload).accepted(stats));
    } else {
      exchange.refuse(refusal);
    }
  }

  @Override
  public void fail(Throwable cause) {
    queued = false;
    // Not a 500, after which OpenTelemetry's exporters would drop the records.
    exchange.refuse(new Refusal(SERVICE_UNAVAILABLE, "reading failed after an error: " + cause));
  }

  void checkProgress(long nowNanos) {
    long waitedNanos = nowNanos - progressNanos;
    if (room.isWaiting()) {
      if (room.waitedNanos(nowNanos) > posts.replyTimeout().toNanos()) {
        exchange.refuse(BodyRoom.full());
      }
    } else if (upload == null) {
      if (waitedNanos > ARRIVAL_NANOS) {
        exchange.refuse(
            new Refusal(REQUEST_TIMEOUT, "the body took over a minute; send smaller batches"));
      }
    } else if (waitedNanos > FAILING_SINK_NANOS && rule.pipeline().isSinkFailing()) {
      exchange.refuse(sinkDown());
    } else if (waitedNanos > posts.replyTimeout().toNanos()) {
      exchange.refuse(new Refusal(SERVICE_UNAVAILABLE, "the sink is slow; try again"));
    }
  }

  void close() {
    closed = true;
    if (queued) {
      rule.withdraw(exchange.loop(), this);
    }
    upload = null;
    discardSent();
    inflated.discard();
    room.release();
  }

  private static Refusal sinkDown() {
    return new Refusal(SERVICE_UNAVAILABLE, "the sink is down; try again");
  }
}
