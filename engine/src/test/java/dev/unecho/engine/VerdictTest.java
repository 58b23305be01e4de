package dev.unecho.engine;

import static dev.unecho.engine.Verdict.DUPLICATE;
import static dev.unecho.engine.Verdict.PASS;
import static dev.unecho.engine.Verdict.UNCERTAIN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every verdict, under every kind of rule, against the plain model. */
class VerdictTest {
  private static final int EVENTS = 40_000;

  static List<Rule> rules() {
    return Event.rules(1500);
  }

  @ParameterizedTest
  @MethodSource("rules")
  void verdictsDependOnNeitherBatchSizeNorShardsNorFilter(Rule rule) {
    List<Event> events = Event.stream(rule, EVENTS, 1);
    List<Verdict> expected = events.stream().map(new Model(rule)::judge).toList();
    for (Deduplicator.Builder builder :
        List.of(
            Deduplicator.builder(),
            Deduplicator.builder().memory(16 << 20).shards(3),
            Deduplicator.builder().memory(8 << 20).filter(FilterKind.GUAVA),
            Deduplicator.builder().memory(8 << 20).filterBits(0))) {
      try (var engine = builder.rule(rule).build()) {
        assertThat(judgeInRandomBatches(engine, events)).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("rules")
  void verdictsHoldAcrossGrowth(Rule rule) {
    var longer =
        new Rule(
            rule.mode(),
            stretch(rule.windowMicros()),
            stretch(rule.maxSilenceMicros()),
            rule.eventTime());
    List<Event> events = Event.stream(longer, 3 * EVENTS, 2);
    // Many shards divide the first store into small ones, which are soon outgrown.
    try (var engine = Deduplicator.builder().rule(longer).shards(24).build()) {
      long firstBytes = engine.usage().capacityBytes();
      List<Event> padded = events.stream().map(e -> new Event(pad(e.key()), e.time())).toList();
      assertThat(Event.judge(engine, padded))
          .isEqualTo(padded.stream().map(new Model(longer)::judge).toList());
      assertThat(engine.usage().capacityBytes()).isGreaterThan(firstBytes);
    }
  }

  @ParameterizedTest
  @MethodSource("rules")
  void tooLittleMemoryDropsNoUniqueRecordAndOwnsUpToEveryDuplicateLetThrough(Rule rule) {
    assertRightOrUncertainInLittleMemory(rule, Event.stream(rule, EVENTS, 3));
  }

  @ParameterizedTest
  @MethodSource("rules")
  void hotKeysAreJudgedRightlyWhileTheirPagesComeAndGo(Rule rule) {
    var random = new Random(6);
    List<Event> events = new ArrayList<>();
    for (int tick = 0; tick < EVENTS; tick++) {
      int key = random.nextInt(4) == 0 ? EVENTS + tick : tick / 100 + random.nextInt(40);
      events.add(new Event(Event.key(key), tick));
    }
    assertRightOrUncertainInLittleMemory(rule, events);
  }

  @ParameterizedTest
  @MethodSource("rules")
  void aRollBackLeavesWhatWasCommittedAndNothingElse(Rule rule) {
    var random = new Random(4);
    var model = new Model(rule);
    List<Event> events = Event.stream(rule, EVENTS, 4);
    try (var engine =
        Deduplicator.builder()
            .rule(rule)
            .memory(rule.eventTime() || rule.windowMicros() == Rule.NO_LIMIT ? 8 << 20 : 1 << 20)
            .build()) {
      Shard shard = engine.shards().get(0);
      for (int from = 0; from < events.size(); from += 500) {
        List<Event> part = events.subList(from, from + 500);
        KeyBatch batch = Event.batch(engine, part);
        long mark = shard.judgeTentatively(batch);
        if (random.nextBoolean()) {
          shard.commit(mark);
          assertThat(Event.verdicts(batch)).isEqualTo(part.stream().map(model::judge).toList());
        } else {
          shard.rollBack();
          shard.commit(mark);
        }
      }
    }
  }

  @Test
  void aRollBackSparesARunThatEndsWhereAnotherWouldHaveGrownTo() {
    var rule = new Rule(Mode.INACTIVITY, 10, Rule.NO_LIMIT, true);
    try (var engine = Deduplicator.builder().rule(rule).build()) {
      Shard shard = engine.shards().get(0);
      for (Event event : Event.unique(0, 200)) {
        Event.judge(engine, List.of(event.at(0), event.at(15), event.at(7)));
        shard.judgeTentatively(Event.batch(engine, List.of(event.at(7), event.at(15))));
        shard.rollBack();
        assertThat(event.at(24).judge(engine)).isEqualTo(DUPLICATE);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("rules")
  void aReplayedLogGivesTheSameVerdictsAfterwards(Rule rule) {
    var model = new Model(rule);
    List<Event> events = Event.stream(rule, EVENTS, 5);
    try (var engine = Deduplicator.builder().rule(rule).build()) {
      for (Event event : events.subList(0, EVENTS / 2)) {
        engine.restore(
            event.bytes(), 0, event.key().length(), event.time(), model.judge(event).passes());
      }
      engine.resize(12 << 20);
      List<Event> rest = events.subList(EVENTS / 2, EVENTS);
      assertThat(Event.judge(engine, rest)).isEqualTo(rest.stream().map(model::judge).toList());
    }
  }

  private static void assertRightOrUncertainInLittleMemory(Rule rule, List<Event> events) {
    var model = new Model(rule);
    try (var engine = Deduplicator.builder().rule(rule).memory(64 << 10).build()) {
      List<Verdict> verdicts = judgeInRandomBatches(engine, events);
      for (int i = 0; i < events.size(); i++) {
        Verdict verdict = verdicts.get(i);
        if (verdict != UNCERTAIN) {
          assertThat(verdict).isEqualTo(model.isDuplicate(events.get(i)) ? DUPLICATE : PASS);
        }
        model.remember(events.get(i), verdict.passes());
      }
      assertThat(engine.usage().rotations()).isGreaterThan(50);
      assertThat(engine.usage().capacityBytes()).isLessThanOrEqualTo(64 << 10);
    }
  }

  private static List<Verdict> judgeInRandomBatches(Deduplicator engine, List<Event> events) {
    var random = new Random(events.size());
    List<Verdict> verdicts = new ArrayList<>();
    while (verdicts.size() < events.size()) {
      int from = verdicts.size();
      int to = Math.min(events.size(), from + random.nextInt(1 << random.nextInt(11)));
      if (to == from) {
        verdicts.add(events.get(from).judge(engine));
      } else {
        verdicts.addAll(Event.judge(engine, events.subList(from, to)));
      }
    }
    return verdicts;
  }

  private static long stretch(long micros) {
    return micros == Rule.NO_LIMIT ? micros : 200 * micros;
  }

  private static String pad(String key) {
    return key + "_".repeat(Math.max(0, 250 - key.length()));
  }
}
