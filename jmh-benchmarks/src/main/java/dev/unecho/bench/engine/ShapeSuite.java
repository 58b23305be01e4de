package dev.unecho.bench.engine;

import static dev.unecho.loadgen.workload.Workload.RETRY;

import dev.unecho.bench.harness.Position;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Looks for cliffs: other rules, key lengths and windows. Cases are named {@code
 * WORKLOAD/KEYS/VARIANT} and {@code window/TICKS/ENTRANT}.
 */
public final class ShapeSuite implements Suite {

  @Override
  public void measure(Run run) throws IOException, RunnerException {
    for (Workload workload : run.isQuick() ? List.of(RETRY) : List.of(Workload.values())) {
      for (Job.Variant variant : Job.Variant.values()) {
        measureRule(run, workload, "uuid", variant);
      }
    }
    if (!run.isQuick()) {
      measureRule(run, RETRY, "text8", Job.Variant.FIXED);
    }
    measureRule(run, RETRY, "text200", Job.Variant.FIXED);

    for (int window : run.isQuick() ? List.of(50_000) : List.of(100_000, 1_000_000)) {
      for (Entrant entrant : Entrant.values()) {
        measureWindow(run, entrant, window);
      }
    }
    measureWindow(run, Entrant.UNECHO, run.size(50_000_000, 2_000_000));
  }

  private static void measureRule(Run run, Workload workload, String keys, Job.Variant variant)
      throws IOException, RunnerException {
    String rule = variant.name().toLowerCase(Locale.ROOT);
    if (run.wants(workload + "/" + keys + "/" + rule)) {
      EngineCase shape =
          new EngineCase(Entrant.UNECHO, workload, keys, variant, EngineCase.usualWindow(run));
      String label =
          rule.replace('_', ' ')
              + ", "
              + (keys.equals("uuid") ? "UUIDs" : keys.replace("text", "") + "-byte keys");
      run.compare("Engine, other rules and keys", workload.toString(), Unit.PER_SECOND)
          .add(Role.UNECHO, label, shape.measure(run).perSecond());
    }
  }

  private static void measureWindow(Run run, Entrant entrant, int window)
      throws IOException, RunnerException {
    if (entrant.isMain() && run.wants("window/" + window + "/" + entrant.caseName())) {
      List<Double> rates =
          EngineCase.fixed(entrant, RETRY, "uuid", window).measure(run).perSecond();
      plotCost(run, entrant, window, rates);
    }
  }

  /** Adds a point to the curve, whose usual window {@link EngineSuite} supplies. */
  static void plotCost(Run run, Entrant entrant, int window, List<Double> rates) {
    if (entrant.isMain()) {
      run.compareAt(
              "Cost of an event against window size, retry",
              new Position(Position.Axis.WINDOW, window),
              Unit.NANOSECONDS)
          .add(entrant.role, entrant.label, rates.stream().map(rate -> 1e9 / rate).toList());
    }
  }
}
