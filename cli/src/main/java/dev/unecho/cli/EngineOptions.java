package dev.unecho.cli;

import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.Rule;
import dev.unecho.records.RecordReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The rule, and what {@code filter} and {@code serve} add because they own their engine. */
final class EngineOptions {
  static final long LIVE_BYTES = 1L << 30;
  private static final int MOST_DEFAULT_SHARDS = 4;
  private static final long LEAST_DEFAULT_SHARD_BYTES = 16 << 20;

  @Mixin final RuleOptions rule = new RuleOptions();

  @Option(names = "--arrival-time", description = "Time each record by when it is read.")
  boolean arrivalTime;

  @Option(
      names = "--approximate",
      paramLabel = "RATE",
      description = {
        "Keep filters only, in far less memory, and drop at most this share of unique records, as"
            + " in 0.001. Arrival time only; sized by --memory (filter: 256m)."
      })
  @Nullable Double approximate;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Keep the state across runs in this directory, as in /var/lib/unecho.")
  @Nullable Path state;

  @Option(names = "--reset-state", description = "Start from an empty --state, whatever it holds.")
  boolean resetState;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "How many threads judge, as in 4. Default: chosen for the machine.")
  @Nullable Integer shards;

  /** The rule, on event time if {@code --time} is given. */
  Rule rule() {
    UsageException.require(
        rule.time == null || !arrivalTime, "give --time or --arrival-time, not both");
    UsageException.require(
        rule.time == null || approximate == null,
        "--approximate works on arrival time only; leave out --time, or --approximate");
    UsageException.require(state != null || !resetState, "--reset-state needs --state");
    return rule.rule(rule.time != null);
  }

  /** Opens the engine of a server: 1 GiB unless told, with a state that is kept as it changes. */
  Deduplicator openLive(String keyDefinition) {
    UsageException.require(rule.window != null, "--window is required, as in --window 10m");
    Deduplicator.Builder builder =
        builder(rule.memoryBytes == null ? LIVE_BYTES : rule.memoryBytes);
    return open(state == null ? builder : builder.state(state), keyDefinition);
  }

  /** Opens the engine of a job: it starts small, and its state counts only once it is saved. */
  Deduplicator openStaged(String keyDefinition, RecordReader reader) {
    Long memoryBytes = rule.memoryBytes;
    if (memoryBytes != null) {
      // A stored state keeps its size whatever the input, since a smaller one would forget keys.
      UsageException.require(
          state == null || reader.memoryLeftOf(Long.MAX_VALUE) == Long.MAX_VALUE,
          "this input needs some of --memory, which --state cannot spare; pipe a file of"
              + " 'zstd --long' through 'zstd -d', or drop columns from a wide Parquet table");
      memoryBytes = reader.memoryLeftOf(memoryBytes);
    }
    Deduplicator.Builder builder =
        builder(memoryBytes).startSmall().progress(() -> shareRead(reader));
    return open(state == null ? builder : builder.stagedState(state), keyDefinition);
  }

  private static double shareRead(RecordReader reader) {
    return reader.totalBytes() > 0
        ? Math.min(1, (double) reader.bytesRead() / reader.totalBytes())
        : 0;
  }

  private Deduplicator.Builder builder(@Nullable Long memoryBytes) {
    Deduplicator.Builder builder = rule.builder(rule().eventTime());
    if (approximate != null) {
      builder.approximate(approximate);
    }
    builder.shards(shards == null ? defaultShards(memoryBytes) : shards);
    return memoryBytes == null ? builder : builder.memory(memoryBytes);
  }

  /** Reading and parsing take most of the cores, so few are left to judge. */
  private static int defaultShards(@Nullable Long memoryBytes) {
    long byCores = Math.min(Runtime.getRuntime().availableProcessors() / 4, MOST_DEFAULT_SHARDS);
    long byMemory = memoryBytes == null ? byCores : memoryBytes / LEAST_DEFAULT_SHARD_BYTES;
    return (int) Math.max(1, Math.min(byCores, byMemory));
  }

  private Deduplicator open(Deduplicator.Builder builder, String keyDefinition) {
    if (resetState) {
      builder.resetState();
    }
    Deduplicator engine;
    try {
      engine = builder.keyDefinition(keyDefinition).build();
    } catch (IllegalArgumentException outOfRange) {
      throw new UsageException(String.valueOf(outOfRange.getMessage()));
    }
    engine.warnings().forEach(Errors::print);
    return engine;
  }
}
