package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Chunk;
import dev.unecho.records.Columns;
import dev.unecho.records.Format;
import dev.unecho.records.OutputFile;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordReader;
import dev.unecho.records.ZstdWindow;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.ParquetSchema;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.layout.Respelling;
import dev.unecho.tables.spill.Scratch;
import dev.unecho.tables.spill.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A file to merge into. It is written anew and replaced in one step, under a lock. */
final class FileTarget implements Target {
  private final Path path;
  private final Job job;
  private final ZstdWindow window;
  private final Scratch scratch;
  private final TargetLock lock;
  private final OutputFile file;
  private boolean changed;

  FileTarget(Path path, Job job, ZstdWindow window, Scratch scratch, Consumer<String> log) {
    this.path = path;
    this.job = job;
    this.window = window;
    this.scratch = scratch;
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw RecordException.usage("--into " + path + " is not a regular file");
    }
    file = OutputFile.create(path);
    try {
      lock =
          new TargetLock(path, () -> log.accept("waiting for another run to finish with " + path));
    } catch (IOException e) {
      file.close();
      throw RecordException.cannot("lock " + path, e);
    }
  }

  @Override
  public Merge prepare(Delta delta, StaleRows stale) throws IOException {
    Format format = Format.ofOutput(path.toString(), delta.format());
    if (format == Format.NDJSON && isUntyped(delta.format())) {
      throw RecordException.usage(
          path
              + " is JSON, where 1 is not \"1\", and CSV cannot say which it means;"
              + " give JSON, or merge into CSV or Parquet");
    }
    if (Files.exists(path) && Files.size(path) > 0) {
      // A separator that was given for the input says nothing about a target with a header.
      Character separator = job.read().header() ? null : job.read().separator();
      var options =
          new ReadOptions(format, separator, job.read().header(), job.read().encoding())
              .withQuotes(format == delta.format() ? job.read().quotes() : null)
              .withZstdWindow(window);
      Inputs stored = new Inputs(List.of(path), options, scratch);
      Layout layout;
      try (RecordReader reader = stored.open(delta.order().fields())) {
        layout = Layout.of(reader);
      }
      if (!Map.of().equals(layout.columns())) {
        return update(stored, layout, delta, stale);
      }
    }
    changed = true;
    if (format == delta.format()) {
      return create(delta.layout(), delta);
    }
    Layout layout = Layout.blank(format).with(delta.columns());
    if (format == Format.NDJSON || isUntyped(delta.format())) {
      return create(layout, delta);
    }
    // The target may spell two of the delta's keys alike, such as 1 and "1". A merge sees that.
    return update(empty(layout, format), layout, delta, stale);
  }

  static boolean isUntyped(Format format) {
    return format == Format.CSV || format == Format.TSV;
  }

  private Inputs empty(Layout layout, Format format) throws IOException {
    Spool table = new Spool(scratch);
    try (table) {
      layout.newWriter(table, scratch).finish();
    }
    var options = new ReadOptions(format, null, true, UTF_8).withZstdWindow(window);
    return new Inputs("the new target", table, options, scratch);
  }

  private Merge create(Layout layout, Delta delta) throws IOException {
    var respelling = new Respelling(delta.layout(), delta.columns().keySet(), layout, null);
    Output<Chunk> output = Output.respelled(file, layout.newWriter(file, scratch), respelling);
    long[] inserted = {0};
    delta
        .rows()
        .forEach(
            (row, chunk, record) -> {
              output.write(record, chunk);
              inserted[0]++;
            });
    output.complete();
    return new Merge(inserted[0], 0, 0, 0, 0);
  }

  private Merge update(Inputs stored, Layout layout, Delta delta, StaleRows stale)
      throws IOException {
    Layout widened = widen(layout, delta);
    ParquetSchema schema = widened.schema();
    Delta typed = schema == null ? delta : delta.storedAs(schema, scratch);
    KeyTypes keys = KeyTypes.of(delta, widened);
    Merge merge = new FileMerge(stored, layout, widened, typed, scratch).run(keys, file, stale);
    changed |= merge.inserted() + merge.updated() > 0;
    return merge;
  }

  /** The target's layout, with the columns that only the delta has. */
  private Layout widen(Layout layout, Delta delta) {
    Map<String, ColumnType> own = layout.columns();
    if (own == null) {
      return layout;
    }
    List<String> gained =
        Columns.gained(List.copyOf(own.keySet()), List.copyOf(delta.columns().keySet()));
    ParquetSchema schema = layout.schema();
    ParquetSchema given = delta.layout().schema();
    if (schema != null && given != null) {
      return Layout.of(schema.nullable().with(given.only(gained)));
    }
    Map<String, ColumnType> added = new LinkedHashMap<>(delta.columns());
    added.keySet().retainAll(new HashSet<>(gained));
    if (schema != null) {
      return Layout.of(schema.nullable()).with(added);
    }
    return added.isEmpty() ? layout : layout.with(added);
  }

  @Override
  public void commit() {
    try {
      if (changed) {
        file.commit();
      }
    } catch (IOException e) {
      throw RecordException.cannot("write " + path, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      file.close();
    }
  }
}
