package dev.unecho.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded runs against the model, over batch sizes, shard counts and ways for a sink to fail. */
class PipelinePropertiesTest {
  record Setup(long seed, Mode mode, int shards, int maxBatch) {
    Rule rule() {
      return Event.rule(mode);
    }

    Deduplicator engine() {
      return Deduplicator.builder().rule(rule()).shards(shards).build();
    }
  }

  static Stream<Setup> setups() {
    List<Setup> setups = new ArrayList<>();
    for (Mode mode : Mode.values()) {
      for (int shards : List.of(1, 2, 5)) {
        for (int maxBatch : List.of(1, 17, 3000)) {
          setups.add(new Setup(setups.size(), mode, shards, maxBatch));
        }
      }
    }
    return setups.stream();
  }

  @ParameterizedTest
  @MethodSource("setups")
  void everyRecordGoesToTheOutputThatTheModelNamesInOrder(Setup setup) throws Exception {
    var random = new Random(setup.seed());
    List<Event> events = Event.random(random, 5000, 150, 400);
    var out = new Shelf();
    var duplicates = new Shelf();
    Receipt receipt;
    try (var engine = setup.engine();
        var pipeline =
            Pipeline.builder(engine, out)
                .duplicates(duplicates)
                .maxBytesInFlight(1 << 16)
                .start()) {
      receipt = Event.publishAll(pipeline, events, random, setup.maxBatch());
      assertThat(pipeline.counters().stats()).isEqualTo(receipt.stats());
      assertThat(pipeline.counters().latency().getTotalCount()).isEqualTo(events.size());
    }

    List<Event> passing = Event.passing(events, setup.rule());
    assertThat(out.events()).isEqualTo(passing);
    assertThat(duplicates.events()).isEqualTo(without(events, passing));
    assertThat(receipt)
        .isEqualTo(new Receipt(new Stats(passing.size(), 5000 - passing.size(), 0, 0, 0, 0), 0));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void aSinkThatFailsForNowChangesNothing(Setup setup) throws Exception {
    var random = new Random(setup.seed());
    List<Event> events = Event.random(random, 2000, 150, 400);
    int[] attempts = {0};
    var out =
        new Shelf(
            lines -> {
              if (Set.of(0, 1, 5).contains(attempts[0]++)) {
                throw new IOException("down");
              }
            });
    try (var engine = setup.engine();
        var pipeline = Pipeline.builder(engine, out).retrying().start()) {
      assertThat(Event.publishAll(pipeline, events, random, setup.maxBatch()).isComplete())
          .isTrue();
      assertThat(pipeline.counters().sinkErrors()).isGreaterThanOrEqualTo(2);
    }
    assertThat(out.events()).isEqualTo(Event.passing(events, setup.rule()));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void aRefusedRecordSilencesNoOther(Setup setup) throws Exception {
    var random = new Random(setup.seed());
    List<Event> events = Event.random(random, 2000, 100, 400);
    Predicate<Event> poison = event -> event.serial() % 23 == 0;
    var out =
        new Shelf(
            lines -> {
              if (lines.stream().map(Event::parse).anyMatch(poison)) {
                throw SinkException.refused("400");
              }
            });
    var duplicates = new Shelf();
    var rejects = new Shelf();
    try (var engine = setup.engine();
        var pipeline =
            Pipeline.builder(engine, out)
                .duplicates(duplicates)
                .rejects(rejects)
                .retrying()
                .start()) {
      Receipt receipt = Event.publishAll(pipeline, events, random, setup.maxBatch());
      assertThat(receipt.stats().read()).isEqualTo(events.size());
      assertThat(receipt.stats().rejected()).isEqualTo(rejects.lines().size());
    }

    List<Event> all = new ArrayList<>(out.events());
    all.addAll(duplicates.events());
    all.addAll(rejects.events());
    assertThat(all).hasSameSizeAs(events);
    assertThat(without(events, all)).isEmpty();
    assertThat(rejects.events()).isNotEmpty().allMatch(poison);
    // What passes when the rejected records are struck from the input must all be delivered.
    List<Event> due = Event.passing(without(events, rejects.events()), setup.rule());
    assertThat(without(due, out.events())).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("setups")
  void producersThatRaceWithTheSameKeysGetOnePassForEach(Setup setup) throws Exception {
    List<Event> events = IntStream.range(0, 500).mapToObj(i -> new Event(i, "k" + i, 0)).toList();
    var out = new Shelf();
    var producers = Executors.newCachedThreadPool();
    try (var engine = setup.engine();
        var pipeline = Pipeline.builder(engine, out).retrying().maxBytesInFlight(1 << 14).start()) {
      Callable<Void> producer =
          () -> {
            for (int from = 0; from < events.size(); from += setup.maxBatch()) {
              int to = Math.min(events.size(), from + setup.maxBatch());
              pipeline.publish(Event.batchOf(pipeline, events.subList(from, to)), receipt -> {});
            }
            return null;
          };
      for (var done : producers.invokeAll(List.of(producer, producer, producer, producer))) {
        done.get();
      }
      assertThat(pipeline.drain(Shelf.PATIENCE)).isTrue();
      assertThat(pipeline.counters().stats()).isEqualTo(new Stats(500, 1500, 0, 0, 0, 0));
    } finally {
      producers.shutdown();
    }
    assertThat(out.events()).isEqualTo(events);
  }

  private static List<Event> without(List<Event> events, List<Event> others) {
    Set<Event> struck = new HashSet<>(others);
    return events.stream().filter(event -> !struck.contains(event)).toList();
  }
}
