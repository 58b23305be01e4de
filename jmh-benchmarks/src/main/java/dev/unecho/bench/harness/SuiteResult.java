package dev.unecho.bench.harness;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One raw file: all that a suite measured, and how.
 *
 * @param command what repeats the suite
 * @param steps the commands that the suite ran, and its peers' versions
 * @param busyPercent how busy the machine was just before the suite
 * @param seconds how long the suite took
 */
public record SuiteResult(
    String suite,
    String command,
    String date,
    Machine machine,
    int busyPercent,
    long seconds,
    List<String> steps,
    List<Comparison> comparisons) {
  private static final int QUIET_PERCENT = 40;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  /** What should make a reader doubt the figures, as sentences. */
  public List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    if (busyPercent > QUIET_PERCENT) {
      doubts.add("The machine was " + busyPercent + "% busy with other work beforehand.");
    }
    if (command.contains("--quick")) {
      doubts.add("With --quick, the data fits in cache and the JVMs are barely warm.");
    }
    return doubts;
  }

  /** Where a folder keeps a suite's raw file. */
  public static Path file(Path folder, String suite) {
    return folder.resolve(suite + ".json");
  }

  /** Reads a raw file. */
  public static SuiteResult read(Path file) throws IOException {
    try {
      return JSON.readValue(file.toFile(), SuiteResult.class);
    } catch (JacksonException e) {
      throw new IOException(file + " is no result of 'unecho-bench run': run its suite again", e);
    }
  }

  /** Replaces this suite's raw file in a folder. */
  public void write(Path folder) throws IOException {
    Files.createDirectories(folder);
    String text = JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this);
    Files.writeString(file(folder, suite), text + "\n");
  }
}
