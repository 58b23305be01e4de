package dev.unecho.bench.engine;

import dev.unecho.bench.harness.Jmh;
import dev.unecho.bench.harness.Position;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.runner.RunnerException;

/** Scaling over shards, by powers of two up to the machine's cores. Cases are {@code shards/N}. */
public final class ShardSuite implements Suite {

  @Override
  public void measure(Run run) throws RunnerException {
    int cores = Runtime.getRuntime().availableProcessors();
    int window = EngineCase.usualWindow(run);

    for (int shards :
        IntStream.rangeClosed(1, cores)
            .filter(n -> Integer.bitCount(n) == 1 || n == cores)
            .toArray()) {
      if (run.wants("shards/" + shards)) {
        List<String> flags = new ArrayList<>(Jmh.tunedFlags(1024));
        // The calling thread works too.
        flags.add("-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + (shards - 1));
        Jmh jmh =
            EngineCase.overWindows(new Jmh(run, ShardBenchmark.class, "judge"), window, 12)
                .param("shards", shards)
                .param("seed", run.seed());
        run.compareAt(
                "Engine, a thread for each shard, retry",
                new Position(Position.Axis.SHARDS, shards),
                Unit.PER_SECOND)
            .add(Role.UNECHO, "Unecho", jmh.jvmFlags(flags).run().perSecond());
      }
    }
  }
}
