package dev.unecho.bench.report;

import dev.unecho.bench.harness.Comparison;
import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Figure;
import dev.unecho.bench.harness.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A figure in its context. Ratios are only ever taken within one comparison of one run. */
record Entry(Results run, Comparison comparison, Figure figure) {
  /** All figures, with those of one contender in one comparison together, in order of run. */
  static List<Entry> allOf(List<Results> runs) {
    List<Entry> all = new ArrayList<>();
    for (Results run : runs) {
      for (Comparison comparison : run.comparisons()) {
        comparison.figures().forEach(figure -> all.add(new Entry(run, comparison, figure)));
      }
    }
    return groups(all, entry -> List.of(entry.work(), entry.figure.contender())).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Groups in the order in which they first appear. */
  static Collection<List<Entry>> groups(List<Entry> entries, Function<Entry, Object> key) {
    return entries.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  String work() {
    return comparison.topic() + ": " + comparison.scenario();
  }

  String label() {
    return run.mark(figure.contender());
  }

  Estimate estimate() {
    return comparison.estimate(figure);
  }

  String value() {
    return figure.measured() ? comparison.unit().format(estimate().mean()) : "skipped";
  }

  /** For one of Unecho's figures, how many times better it is than the best peer's. */
  Optional<Double> ratio() {
    return rival().map(peer -> comparison.advantage(figure, peer));
  }

  boolean isLoss() {
    return ratio().orElse(1.0) < 1;
  }

  String ratioText() {
    return ratio().map(Entry::times).orElse("");
  }

  /** The ratios between opposite ends of the two error bars, if there are any. */
  String ratioRange() {
    return rival().map(peer -> ratioRange(estimate(), comparison.estimate(peer))).orElse("");
  }

  private String ratioRange(Estimate ours, Estimate theirs) {
    double one = comparison.unit().advantage(ours.low(), theirs.high());
    double other = comparison.unit().advantage(ours.high(), theirs.low());
    return one == other ? "" : times(Math.min(one, other)) + " to " + times(Math.max(one, other));
  }

  private Optional<Figure> rival() {
    return comparison.bestPeer().filter(peer -> figure.role() == Role.UNECHO && figure.measured());
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, ratio < 10 ? "%.2f×" : "%.1f×", ratio);
  }
}
