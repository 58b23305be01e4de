package dev.unecho.bench.wire;

import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Position;
import dev.unecho.bench.harness.Program;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Scoreboard;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.LoadResult;
import dev.unecho.loadgen.Pace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Redis protocol. Each case has a fresh server, which is first warmed by the load generator
 * with every verdict checked. Cases are {@code pipelined|unpipelined|batches|latency/SERVER}.
 */
public final class RespSuite implements Suite {
  private static final String TOPIC = "Redis protocol";
  private static final int PIPELINE = 256;
  private static final int PIPELINED_CLIENTS = 4;
  private static final Pattern RATE = Pattern.compile("\"SET[^\"]*\",\"([\\d.]+)\"");

  /** The client puts twelve random digits in place of the last part. */
  private static final String UUID_KEY = "6f1c2b9e-53a7-4d08-b1e4-__rand_int__";

  /** For the latency case, if no peer was measured. */
  private static final double FALLBACK_RATE = 200_000;

  @Override
  public void measure(Run run) throws Exception {
    Scoreboard pipelined =
        run.compare(TOPIC, "pipelined SET NX PX, redis-benchmark", Unit.PER_SECOND).headline();
    underRedisBenchmark(run, "pipelined", pipelined, PIPELINED_CLIENTS, PIPELINE);
    batches(run);
    Scoreboard unpipelined =
        run.compare(TOPIC, "unpipelined SET NX PX, 16 clients, redis-benchmark", Unit.PER_SECOND)
            .headline();
    underRedisBenchmark(run, "unpipelined", unpipelined, 16, 1);
    latency(
        run,
        pipelined
            .bestPeer()
            .map(peer -> Estimate.of(peer.samples(), Unit.PER_SECOND).mean() / 2)
            .orElse(FALLBACK_RATE));
  }

  private static int repeatMillis(Run run) {
    return run.size(1200, 300);
  }

  private static int warmUpMillis(Run run, RespServer kind) {
    // Only a JVM has code to compile, and a peer would just fill up.
    return kind == RespServer.UNECHO ? run.size(3000, 1500) : 300;
  }

  private static void underRedisBenchmark(
      Run run, String name, Scoreboard board, int clients, int pipeline) throws Exception {
    String client =
        Stream.of("redis-benchmark", "valkey-benchmark")
            .filter(Program::isInstalled)
            .findFirst()
            .orElse(null);
    for (RespServer kind : RespServer.values()) {
      if (!kind.takesPart(run, name, board)) {
        continue;
      }
      if (client == null) {
        board.skip(kind.label, "redis-benchmark is not on the PATH");
        continue;
      }
      try (Server server = kind.start(run)) {
        double rate =
            server.load(Server.flatOutFor(warmUpMillis(run, kind), clients, pipeline)).rate();
        long requests = (long) (rate * repeatMillis(run) / 1000);
        String command =
            String.format(
                Locale.ROOT,
                "%s -h 127.0.0.1 -p %d -c %d -P %d -n %d -r 2000000000 --csv SET %s 1 NX PX %d",
                client,
                server.port(),
                clients,
                pipeline,
                requests,
                UUID_KEY,
                Server.WINDOW.toMillis());
        Callable<Double> attempt = () -> rateIn(Program.outputOf(run, command.split(" ", -1)));
        // Untimed, since this client's greeting and pace differ from the generator's.
        attempt.call();
        board.add(kind.role, kind.label, run.repeat(attempt));
      }
    }
  }

  private static double rateIn(String output) throws IOException {
    Matcher rate = RATE.matcher(output);
    if (!rate.find()) {
      throw new IOException("redis-benchmark gave no rate: " + output);
    }
    return Double.parseDouble(rate.group(1));
  }

  /** The peers have no exact command for many keys, so their best way is a pipeline. */
  private static void batches(Run run) throws Exception {
    Scoreboard board =
        run.compare(TOPIC, "batches of 256 keys, unecho load", Unit.PER_SECOND).headline();
    Pace pace = Server.flatOutFor(repeatMillis(run), PIPELINED_CLIENTS, PIPELINE);
    for (RespServer kind : RespServer.values()) {
      if (kind.takesPart(run, "batches", board)) {
        String rule = kind == RespServer.UNECHO ? "default" : null;
        try (Server server = kind.start(run)) {
          server.load(
              Server.flatOutFor(warmUpMillis(run, kind), PIPELINED_CLIENTS, PIPELINE), rule);
          List<LoadResult> results = run.repeat(() -> server.load(pace, rule));
          Rates.add(
              board,
              kind.role,
              kind.label + (rule == null ? ", pipelined SET NX PX" : ", BF.MADD"),
              results);
        }
      }
    }
  }

  private static void latency(Run run, double rate) throws Exception {
    Scoreboard board =
        run.compare(
                TOPIC, "p99.9 latency at half the best peer's pipelined rate", Unit.MILLISECONDS)
            .headline();
    Pace pace = Server.flatOutFor(2 * repeatMillis(run), 2, 32).at(Math.rint(rate));
    for (RespServer kind : RespServer.values()) {
      if (kind.takesPart(run, "latency", board)) {
        try (Server server = kind.start(run)) {
          server.load(Server.flatOutFor(warmUpMillis(run, kind), 2, 32));
          server.load(pace.lasting(Duration.ofMillis(warmUpMillis(run, kind))));
          plotLatency(run, board, kind.role, kind.label, run.repeat(() -> server.load(pace)));
        }
      }
    }
  }

  private static void plotLatency(
      Run run, Scoreboard board, Role role, String label, List<LoadResult> results) {
    String note = "at " + Unit.PER_SECOND.format(results.get(0).pace().rate());
    if (!results.stream().allMatch(LoadResult::keptUp)) {
      note += ", which it did not always keep up with";
    } else if (results.stream().allMatch(LoadResult::generatorLimitedLatency)) {
      note += "; much of it is the generator's own lateness";
    }
    board.add(role, label, millis(results, 1000), note);
    for (int oneIn : List.of(2, 10, 100, 1000, 10_000)) {
      Position position = new Position(Position.Axis.PERCENTILE, oneIn);
      run.compareAt("Latency of SET NX PX, open loop", position, Unit.MILLISECONDS)
          .add(role, label, millis(results, oneIn));
    }
  }

  private static List<Double> millis(List<LoadResult> results, int oneIn) {
    return results.stream()
        .map(result -> result.latency().getValueAtPercentile(100 - 100.0 / oneIn) / 1e6)
        .toList();
  }
}
