package dev.unecho.bench.report;

import static dev.unecho.bench.report.Entry.groups;

import dev.unecho.bench.harness.Comparison;
import dev.unecho.bench.harness.Estimate;
import dev.unecho.bench.harness.Position;
import dev.unecho.bench.harness.SuiteResult;
import dev.unecho.bench.harness.Unit;
import dev.unecho.loadgen.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws one run, or several side by side. It knows no suite: all that it shows is in raw files. */
public final class Report {
  private final List<Results> runs;
  private final List<Entry> entries;
  private final Headlines headlines;

  /** Takes the runs in the order in which they are to be shown. */
  public Report(List<Results> runs) {
    this.runs = runs;
    entries = Entry.allOf(runs);
    headlines = new Headlines(entries);
  }

  /** Writes {@code report.html}, {@code headline.md} and {@code headline.svg} into a folder. */
  public void write(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("headline.md"), headlines.markdown());
    Files.writeString(folder.resolve("headline.svg"), headlines.svg());
    page().write(folder.resolve("report.html"));
  }

  private Page page() throws IOException {
    Page page = new Page("Unecho benchmarks");
    runs.stream()
        .flatMap(
            run ->
                run.suites().stream().map(suite -> run.mark(suite.date() + ": " + suite.machine())))
        .distinct()
        .forEach(page::paragraph);
    runs.forEach(run -> warn(page, run));
    page.paragraph(
        "A ratio says how many times better Unecho was than the best peer in the same run; below 1 it is a loss."
            + " Blue bars are Unecho, orange ones what it is set against, and grey ones yardsticks outside the ratios."
            + " An error bar is the 95% confidence interval of the mean or, for five samples or fewer, their range.");
    page.paragraph(
        Stream.of(Workload.values())
            .map(workload -> workload + " is " + workload.summary())
            .collect(
                Collectors.joining(
                    "; ", "Of the workloads, ", ". The method is in docs/benchmarks.md.")));
    page.heading("Headlines");
    page.markup(headlines.svg());
    page.table(Headlines.HEADER, headlines.rows());
    for (List<Entry> topic : groups(entries, entry -> entry.comparison().topic())) {
      drawTopic(page, topic);
    }
    page.heading("Commands");
    for (Results run : runs) {
      for (SuiteResult suite : run.suites()) {
        page.commands(run.mark(suite.command() + " (" + suite.seconds() + " s)"), suite.steps());
      }
    }
    return page;
  }

  /** Gives each doubt once, with the suites that it concerns. */
  private static void warn(Page page, Results run) {
    Map<String, List<String>> suitesByDoubt = new LinkedHashMap<>();
    for (SuiteResult suite : run.suites()) {
      for (String doubt : suite.doubts()) {
        suitesByDoubt.computeIfAbsent(doubt, first -> new ArrayList<>()).add(suite.suite());
      }
    }
    suitesByDoubt.forEach(
        (doubt, suites) -> page.warning(run.mark(String.join(", ", suites)) + ": " + doubt));
  }

  private static void drawTopic(Page page, List<Entry> topic) throws IOException {
    Comparison first = topic.get(0).comparison();
    page.heading(first.topic());
    if (first.position() == null) {
      groups(topic, entry -> List.of(entry.comparison().scenario(), entry.comparison().unit()))
          .forEach(scenario -> page.markup(Bars.html(scenario)));
    } else {
      List<Entry> points =
          topic.stream()
              .filter(entry -> entry.figure().measured())
              .sorted(Comparator.comparingDouble(Report::x))
              .toList();
      drawCurves(page, points, first.position().axis(), first.unit());
    }
  }

  private static void drawCurves(Page page, List<Entry> points, Position.Axis axis, Unit unit)
      throws IOException {

    LineChart chart = new LineChart("", axis.title(), unit.symbol());
    switch (axis) {
      case WINDOW -> chart.logX().fromZero();
      case PERCENTILE -> chart.logX().logY().xLabels(axis::describe);
      case SHARDS ->
          chart.fromZero().xLabels(shards -> shards % 1 == 0 ? axis.describe(shards) : " ");
    }
    List<String> places =
        points.stream().map(entry -> entry.comparison().scenario()).distinct().toList();
    List<List<String>> rows = new ArrayList<>();
    for (List<Entry> curve : groups(points, Entry::label)) {
      chart.line(curve.get(0).label(), curve.stream().map(Report::point).toList());
      List<String> row = new ArrayList<>(List.of(curve.get(0).label()));
      places.forEach(place -> row.add(valueAt(curve, place)));
      rows.add(row);
    }
    page.chart(chart);
    List<String> header = new ArrayList<>(List.of(axis.title()));
    header.addAll(places);
    page.table(header, rows);
  }

  private static String valueAt(List<Entry> curve, String place) {
    return curve.stream()
        .filter(entry -> entry.comparison().scenario().equals(place))
        .map(Entry::value)
        .findFirst()
        .orElse("");
  }

  private static LineChart.Point point(Entry entry) {
    Estimate estimate = entry.estimate();
    return new LineChart.Point(x(entry), estimate.mean(), estimate.low(), estimate.high());
  }

  private static double x(Entry entry) {
    return Objects.requireNonNull(entry.comparison().position()).value();
  }
}
