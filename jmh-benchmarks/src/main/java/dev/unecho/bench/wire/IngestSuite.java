package dev.unecho.bench.wire;

import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Scratch;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.LoadResult;
import dev.unecho.loadgen.Pace;
import dev.unecho.loadgen.workload.KeyShape;
import dev.unecho.loadgen.workload.RecordShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Records over a socket and into a file, with the generator on the same cores. Cases are {@code
 * tcp|http/plain|state} and {@code http/single}.
 */
public final class IngestSuite implements Suite {
  private static final String OUT = "out.ndjson";
  private static final int RECORD_BYTES =
      new RecordShape(RecordShape.Layout.NDJSON, KeyShape.uuid(0)).length();

  @Override
  public void measure(Run run) throws Exception {
    Scoreboard board =
        run.compare("Ingest", "143-byte NDJSON into a file", Unit.PER_SECOND).headline();
    Pace bulk = Server.flatOutTo(run.size(4_000_000, 1_000_000));
    for (String scheme : List.of("tcp", "http")) {
      String protocol = scheme.toUpperCase(Locale.ROOT);
      Scoreboard cost = run.compare("The cost of --state", "over " + protocol, Unit.PER_SECOND);
      if (run.wants(scheme + "/plain")) {
        List<LoadResult> results = measure(run, scheme, bulk, "--out", OUT);
        Rates.add(board, Role.UNECHO, "Unecho over " + protocol, results);
        Rates.add(cost, Role.PEER, "Unecho without --state", results);
      }
      if (run.wants(scheme + "/state") && (scheme.equals("tcp") || !run.isQuick())) {
        Rates.add(
            cost,
            Role.UNECHO,
            "Unecho with --state",
            measure(run, scheme, bulk, "--out", OUT, "--state", "state"));
        Scratch.delete(run.scratch().resolve("state"));
      }
    }
    if (run.wants("http/single")) {
      Pace single = Server.flatOutFor(run.size(1500, 500), 16, 1);
      Rates.add(
          board,
          Role.UNECHO,
          "Unecho over HTTP, a record a request",
          measure(run, "http", single, "--out", OUT));
    }
  }

  private static List<LoadResult> measure(Run run, String scheme, Pace pace, String... options)
      throws Exception {
    try (Server server = Server.unecho(run, scheme, options)) {
      deliver(run, server, pace);
      deliver(run, server, pace);
      return run.repeat(() -> deliver(run, server, pace));
    }
  }

  /**
   * Checks the file, then empties it so that the system has no backlog of writing to catch up on.
   */
  private static LoadResult deliver(Run run, Server server, Pace pace)
      throws IOException, InterruptedException {
    LoadResult result = server.load(pace);
    Path out = run.scratch().resolve(OUT);
    long expectedBytes = result.verdicts().unique() * RECORD_BYTES;
    if (Files.size(out) != expectedBytes) {
      throw new IOException(OUT + " has " + Files.size(out) + " bytes instead of " + expectedBytes);
    }
    Files.write(out, new byte[0]);
    return result;
  }
}
