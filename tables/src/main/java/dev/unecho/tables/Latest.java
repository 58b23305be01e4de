package dev.unecho.tables;

import dev.unecho.pipeline.Stats;
import dev.unecho.records.Input;
import dev.unecho.records.RecordException;
import dev.unecho.records.ZstdWindow;
import dev.unecho.tables.spill.RowMarks;
import dev.unecho.tables.spill.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the best row of each key.
 *
 * <pre>{@code
 * try (Latest latest = new Latest(job, System.err::println)) {
 *   Report report = latest.run(System.err::println);
 * }
 * }</pre>
 *
 * <p>A fault is a {@link RecordException}, and leaves every output and the target as they were.
 */
public final class Latest implements AutoCloseable {
  private final Job job;
  private final ZstdWindow targetWindow;
  private final Scratch scratch;
  private final Inputs inputs;
  private final long totalBytes;
  private final Meter meter;

  /**
   * Finds the inputs, and reads any pipe among them to its end. The log takes notes for the user.
   */
  public Latest(Job job, Consumer<String> log) {
    this.job = job;
    List<Path> files = Inputs.expand(job.inputs(), job.read(), log);
    job.to().check(files, false);
    Path target = job.into() == null ? null : job.into().file();
    if (target != null) {
      job.to().checkApartFrom(target, "the file of --into");
    }
    scratch = new Scratch(job.memoryBytes(), job.temporaryDirectory());
    ZstdWindow window = zstdWindow(files);
    targetWindow = zstdWindow(target == null ? List.of() : List.of(target));
    // Each reader pays for itself, but these two may be open at once.
    scratch.shareWith(given -> targetWindow.takeFrom(window.takeFrom(given)));
    inputs = new Inputs(files, job.read().withZstdWindow(window), scratch);
    totalBytes = inputs.totalBytes();
    meter = new Meter(totalBytes);
  }

  private ZstdWindow zstdWindow(List<Path> files) {
    return ZstdWindow.allowedFor(files.stream().map(Input::of).toList(), job.memoryBytes());
  }

  /** Returns the size of the inputs. */
  public long totalBytes() {
    return totalBytes;
  }

  /** Returns the share of the work that is done, out of {@link #totalBytes}. Any thread. */
  public long doneBytes() {
    return (long) (meter.share() * totalBytes);
  }

  /** Does the job. It can be called once. */
  public Report run(Consumer<String> log) throws IOException {
    try (Outputs outputs = new Outputs(job, scratch);
        Target target = openTarget(log)) {
      outputs.create();
      Ranking ranking = rank(log);
      RowMarks stale = target == null ? null : new RowMarks(scratch, ranking.scan().rows());
      Merge merge = target == null || stale == null ? null : merge(ranking, target, stale);
      if (outputs.wantRows()) {
        try (Replay replay = new Replay(ranking, job.added())) {
          meter.follow(replay.reader(), Meter.WRITTEN);
          outputs.write(replay, stale);
        }
      }
      Report report = new Report(stats(ranking, merge), merge, scratch.spilledBytes());
      outputs.complete(report);
      if (target != null) {
        target.commit();
      }
      outputs.commit();
      return report;
    }
  }

  private @Nullable Target openTarget(Consumer<String> log) {
    Job.Into into = job.into();
    if (into == null) {
      return null;
    }
    Path file = into.file();
    return file == null
        ? new PostgresTarget(into)
        : new FileTarget(file, job, targetWindow, scratch, log);
  }

  private Ranking rank(Consumer<String> log) throws IOException {
    String cure = job.to().rejects() == null ? "--rejects FILE sets such rows aside" : null;
    boolean standsAlone = job.into() == null && job.added().surrogateKey() == null;
    Ranking ranking =
        Ranking.of(
            inputs,
            new Order(job.key(), job.by(), job.added().file(), Set.of()),
            new Scan.Policy(job.into() != null, cure, standsAlone),
            job.added().rank() != null,
            scratch,
            meter);
    ranking.scan().firstUnkeyed().ifPresent(row -> log.accept(row + "; such rows are all kept"));
    return ranking;
  }

  private Merge merge(Ranking ranking, Target target, RowMarks stale) throws IOException {
    Delta delta = Delta.of(ranking, job.added(), meter);
    if (delta.columns().isEmpty()) {
      return new Merge(0, 0, 0, 0, 0);
    }
    RowMarks.Writer marks = stale.newWriter();
    Merge merge = target.prepare(delta, row -> marks.set(row, 1));
    marks.close();
    return merge;
  }

  private Stats stats(Ranking ranking, @Nullable Merge merge) {
    Scan scan = ranking.scan();
    long beaten = job.added().rank() == null ? ranking.ranks().count() : 0;
    long duplicates = beaten + (merge == null ? 0 : merge.stale());
    long passed = scan.rows() - duplicates - scan.unreadable();
    return new Stats(passed, duplicates, scan.unreadable(), scan.unkeyed(), scan.unreadable(), 0);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
