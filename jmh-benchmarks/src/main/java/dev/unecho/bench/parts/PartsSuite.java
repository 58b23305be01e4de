package dev.unecho.bench.parts;

import static dev.unecho.bench.harness.Role.PEER;
import static dev.unecho.bench.harness.Role.UNECHO;

import dev.unecho.bench.harness.Jmh;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** What Unecho uses, beside what it could have. Cases are {@code hash|filter|ring/CHOICE}. */
public final class PartsSuite implements Suite {
  private record Choice(String value, Role role, String label) {}

  private record Part(
      String name,
      String scenario,
      Class<?> benchmark,
      String method,
      String parameter,
      List<Choice> choices) {}

  private static final List<Part> PARTS =
      List.of(
          new Part(
              "hash",
              "hash of a 36-byte key",
              HashBenchmark.class,
              "hash",
              "function",
              List.of(
                  new Choice("xxh3", UNECHO, "XXH3, as in Unecho"),
                  new Choice("wyhash", PEER, "Wyhash"),
                  new Choice("komihash", PEER, "Komihash"),
                  new Choice("murmur3", PEER, "Guava's Murmur3"))),
          new Part(
              "filter",
              "filters: ask eight buckets and add",
              BucketFilterBenchmark.class,
              "askAndAdd",
              "kind",
              List.of(
                  new Choice("interleaved", UNECHO, "Interleaved, as in Unecho"),
                  new Choice("guava", PEER, "A Guava filter for each bucket"))),
          new Part(
              "ring",
              "ring: slots, each a whole batch, handed to another thread",
              RingBenchmark.class,
              "handOver",
              "strategy",
              List.of(
                  new Choice("blocking", UNECHO, "Disruptor, blocking, as in Unecho"),
                  new Choice("sleeping", PEER, "Disruptor, sleeping (busy when idle)"),
                  new Choice("yielding", PEER, "Disruptor, yielding (takes a core)"),
                  new Choice("spinning", PEER, "Disruptor, spinning (takes a core)"),
                  new Choice("queue", PEER, "ArrayBlockingQueue"))));

  @Override
  public void measure(Run run) throws RunnerException {
    for (Part part : PARTS) {
      for (Choice choice : part.choices) {
        if (run.wants(part.name + "/" + choice.value)) {
          Jmh jmh = new Jmh(run, part.benchmark, part.method).param(part.parameter, choice.value);
          jmh.iterations(4, 6).iterationMillis(run.size(150, 80)).jvmFlags(Jmh.tunedFlags(256));
          run.compare("Parts", part.scenario, Unit.PER_SECOND)
              .add(choice.role, choice.label, jmh.run().perSecond());
        }
      }
    }
  }
}
