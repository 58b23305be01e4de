package dev.unecho.records.parquet;

import dev.unecho.records.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows of a {@link ParquetReader} that are given by number, in ascending order. They are
 * copied from the input a few hundred at a time, column by column. One thread at a time.
 */
public final class RowCopier {
  private final List<String> names;
  private final Cursors cursors;
  private final RowGroupWriter output;
  private final ColumnCopy[] copies;
  private final Scalar[] added;
  private final long[] rows = new long[RowGroupWriter.MAX_BATCH_ROWS];
  private int count;
  private ParquetFiles.@Nullable Group group;
  private long groupEnd;

  RowCopier(ParquetFiles files, ParquetSchema schema, OutputStream out) {
    names = Shapes.names(files.schema().type());
    cursors = new Cursors(files);
    output = schema.newGroups(out);
    copies = new ColumnCopy[files.schema().type().getColumns().size()];
    List<ColumnDescriptor> columns = schema.type().getColumns();
    added =
        columns.stream()
            .skip(copies.length)
            .map(column -> Scalar.of(column.getPrimitiveType()))
            .toArray(Scalar[]::new);
  }

  /** Writes a row, with a cell for each column that the output has beyond the input's. */
  public void write(long row, Value... cells) throws IOException {
    if (row >= groupEnd || count >= output.batchRows()) {
      copyBatch(row >= groupEnd);
      turnTo(row);
    }
    rows[count++] = row;
    for (int i = 0; i < added.length; i++) {
      ColumnWriter column = output.columns()[copies.length + i];
      column.addPresent(0);
      added[i].storer().store(cells[i].toString(), column);
      column.endRow();
    }
  }

  private void turnTo(long row) throws IOException {
    while (row >= groupEnd) {
      Cursors.Open next = Objects.requireNonNull(cursors.next(names));
      group = next.group();
      groupEnd = next.group().endRow();
      long firstRow = next.group().firstRow();
      Arrays.setAll(
          copies, i -> new ColumnCopy(next.columns().get(i), output.columns()[i], firstRow));
    }
  }

  private void copyBatch(boolean lastOfGroup) throws IOException {
    if (group == null) {
      return;
    }
    try {
      for (ColumnCopy copy : copies) {
        copy.copy(rows, count);
        if (lastOfGroup) {
          copy.finish(groupEnd);
        }
      }
    } catch (IOException | RuntimeException e) {
      throw group.file().unreadable(e);
    }
    output.added(count);
    count = 0;
  }

  /** Completes the output. The stream stays open. */
  public void finish() throws IOException {
    try (cursors) {
      copyBatch(true);
      output.finish();
    }
  }
}
