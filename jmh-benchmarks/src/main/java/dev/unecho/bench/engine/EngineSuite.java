package dev.unecho.bench.engine;

import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Figure;
import dev.unecho.bench.harness.Jmh;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Every contender on every workload. Cases are named {@code WORKLOAD/KEYS/ENTRANT}.
 *
 * <p>JVMs differ more than the iterations within one, and a machine drifts. So Unecho and the best
 * peer, whose ratio is the result, then take further turns in fresh JVMs.
 */
public final class EngineSuite implements Suite {
  private static final int SLOW_WINDOW = 500_000;

  @Override
  public void measure(Run run) throws IOException, RunnerException {
    for (Workload workload : Workload.values()) {
      Scoreboard board =
          run.compare("Engine, one thread", workload.toString(), Unit.PER_SECOND).headline();
      List<Row> rows = rows(run, workload);
      for (Row row : rows) {
        row.takeTurn(run, board);
      }
      Optional<String> rival = board.bestPeer().map(Figure::contender);
      for (int turn = 1; turn < run.size(3, 1) && rival.isPresent(); turn++) {
        for (Row row : rows) {
          if (row.role() == Role.UNECHO || row.label.equals(rival.get())) {
            row.takeTurn(run, board);
          }
        }
      }
    }
  }

  private static List<Row> rows(Run run, Workload workload) {
    List<Row> rows = new ArrayList<>();
    int usual = EngineCase.usualWindow(run);
    for (Entrant entrant : Entrant.values()) {
      int window = entrant.habit == Entrant.Habit.SLOW ? Math.min(usual, SLOW_WINDOW) : usual;
      rows.add(new Row(EngineCase.fixed(entrant, workload, "uuid", window), entrant.label));
      // Only Unecho stores a UUID in fewer bytes than other text.
      if (entrant == Entrant.UNECHO) {
        rows.add(
            new Row(
                EngineCase.fixed(entrant, workload, "text36", window),
                entrant.label + ", keys not UUIDs"));
      }
    }
    return rows.stream().filter(row -> row.isWanted(run)).toList();
  }

  /** A case, and the mean rate of each JVM that has run it. */
  private static final class Row {
    private final EngineCase setting;
    private final String label;
    private final List<Double> rateByJvm = new ArrayList<>();

    Row(EngineCase setting, String label) {
      this.setting = setting;
      this.label = label;
    }

    Role role() {
      return setting.entrant().role;
    }

    boolean isWanted(Run run) {
      Entrant entrant = setting.entrant();
      boolean main =
          setting.workload() == Workload.RETRY
              || (entrant.isMain() && setting.keys().equals("uuid"));
      return (main || !run.isQuick())
          && run.wants(setting.workload() + "/" + setting.keys() + "/" + entrant.caseName());
    }

    void takeTurn(Run run, Scoreboard board) throws IOException, RunnerException {
      Jmh.Outcome outcome = setting.measure(run);
      rateByJvm.add(Estimate.of(outcome.perSecond(), Unit.PER_SECOND).mean());
      boolean first = rateByJvm.size() == 1;
      List<Double> rates = first ? outcome.perSecond() : rateByJvm;
      boolean smaller = setting.window() < EngineCase.usualWindow(run);
      String jvms = first ? "one JVM" : rateByJvm.size() + " JVMs";
      board.add(role(), label, rates, jvms + (smaller ? ", on a smaller window to save time" : ""));
      if (setting.workload() == Workload.RETRY && setting.keys().equals("uuid")) {
        ShapeSuite.plotCost(run, setting.entrant(), setting.window(), rates);
        // Ratios to nothing at all would mean nothing.
        run.compare("Heap allocated for each event", "retry", Unit.BYTES)
            .add(Role.REFERENCE, label, List.of(outcome.allocatedBytes()));
      }
    }
  }
}
