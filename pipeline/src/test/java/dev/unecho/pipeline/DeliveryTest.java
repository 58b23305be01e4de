package dev.unecho.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.KeyBatch;
import dev.unecho.engine.Mode;
import dev.unecho.engine.Verdict;
import dev.unecho.records.ByteBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DeliveryTest {
  private static final Event A = new Event(0, "a", 0);
  private static final Event A_AGAIN = new Event(1, "a", 1);
  private static final Event B = new Event(2, "b", 2);

  private final Deduplicator engine =
      Deduplicator.builder().rule(Event.rule(Mode.FIXED)).shards(2).build();
  private final CountDownLatch sinkCalled = new CountDownLatch(1);
  private final CountDownLatch sinkMayAnswer = new CountDownLatch(1);
  private final List<List<String>> parcels = new CopyOnWriteArrayList<>();
  private final Shelf slowSink =
      new Shelf(
          lines -> {
            parcels.add(lines);
            sinkCalled.countDown();
            sinkMayAnswer.await();
          });

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  @Test
  void aDuplicateIsAnsweredOnlyOnceItsOriginalIsTaken() throws Exception {
    try (var pipeline = Pipeline.builder(engine, slowSink).retrying().start()) {
      var original = publish(pipeline, A);
      sinkCalled.await();
      var duplicate = publish(pipeline, A_AGAIN);
      await()
          .atMost(Shelf.PATIENCE)
          .during(Duration.ofMillis(200))
          .until(() -> !original.isDone() && !duplicate.isDone());
      sinkMayAnswer.countDown();

      assertThat(duplicate.get().stats().duplicates()).isOne();
      assertThat(original).isDone();
    }
  }

  @Test
  void batchesThatWaitForTheSinkShareOneWrite() throws Exception {
    try (var pipeline = Pipeline.builder(engine, slowSink).start()) {
      publish(pipeline, A);
      sinkCalled.await();
      for (int i = 0; i < 50; i++) {
        publish(pipeline, new Event(i, "k" + i, 0));
      }
      await().atMost(Shelf.PATIENCE).until(DeliveryTest::judgesAreWaiting);
      sinkMayAnswer.countDown();
      assertThat(pipeline.drain(Shelf.PATIENCE)).isTrue();
    }
    assertThat(parcels).extracting(List::size).containsExactly(1, 50);
  }

  @Test
  void aFullPipelineRefusesBatchesAndSaysWhenItHasRoom() throws Exception {
    try (var pipeline = Pipeline.builder(engine, slowSink).maxBytesInFlight(1).start()) {
      publish(pipeline, A);
      Batch next = Event.batchOf(pipeline, List.of(B));
      var room = new CompletableFuture<Boolean>();

      assertThat(pipeline.tryPublish(next, receipt -> {})).isFalse();
      pipeline.whenRoom(() -> room.complete(true));
      assertThat(room).isNotDone();
      sinkMayAnswer.countDown();
      room.get();
      assertThat(pipeline.tryPublish(next, receipt -> {})).isTrue();
    }
  }

  @Test
  void aRingFullOfEmptyBatchesRefusesRatherThanBlocks() throws Exception {
    try (var pipeline = Pipeline.builder(engine, slowSink).start()) {
      publish(pipeline, A);
      sinkCalled.await();
      while (pipeline.tryPublish(pipeline.newBatch(), receipt -> {})) {
        assertThat(pipeline.ringDepth()).isLessThanOrEqualTo(Ring.SLOTS);
      }
      assertThat(pipeline.ringDepth()).isEqualTo(Ring.SLOTS);
    }
  }

  @Test
  void aRefusedRecordIsReportedAndItsRetryGetsThrough() throws Exception {
    var refusing = new AtomicBoolean(true);
    var out =
        new Shelf(
            lines -> {
              if (refusing.get() && lines.stream().map(Event::parse).anyMatch(A::equals)) {
                throw SinkException.refused("400");
              }
            });
    try (var pipeline = Pipeline.builder(engine, out).retrying().start()) {
      assertThat(publish(pipeline, A, B).get()).isEqualTo(new Receipt(passed(1, 0), 1));
      refusing.set(false);
      assertThat(publish(pipeline, A, B).get()).isEqualTo(new Receipt(passed(1, 1), 0));
    }
    assertThat(out.events()).containsExactly(B, A);
  }

  @Test
  void givingUpForgetsTheUndeliveredAndSpillsWhatNoOneWillResend() throws Exception {
    var spill = new Shelf();
    try (var pipeline = Pipeline.builder(engine, slowSink).spill(spill).retrying().start()) {
      var retriable = publish(pipeline, A);
      sinkCalled.await();
      Batch unacknowledged = Event.batchOf(pipeline, List.of(A_AGAIN, B));
      unacknowledged.cannotRetry();
      var spilled = new CompletableFuture<Receipt>();
      pipeline.publish(unacknowledged, spilled::complete);

      assertThat(pipeline.drain(Duration.ofMillis(50))).isFalse();
      assertThat(spilled.get().stats().rejected()).isEqualTo(2);
      assertThat(retriable.get().undelivered()).isOne();
      assertThat(publish(pipeline, B).get().undelivered()).isOne();
    }
    assertThat(spill.events()).containsExactly(A_AGAIN, B);
    assertThat(verdictOn("a")).isEqualTo(Verdict.PASS);
    assertThat(verdictOn("b")).isEqualTo(Verdict.PASS);
  }

  @Test
  void recordsThatCannotEvenBeSpilledFailThePipeline() throws Exception {
    Sink full =
        parcel -> {
          throw new IOException("No space left on device");
        };
    try (var pipeline = Pipeline.builder(engine, slowSink).spill(full).retrying().start()) {
      Batch unacknowledged = Event.batchOf(pipeline, List.of(A));
      unacknowledged.cannotRetry();
      pipeline.publish(unacknowledged, receipt -> {});
      sinkCalled.await();

      assertThat(pipeline.drain(Duration.ZERO)).isFalse();
      await().atMost(Shelf.PATIENCE).until(() -> pipeline.failure() != null);
      assertThat(pipeline.failure()).hasMessageContaining("lost");
    }
  }

  @Test
  void deliveredKeysOutlastThePipeline() throws Exception {
    try (var pipeline = Pipeline.builder(engine, new Shelf()).retrying().start()) {
      publish(pipeline, A).get();
    }
    assertThat(verdictOn("a")).isEqualTo(Verdict.DUPLICATE);
  }

  @Test
  void aSinkIsLeftAloneForAsLongAsItAsks() throws Exception {
    List<Long> attemptNanos = new ArrayList<>();
    List<String> log = new CopyOnWriteArrayList<>();
    var out =
        new Shelf(
            lines -> {
              attemptNanos.add(System.nanoTime());
              if (attemptNanos.size() == 1) {
                throw SinkException.retryAfter("429", Duration.ofMillis(300));
              }
            });
    try (var pipeline = Pipeline.builder(engine, out).retrying().log(log::add).start()) {
      assertThat(publish(pipeline, A).get().isComplete()).isTrue();
      assertThat(pipeline.isSinkFailing()).isFalse();
    }
    assertThat(attemptNanos.get(1) - attemptNanos.get(0)).isGreaterThan(290_000_000);
    assertThat(log)
        .containsExactly(
            "the shelf failed; holding its records and retrying: 429",
            "an output works again: the shelf");
  }

  @Test
  void withoutRetriesTheFirstFailureStopsThePipeline() throws Exception {
    var failure = new CompletableFuture<Throwable>();
    var full = new IOException("No space left on device");
    Sink out =
        parcel -> {
          throw full;
        };
    try (var pipeline = Pipeline.builder(engine, out).onFailure(failure::complete).start()) {
      assertThat(publish(pipeline, A).get().isComplete()).isFalse();
      assertThat(failure.get()).isSameAs(full);
      assertThat(publish(pipeline, B).get().isComplete()).isFalse();
      assertThat(pipeline.drain(Shelf.PATIENCE)).isFalse();
    }
  }

  @Test
  void bareKeysAreJudgedWhileTheSinkHangsAndOutlastARollBack() throws Exception {
    KeyBatch keys = engine.newBatch();
    keys.addApart(new byte[] {'a'}, 0, 1, 0);
    var pipeline = Pipeline.builder(engine, slowSink).retrying().start();
    try (pipeline) {
      publish(pipeline, A);
      sinkCalled.await();
      pipeline.judgeNow(keys);
      assertThat(keys.verdict(0)).isEqualTo(Verdict.PASS);

      pipeline.drain(Duration.ZERO);
      pipeline.peek(keys);
      assertThat(keys.verdict(0)).isEqualTo(Verdict.DUPLICATE);
      pipeline.forget(keys);
      pipeline.judgeNow(keys);
      assertThat(pipeline.counters().stats()).isEqualTo(passed(2, 0));
    }
    assertThatIllegalStateException().isThrownBy(() -> pipeline.judgeNow(keys));
  }

  @Test
  void aParcelHoldsOneKindOfRecordAndEnvelopesWriteTheirLines() throws Exception {
    sinkMayAnswer.countDown();
    try (var pipeline = Pipeline.builder(engine, slowSink).start()) {
      Batch batch = pipeline.newBatch();
      batch.addUnkeyed("text\n".getBytes(UTF_8), 0, 5);
      for (var envelope : List.of(new Tag("log", 1), new Tag("log", 2), new Tag("span", 3))) {
        batch.envelope(envelope);
        batch.addUnkeyed(new byte[] {'x'}, 0, 1);
      }
      pipeline.publish(batch, receipt -> {});
      assertThat(pipeline.drain(Shelf.PATIENCE)).isTrue();
    }
    assertThat(parcels).containsExactly(List.of("text"), List.of("1x", "2x"), List.of("3x"));
  }

  @Test
  void anIdlePipelineSleepsWithNoTimer() throws Exception {
    try (var pipeline = Pipeline.builder(engine, new Shelf()).counts(new Shelf()).start()) {
      publish(pipeline, A).get();
      await()
          .atMost(Shelf.PATIENCE)
          .until(() -> judgesAreWaiting() && areWaiting("unecho-delivery"));
    }
  }

  private static boolean judgesAreWaiting() {
    return areWaiting("unecho-judge");
  }

  private static boolean areWaiting(String name) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(name))
        .map(Thread::getState)
        .distinct()
        .toList()
        .equals(List.of(Thread.State.WAITING));
  }

  private Verdict verdictOn(String key) {
    return engine.judge(key.getBytes(UTF_8), 0, key.length(), 0);
  }

  private static Stats passed(int passed, int duplicates) {
    return new Stats(passed, duplicates, 0, 0, 0, 0);
  }

  private static CompletableFuture<Receipt> publish(Pipeline pipeline, Event... events)
      throws InterruptedException {
    var receipt = new CompletableFuture<Receipt>();
    pipeline.publish(Event.batchOf(pipeline, List.of(events)), receipt::complete);
    return receipt;
  }

  private record Tag(String kind, int number) implements Envelope {
    @Override
    public void writeLine(byte[] record, int offset, int length, ByteBuilder out) {
      out.append('0' + number);
      out.append(record, offset, length);
    }
  }
}
