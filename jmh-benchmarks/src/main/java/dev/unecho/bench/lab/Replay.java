package dev.unecho.bench.lab;

import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Unit;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Plays events to a subject in batches, times it, and checks each answer against the oracle. */
final class Replay {
  /** The measured events are timed in this many stretches, whose spread gives the error bar. */
  private static final int STRETCHES = 10;

  private static final int MOST_ROUNDS = 200;

  private final Events events;
  private final long slack;
  private final Keys keys = new Keys();
  private final boolean[] seen = new boolean[Keys.BATCH];
  private final long[] nanosByStretch = new long[STRETCHES];
  private final long[] eventsByStretch = new long[STRETCHES];
  private long outside;
  private long falsePositives;
  private long inside;
  private long falseNegatives;

  /**
   * What a subject did after the warm-up. A key whose age falls in the slack may get either answer.
   *
   * @param falsePositives yes, among the keys that are new, or older than the window and its slack
   * @param falseNegatives no, among the keys that came within the window
   * @param nanos the time for each event
   */
  record Outcome(Share falsePositives, Share falseNegatives, Estimate nanos) {}

  private Replay(Events events, long slack) {
    this.events = events;
    this.slack = slack;
  }

  /** A short trace is played several times, each time to a new subject for that round. */
  static Outcome measure(Events events, long slack, IntFunction<Subject> subjectForRound) {
    var replay = new Replay(events, slack);
    int measured = events.count() - events.warmUp();
    int rounds = Math.min(MOST_ROUNDS, (Events.FEWEST_MEASURED - 1) / measured + 1);
    for (int round = 0; round < rounds; round++) {
      try (Subject subject = subjectForRound.apply(round)) {
        replay.play(subject, 0, events.warmUp());
        for (int stretch = 0; stretch < STRETCHES; stretch++) {
          int from = events.warmUp() + (int) ((long) measured * stretch / STRETCHES);
          int to = events.warmUp() + (int) ((long) measured * (stretch + 1) / STRETCHES);
          replay.nanosByStretch[stretch] += replay.play(subject, from, to);
          replay.eventsByStretch[stretch] += to - from;
        }
      }
    }
    return replay.outcome();
  }

  private long play(Subject subject, int from, int to) {
    long nanos = 0;
    for (int tick = from; tick < to; tick += keys.size()) {
      events.fill(keys, tick, to);
      long start = System.nanoTime();
      subject.answer(keys, seen);
      nanos += System.nanoTime() - start;
      if (tick >= events.warmUp()) {
        check();
      }
    }
    return nanos;
  }

  private void check() {
    for (int i = 0; i < keys.size(); i++) {
      int age = events.age(keys.tick(i));
      if (age <= events.window()) {
        inside++;
        falseNegatives += seen[i] ? 0 : 1;
      } else if (age == Integer.MAX_VALUE || age > events.window() + slack) {
        outside++;
        falsePositives += seen[i] ? 1 : 0;
      }
    }
  }

  private Outcome outcome() {
    List<Double> nanos =
        IntStream.range(0, STRETCHES)
            .mapToObj(stretch -> (double) nanosByStretch[stretch] / eventsByStretch[stretch])
            .toList();
    return new Outcome(
        new Share(falsePositives, outside),
        new Share(falseNegatives, inside),
        Estimate.of(nanos, Unit.NANOSECONDS));
  }
}
