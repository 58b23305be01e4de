package dev.unecho.bench.kafka;

import dev.unecho.bench.harness.Digits;
import dev.unecho.bench.harness.Program;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import dev.unecho.kafka.broker.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Each contender in turn works through one topic of the {@code retry} workload, on six partitions,
 * with one stream thread and the same client settings, and then has its output checked.
 */
public final class KafkaSuite implements Suite {
  private static final String TOPIC = "Kafka, topic to topic, exactly once";

  @Override
  public void measure(Run run) throws Exception {
    List<Entrant> entrants =
        Stream.of(Entrant.values()).filter(entrant -> entrant.isWanted(run)).toList();
    if (entrants.isEmpty()) {
      return;
    }
    int events = run.size(2_400_000, 300_000);
    int window = events / 3;
    run.step(
        "# "
            + Digits.count(events)
            + " events of 143 bytes, a window of "
            + Digits.count(window)
            + ", one broker");
    Path folder = Files.createDirectory(run.scratch().resolve("broker"));
    try (Broker broker = new Broker(folder, "-Xms512m", "-Xmx512m", "-XX:+UseSerialGC")) {
      InputTopic whole = new InputTopic(broker, "events", events, window, run.seed());
      for (Entrant entrant : entrants) {
        InputTopic input = whole;
        if (entrant == Entrant.ROCKSDB && !run.isQuick()) {
          run.step("# RocksDB gets the first half, to save time. That favours it: it stores less");
          input = new InputTopic(broker, "first-half", events / 2, window, run.seed());
        }
        time(run, broker, entrant, input, window);
      }
    }
  }

  private static void time(
      Run run, Broker broker, Entrant entrant, InputTopic input, int windowMillis)
      throws Exception {
    String name = entrant.caseName();
    broker.createTopics(InputTopic.PARTITIONS, name);
    List<String> command =
        entrant.command(run.root(), broker.address(), input.name(), windowMillis);
    Progress progress;
    String note = entrant.repartitions() ? "repartitions; " : "";
    try (Program program = new Program(run, command)) {
      progress =
          new Progress(broker, name, program, input.events(), entrant.repartitions() ? 2 : 1);
      note += Math.round(program.peakResidentMib()) + " MiB resident";
    }
    input.check(name, entrant != Entrant.PASS_THROUGH);
    // Or writing this contender's topics to disk would slow the next.
    var topics = broker.admin().listTopics().names().get().stream();
    broker
        .admin()
        .deleteTopics(topics.filter(topic -> topic.startsWith(name)).toList())
        .all()
        .get();
    run.compare(TOPIC, "retry", Unit.PER_SECOND)
        .headline()
        .add(entrant.role, entrant.label, progress.eventsPerSecond(), note);
    run.compare(TOPIC, "retry, the application's CPU time for each event", Unit.NANOSECONDS)
        .add(entrant.role, entrant.label, progress.cpuNanosPerEvent());
  }
}
