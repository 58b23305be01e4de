package dev.unecho.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import dev.unecho.pipeline.counts.DuplicateCounts;
import dev.unecho.pipeline.counts.DuplicateCounts.LineWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountsTest {
  /** The smallest bound makes hundreds of temporary files, so that they are merged on the way. */
  @ParameterizedTest
  @CsvSource({
    "FIXED, 100,, 0, 8000",
    "FIXED, 100,, 900, 16000000",
    "FIXED, 100,, 900, 8000",
    "INACTIVITY, 100,, 0, 8000",
    "INACTIVITY, 100,, 900, 16000000",
    "INACTIVITY, 100,, 900, 8000",
    "INACTIVITY, 100, 250, 900, 16000000",
    "INACTIVITY, 100, 250, 900, 8000",
    "INACTIVITY,, 60, 900, 16000000",
    "FIXED,,, 900, 16000000",
    "INACTIVITY,,, 0, 8000"
  })
  void eachPassWithDuplicatesGetsOneLineInAnyMemory(
      Mode mode, @Nullable Long window, @Nullable Long silence, int disorder, long maxBytes)
      throws Exception {
    var rule =
        new Rule(
            mode,
            requireNonNullElse(window, Rule.NO_LIMIT),
            requireNonNullElse(silence, Rule.NO_LIMIT),
            true);
    List<Event> events = Event.random(new Random(7), 4000, 80, disorder);

    assertThat(count(rule, events, maxBytes)).isEqualTo(expected(rule, events)).isNotEmpty();
  }

  @Test
  void aDuplicateBetweenTwoPassesCountsForTheEarlier() throws Exception {
    List<Event> events = IntStream.of(150, 0, 90).mapToObj(at -> new Event(at, "a", at)).toList();

    for (Mode mode : Mode.values()) {
      assertThat(count(Event.rule(mode), events, 16_000_000)).containsExactly(line("a", 0, 90, 1));
    }
  }

  @ParameterizedTest
  @ValueSource(
      longs = {-1, 1000, 86_399_000_000L, 1_760_868_245_000_120L, -70_000_000_000_000_000L})
  void timesAreSpelledAsInstants(long micros) throws Exception {
    List<Event> events = List.of(new Event(0, "é", micros), new Event(1, "é", micros + 1));

    assertThat(count(Event.rule(Mode.FIXED), events, 16_000_000))
        .containsExactly(line("é", micros, micros + 1, 1));
  }

  @Test
  void aLiveStreamLetsGoOfLonePassesAndStillTellsThemApart() throws Exception {
    long second = 1_000_000;
    var rule = new Rule(Mode.INACTIVITY, 60 * second, 70 * second, true);
    byte[] key = {'a'};
    List<String> lines = new ArrayList<>();
    LineWriter out = (line, length) -> lines.add(new String(line, 0, length - 1, UTF_8));
    try (var counts = new DuplicateCounts(rule, true, 1 << 20, out)) {
      for (long pass : new long[] {0, 80 * second}) {
        counts.addPass(key, 0, 1, pass, pass);
        counts.closeExpired(pass + 10 * second);
        assertThat(counts.nextExpiryMicros()).isGreaterThan(pass + 20 * second);
        counts.addDuplicate(key, 0, 1, pass + 50 * second, pass, pass + 50 * second);
      }
      counts.closeAll();
    }
    assertThat(lines)
        .containsExactly(line("a", 0, 50 * second, 1), line("a", 80 * second, 130 * second, 1));
  }

  @Test
  void keysLongerThanAFilesBufferAreCounted() throws Exception {
    String key = "k".repeat(60_000);
    List<Event> events = List.of(new Event(0, key, 0), new Event(1, "a", 1), new Event(2, key, 2));

    assertThat(count(Event.rule(Mode.FIXED), events, 1)).containsExactly(line(key, 0, 2, 1));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 16_000_000})
  void aLateDuplicateJoinsTheCountOfItsPass(long maxBytes) throws Exception {
    List<Event> events =
        IntStream.of(0, 5, 500, 510, -20).mapToObj(at -> new Event(at, "a", at)).toList();

    assertThat(count(Event.rule(Mode.FIXED), events, maxBytes))
        .containsExactlyInAnyOrder(line("a", -20, 5, 2), line("a", 500, 510, 1));
  }

  @ParameterizedTest
  @CsvSource({"FIXED, 16000000", "FIXED, 1", "INACTIVITY, 16000000"})
  void aCountIsWrittenWhenItsWindowClosesThoughNothingArrives(Mode mode, long maxBytes)
      throws Exception {
    var counts = new Shelf();
    try (var engine = Deduplicator.builder().mode(mode).window(Duration.ofMillis(100)).build();
        var pipeline =
            Pipeline.builder(engine, new Shelf()).counts(counts).maxCountsBytes(maxBytes).start()) {
      long now = pipeline.now();
      List<Event> burst = IntStream.range(0, 3).mapToObj(i -> new Event(i, "a", now + i)).toList();
      pipeline.publish(Event.batchOf(pipeline, burst), receipt -> {});

      await().atMost(Shelf.PATIENCE).until(() -> !counts.lines().isEmpty());
      assertThat(pipeline.now()).isGreaterThan(now + 100_000);
      assertThat(pipeline.drain(Shelf.PATIENCE)).isTrue();
      assertThat(counts.lines()).containsExactly(line("a", now, now + 2, 2));
    }
  }

  private static List<String> count(Rule rule, List<Event> events, long maxBytes) throws Exception {
    var counts = new Shelf();
    try (var engine = Deduplicator.builder().rule(rule).shards(2).build();
        var pipeline =
            Pipeline.builder(engine, new Shelf())
                .counts(counts)
                .maxCountsBytes(maxBytes)
                .finiteInput()
                .start()) {
      Event.publishAll(pipeline, events, new Random(1), 300);
    }
    return counts.lines().stream().sorted().toList();
  }

  private static List<String> expected(Rule rule, List<Event> events) {
    Set<Event> passing = new HashSet<>(Event.passing(events, rule));
    Map<Event, LongSummaryStatistics> times = new HashMap<>();
    for (List<Event> ofKey : events.stream().collect(groupingBy(Event::key)).values()) {
      List<Event> inTime =
          ofKey.stream()
              .sorted(comparingLong(Event::micros).thenComparing(event -> !passing.contains(event)))
              .toList();
      for (int i = 0; i < inTime.size(); i++) {
        times
            .computeIfAbsent(passOf(i, inTime, passing, rule), pass -> new LongSummaryStatistics())
            .accept(inTime.get(i).micros());
      }
    }
    List<String> lines = new ArrayList<>();
    times.forEach(
        (pass, all) -> {
          if (all.getCount() > 1) {
            lines.add(line(pass.key(), all.getMin(), all.getMax(), all.getCount() - 1));
          }
        });
    return lines.stream().sorted().toList();
  }

  /** The last pass up to a record's time, if that reaches it, and else the next. */
  private static Event passOf(int record, List<Event> inTime, Set<Event> passing, Rule rule) {
    boolean fixed = rule.mode() == Mode.FIXED || rule.maxSilenceMicros() <= rule.windowMicros();
    long radius = Math.min(rule.windowMicros(), rule.maxSilenceMicros());
    for (int i = record; i >= 0; i--) {
      Event later = inTime.get(fixed ? record : Math.min(i + 1, record));
      if (later.micros() - inTime.get(i).micros() > radius) {
        break;
      }
      if (passing.contains(inTime.get(i))) {
        return inTime.get(i);
      }
    }
    return inTime.stream().skip(record).filter(passing::contains).findFirst().orElseThrow();
  }

  private static String line(String key, long first, long last, long duplicates) {
    return "{\"key\":[\"%s\"],\"first\":\"%s\",\"last\":\"%s\",\"duplicates\":%d}"
        .formatted(key, instant(first), instant(last), duplicates);
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
