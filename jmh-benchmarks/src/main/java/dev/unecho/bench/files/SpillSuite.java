package dev.unecho.bench.files;

import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.RecordShape.Layout;
import java.util.List;

/** {@code unecho latest} on ten times the usual rows, in bounded memory. It needs 15 GB of disk. */
public final class SpillSuite implements Suite {

  @Override
  public void measure(Run run) throws Exception {
    String memory = "--memory " + run.size(256, 32) + "m";
    Scoreboard board = run.compare("latest, larger than memory", memory, Unit.SECONDS);
    for (int count : List.of(FilterSuite.rows(run), 10 * FilterSuite.rows(run))) {
      Rows rows = Rows.write(run.scratch(), Layout.CSV, count, false, run.seed());
      new Race(run, board, rows.file(), rows.lastDigest(), 1)
          .unecho(FilterSuite.describe(count, "CSV"), LatestSuite.ARGUMENTS + " " + memory);
    }
  }
}
