package dev.unecho.bench.engine;

import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.bench.wire.ServerFootprints;
import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.Verdict;
import dev.unecho.loadgen.workload.KeyShape;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The bytes held for each key of a full window. Cases are {@code memory/CONTENDER}. */
public final class MemorySuite implements Suite {
  private static final int KEYS = 1_000_000;

  /** One event of {@code retry} in twenty is a repeat. */
  private static final double NEW_KEYS_PER_EVENT = 0.95;

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    Scoreboard board =
        run.compare("Memory for each key", "a million 36-byte keys", Unit.BYTES).headline();
    if (run.wants("memory/unecho")) {
      String note = "filters included, and nothing uncertain";
      board.add(Role.UNECHO, "Unecho", List.of(stateBytes(job(run, "uuid", 3)) / KEYS), note);
      board.add(
          Role.UNECHO,
          "Unecho, keys not UUIDs",
          List.of(stateBytes(job(run, "text36", 3)) / KEYS),
          note);
    }
    ServerFootprints.measure(run, board, KEYS);
    for (Entrant entrant : List.of(Entrant.CAFFEINE, Entrant.HASH_MAPS)) {
      if (run.wants("memory/" + entrant.caseName())) {
        double bytes = heapBytes(entrant, job(run, "uuid", 2)) / (KEYS * NEW_KEYS_PER_EVENT);
        board.add(
            Role.PEER,
            entrant.label,
            List.of(bytes),
            "live heap at its peak, without room for the collector");
      }
    }
  }

  private static Job job(Run run, String keys, long windows) {
    return new Job(Workload.RETRY, keys, Job.Variant.FIXED, KEYS, windows * KEYS, run.seed());
  }

  /** Shows that the memory suffices, with a new key at every tick. */
  private static double stateBytes(Job job) {
    KeyShape shape = job.keyShape();
    byte[] key = new byte[shape.length()];
    try (Deduplicator engine = UnechoBatches.sizedFor(job).build()) {
      long startMicros = engine.now();
      for (long tick = 0; tick < job.events(); tick++) {
        shape.write(tick, key, 0);
        Verdict verdict = engine.judge(key, 0, key.length, startMicros + tick);
        if (verdict != Verdict.PASS) {
          throw new IllegalStateException("new key number " + tick + " was judged " + verdict);
        }
      }
      return (double) engine.usage().capacityBytes();
    }
  }

  private static long heapBytes(Entrant entrant, Job job) {
    long before = liveHeapBytes();
    try (Contender contender = entrant.enter(job)) {
      Events.judgeAll(job, contender);
      return liveHeapBytes() - before;
    }
  }

  private static long liveHeapBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
