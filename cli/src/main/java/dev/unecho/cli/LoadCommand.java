package dev.unecho.cli;

import dev.unecho.loadgen.EventSource;
import dev.unecho.loadgen.Load;
import dev.unecho.loadgen.LoadReport;
import dev.unecho.loadgen.LoadResult;
import dev.unecho.loadgen.Pace;
import dev.unecho.loadgen.Sweep;
import dev.unecho.loadgen.Target;
import dev.unecho.loadgen.workload.Workload;
import dev.unecho.records.Input;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code unecho load}. */
@Command(
    name = "load",
    description = "Sends events to a server, and reports rate, latency and wrong verdicts.",
    footer = {
      "",
      "Examples:",
      "  unecho load http://127.0.0.1:7410/events --rate 500k --duration 30s",
      "  unecho load redis://127.0.0.1:6379 --window 10m --workload storm --sweep",
      "  unecho load tcp://127.0.0.1:7411 --replay events.ndjson"
    })
final class LoadCommand implements Callable<Integer> {
  private static final long FIRST_SWEEP_RATE = 50_000;

  @Parameters(
      paramLabel = "TARGET",
      description = "tcp://HOST:PORT, http(s)://HOST:PORT/events or redis(s)://HOST:PORT.")
  URI uri;

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = CountConverter.class,
      description = "Events a second, such as 500k, whatever the server does. Default: flat out.")
  @Nullable Long rate;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "How long a run lasts, such as 1m. Default: 10s, or until --events or --replay ends.")
  @Nullable Duration duration;

  @Option(
      names = "--events",
      paramLabel = "N",
      converter = CountConverter.class,
      description = "End after this many events, such as 5m.")
  @Nullable Long events;

  @Option(
      names = "--warm-up",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "Make a run of this length first, such as 3s, and leave it out of the figures.")
  @Nullable Duration warmUp;

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "Connections to open, such as 16. Default: 2.")
  int connections = 2;

  @Option(
      names = "--batch",
      paramLabel = "N",
      description = "Events in a request or pipeline, such as 1. Default: 256.")
  int batch = 256;

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      description = "retry, storm or scatter. Default: retry.")
  Workload workload = Workload.RETRY;

  @Option(
      names = "--span",
      paramLabel = "N",
      converter = CountConverter.class,
      description = "The workload's window, in events, such as 100k. Default: 8m.")
  long span = 8_000_000;

  @Option(
      names = "--keys",
      paramLabel = "SHAPE",
      description = "uuid, or text and a length, such as text200. Default: uuid.")
  String keys = "uuid";

  @Option(
      names = "--seed",
      paramLabel = "N",
      description =
          "Make the same events each time, such as 1. Default: keys that no server has seen.")
  long seed = ThreadLocalRandom.current().nextLong();

  @Option(
      names = "--replay",
      paramLabel = "FILE",
      description =
          "Send this file's lines instead of a workload; .gz and .zst too. Over RESP each is a key.")
  @Nullable Path replay;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "The server's window, such as 10m, for the check and for SET's PX. Default: 1h.")
  Duration window = Duration.ofHours(1);

  @Option(
      names = "--madd",
      paramLabel = "RULE",
      description = "Over RESP, send BF.MADD to this rule, such as default, instead of SET NX PX.")
  @Nullable String filter;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "A file with the bearer token or RESP password, such as /run/secrets/token.")
  @Nullable Path tokenFile;

  @Option(
      names = "--sweep",
      description =
          "Raise the rate from --rate, or 50k, run by run, to find the highest that holds.")
  boolean sweep;

  @Option(
      names = "--latency-limit",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "The p99 up to which a rate holds in a sweep, such as 5ms. Default: 50ms.")
  Duration latencyLimit = Duration.ofMillis(50);

  @Option(
      names = "--hdr-log",
      paramLabel = "FILE",
      description = "Write each second's latencies as an HdrHistogram log, such as run.hlog.")
  @Nullable Path hdrLog;

  private boolean wrongVerdicts;

  @Override
  public Integer call() throws IOException, InterruptedException {
    UsageException.require(
        replay == null || warmUp == null,
        "--warm-up would use up the keys of --replay. Warm the server with a workload first.");
    Pace pace;
    Load load;
    try {
      pace = pace();
      load = new Load(target(), source());
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    OutputStream file =
        hdrLog == null ? OutputStream.nullOutputStream() : Files.newOutputStream(hdrLog);
    try (PrintStream stream = new PrintStream(file, true, StandardCharsets.UTF_8)) {
      HistogramLogWriter log = new HistogramLogWriter(stream);
      if (warmUp != null && !warmUp.isZero()) {
        load.run(pace.lasting(warmUp));
      }
      log.setBaseTime(System.currentTimeMillis());
      log.outputLogFormatVersion();
      log.outputStartTime(log.getBaseTime());
      log.outputBaseTime(log.getBaseTime());
      log.outputLegend();
      Sweep.Trial trial =
          offered -> noting(load.run(pace.at(offered), log::outputIntervalHistogram));
      System.out.println(sweep ? sweep(pace, trial) : LoadReport.summary(trial.at(pace.rate())));
      if (stream.checkError()) {
        throw new IOException("cannot write " + hdrLog);
      }
    }
    if (wrongVerdicts) {
      Errors.print(
          "some verdicts were wrong. Check that --window is the server's, that it has memory enough, and that it has not seen these keys.");
    }
    return wrongVerdicts ? Errors.FAILED : 0;
  }

  private Pace pace() {
    boolean ends = events != null || replay != null;
    Duration usual = ends && !sweep ? Duration.ofDays(7) : Duration.ofSeconds(10);
    double unstated = sweep ? FIRST_SWEEP_RATE : Pace.FLAT_OUT;
    return new Pace(
        rate == null ? unstated : rate,
        duration == null ? usual : duration,
        events == null ? Long.MAX_VALUE : events,
        connections,
        batch);
  }

  private Target target() throws IOException {
    return new Target(
        uri, window, filter, tokenFile == null ? null : Files.readString(tokenFile).strip());
  }

  private EventSource source() throws IOException {
    return replay == null
        ? EventSource.synthetic(workload, keys, span, seed)
        : EventSource.replay(Input.of(replay));
  }

  private LoadResult noting(LoadResult result) {
    wrongVerdicts |= !result.verdicts().areRight();
    return result;
  }

  private String sweep(Pace pace, Sweep.Trial trial) throws IOException, InterruptedException {
    Sweep search = new Sweep(latencyLimit);
    System.out.println(LoadReport.SWEEP_HEADER);
    Optional<LoadResult> knee =
        search.findKnee(
            pace.rate(),
            offered -> {
              LoadResult result = trial.at(offered);
              System.out.println(LoadReport.sweepRow(result, search.held(result)));
              return result;
            });
    return knee.map(best -> "\nThe knee:\n" + LoadReport.summary(best))
        .orElse("\nEven the first rate did not hold. Lower --rate, or add --warm-up.");
  }
}
