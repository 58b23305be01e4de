package dev.unecho.bench.report;

import static dev.unecho.bench.report.Page.escape;

import dev.unecho.bench.harness.Comparison;
import dev.unecho.bench.harness.Figure;
import dev.unecho.bench.harness.Role;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Unecho's main figures beside the best peer's, won or lost: as rows, as Markdown and as a chart.
 */
final class Headlines {
  static final List<String> HEADER =
      List.of(
          "Work", "Contender", "Result", "Best peer", "Its result", "Ratio", "Within error bars");

  private static final int ROW_HEIGHT = 22;
  private static final int TOP = 40;
  private static final int BARS_LEFT = 470;
  private static final int BARS_WIDTH = 240;

  private final List<Entry> entries;

  Headlines(List<Entry> all) {
    entries =
        all.stream()
            .filter(entry -> entry.comparison().headline() && entry.figure().role() == Role.UNECHO)
            .toList();
  }

  List<List<String>> rows() {
    return entries.stream().map(Headlines::row).toList();
  }

  private static List<String> row(Entry entry) {
    Comparison comparison = entry.comparison();
    return List.of(
        entry.work(),
        entry.label(),
        entry.value(),
        peer(entry),
        comparison
            .bestPeer()
            .map(peer -> comparison.unit().format(comparison.estimate(peer).mean()))
            .orElse(""),
        entry.ratioText() + (entry.isLoss() ? ", a loss" : ""),
        entry.ratioRange());
  }

  private static String peer(Entry entry) {
    return entry.comparison().bestPeer().map(Figure::contender).orElse("");
  }

  String markdown() {
    List<String> rule = HEADER.stream().map(title -> "---").toList();
    return Stream.concat(Stream.of(HEADER, rule), rows().stream())
        .map(
            cells ->
                cells.stream()
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(Collectors.joining(" | ", "| ", " |\n")))
        .collect(Collectors.joining());
  }

  /** A bar for the first of Unecho's figures in each comparison that has a peer. */
  String svg() {
    List<Entry> bars =
        entries.stream()
            .filter(entry -> entry.ratio().isPresent())
            .filter(entry -> entry.comparison().measured(Role.UNECHO).get(0).equals(entry.figure()))
            .toList();
    double scale = BARS_WIDTH / bars.stream().mapToDouble(Headlines::ratio).reduce(2, Math::max);
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < bars.size(); i++) {
      rows.append(chartRow(bars.get(i), TOP + i * ROW_HEIGHT, scale));
    }
    int bottom = TOP + bars.size() * ROW_HEIGHT;
    return String.format(
        Locale.ROOT,
        """
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 %1$d" width="960" font-family="sans-serif" font-size="13">
      <rect width="960" height="%1$d" fill="#fff"/>
      <text x="480" y="22" text-anchor="middle" font-size="15" font-weight="bold">How many times better Unecho is than the best peer</text>
      %2$s<line x1="%3$.1f" x2="%3$.1f" y1="36" y2="%4$d" stroke="#1b1f24"/>
      <text x="%3$.1f" y="%4$d" dy="14" text-anchor="middle">1×: level</text>
      </svg>
      """,
        bottom + ROW_HEIGHT,
        rows,
        BARS_LEFT + scale,
        bottom);
  }

  private static String chartRow(Entry bar, int y, double scale) {
    return String.format(
        Locale.ROOT,
        """
      <g transform="translate(%d %d)"><text x="-8" y="13" text-anchor="end">%s</text>\
      <rect width="%.1f" height="17" fill="%s"/>\
      <text x="%.1f" y="13"><tspan font-weight="bold">%s</tspan> %s</text></g>
      """,
        BARS_LEFT,
        y,
        escape(bar.work()),
        ratio(bar) * scale,
        bar.isLoss() ? "#d55e00" : "#56b4e9",
        Math.max(1, ratio(bar)) * scale + 6,
        bar.ratioText(),
        escape(bar.run().mark(peer(bar))));
  }

  private static double ratio(Entry entry) {
    return entry.ratio().orElseThrow();
  }
}
