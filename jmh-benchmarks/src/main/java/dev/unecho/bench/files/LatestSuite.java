package dev.unecho.bench.files;

import dev.unecho.bench.harness.Program;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.RecordShape.Layout;
import java.util.List;
import java.util.Locale;

/** {@code unecho latest}. Cases are {@code csv|ndjson|parquet/unecho|duckdb}. */
public final class LatestSuite implements Suite {
  static final String ARGUMENTS = "latest --key id --by ts";

  @Override
  public void measure(Run run) throws Exception {
    for (String format : List.of("CSV", "NDJSON", "Parquet")) {
      String extension = format.toLowerCase(Locale.ROOT);
      boolean unecho = run.wants(extension + "/unecho");
      boolean duckDb = run.wants(extension + "/duckdb");
      boolean parquet = extension.equals("parquet");
      if (!unecho && !duckDb) {
        continue;
      }
      int count = FilterSuite.rows(run);
      Scoreboard board =
          run.compare("latest, whole process", FilterSuite.describe(count, format), Unit.SECONDS)
              .headline();
      if (parquet && !Program.isInstalled(Race.DUCKDB)) {
        board.skip("Unecho and DuckDB", "duckdb, which writes the input, is not on the PATH");
        continue;
      }
      Layout layout = extension.equals("ndjson") ? Layout.NDJSON : Layout.CSV;
      Rows rows = Rows.write(run.scratch(), layout, count, false, run.seed());
      if (parquet) {
        Race.convert(run, rows.file(), "rows.parquet");
      }
      Race race = new Race(run, board, "rows." + extension, rows.lastDigest(), run.repeats());
      if (unecho) {
        race.unecho("Unecho", ARGUMENTS);
      }
      if (duckDb) {
        race.duckDb("ts DESC");
      }
    }
  }
}
