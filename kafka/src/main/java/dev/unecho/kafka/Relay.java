package dev.unecho.kafka;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.unecho.engine.Rule;
import dev.unecho.engine.Usage;
import dev.unecho.pipeline.RateLimitedLog;
import dev.unecho.pipeline.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KafkaStreams.State;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/**
 * One instance of the application that copies a topic without its duplicates. Instances with one
 * application id share the work.
 *
 * <p>One thread calls {@link #run}; any thread may make the other calls.
 */
public final class Relay {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(10);
  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(25);

  private final Topics topics;
  private final TaskStates states;
  private final RelayTopology topology;
  private final Properties settings;
  private final Consumer<String> log;
  private final CountDownLatch ending = new CountDownLatch(1);
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean assigned;
  private volatile boolean reachable = true;

  /**
   * Prepares a relay, and connects to nothing.
   *
   * @param settings for Kafka Streams, over those of {@link ClientSettings}
   * @param log takes messages for the operator
   */
  public Relay(
      Topics topics,
      Identity identity,
      Deduplicate rule,
      Properties settings,
      Consumer<String> log) {
    this.topics = topics;
    this.settings = ClientSettings.withDefaults(settings);
    // A task has one input, so it has nothing to wait for; and finding that out is slow.
    this.settings.putIfAbsent(
        StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    this.log = log;
    states = new TaskStates(rule.settings(identity.definition(), topics.rejects() != null), log);
    topology = new RelayTopology(topics, identity, states, log);
  }

  /**
   * Runs until {@link #stop}, then commits and hands its tasks to the other instances.
   *
   * @throws RelayException if it cannot start or go on
   */
  public void run() throws IOException, InterruptedException {
    // Kafka Streams locks a directory, though it keeps no state there; instances cannot share one.
    Path folder = Files.createTempDirectory("unecho-kafka");
    settings.putIfAbsent(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
    try {
      StreamsConfig config = new StreamsConfig(settings);
      try (Cluster cluster = new Cluster(config.getAdminConfigs("unecho"))) {
        cluster.requireTopics(topics.all());
        cluster.requireTransactions();
        topology.requireNoneStranded(
            config.getString(StreamsConfig.APPLICATION_ID_CONFIG), cluster.topics());
        makeRoomForClients(config, cluster);
        stream(config, cluster);
      }
    } catch (KafkaException e) {
      throw RelayException.of("cannot start", e);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Throwable failed = failure.get();
    if (failed != null) {
      throw RelayException.of("the stream stopped", failed);
    }
  }

  private void makeRoomForClients(StreamsConfig config, Cluster cluster)
      throws InterruptedException {
    long recordBytes = cluster.recordBytes(topics.from()).orElse(ClientMemory.USUAL_RECORD_BYTES);
    ClientMemory clients = ClientMemory.of(config, cluster.partitions(topics.from()), recordBytes);
    if (clients.surplusMib() == 0) {
      return;
    }
    long stateMib = (states.settings().memoryBytes() >> 20) - clients.surplusMib();
    if (stateMib <= 0) {
      throw new RelayException(
          clients.describe()
              + ", which leaves none for keys; add that much to --memory, or lower num.stream.threads",
          null);
    }
    log.accept(clients.describe() + "; that leaves " + stateMib + " MiB for keys");
    states.limitTo(stateMib << 20);
  }

  private void stream(StreamsConfig config, Cluster cluster) throws InterruptedException {
    KafkaStreams streams = new KafkaStreams(topology.build(), config);
    try {
      streams.setStateListener((now, before) -> onState(now));
      streams.setUncaughtExceptionHandler(
          error -> {
            failure.compareAndSet(null, error);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
          });
      streams.start();
      watch(cluster);
    } finally {
      var leave = GroupMembershipOperation.LEAVE_GROUP;
      if (!streams.close(
          CloseOptions.groupMembershipOperation(leave).withTimeout(CLOSE_PATIENCE))) {
        log.accept("stopped without a last commit; the next run repeats that work");
      }
    }
  }

  private void onState(State state) {
    if (state == State.RUNNING && !assigned) {
      assigned = true;
      log.accept("ready: from " + topics.from() + " to " + topics.to());
    } else if (state == State.ERROR) {
      failure.compareAndSet(null, new IllegalStateException("another instance has failed"));
      stop();
    }
  }

  private void watch(Cluster cluster) throws InterruptedException {
    RateLimitedLog outages = new RateLimitedLog(log);
    while (!ending.await(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
      try {
        cluster.requireTopics(topics.all());
        reachable = true;
      } catch (RelayException e) {
        reachable = false;
        outages.accept("waiting, since " + e.getMessage());
      }
    }
  }

  /** Makes {@link #run} finish. */
  public void stop() {
    ending.countDown();
  }

  /** Whether it has joined the other instances, can reach its topics and is not stopping. */
  public boolean isReady() {
    return assigned && reachable && ending.getCount() > 0;
  }

  /** The rule that it applies. */
  public Rule rule() {
    return states.settings().rule();
  }

  /** The counts of this instance, up to each task's last commit. */
  public Stats stats() {
    return states.stats();
  }

  /** What this instance's tasks hold. */
  public Usage usage() {
    return states.usage();
  }
}
