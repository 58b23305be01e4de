package dev.unecho.records.parquet;

import dev.unecho.records.Compression;
import dev.unecho.records.Input;
import dev.unecho.records.RecordException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parquet inputs as one table, whose rows are numbered from 0. Only the files being read are open.
 * A pipe is first copied to a temporary file, because the footer comes last.
 */
final class ParquetFiles implements AutoCloseable {
  /** An input, its copy if it needed one, and its size when the schema was read. */
  private record Source(Input input, @Nullable FileChannel copy, long bytes) {}

  /** A row group, and the number that its first row has in the table and in its file. */
  record Group(ParquetFile file, GroupLayout layout, long firstRow, long firstInFile) {
    long endRow() {
      return firstRow + layout.rows();
    }
  }

  private final List<Source> sources = new ArrayList<>();
  private final PageRoom room;
  private ParquetSchema schema = ParquetSchema.empty();
  private boolean uniform = true;

  ParquetFiles(List<Input> inputs, Path temporaryDirectory) {
    room = new PageRoom(temporaryDirectory);
    for (Input input : inputs) {
      try {
        add(input);
      } catch (IOException e) {
        room.close();
        throw RecordException.cannot("read " + input.name(), e);
      } catch (RecordException e) {
        room.close();
        throw e;
      }
    }
    room.shareOutAmong(schema.type().getPaths().size());
  }

  private void add(Input input) throws IOException {
    long size = input.size();
    boolean inPlace = size >= 0 && Compression.of(input.name()) == Compression.NONE;
    FileChannel copy = inPlace ? null : copyOf(input);
    Source source = new Source(input, copy, copy == null ? size : copy.size());
    sources.add(source);
    try (ParquetFile file = open(source)) {
      ParquetSchema own = ParquetSchema.of(file);
      uniform &= sources.size() == 1 || own.type().getFields().equals(schema.type().getFields());
      schema = sources.size() == 1 ? own : schema.unite(own, input.name());
    }
  }

  private FileChannel copyOf(Input input) throws IOException {
    FileChannel copy = room.newFile();
    try (InputStream in = Compression.of(input.name()).decompress(input.open())) {
      in.transferTo(Channels.newOutputStream(copy));
    }
    return copy;
  }

  private static ParquetFile open(Source source) throws IOException {
    String name = source.input().name();
    if (source.copy() != null) {
      return new ParquetFile(name, source.copy(), false);
    }
    Path path = Objects.requireNonNull(source.input().path());
    ParquetFile file = new ParquetFile(name, FileChannel.open(path), true);
    if (file.size() != source.bytes()) {
      file.close();
      throw RecordException.failure(name + " changed while it was being read; run again");
    }
    return file;
  }

  ParquetSchema schema() {
    return schema;
  }

  PageRoom room() {
    return room;
  }

  /** Whether every file has exactly the table's schema. */
  boolean isUniform() {
    return uniform;
  }

  long totalBytes() {
    return sources.stream().mapToLong(Source::bytes).sum();
  }

  /** Goes through the row groups once. Each belongs to one thread; several may run at once. */
  final class Cursor implements AutoCloseable {
    private int nextSource;
    private @Nullable ParquetFile file;
    private @Nullable GroupLayout following;
    private long nextRow;
    private long fileStartRow;

    /** Returns null at the end. The group's file is open until the next call. */
    @Nullable Group next() throws IOException {
      while (following == null) {
        close();
        if (nextSource == sources.size()) {
          return null;
        }
        file = open(sources.get(nextSource++));
        following = file.nextGroup();
        fileStartRow = nextRow;
      }
      Group group = Objects.requireNonNull(peek());
      following = group.file().nextGroup();
      nextRow = group.endRow();
      return group;
    }

    /** The group that comes next, if it is in the same file. */
    @Nullable Group peek() {
      return file == null || following == null
          ? null
          : new Group(file, following, nextRow, nextRow - fileStartRow);
    }

    @Override
    public void close() {
      if (file != null) {
        file.close();
        file = null;
      }
    }
  }

  @Override
  public void close() {
    room.close();
  }
}
