package dev.unecho.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.jspecify.annotations.Nullable;

/**
 * Holds a processor's records until there are enough to judge together, which lets the engine
 * overlap its cache misses, or until the task commits. They leave in order, and inside the
 * transaction that read them, so a read-committed consumer waits no longer for them.
 *
 * <p>Forwarding a record out of its turn takes the same internal calls as Kafka Streams' own caches
 * make. The task's stream thread owns it.
 */
final class Lineup<R> {
  private static final int BATCH_RECORDS = 128;

  /** Every task has a lineup, so large records must not wait in them all. */
  private static final int BATCH_BYTES = 32 << 10;

  private record Held<R>(R record, ProcessorRecordContext source) {}

  private final InternalProcessorContext<?, ?> context;
  private final ProcessorNode<?, ?, ?, ?> node;
  private final TaskState state;
  private final int capacity;
  private final BiConsumer<R, Fate> outlet;
  private final List<Reading> unjudged = new ArrayList<>();

  // If the outlet throws, and the application goes on, the rest wait here for the next release.
  private final Queue<Held<R>> held = new ArrayDeque<>();
  private final Queue<Fate> fates = new ArrayDeque<>();
  private long unjudgedBytes;

  private Lineup(
      ProcessingContext context, TaskState state, int capacity, BiConsumer<R, Fate> outlet) {
    this.context = (InternalProcessorContext<?, ?>) context;
    this.state = state;
    this.capacity = capacity;
    this.outlet = outlet;
    node = this.context.currentNode();
  }

  /**
   * For a processor's {@code init}.
   *
   * @param batched whether records may wait; otherwise each leaves as it comes
   */
  static <R> Lineup<R> open(
      ProcessingContext context, String store, boolean batched, BiConsumer<R, Fate> outlet) {
    TaskStore taskStore = context.getStateStore(store);
    Lineup<R> lineup =
        new Lineup<>(context, taskStore.resume(), batched ? BATCH_RECORDS : 1, outlet);
    taskStore.beforeCommit(lineup::release);
    return lineup;
  }

  void add(R record, Reading reading) {
    ProcessorRecordContext source = context.recordContext();
    held.add(new Held<>(record, source));
    unjudged.add(reading);
    unjudgedBytes += length(source.sourceRawKey()) + length(source.sourceRawValue());
    if (unjudged.size() >= capacity || unjudgedBytes >= BATCH_BYTES) {
      release();
    }
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private void release() {
    if (held.isEmpty()) {
      return;
    }
    state.judge(unjudged, fates);
    unjudged.clear();
    unjudgedBytes = 0;
    ProcessorNode<?, ?, ?, ?> caller = context.currentNode();
    ProcessorRecordContext callerSource = context.recordContext();
    context.setCurrentNode(node);
    try {
      while (!held.isEmpty()) {
        Held<R> next = held.remove();
        context.setRecordContext(next.source());
        outlet.accept(next.record(), fates.remove());
      }
    } finally {
      context.setCurrentNode(caller);
      context.setRecordContext(callerSource);
    }
  }
}
