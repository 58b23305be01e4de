package dev.unecho.bench.kafka;

import dev.unecho.bench.harness.Program;
import dev.unecho.kafka.broker.Broker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/**
 * How fast an application works through the input, seen from outside, in the offsets that its
 * transactions commit. The first half, in which the window fills and the JIT compiles, is not
 * timed. The second half is cut into laps.
 */
final class Progress {
  private static final int LAPS = 4;
  private static final int POLL_MILLIS = 20;
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long STUCK_NANOS = TimeUnit.MINUTES.toNanos(2);

  private record Mark(double events, long nanos, double cpuSeconds) {}

  private final List<Mark> marks = new ArrayList<>();

  /**
   * Follows an application until it has committed all.
   *
   * @param topicsRead 2 if it repartitions, and so reads each event twice; else 1
   */
  Progress(Broker broker, String application, Program program, int events, int topicsRead)
      throws ExecutionException, InterruptedException, IOException {
    long committed = 0;
    long changedNanos = System.nanoTime();
    // Transaction markers have offsets too, so the count can be reached just before the end.
    while (marks.size() <= LAPS || System.nanoTime() - changedNanos < QUIET_NANOS) {
      Thread.sleep(POLL_MILLIS);
      long latest = committed(broker, application);
      if (latest != committed) {
        committed = latest;
        changedNanos = System.nanoTime();
      } else if (System.nanoTime() - changedNanos > STUCK_NANOS) {
        throw new IOException(application + " commits nothing: " + program.output());
      }
      double done = (double) committed / topicsRead;
      if (marks.size() <= LAPS && done >= events * (0.5 + 0.5 * marks.size() / LAPS)) {
        marks.add(new Mark(done, changedNanos, program.cpuSeconds()));
      }
    }
  }

  private static long committed(Broker broker, String application)
      throws ExecutionException, InterruptedException {
    var offsets = broker.admin().listConsumerGroupOffsets(application);
    return offsets.partitionsToOffsetAndMetadata().get().values().stream()
        .mapToLong(position -> position.offset())
        .sum();
  }

  List<Double> eventsPerSecond() {
    return laps((from, to) -> (to.events() - from.events()) * 1e9 / (to.nanos() - from.nanos()));
  }

  /** The application's own processor time, without the broker's. */
  List<Double> cpuNanosPerEvent() {
    return laps(
        (from, to) -> (to.cpuSeconds() - from.cpuSeconds()) * 1e9 / (to.events() - from.events()));
  }

  private List<Double> laps(ToDoubleBiFunction<Mark, Mark> figure) {
    return IntStream.range(0, LAPS)
        .filter(lap -> marks.get(lap + 1).events() > marks.get(lap).events())
        .mapToObj(lap -> figure.applyAsDouble(marks.get(lap), marks.get(lap + 1)))
        .toList();
  }
}
