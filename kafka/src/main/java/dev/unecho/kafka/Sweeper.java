package dev.unecho.kafka;

import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task let go of a large record. Kafka Streams keeps the bytes of each task's last record
 * until the task is next called, so a punctuation that does nothing frees them.
 *
 * <p>The task's stream thread owns it.
 */
final class Sweeper {
  private static final int LARGE_BYTES = 32 << 10;
  private static final Duration SOON = Duration.ofMillis(1);

  private @Nullable Cancellable pending;

  void sweepAfter(byte @Nullable [] value, ProcessingContext context) {
    if (value != null && value.length >= LARGE_BYTES && pending == null) {
      pending = context.schedule(SOON, PunctuationType.WALL_CLOCK_TIME, now -> cancel());
    }
  }

  /** Left running, it would make an idle task commit. */
  private void cancel() {
    if (pending != null) {
      pending.cancel();
      pending = null;
    }
  }
}
