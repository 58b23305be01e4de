package dev.unecho.pipeline;

import dev.unecho.engine.Deduplicator;
import dev.unecho.pipeline.counts.DuplicateCounts;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which output each judged record goes to. The delivery thread owns it. */
final class Outputs {
  private final Courier courier;
  private final Sink sink;
  private final @Nullable Sink duplicates;
  private final @Nullable Sink rejects;
  private final @Nullable Sink spill;
  private final @Nullable Sink countsSink;
  private final @Nullable DuplicateCounts counts;
  private final Batch countLines;
  private final Consumer<String> refusals;

  Outputs(Pipeline.Builder options, Courier courier) {
    Deduplicator engine = options.engine;
    this.courier = courier;
    this.sink = options.sink;
    this.duplicates = options.duplicates;
    this.rejects = options.rejects;
    this.spill = options.spill;
    this.countsSink = options.counts;
    this.counts =
        countsSink == null
            ? null
            : new DuplicateCounts(
                engine.rule(), options.live, options.maxCountsBytes, this::addCountLine);
    this.countLines = new Batch(engine, false);
    this.refusals = new RateLimitedLog(options.log);
  }

  /** Sends what passes and is not yet taken. Returns false if the sink refused some of it. */
  boolean sendPassing(List<Batch> group) throws IOException {
    for (Batch batch : group) {
      batch.followVerdicts(rejects != null);
    }
    String refusal = courier.deliver(group, sink);
    if (refusal != null) {
      String cure =
          rejects != null ? "it goes to the rejects" : "its producer is told, or it is spilled";
      refusals.accept("the sink refused a record, so " + cure + ": " + refusal);
    }
    return refusal == null;
  }

  /** Writes the records that the sink did not take, once no verdict will change. */
  void sendTheRest(List<Batch> group, boolean anyRefused) throws IOException {
    if (duplicates != null) {
      courier.keep(group, Fate.DUPLICATE, duplicates, Fate.DUPLICATE);
    }
    if (rejects != null) {
      courier.keep(group, Fate.UNREADABLE, rejects, Fate.REJECTED);
    }
    if (anyRefused && rejects != null) {
      courier.keep(group, Fate.UNDELIVERED, rejects, Fate.REJECTED);
    } else if (anyRefused) {
      spill(group);
    }
  }

  /** Saves the undelivered records that no producer will send again. */
  void spill(List<Batch> group) throws IOException {
    if (spill != null) {
      List<Batch> orphans = group.stream().filter(batch -> !batch.producerCanRetry()).toList();
      courier.keep(orphans, Fate.UNDELIVERED, spill, Fate.REJECTED);
    }
  }

  void count(Batch delivered) throws IOException {
    if (counts != null) {
      delivered.tally(counts);
    }
  }

  /**
   * Writes the counts whose windows have closed.
   *
   * @param arrivalMicros a time up to which all arrivals are counted
   * @return when to call again
   */
  long closeCounts(long arrivalMicros) throws IOException {
    if (counts == null) {
      return Long.MAX_VALUE;
    }
    counts.closeExpired(arrivalMicros);
    sendCountLines();
    return counts.nextExpiryMicros();
  }

  void closeAllCounts() throws IOException {
    if (counts != null) {
      counts.closeAll();
      sendCountLines();
    }
  }

  void discardCounts() throws IOException {
    if (counts != null) {
      counts.close();
    }
  }

  private void addCountLine(byte[] line, int length) throws IOException {
    countLines.addUnkeyed(line, 0, length);
    if (countLines.isFull()) {
      sendCountLines();
    }
  }

  private void sendCountLines() throws IOException {
    if (countsSink != null && countLines.size() > 0) {
      courier.keep(List.of(countLines), Fate.PASSING, countsSink, Fate.TAKEN);
      countLines.clear();
    }
  }
}
