package dev.unecho.bench.lab;

import static dev.unecho.bench.harness.Digits.count;
import static dev.unecho.bench.lab.Wording.interval;
import static dev.unecho.bench.lab.Wording.number;
import static dev.unecho.bench.lab.Wording.percent;
import static dev.unecho.bench.lab.Wording.speed;

import dev.unecho.bench.harness.Machine;
import dev.unecho.bench.report.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The page of charts and tables. */
final class LabPage {
  private final Page page = new Page("Sliding-window filters");
  private final Settings settings;

  LabPage(Settings settings, String source, String command) throws IOException {
    this.settings = settings;
    page.paragraph(
        "Each filter is sized for a window of events and a target rate. Then it gets the same keys, "
            + source
            + ", and an exact oracle checks every answer. Times are for one thread, from the key's"
            + " bytes to the answer. Error bars are 95% confidence intervals.");
    page.paragraph(Machine.current().toString());
    page.commands("The command", List.of(command));
  }

  void add(Experiment experiment) throws IOException {
    var charts = new LabCharts(experiment);
    String window = ", window of " + count(experiment.window());
    page.heading("The frontier" + window);
    page.paragraph(
        "Lower and further left is better. No filter can lie to the left of the floor, if every key is new. A rate measured as zero is left out.");
    page.chart(charts.rateAgainstMemory());
    page.chart(charts.rateAgainstTime());
    addTrials(experiment.trials());
    addMatches(experiment.matches(), experiment.hashingNanos());

    String close = window + ", target of " + percent(settings.closeRate());
    addAges(charts, close);
    addPhases(charts, experiment.portraits(), close);
    addLatency(charts, close);
    if (!experiment.engineTrials().isEmpty()) {
      addEngine(charts, experiment.engineTrials(), window);
      addApproximate(experiment.approximateTrials(), window);
    }
  }

  void write(Path file) throws IOException {
    page.write(file);
  }

  private void addTrials(List<Trial> trials) {
    page.table(
        List.of(
            "Filter",
            "Target",
            "False positives",
            "Bits a key",
            "Over the floor",
            "Slack",
            "False negatives",
            "Speed"),
        trials.stream().map(LabPage::row).toList());
    page.paragraph(
        "The target is for the worst phase of rotation, with every key new. The measured rate is"
            + " over all phases, for the keys not seen within the window and its slack.");
  }

  private static List<String> row(Trial trial) {
    Share falseNegatives = trial.outcome().falseNegatives();
    return List.of(
        trial.filter().name(),
        percent(trial.targetRate()),
        interval(trial.outcome().falsePositives()),
        number(trial.bitsPerKey()),
        trial.overFloor() > 0 ? number(trial.overFloor()) + "×" : "–",
        percent(trial.slack()),
        count(falseNegatives.hits()) + " of " + count(falseNegatives.trials()),
        speed(trial.outcome()));
  }

  private void addMatches(List<Match> matches, double hashingNanos) {
    if (!matches.isEmpty()) {
      page.paragraph(
          "Beside each peer, the fastest other filter, resized until its measured rate is no higher:");
      page.table(
          List.of(
              "Peer",
              "Its rate",
              "Its speed",
              "Fastest",
              "Its rate",
              "Its speed",
              "Ratio",
              "Without hashing"),
          matches.stream().map(match -> row(match, hashingNanos)).toList());
    }
  }

  private static List<String> row(Match match, double hashingNanos) {
    return List.of(
        match.peer().filter().name(),
        percent(match.peer().rate()),
        speed(match.peer().outcome()),
        match.fastest().filter().name(),
        percent(match.fastest().rate()),
        speed(match.fastest().outcome()),
        number(match.speedUp(0)) + "×",
        number(match.speedUp(hashingNanos)) + "×");
  }

  private void addAges(LabCharts charts, String setting) throws IOException {
    page.heading("Answers by age" + setting);
    page.paragraph(
        "A perfect filter says yes up to an age of 1, and never after. Every key added here is new."
            + " Filters that rotate alike, or that have no false negatives, hide each other's lines.");
    page.chart(charts.yesByAge());
    page.chart(charts.yesAtTheEdge());
    page.chart(charts.falseNegatives());
  }

  private void addPhases(LabCharts charts, List<Portrait> portraits, String setting)
      throws IOException {
    page.heading("False positives by phase of rotation" + setting);
    page.paragraph("The rate climbs as the newest generation fills. Every key added here is new.");
    for (Portrait portrait : portraits) {
      page.chart(charts.rateByPhase(portrait));
    }
  }

  private void addLatency(LabCharts charts, String setting) throws IOException {
    page.heading("Latency" + setting);
    page.paragraph(
        "Single-key calls, due at "
            + count(settings.keysPerSecond())
            + " a second, and counted from when each was due. The far tail includes the machine's"
            + " own pauses. The second chart leaves those out, by taking the median over rotations:"
            + " a peak at its left is the cost of clearing a generation.");
    page.chart(charts.latencyPercentiles());
    page.chart(charts.longestCallByPhase());
  }

  private void addApproximate(List<ApproximateTrial> trials, String setting) {
    page.heading("Approximate mode" + setting);
    page.paragraph("The engine on the cuckoo filter, in the memory that unecho plan gives it.");
    page.table(
        List.of(
            "Rate", "Unique records dropped", "Bits a key", "Slack", "Duplicates passed", "Speed"),
        trials.stream().map(LabPage::row).toList());
  }

  private static List<String> row(ApproximateTrial trial) {
    return List.of(
        percent(trial.targetRate()),
        interval(trial.outcome().falsePositives()),
        number(trial.bitsPerKey()),
        percent(trial.slack()),
        count(trial.outcome().falseNegatives().hits()),
        speed(trial.outcome()));
  }

  private void addEngine(LabCharts charts, List<EngineTrial> trials, String setting)
      throws IOException {
    page.heading("The exact engine's filter" + setting);
    page.paragraph(
        "Here a false positive costs time, not a record: it sends the engine to search a page that"
            + " lacks the key. With no filter, every page is searched. All verdicts were exact.");
    page.chart(charts.engineSpeed());
    page.table(
        List.of("Bits of filter a key", "Pages searched in vain, an event", "Speed"),
        trials.stream()
            .map(
                trial ->
                    List.of(
                        count(trial.filterBits()),
                        number(trial.wastedSearches()),
                        speed(trial.outcome())))
            .toList());
  }
}
