package dev.unecho.bench.wire;

import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import dev.unecho.engine.Sizing;
import dev.unecho.loadgen.EventSource;
import dev.unecho.loadgen.Pace;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.util.List;

/** A server whose state is full. Cases are {@code recovery} and {@code resident}. */
public final class StateSuite implements Suite {

  private static final int ALLOWANCE_MIB = 256;
  private static final Pace PROBE = Server.flatOutTo(100_000);

  @Override
  public void measure(Run run) throws Exception {
    if (run.wants("recovery")) {
      recovery(run, run.size(1024, 128));
    }
    if (run.wants("resident")) {
      resident(run, run.size(64, 16));
    }
  }

  private static long keysThatFit(int memoryMib) {
    Rule rule = new Rule(Mode.FIXED, Server.WINDOW.toMillis() * 1000, Rule.NO_LIMIT, false);
    return Sizing.keys(rule, (long) memoryMib << 20, Sizing.UUID_BYTES);
  }

  private static EventSource events(long seed) {
    return EventSource.synthetic(Workload.RETRY, "uuid", 100_000, seed);
  }

  /** Every start but the first follows a kill, and must still know the keys sent just before it. */
  private static void recovery(Run run, int memoryMib) throws Exception {
    String[] options = {"--memory", memoryMib + "m", "--state", "state"};
    Scoreboard board =
        run.compare("From start to ready", memoryMib + " MiB of state", Unit.SECONDS).headline();
    try (Server server = Server.unecho(run, "redis", options)) {
      board.add(Role.REFERENCE, "Unecho, with a new state", List.of(server.startSeconds()));
      server.load(Server.flatOutTo(keysThatFit(memoryMib)), "default");
      server.send(events(run.seed() + 1), PROBE, "default");
    }
    List<Double> seconds =
        run.repeat(
            () -> {
              try (Server server = Server.unecho(run, "redis", options)) {
                long forgotten =
                    server.send(events(run.seed() + 1), PROBE, "default").verdicts().passed();
                if (forgotten > 0) {
                  throw new IOException(
                      forgotten + " keys were lost in recovery: " + server.program().output());
                }
                return server.startSeconds();
              }
            });
    board.add(
        Role.UNECHO, "Unecho, full, after kill -9", seconds, "with the files in the page cache");
  }

  private static void resident(Run run, int memoryMib) throws IOException, InterruptedException {
    Scoreboard board =
        run.compare(
            "Peak resident memory",
            "ten times more keys than fit in " + memoryMib + " MiB",
            Unit.MEBIBYTES);
    try (Server server =
        Server.unecho(run, "tcp", "--memory", memoryMib + "m", "--out", "/dev/null")) {
      // One event in twenty is a repeat.
      server.load(Server.flatOutTo(10 * keysThatFit(memoryMib) * 20 / 19));
      board.add(Role.UNECHO, "Unecho", List.of(server.program().peakResidentMib()));
      board.add(
          Role.REFERENCE,
          "The promise: --memory and 256 MiB",
          List.of((double) memoryMib + ALLOWANCE_MIB));
    }
  }
}
