package dev.unecho.records.parquet;

import dev.unecho.records.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of a {@link ParquetReader} that are given by number, in ascending order. They are
 * copied from the input a few hundred at a time, column by column. A column that may have very
 * large values goes row by row instead, so that it can end a batch early. One thread at a time.
 */
public final class RowCopier {
  private final Set<String> names;
  private final PageRoom room;
  private final Cursors cursors;
  private final RowGroupWriter output;
  private final int copiedColumns;
  private final List<ColumnCopy> light = new ArrayList<>();
  private final List<ColumnCopy> heavy = new ArrayList<>();
  private final int[][] translations;
  private final Scalar[] added;
  private final long[] rows = new long[RowGroupWriter.MAX_BATCH_ROWS];
  private final int[] places = new int[4 * RowGroupWriter.MAX_BATCH_ROWS];
  private int count;
  private long heavyBytes;
  private ParquetFiles.@Nullable Group group;
  private long groupEnd;

  RowCopier(ParquetFiles files, ParquetSchema schema, OutputStream out) {
    names = Set.copyOf(Shapes.names(files.schema().type()));
    room = files.room();
    cursors = new Cursors(files);
    output = schema.newGroups(out, room.directory());
    copiedColumns = files.schema().type().getColumns().size();
    translations = new int[copiedColumns][0];
    List<ColumnDescriptor> columns = schema.type().getColumns();
    added =
        columns.stream()
            .skip(copiedColumns)
            .map(column -> Scalar.of(column.getPrimitiveType()))
            .toArray(Scalar[]::new);
  }

  /** Writes a row, with a cell for each column that the output has beyond the input's. */
  public void write(long row, Value... cells) throws IOException {
    if (row >= groupEnd || count >= output.batchRows() || heavyBytes > RowGroupWriter.BATCH_BYTES) {
      copyBatch(row >= groupEnd);
      turnTo(row);
    }
    rows[count++] = row;
    copyHeavyColumns(row);
    for (int i = 0; i < added.length; i++) {
      ColumnWriter column = output.columns()[copiedColumns + i];
      column.addPresent(0);
      added[i].storer().store(cells[i].toString(), column);
      column.endRow();
    }
  }

  private void copyHeavyColumns(long row) {
    try {
      for (int i = 0; i < heavy.size(); i++) {
        heavyBytes += heavy.get(i).copyAndWeigh(row);
      }
    } catch (IOException | RuntimeException e) {
      throw Objects.requireNonNull(group).file().unreadable(e);
    }
  }

  private void turnTo(long row) throws IOException {
    while (row >= groupEnd) {
      Cursors.Open next = Objects.requireNonNull(cursors.next(names));
      group = next.group();
      groupEnd = next.group().endRow();
      if (row < groupEnd) {
        enter(next);
      }
    }
  }

  private void enter(Cursors.Open next) {
    light.clear();
    heavy.clear();
    try {
      for (int i = 0; i < copiedColumns; i++) {
        ColumnCursor from = next.columns().get(i);
        List<ColumnCopy> kind = from.isHeavy() ? heavy : light;
        int[] table = translation(i, from.dictionarySize());
        kind.add(new ColumnCopy(from, output.columns()[i], next.group().firstRow(), table));
      }
    } catch (IOException | RuntimeException e) {
      throw next.group().file().unreadable(e);
    }
  }

  /** A column's table of ids, which grows to the size of its dictionary if memory allows. */
  private int[] translation(int column, int size) {
    long more = (long) Integer.BYTES * (size - translations[column].length);
    if (more > 0 && room.takeForIndex(more)) {
      translations[column] = new int[size];
    }
    return translations[column];
  }

  private void copyBatch(boolean lastOfGroup) throws IOException {
    if (group == null) {
      return;
    }
    try {
      for (ColumnCopy copy : light) {
        copy.copy(rows, count, places);
      }
      if (lastOfGroup) {
        finishAll(light);
        finishAll(heavy);
      }
    } catch (IOException | RuntimeException e) {
      throw group.file().unreadable(e);
    }
    output.added(count);
    count = 0;
    heavyBytes = 0;
  }

  private void finishAll(List<ColumnCopy> copies) throws IOException {
    for (ColumnCopy copy : copies) {
      copy.finish(groupEnd);
    }
  }

  /** Completes the output. The stream stays open. */
  public void finish() throws IOException {
    try (cursors) {
      copyBatch(true);
      output.finish();
    }
  }
}
