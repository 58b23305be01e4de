package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Chunk;
import dev.unecho.records.Format;
import dev.unecho.records.OutputFile;
import dev.unecho.records.RecordException;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.layout.Respelling;
import dev.unecho.tables.spill.RowMarks;
import dev.unecho.tables.spill.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one run. They appear together on {@link #commit}, or not at all. */
final class Outputs implements AutoCloseable {
  private final Job job;
  private final Scratch scratch;
  private final List<OutputFile> files = new ArrayList<>();
  private @Nullable OutputFile winners;
  private @Nullable OutputFile losers;
  private @Nullable OutputFile rejects;
  private @Nullable OutputFile stats;

  Outputs(Job job, Scratch scratch) {
    this.scratch = scratch;
    this.job = job;
  }

  /** Comes before the reading, so that a file that cannot be written is told of at once. */
  void create() {
    stats = create(job.to().stats());
    rejects = create(job.to().rejects());
    losers = create(job.to().duplicates());
    winners = create(job.into() != null && job.to().printsRecords() ? null : job.to().out());
  }

  private @Nullable OutputFile create(@Nullable Path path) {
    if (path == null) {
      return null;
    }
    files.add(OutputFile.create(path));
    return files.get(files.size() - 1);
  }

  boolean wantRows() {
    return winners != null || losers != null || rejects != null;
  }

  /** Sends each row to its output. Winners that are marked as stale go with the losers. */
  void write(Replay replay, @Nullable RowMarks stale) throws IOException {
    Routes routes = new Routes(job.added().rank() != null, stale);
    if (replay.reader() instanceof ParquetReader parquet
        && parquet.canCopy()
        && files.stream()
            .allMatch(file -> file == stats || formatOf(file, replay) == Format.PARQUET)) {
      copyColumns(replay, parquet, routes);
    } else {
      writeRows(replay, routes);
    }
  }

  /** Says which of the winners, the losers and the rejects a row is among. */
  private static final class Routes {
    private final boolean keepsAll;
    private final RowMarks.@Nullable Reader stale;

    Routes(boolean keepsAll, @Nullable RowMarks stale) {
      this.keepsAll = keepsAll;
      this.stale = stale == null ? null : stale.newReader();
    }

    <T> @Nullable T pick(
        long row, long rank, @Nullable T winner, @Nullable T loser, @Nullable T rejected)
        throws IOException {
      if (rank == Replay.UNREADABLE) {
        return rejected;
      }
      return (keepsAll || rank == 1) && (stale == null || stale.get(row) == 0) ? winner : loser;
    }
  }

  private void writeRows(Replay replay, Routes routes) throws IOException {
    Output<Chunk> first = open(winners, replay);
    Output<Chunk> beaten = open(losers, replay);
    Output<Chunk> unreadable = openRejects(replay);
    Format input = replay.reader().format();
    boolean converts =
        files.stream().anyMatch(file -> file != stats && formatOf(file, replay) != input);
    replay.run(
        converts,
        (row, rank, chunk, record) -> {
          Output<Chunk> output = routes.pick(row, rank, first, beaten, unreadable);
          if (output != null) {
            output.write(record, chunk);
          }
        });
    Stream.of(first, beaten, unreadable).filter(Objects::nonNull).forEach(Output::complete);
  }

  private void copyColumns(Replay replay, ParquetReader parquet, Routes routes) throws IOException {
    ParquetSchema extended = Objects.requireNonNull(replay.layout().schema());
    Output<Value[]> first = openCopy(winners, parquet, extended);
    Output<Value[]> beaten = openCopy(losers, parquet, extended);
    Output<Value[]> unreadable = openCopy(rejects, parquet, parquet.schema());
    replay.runByNumber(
        parquet,
        (row, rank, cells) -> {
          Output<Value[]> output = routes.pick(row, rank, first, beaten, unreadable);
          if (output != null) {
            output.write(row, cells);
          }
        });
    Stream.of(first, beaten, unreadable).filter(Objects::nonNull).forEach(Output::complete);
  }

  private static @Nullable Output<Value[]> openCopy(
      @Nullable OutputFile file, ParquetReader input, ParquetSchema schema) {
    return file == null ? null : Output.copied(file, input.newCopier(schema, file));
  }

  /** Text is copied in its own format, whatever the file is called. */
  private static Format formatOf(OutputFile file, Replay replay) {
    Format input = replay.reader().format();
    Format named = Format.ofOutput(file.name(), input);
    return input == Format.PARQUET || named == Format.PARQUET ? named : input;
  }

  private @Nullable Output<Chunk> open(@Nullable OutputFile file, Replay replay)
      throws IOException {
    if (file == null) {
      return null;
    }
    Layout from = replay.layout();
    Format format = formatOf(file, replay);
    if (format == replay.reader().format()) {
      return open(file, from, Set.of(), from);
    }
    Map<String, ColumnType> columns = replay.columns(Long.MAX_VALUE);
    if (columns.isEmpty()) {
      throw RecordException.failure("the input is empty, so " + file.name() + " has no columns");
    }
    return open(file, from, columns.keySet(), Layout.blank(format).with(columns));
  }

  /** An unreadable row of text has no cells, so it stays as it is. */
  private @Nullable Output<Chunk> openRejects(Replay replay) {
    if (rejects == null) {
      return null;
    }
    Layout from = Layout.of(replay.reader());
    Map<String, ColumnType> columns = from.columns();
    Format format = formatOf(rejects, replay);
    if (columns == null || from.schema() == null || format == Format.PARQUET) {
      return open(rejects, from, Set.of(), from);
    }
    return open(rejects, from, columns.keySet(), Layout.blank(format).with(columns));
  }

  private Output<Chunk> open(OutputFile file, Layout from, Set<String> columns, Layout to) {
    var respelling = new Respelling(from, columns, to, job.key().timeFormat());
    return Output.respelled(file, to.newWriter(file, scratch), respelling);
  }

  /** Writes the totals. A full disk shows by now, before anything is replaced. */
  void complete(Report report) {
    try {
      if (stats != null) {
        stats.write((report.toJson() + "\n").getBytes(UTF_8));
        stats.complete();
      }
    } catch (IOException e) {
      throw RecordException.cannot("write " + job.to().stats(), e);
    }
  }

  /** The main output comes last, so that whoever waits for it finds the others too. */
  void commit() {
    for (OutputFile file : files) {
      try {
        file.commit();
      } catch (IOException e) {
        throw RecordException.cannot("write " + file.name(), e);
      }
    }
  }

  @Override
  public void close() {
    files.forEach(OutputFile::close);
  }
}
