package dev.unecho.records.parquet;

import java.io.IOException;
import java.util.Arrays;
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
  private final int[] translation;

  private @Nullable ValueDictionary known;

  /** The table is room for translating ids, which is used if it holds the input's dictionary. */
  ColumnCopy(ColumnCursor from, ColumnWriter to, long firstRow, int[] table) {
    this.from = from;
    this.to = to;
    nextRow = firstRow;
    translation = table;
  }

  /**
   * Copies the rows that the first {@code count} numbers name, in ascending order.
   *
   * @param places room to work in
   */
  void copy(long[] rows, int count, int[] places) throws IOException {
    for (int done = 0; done < count; ) {
      int span =
          from.takePlaces(places, (int) Math.min(places.length, rows[count - 1] + 1 - nextRow));
      if (span > 0) {
        int chosen = 0;
        for (; done < count && rows[done] < nextRow + span; done++) {
          places[chosen++] = places[(int) (rows[done] - nextRow)];
        }
        copyPlaces(places, chosen, from.isAllPresent());
        nextRow += span;
      } else {
        copy(rows[done++]);
      }
    }
  }

  private void copyPlaces(int[] places, int count, boolean allPresent) throws IOException {
    ValueDictionary dictionary = to.dictionary();
    if (allPresent && dictionary != null && translates()) {
      for (int i = 0; i < count; i++) {
        places[i] = translate(places[i], dictionary);
      }
      to.addRows(places, count);
    } else {
      for (int i = 0; i < count; i++) {
        copyEntry(places[i]);
      }
    }
    to.endRow();
  }

  private void copyEntry(int place) throws IOException {
    if (place < 0) {
      to.addAbsent(0, ~place);
    } else {
      to.addPresent(0);
      copyValue(place);
    }
  }

  private boolean translates() {
    return from.usesIds() && from.dictionarySize() <= translation.length;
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
        copyValue(from.takePlace());
      } else {
        to.addAbsent(repetition, from.definition());
        from.skip();
      }
      repetition = from.repetition();
    } while (repetition > 0);
    to.endRow();
  }

  private void copyValue(int place) throws IOException {
    ValueDictionary dictionary = to.dictionary();
    if (dictionary != null && translates()) {
      to.putId(translate(place, dictionary));
    } else {
      from.showPlace(place);
      to.put(from.bytes(), from.offset(), from.length());
    }
  }

  private int translate(int id, ValueDictionary dictionary) throws IOException {
    if (dictionary != known) {
      known = dictionary;
      Arrays.fill(translation, 0, from.dictionarySize(), 0);
    }
    if (translation[id] == 0) {
      from.showPlace(id);
      translation[id] = 1 + dictionary.idOf(from.bytes(), from.offset(), from.length());
    }
    return translation[id] - 1;
  }
}
