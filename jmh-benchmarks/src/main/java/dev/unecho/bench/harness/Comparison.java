package dev.unecho.bench.harness;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Contenders that did the same work.
 *
 * @param topic the heading under which related comparisons stand, such as "Engine, one thread"
 * @param scenario what sets this one apart, such as "retry"
 * @param position its place on the topic's curve, if there is one
 * @param headline whether it belongs in the summary
 */
public record Comparison(
    String topic,
    String scenario,
    Unit unit,
    @Nullable Position position,
    boolean headline,
    List<Figure> figures) {

  /** The peer to beat, if any was measured. */
  public Optional<Figure> bestPeer() {
    return measured(Role.PEER).stream()
        .reduce((best, next) -> advantage(next, best) > 1 ? next : best);
  }

  /** The figures of one role that have a result. */
  public List<Figure> measured(Role role) {
    return figures.stream().filter(figure -> figure.role() == role && figure.measured()).toList();
  }

  /** A measured figure's mean and error bar. */
  public Estimate estimate(Figure figure) {
    return Estimate.of(figure.samples(), unit);
  }

  /** How many times better one figure is than another; below 1 for a loss. */
  public double advantage(Figure figure, Figure other) {
    return unit.advantage(estimate(figure).mean(), estimate(other).mean());
  }
}
