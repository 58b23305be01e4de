package dev.unecho.bench.files;

import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.RecordShape.Layout;
import java.util.List;
import java.util.Locale;

/** {@code unecho filter}. Cases are {@code ten|ndjson|csv/unecho|duckdb} and {@code shape/NAME}. */
public final class FilterSuite implements Suite {
  private static final String TOPIC = "filter, whole process";

  /** A nested record is this many times the size of a flat one. */
  private static final int NESTED_TO_FLAT = 14;

  private record Shape(String name, Layout layout, String label, String options) {}

  /** Each window spans the file, so that all give the same rows. */
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("id", Layout.NDJSON, "one field", " --key id"),
          new Shape("composite", Layout.NDJSON, "three fields", " --key id,host,level"),
          new Shape("whole", Layout.NDJSON, "the whole record", ""),
          new Shape(
              "epoch", Layout.NDJSON, "one field, epoch times", " --key id --time ts --window 1d"),
          new Shape("iso", Layout.ISO, "one field, ISO times", " --key id --time ts --window 1d"),
          new Shape(
              "nested", Layout.NESTED, "as many bytes in 2 KB records, key last", " --key id"));

  /** The rows in a large file. */
  static int rows(Run run) {
    return run.size(5_000_000, 500_000);
  }

  static String describe(int rows, String format) {
    return String.format(Locale.ROOT, "%,d %s rows", rows, format);
  }

  @Override
  public void measure(Run run) throws Exception {
    besideDuckDb(run, "ten", Layout.NDJSON, 10, run.size(10, 3));
    besideDuckDb(run, "ndjson", Layout.NDJSON, rows(run), run.repeats());
    besideDuckDb(run, "csv", Layout.CSV, rows(run), run.repeats());
    shapes(run);
  }

  private static void besideDuckDb(Run run, String name, Layout layout, int count, int repeats)
      throws Exception {
    boolean unecho = run.wants(name + "/unecho");
    boolean duckDb = run.wants(name + "/duckdb");
    if (unecho || duckDb) {
      Rows rows = Rows.write(run.scratch(), layout, count, false, run.seed());
      Scoreboard board =
          run.compare(TOPIC, describe(count, layout.name()), Unit.SECONDS).headline();
      Race race = new Race(run, board, rows.file(), rows.firstDigest(), repeats);
      if (unecho) {
        race.unecho("Unecho", "filter --key id");
      }
      if (duckDb) {
        race.duckDb("ts");
      }
    }
  }

  private static void shapes(Run run) throws Exception {
    Scoreboard board =
        run.compare("filter, other keys and records", describe(rows(run), "NDJSON"), Unit.SECONDS);
    for (Layout layout : Layout.values()) {
      List<Shape> shapes =
          SHAPES.stream()
              .filter(shape -> shape.layout == layout && run.wants("shape/" + shape.name))
              .toList();
      if (shapes.isEmpty()) {
        continue;
      }
      int count = rows(run) / (layout == Layout.NESTED ? NESTED_TO_FLAT : 1);
      Rows rows = Rows.write(run.scratch(), layout, count, true, run.seed());
      for (Shape shape : shapes) {
        new Race(run, board, rows.file(), rows.firstDigest(), run.repeats() - 1)
            .unecho(shape.label, "filter" + shape.options);
      }
    }
  }
}
