package dev.unecho.bench;

import dev.unecho.bench.report.Report;
import dev.unecho.bench.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Draws raw files. */
@Command(
    name = "report",
    description = "Draws raw files as report.html, with a summary in headline.md and headline.svg.",
    footer = "%nExample: unecho-bench report before after --out comparison")
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "The runs to draw side by side. Default: results.")
  private List<Path> folders = List.of(Path.of("results"));

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Where the files go. Default: the folder of a single run, else the current one.")
  private @Nullable Path out;

  @Override
  public Integer call() throws IOException {
    boolean alone = folders.size() == 1;
    List<Results> runs = new ArrayList<>();
    for (Path folder : folders) {
      runs.add(Results.read(folder, alone ? "" : nameOf(folder, runs), Suites.names()));
    }
    Path usual = alone ? folders.get(0) : Path.of("");
    Path target = out == null ? usual : out;
    new Report(runs).write(target);
    spec.commandLine().getOut().println("Wrote " + target.resolve("report.html"));
    return 0;
  }

  /** The last part of the path, which is all that a page that is passed on should tell. */
  private static String nameOf(Path folder, List<Results> earlier) {
    String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
    boolean taken = earlier.stream().anyMatch(run -> run.name().equals(name));
    return taken ? name + " " + (earlier.size() + 1) : name;
  }
}
