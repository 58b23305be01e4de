package dev.unecho.ingest.tcp;

import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Feed;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Signal;
import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Receipt;
import dev.unecho.records.Framer;
import dev.unecho.records.RecordException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Turns what one connection sends into batches, and reads no more while they wait for the ring. Its
 * event loop owns it.
 */
final class LineConnection extends ChannelInboundHandlerAdapter implements Feed {
  private static final long ROOM_RETRY_MILLIS = 20;

  /** A connection that is silent for this long has nothing more on its way. */
  private static final long QUIET_MILLIS = 200;

  /** In a drain, a sender that will not stop is cut off after so many checks for quiet. */
  private static final int DRAIN_CHECKS = 15;

  /** More than socket buffers hold. A sender that was made to wait may still deliver this much. */
  private static final long BACKLOG_BYTES = 32 << 20;

  private final LineProtocol protocol;
  private final ServedRule rule;
  private final Channel channel;
  private final Tails.Room room;
  private final Queue<ByteBuf> unframed = new ArrayDeque<>();
  private Framer framer;
  private int unsettledBatches;
  private long activeNanos = System.nanoTime();
  private long drainedBytes;
  private boolean wasPaused;
  private boolean queued;
  private boolean awaitingRoom;
  private boolean skippingLine;
  private boolean ended;
  private boolean cutOff;
  private boolean complete = true;

  LineConnection(LineProtocol protocol, Channel channel) {
    this.protocol = protocol;
    this.rule = protocol.rule();
    this.channel = channel;
    this.room = protocol.tails().newRoom();
    this.framer = Framer.lines(rule.format());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    var bytes = (ByteBuf) message;
    drainedBytes += bytes.readableBytes();
    unframed.add(bytes);
    submit();
  }

  private void submit() {
    if (!queued) {
      queued = true;
      rule.submit(channel.eventLoop(), this);
    }
    if (queued) {
      wasPaused = true;
      channel.config().setAutoRead(false);
    }
  }

  @Override
  public boolean fill(Batch batch) {
    batch.cannotRetry();
    try {
      frameAll(batch);
    } finally {
      rule.intake().parse(batch);
    }
    queued = !unframed.isEmpty();
    unsettledBatches++;
    readOnIfRoom();
    return queued;
  }

  private void frameAll(Batch batch) {
    while (!unframed.isEmpty() && !batch.isFull()) {
      frame(unframed.element(), batch);
      if (!unframed.element().isReadable()) {
        unframed.remove().release();
      }
    }
    if (unframed.isEmpty() && ended) {
      finishTail(batch);
    }
  }

  private void frame(ByteBuf bytes, Batch batch) {
    if (skippingLine) {
      int lineBytes = bytes.bytesBefore((byte) '\n');
      skippingLine = lineBytes < 0;
      bytes.skipBytes(skippingLine ? bytes.readableBytes() : lineBytes + 1);
    }
    ByteBuffer text = bytes.nioBuffer();
    try {
      rule.intake().frame(text, framer, batch);
      bytes.readerIndex(bytes.writerIndex() - text.remaining());
    } catch (RecordException e) {
      // A read is far shorter than the limit, so the line at fault is the one that it continues.
      protocol.log().accept("skipped a line from TCP: " + e.getMessage());
      framer = Framer.lines(rule.format());
      complete = false;
      skippingLine = true;
    }
  }

  /** A last line needs no line end, unless the server is the one who ended it. */
  private void finishTail(Batch batch) {
    if (!cutOff) {
      framer.finish(batch.records());
    }
    framer = Framer.lines(rule.format());
  }

  private void readOnIfRoom() {
    activeNanos = System.nanoTime();
    boolean covered = room.cover(framer.heldBytes());
    channel.config().setAutoRead(covered && !queued && !ended);
    if (!covered && !awaitingRoom) {
      awaitingRoom = true;
      later(
          ROOM_RETRY_MILLIS,
          () -> {
            awaitingRoom = false;
            readOnIfRoom();
          });
    }
  }

  @Override
  public Budget budget() {
    return protocol.tails().longLines();
  }

  @Override
  public void settle(Receipt receipt) {
    unsettledBatches--;
    complete &= receipt.undelivered() == 0;
    if (ended && !queued && unsettledBatches == 0) {
      if (complete && !cutOff && channel.isOpen()) {
        channel.config().setOption(ChannelOption.SO_LINGER, -1);
      }
      channel.close();
    }
  }

  @Override
  public void fail(Throwable cause) {
    unframed.forEach(ByteBuf::release);
    unframed.clear();
    ended = true;
    framer = Framer.lines(rule.format());
    readOnIfRoom();
    channel.pipeline().fireExceptionCaught(cause);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event == Signal.END_OF_INPUT) {
      end();
    } else if (event == Signal.DRAIN) {
      drainedBytes = 0;
      drain(DRAIN_CHECKS);
    } else if (event == Signal.IDLE
        && isQuiet(System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(QUIET_MILLIS))) {
      // A sender that buffers its output falls silent in mid-line, and must not be torn there.
      if (protocol.closesQuiet() || skippingLine || room.isLong()) {
        end();
      }
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end();
  }

  private void end() {
    if (!ended) {
      ended = true;
      submit();
    }
  }

  private void drain(int checksLeft) {
    wasPaused = !channel.config().isAutoRead();
    // Not the time since the last read, which also grows while this thread has no core.
    long sinceNanos = System.nanoTime();
    // Such a stall can also make the check due before the socket is polled again, so it waits a
    // round.
    later(QUIET_MILLIS, () -> later(0, () -> checkDrain(sinceNanos, checksLeft)));
  }

  private void checkDrain(long sinceNanos, int checksLeft) {
    if (ended || isQuiet(sinceNanos)) {
      end();
    } else if (checksLeft > 0 || (wasPaused && drainedBytes < BACKLOG_BYTES)) {
      drain(checksLeft - 1);
    } else {
      protocol.log().accept("reset a TCP connection that was still sending");
      cutOff = true;
      end();
    }
  }

  /** Whether the silence is the client's own, and not the result of a pause. */
  private boolean isQuiet(long sinceNanos) {
    return channel.config().isAutoRead() && activeNanos - sinceNanos <= 0;
  }

  private void later(long millis, Runnable task) {
    channel.eventLoop().schedule(task, millis, TimeUnit.MILLISECONDS);
  }
}
