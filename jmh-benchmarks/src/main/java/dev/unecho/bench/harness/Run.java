package dev.unecho.bench.harness;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One suite's settings, and the place for its results. One thread owns it. */
public final class Run {
  private final Settings settings;
  private final Path scratch;
  private final PrintWriter console;
  private final Map<List<Object>, Scoreboard> scoreboards = new LinkedHashMap<>();
  private final Set<String> steps = new LinkedHashSet<>();

  /**
   * What the user chose.
   *
   * @param root the checkout, which holds {@code bin/unecho}
   * @param only what the name of a case must contain
   */
  public record Settings(Path root, long seed, boolean quick, Pattern only) {}

  /** Starts a run, whose suite may fill a scratch directory. */
  public Run(Settings settings, Path scratch, PrintWriter console) {
    this.settings = settings;
    this.scratch = scratch;
    this.console = console;
  }

  /** The seed for all data. */
  public long seed() {
    return settings.seed();
  }

  /** Whether time is short, so that only the main cases are to be measured. */
  public boolean isQuick() {
    return settings.quick();
  }

  /** Chooses a size by profile. */
  public int size(int full, int quick) {
    return isQuick() ? quick : full;
  }

  /** How often to repeat a measurement that JMH does not take. */
  public int repeats() {
    return size(3, 2);
  }

  /** Takes a measurement {@link #repeats} times. */
  public <T> List<T> repeat(Callable<T> measurement) throws Exception {
    List<T> results = new ArrayList<>();
    for (int i = 0; i < repeats(); i++) {
      results.add(measurement.call());
    }
    return results;
  }

  /** Whether to measure the case with this name, such as {@code retry/uuid/caffeine}. */
  public boolean wants(String name) {
    return settings.only().matcher(name).find();
  }

  /** An empty directory, which is deleted after the suite. Programs start in it. */
  public Path scratch() {
    return scratch;
  }

  /** The checkout. */
  public Path root() {
    return settings.root();
  }

  /** The place for the figures of one piece of work. The same arguments give the same place. */
  public Scoreboard compare(String topic, String scenario, Unit unit) {
    return scoreboard(topic, scenario, unit, null);
  }

  /**
   * The same, for work that is one point on a curve. The report draws a topic's points as lines.
   */
  public Scoreboard compareAt(String topic, Position position, Unit unit) {
    return scoreboard(topic, position.axis().describe(position.value()), unit, position);
  }

  private Scoreboard scoreboard(
      String topic, String scenario, Unit unit, @Nullable Position position) {
    return scoreboards.computeIfAbsent(
        List.of(topic, scenario, unit),
        key -> new Scoreboard(topic, scenario, unit, position, console));
  }

  /** Records a command or a version for the report, without this machine's paths. */
  public void step(String text) {
    steps.add(text.replace(scratch + "/", "").replace(root() + "/", ""));
  }

  /** Records a command for the report, as a shell would need it. */
  public void step(List<String> command) {
    step(command.stream().map(Run::quote).collect(Collectors.joining(" ")));
  }

  private static String quote(String word) {
    return word.matches("[\\w/.,:=@+-]+")
        ? word
        : '"' + word.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
  }

  /** All that was recorded by {@link #step}. */
  public List<String> steps() {
    return List.copyOf(steps);
  }

  /** All that was measured. */
  public List<Comparison> comparisons() {
    return scoreboards.values().stream()
        .map(Scoreboard::comparison)
        .filter(comparison -> !comparison.figures().isEmpty())
        .toList();
  }
}
