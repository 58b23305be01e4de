package dev.unecho.records.parquet;

import dev.unecho.records.parquet.ParquetFiles.Group;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Opens the columns of one row group after another. While one group is read, another thread
 * inflates the first pages of the next, if that is small. One thread at a time.
 */
final class Cursors implements AutoCloseable {
  private static final long MAX_AHEAD_BYTES = 16 << 20;
  private static final int MAX_AHEAD_COLUMNS = 256;

  /** A group, and a cursor for each of its primitive columns. An unused one fetches nothing. */
  record Open(Group group, List<ColumnCursor> columns) {}

  private final ParquetFiles files;
  private final ParquetFiles.Cursor groups;
  private Shelf current = new Shelf();
  private Shelf spare = new Shelf();
  private @Nullable ForkJoinTask<Open> ahead;

  Cursors(ParquetFiles files) {
    this.files = files;
    groups = files.new Cursor();
  }

  /** Returns null at the end. The caller is going to read the top-level columns that it names. */
  @Nullable Open next(Set<String> wanted) throws IOException {
    Group group = groups.next();
    if (group == null) {
      return null;
    }
    Open open;
    if (ahead == null) {
      open = current.open(group);
    } else {
      open = ahead.join();
      Shelf filled = spare;
      spare = current;
      current = filled;
    }
    Group following = groups.peek();
    ahead = following == null ? null : spare.openAhead(following, wanted);
    return open;
  }

  /** Passes over a group, in place of all calls to {@link #next}. Returns null at the end. */
  @Nullable Group skip() throws IOException {
    return groups.next();
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.quietlyJoin();
    }
    groups.close();
  }

  /** The buffers of one open group. */
  private final class Shelf {
    private final PageCodec codec = new PageCodec();
    private final List<ColumnCursor.Buffers> buffers = new ArrayList<>();

    Open open(Group group) {
      List<GroupLayout.Part> parts = group.layout().parts();
      ColumnCursor[] columns = new ColumnCursor[parts.size()];
      for (int i = 0; i < columns.length; i++) {
        if (i == buffers.size()) {
          buffers.add(new ColumnCursor.Buffers(files.room()));
        }
        columns[i] = new ColumnCursor(group.file(), parts.get(i), codec, buffers.get(i));
      }
      return new Open(group, List.of(columns));
    }

    @Nullable ForkJoinTask<Open> openAhead(Group group, Set<String> wanted) {
      List<GroupLayout.Part> parts = group.layout().parts();
      List<Integer> read = new ArrayList<>();
      long bytes = 0;
      for (int i = 0; i < parts.size(); i++) {
        if (wanted.contains(parts.get(i).column().getPath()[0])) {
          read.add(i);
          bytes += parts.get(i).inflatedBytes();
        }
      }
      boolean small = bytes <= MAX_AHEAD_BYTES && parts.size() <= MAX_AHEAD_COLUMNS;
      return small ? ForkJoinTask.adapt(() -> fetch(group, read)).fork() : null;
    }

    private Open fetch(Group group, List<Integer> columns) {
      try {
        Open open = open(group);
        for (int column : columns) {
          open.columns().get(column).definition();
        }
        return open;
      } catch (IOException | RuntimeException e) {
        throw group.file().unreadable(e);
      }
    }
  }
}
