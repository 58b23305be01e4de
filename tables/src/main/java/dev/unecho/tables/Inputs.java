package dev.unecho.tables;

import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.Input;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordReader;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.tables.spill.Scratch;
import dev.unecho.tables.spill.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inputs that can be read again and again. What comes through a pipe is kept for that. */
final class Inputs {
  private static final int MAX_DEPTH = 64;

  /** A file and how it stood at first, or a pipe and its bytes. */
  private record Source(Input input, List<?> stamp, @Nullable Spool piped) {}

  private final ReadOptions options;
  private final Scratch scratch;
  private final List<Source> sources = new ArrayList<>();

  Inputs(List<Path> files, ReadOptions options, Scratch scratch) {
    this.options = options;
    this.scratch = scratch;
    List<Input> inputs = Input.all(files);
    // A missing file is better told of before a pipe has been drained.
    inputs.forEach(Input::size);
    for (Input input : inputs) {
      sources.add(
          new Source(input, stamp(input), input.isRegularFile() ? null : keep(input, scratch)));
    }
  }

  /** One table that was written to the scratch space. */
  Inputs(String name, Spool table, ReadOptions options, Scratch scratch) {
    this.scratch = scratch;
    this.options = options;
    sources.add(new Source(Input.of(name, table.newStream()), List.of(), table));
  }

  /** Replaces each directory by the tables in and under it, in path order. */
  static List<Path> expand(List<Path> paths, ReadOptions options, Consumer<String> log) {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      if (!Files.isDirectory(path)) {
        files.add(path);
        continue;
      }
      List<Path> found = list(path, MAX_DEPTH);
      List<Path> named =
          found.stream().filter(f -> Format.ofFileName(f.toString()) != null).toList();
      List<Path> tables = options.format() != null || named.isEmpty() ? found : named;
      if (tables.isEmpty()) {
        throw RecordException.failure(path + " holds no files");
      }
      found.stream()
          .filter(file -> tables != found && Format.ofFileName(file.toString()) == null)
          .findFirst()
          .ifPresent(file -> log.accept(file + " and any like it are skipped; --format takes all"));
      files.addAll(tables);
    }
    return files;
  }

  /** Leaves out what Spark and its kin do: names that start with a dot or an underscore. */
  private static List<Path> list(Path directory, int depth) {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(directory)) {
      for (Path entry : entries.toList()) {
        if (entry.getFileName().toString().matches("(?s)[._].*")) {
          continue;
        }
        if (!Files.isDirectory(entry)) {
          files.add(entry);
        } else if (depth > 0) {
          files.addAll(list(entry, depth - 1));
        } else {
          throw RecordException.failure(entry + " is nested too deep; look for a loop of links");
        }
      }
    } catch (IOException e) {
      throw RecordException.cannot("list " + directory, e);
    }
    files.sort(Comparator.naturalOrder());
    return files;
  }

  private static Spool keep(Input pipe, Scratch scratch) {
    try (InputStream in = pipe.open();
        Spool spool = new Spool(scratch)) {
      in.transferTo(spool);
      return spool;
    } catch (IOException e) {
      throw RecordException.cannot("read " + pipe.name(), e);
    }
  }

  private static List<?> stamp(Input input) {
    Path path = input.path();
    if (path == null || !input.isRegularFile()) {
      return List.of();
    }
    try {
      var file = Files.readAttributes(path, BasicFileAttributes.class);
      return Arrays.asList(file.fileKey(), file.size(), file.lastModifiedTime());
    } catch (IOException e) {
      throw RecordException.cannot("read " + input.name(), e);
    }
  }

  RecordReader open(Fields fields) {
    requireUnchanged();
    List<Input> inputs = new ArrayList<>();
    for (Source source : sources) {
      Spool piped = source.piped();
      inputs.add(
          piped == null ? source.input() : Input.of(source.input().name(), piped.newStream()));
    }
    RecordReader reader =
        options.formatOf(inputs, fields) == Format.PARQUET
            ? new ParquetReader(inputs, fields, scratch.directory())
            : RecordReader.open(inputs, options, fields);
    try {
      scratch.shareWith(reader::memoryLeftOf);
      return reader;
    } catch (RecordException e) {
      reader.close();
      throw e;
    }
  }

  /** Marks are by row number, so on other rows they would be wrong. */
  void requireUnchanged() {
    for (Source source : sources) {
      if (!source.stamp().equals(stamp(source.input()))) {
        throw RecordException.failure(
            source.input().name() + " changed while it was being read; run again once it is whole");
      }
    }
  }

  long totalBytes() {
    return sources.stream()
        .mapToLong(source -> source.piped() == null ? source.input().size() : source.piped().size())
        .sum();
  }

  /** The path, as it was given, of the input that a chunk names as its source. */
  static String pathOf(String source) {
    return source.equals(Input.STANDARD_INPUT) ? "-" : source;
  }
}
