package dev.unecho.records.parquet;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from one column of one row group to a column of the same type. A value of the input's
 * dictionary is looked at only once, and the output's dictionary gets none that was left out.
 */
final class ColumnCopy {
  private final ColumnCursor from;
  private final ColumnWriter to;
  private long nextRow;

  /** For each id of the input, one more than its id in {@link #known}, or 0. */
  private int[] translation = new int[0];

  private @Nullable ValueDictionary known;

  ColumnCopy(ColumnCursor from, ColumnWriter to, long firstRow) {
    this.from = from;
    this.to = to;
    nextRow = firstRow;
  }

  /** Copies the rows that the first {@code count} numbers name, in ascending order. */
  void copy(long[] rows, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      copy(rows[i]);
    }
  }

  private void copy(long row) throws IOException {
    for (; nextRow < row; nextRow++) {
      skipRow();
    }
    copyRow();
    nextRow++;
  }

  /** Copies one row, and returns by how many bytes the output grew. */
  long copyAndWeigh(long row) throws IOException {
    long before = to.memoryBytes();
    copy(row);
    return to.memoryBytes() - before;
  }

  /** Only the end of a column of lists shows whether its rows were in step. */
  void finish(long endRow) throws IOException {
    for (; from.isInLists() && nextRow < endRow; nextRow++) {
      skipRow();
    }
    from.requireEnd();
  }

  private void skipRow() throws IOException {
    do {
      from.skip();
    } while (from.repetition() > 0);
  }

  private void copyRow() throws IOException {
    int repetition = 0;
    long before = 0;
    long continued = 0;
    do {
      if (repetition > 0) {
        before = continued++ == 0 ? to.memoryBytes() : before;
        Shape.requireWithinLimit(Math.max(continued, to.memoryBytes() - before));
      }
      if (from.isPresent()) {
        to.addPresent(repetition);
        copyValue();
      } else {
        to.addAbsent(repetition, from.definition());
        from.skip();
      }
      repetition = from.repetition();
    } while (repetition > 0);
    to.endRow();
  }

  private void copyValue() throws IOException {
    ValueDictionary dictionary = to.dictionary();
    if (dictionary != null && from.hasId()) {
      to.putId(translate(from.takeId(), dictionary));
    } else {
      from.take();
      to.put(from.bytes(), from.offset(), from.length());
    }
  }

  private int translate(int id, ValueDictionary dictionary) throws IOException {
    if (dictionary != known) {
      known = dictionary;
      translation = new int[from.dictionarySize()];
    }
    if (translation[id] == 0) {
      from.lookUp(id);
      translation[id] = 1 + dictionary.idOf(from.bytes(), from.offset(), from.length());
    }
    return translation[id] - 1;
  }
}
