package dev.unecho.bench.report;

import static dev.unecho.bench.report.Page.escape;

import dev.unecho.bench.harness.Comparison;
import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Unit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One comparison as a table with a bar in each row, so that the numbers and notes stay text. */
final class Bars {

  private Bars() {}

  static String html(List<Entry> entries) {
    Comparison first = entries.get(0).comparison();
    double longest =
        entries.stream()
            .filter(entry -> entry.figure().measured())
            .mapToDouble(entry -> entry.estimate().high())
            .max()
            .orElse(1);
    return "<table class=\"bars\"><caption>%s <span class=\"note\">%s is better</span></caption>\n%s</table>"
        .formatted(
            escape(first.scenario()),
            first.unit() == Unit.PER_SECOND ? "more" : "less",
            entries.stream().map(entry -> row(entry, longest)).collect(Collectors.joining()));
  }

  private static String row(Entry entry, double longest) {
    return String.format(
        Locale.ROOT,
        """
      <tr><td class="name">%s</td><td class="track">%s</td><td class="value">%s</td>\
      <td class="ratio%s">%s</td><td class="note">%s</td></tr>
      """,
        escape(entry.label()),
        entry.figure().measured() ? bar(entry, 100 / longest) : "",
        escape(entry.value()),
        entry.isLoss() ? " loss" : "",
        entry.ratioText(),
        escape(entry.figure().note()));
  }

  private static String bar(Entry entry, double percentPerUnit) {
    Estimate estimate = entry.estimate();

    return String.format(
        Locale.ROOT,
        """
      <svg><title>%s</title><rect class="%s" width="%.2f%%" height="16"/>\
      <line x1="%.2f%%" x2="%.2f%%" y1="8" y2="8"/></svg>""",
        entry.comparison().unit().range(estimate),
        entry.figure().role().name().toLowerCase(Locale.ROOT),
        estimate.mean() * percentPerUnit,
        estimate.low() * percentPerUnit,
        estimate.high() * percentPerUnit);
  }
}
