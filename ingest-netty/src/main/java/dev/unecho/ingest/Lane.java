package dev.unecho.ingest;

import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.pipeline.Receipt;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue from one event loop to one pipeline. That loop owns it.
 *
 * <p>A feed is asked for a batch only when the one before it has entered the ring. So while the
 * ring is full, a lane holds one batch however many connections wait, and they keep their order.
 */
final class Lane {
  private record Filled(Batch batch, Consumer<Receipt> receiver) {}

  /** A batch of ordinary records is shorter than this. The ring bounds those. */
  private static final int HUGE_BATCH_BYTES = 2 * HugeRecord.BYTES;

  private final Pipeline pipeline;
  private final EventExecutor loop;
  private final Queue<Feed> waiting = new ArrayDeque<>();
  private @Nullable Filled held;
  private boolean advancing;

  Lane(Pipeline pipeline, EventExecutor loop) {
    this.pipeline = pipeline;
    this.loop = loop;
  }

  void join(Feed feed) {
    waiting.add(feed);
    if (held == null && !advancing) {
      advance();
    }
  }

  void leave(Feed feed) {
    waiting.remove(feed);
  }

  private void advance() {
    advancing = true;
    try {
      for (held = held == null ? fillNext() : held; held != null; held = fillNext()) {
        if (!pipeline.tryPublish(held.batch(), held.receiver())) {
          pipeline.whenRoom(() -> loop.execute(this::advance));
          return;
        }
      }
    } finally {
      advancing = false;
    }
  }

  private @Nullable Filled fillNext() {
    while (!waiting.isEmpty()) {
      Feed feed = waiting.element();
      Batch batch = pipeline.newBatch();
      try {
        if (!feed.fill(batch)) {
          waiting.remove();
        }
        return new Filled(batch, receiver(feed, batch.records().length()));
      } catch (RuntimeException | VirtualMachineError e) {
        // One feed's fault must not hold up those behind it.
        waiting.remove();
        feed.fail(e);
      }
    }
    return null;
  }

  private Consumer<Receipt> receiver(Feed feed, int batchBytes) {
    if (batchBytes <= HUGE_BATCH_BYTES) {
      return receipt -> loop.execute(() -> feed.settle(receipt));
    }
    // The sink may make a copy.
    long chargedBytes = 2L * batchBytes;
    feed.budget().charge(chargedBytes);
    return receipt -> {
      feed.budget().release(chargedBytes);
      loop.execute(() -> feed.settle(receipt));
    };
  }
}
