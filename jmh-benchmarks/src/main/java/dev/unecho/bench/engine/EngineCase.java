package dev.unecho.bench.engine;

import com.google.common.math.IntMath;
import dev.unecho.bench.harness.Jmh;
import dev.unecho.bench.harness.Machine;
import dev.unecho.bench.harness.Run;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** One setting of {@link EngineBenchmark}, with the JVM and the iterations that suit it. */
record EngineCase(
    Entrant entrant, Workload workload, String keys, Job.Variant variant, int window) {
  /** Some four times what the hungrier peer holds for each key, so that collections are rare. */
  private static final long HEAP_BYTES_PER_TICK = 1024;

  private static final long ORACLE_BYTES_PER_TICK = 16;

  /** The usual window, in ticks. */
  static int usualWindow(Run run) {
    return run.size(8_000_000, 200_000);
  }

  static EngineCase fixed(Entrant entrant, Workload workload, String keys, int window) {
    return new EngineCase(entrant, workload, keys, Job.Variant.FIXED, window);
  }

  /**
   * Sets the iterations: one window to warm up, and two to time.
   *
   * @param fewest the slices that the compiler needs, however small the window
   */
  static Jmh overWindows(Jmh jmh, int window, int fewest) {
    int warmUp = IntMath.divide(window, SlicedBenchmark.SLICE, RoundingMode.CEILING);
    int timed = IntMath.divide(2 * window, SlicedBenchmark.SLICE, RoundingMode.CEILING);
    return jmh.param("window", window)
        .iterations(Math.max(fewest, warmUp), Math.max(fewest, timed));
  }

  Jmh.Outcome measure(Run run) throws IOException, RunnerException {
    int fewest = entrant.habit == Entrant.Habit.SLOW ? 1 : run.size(24, 5);
    return overWindows(new Jmh(run, EngineBenchmark.class, "judge"), window, fewest)
        .param("entrant", entrant)
        .param("workload", workload)
        .param("keys", keys)
        .param("variant", variant)
        .param("seed", run.seed())
        .jvmFlags(jvmFlags())
        .countAllocation()
        .run();
  }

  private List<String> jvmFlags() throws IOException {
    long heapMib = 1024 + ((window * ORACLE_BYTES_PER_TICK) >> 20);
    if (entrant.habit == Entrant.Habit.ON_HEAP) {
      long wantedMib = (window * HEAP_BYTES_PER_TICK) >> 20;
      heapMib = Math.max(heapMib, Math.min(wantedMib, Machine.current().memoryGib() * 1024 / 2));
    }
    return Jmh.tunedFlags(heapMib);
  }
}
