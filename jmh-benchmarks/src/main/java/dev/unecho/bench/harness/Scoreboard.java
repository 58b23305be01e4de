package dev.unecho.bench.harness;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects the figures of one {@link Comparison}, and prints each as it comes. */
public final class Scoreboard {
  private final String topic;
  private final String scenario;
  private final Unit unit;
  private final @Nullable Position position;
  private final PrintWriter console;
  private final Map<String, Figure> figures = new LinkedHashMap<>();
  private boolean headline;

  Scoreboard(
      String topic, String scenario, Unit unit, @Nullable Position position, PrintWriter console) {
    this.topic = topic;
    this.scenario = scenario;
    this.unit = unit;
    this.position = position;
    this.console = console;
  }

  /** Puts this comparison in the report's summary. */
  public Scoreboard headline() {
    headline = true;
    return this;
  }

  /** Adds a contender's repeats, each of equal work. */
  public void add(Role role, String contender, List<Double> samples) {
    add(role, contender, samples, "");
  }

  /** The same, with what a reader must know to judge them. They replace any earlier ones. */
  public void add(Role role, String contender, List<Double> samples, String note) {
    Figure figure = new Figure(contender, role, List.copyOf(samples), note);
    figures.put(contender, figure);
    String result = "skipped";
    if (figure.measured()) {
      Estimate estimate = Estimate.of(samples, unit);
      result =
          unit.format(estimate.mean())
              + (samples.size() > 1 ? " (" + unit.range(estimate) + ")" : "");
    }
    console.println(String.join(" | ", topic, scenario, contender, result + " " + note).strip());
  }

  /** Notes a peer that could not be measured. */
  public void skip(String contender, String reason) {
    add(Role.PEER, contender, List.of(), reason);
  }

  /** The best peer's figure so far. */
  public Optional<Figure> bestPeer() {
    return comparison().bestPeer();
  }

  Comparison comparison() {
    return new Comparison(topic, scenario, unit, position, headline, List.copyOf(figures.values()));
  }
}
