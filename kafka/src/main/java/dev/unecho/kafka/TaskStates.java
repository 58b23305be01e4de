package dev.unecho.kafka;

import dev.unecho.engine.Usage;
import dev.unecho.pipeline.Counters;
import dev.unecho.pipeline.RateLimitedLog;
import dev.unecho.pipeline.Stats;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The states that one processor holds in this process, standbys included. They share its memory and
 * its counts.
 *
 * <p>Each of n tasks gets one part in n + 1. Resizing copies an engine, one at a time, and the last
 * part is the room for that copy, so the bound holds during a rebalance too.
 *
 * <p>Any thread may call it.
 */
final class TaskStates {
  private static final long MIN_TASK_BYTES = 64 << 10;

  /** A task that leaves is often back at once, so its memory is not handed on straight away. */
  private static final long SETTLE_MILLIS = TimeUnit.SECONDS.toMillis(10);

  private final StateSettings settings;
  private final RateLimitedLog uncertainLog;
  private final Counters counters = new Counters();
  private final List<TaskState> states = new CopyOnWriteArrayList<>();
  private final long settleNanos;
  private volatile long memoryBytes;
  private volatile long changedNanos = System.nanoTime();

  TaskStates(StateSettings settings, Consumer<String> log) {
    this(settings, log, SETTLE_MILLIS);
  }

  TaskStates(StateSettings settings, Consumer<String> log, long settleMillis) {
    this.settings = settings;
    memoryBytes = settings.memoryBytes();
    uncertainLog = new RateLimitedLog(log);
    settleNanos = TimeUnit.MILLISECONDS.toNanos(settleMillis);
  }

  StateSettings settings() {
    return settings;
  }

  /** Shares less than the settings give. It comes before the first task. */
  void limitTo(long bytes) {
    memoryBytes = bytes;
  }

  /** Takes on a task, which has no memory until it needs it. */
  TaskState open(Changelog.Partition partition) {
    TaskState state = new TaskState(this, new Changelog(settings, partition));
    states.add(state);
    changedNanos = System.nanoTime();
    return state;
  }

  synchronized void close(TaskState state) {
    state.discard();
    states.remove(state);
    changedNanos = System.nanoTime();
  }

  /** Shrinks the other tasks' engines as far as needed, then gives this task its share. */
  synchronized void shareMemory(TaskState state) {
    long share = shareBytes();
    if (share < MIN_TASK_BYTES) {
      throw new IllegalStateException(
          "the memory is too small for %d tasks; give it at least %dk"
              .formatted(states.size(), (MIN_TASK_BYTES >> 10) * (states.size() + 1)));
    }
    states.stream().filter(other -> other.memoryBytes() > share).forEach(s -> s.setMemory(share));
    state.setMemory(share);
  }

  /** Lets an open engine grow into what departed tasks have left. */
  void offerSpareMemory(TaskState state) {
    long bytes = state.memoryBytes();
    if (bytes > 0 && bytes < shareBytes() && System.nanoTime() - changedNanos >= settleNanos) {
      shareMemory(state);
    }
  }

  private long shareBytes() {
    return memoryBytes / (states.size() + 1);
  }

  void count(Stats stats) {
    counters.add(stats);
    if (stats.uncertain() > 0) {
      uncertainLog.accept(
          counters.stats().uncertain()
              + " records have passed that may repeat forgotten ones; give more memory, or more"
              + " grace if they came late after a task had moved");
    }
  }

  Stats stats() {
    return counters.stats();
  }

  Usage usage() {
    return states.stream()
        .flatMap(state -> state.usage().stream())
        .reduce(Usage::plus)
        .orElseGet(() -> new Usage(0, 0, 0, 0, 0, 0, settings.rule().windowMicros()));
  }
}
