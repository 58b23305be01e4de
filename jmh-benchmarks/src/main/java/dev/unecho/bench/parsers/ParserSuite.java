package dev.unecho.bench.parsers;

import dev.unecho.bench.harness.Jmh;
import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import dev.unecho.bench.harness.Suite;
import dev.unecho.bench.harness.Unit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** The parsers beside the libraries. Cases are named {@code SCENARIO/unecho|library}. */
public final class ParserSuite implements Suite {
  private static final int HEAP_MIB = 256;

  /** A record's time, and the first record that had its key. */
  private record Answer(int firstWithKey, long micros) {}

  @Override
  public void measure(Run run) throws IOException, RunnerException {
    for (Scenario scenario : Scenario.values()) {
      measure(run, scenario, Role.UNECHO, "unecho", new UnechoEntrant(scenario));
      measure(run, scenario, Role.PEER, "library", Entrant.library(scenario));
    }
  }

  private static void measure(Run run, Scenario scenario, Role role, String method, Entrant entrant)
      throws IOException, RunnerException {
    if (!run.wants(scenario.name().toLowerCase(Locale.ROOT) + "/" + method)) {
      return;
    }
    if (role == Role.UNECHO) {
      requireSameAnswers(scenario, run.seed());
    }
    List<Double> rates =
        new Jmh(run, ParserBenchmark.class, method)
            .param("scenario", scenario)
            .param("seed", run.seed())
            .iterations(5, run.size(5, 3))
            .iterationMillis(run.size(200, 100))
            .jvmFlags(Jmh.tunedFlags(HEAP_MIB))
            .run()
            .perSecond();
    run.compare("Parsers, one thread", scenario.label, Unit.PER_SECOND)
        .add(role, entrant.label(), rates);
  }

  private static void requireSameAnswers(Scenario scenario, long seed) throws IOException {
    byte[] file = scenario.file(seed);
    List<Answer> ours = answers(new UnechoEntrant(scenario), file);
    if (ours.size() != Scenario.RECORDS || !ours.equals(answers(Entrant.library(scenario), file))) {
      throw new IllegalStateException("the parsers disagree on " + scenario.label);
    }
  }

  private static List<Answer> answers(Entrant entrant, byte[] file) throws IOException {
    List<Answer> answers = new ArrayList<>();
    Map<Object, Integer> firsts = new HashMap<>();
    entrant.read(
        file,
        (key, micros) -> {
          int first = firsts.computeIfAbsent(entrant.keep(key), unused -> answers.size());
          answers.add(new Answer(first, micros));
        });
    return answers;
  }
}
