package dev.unecho.records.parquet;

import static dev.unecho.records.parquet.ParquetFile.requireSound;

import dev.unecho.records.Limits;
import dev.unecho.records.parquet.DataPage.Numbers;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Goes through the entries of one column of one row group. A value is seen where it lies in its
 * page, as {@link Plain} has it, until the cursor is next used. One thread at a time.
 */
final class ColumnCursor {
  /** Room for one column's pages. It outlives the row group. */
  record Buffers(DictionaryIndex index, PageBytes dictionary, PageBytes page, PageBytes recoded) {
    Buffers(PageRoom room) {
      this(
          new DictionaryIndex(room), new PageBytes(room), new PageBytes(room), new PageBytes(room));
    }
  }

  private static final int HEAVY_BYTES = 16 << 20;

  private final ColumnDescriptor column;
  private final ColumnPages pages;
  private final Buffers buffers;
  private final int width;
  private final int presentLevel;
  private final boolean repeats;

  private long mostBatchBytes;
  private int dictionarySize;
  private boolean inLists;
  private long entriesInLaterPages;
  private int entriesInPage;
  private Numbers repetitions = () -> 0;
  private Numbers definitions = () -> 0;
  private Numbers ids = () -> 0;
  private boolean allPresent;
  private boolean hasIds;
  private PageBytes values;
  private int position;

  private boolean onEntry;
  private int repetition;
  private int definition;
  private byte[] bytes = new byte[0];
  private int offset;
  private int length;

  ColumnCursor(ParquetFile file, GroupLayout.Part part, PageCodec codec, Buffers buffers) {
    this.buffers = buffers;
    column = part.column();
    pages = new ColumnPages(file, part, codec);
    width = Plain.widthOf(column.getPrimitiveType());
    presentLevel = column.getMaxDefinitionLevel();
    repeats = column.getMaxRepetitionLevel() > 0;
    entriesInLaterPages = part.entries();
    mostBatchBytes = repeats || width == Plain.VARIABLE ? part.inflatedBytes() : 0;
    values = buffers.page();
  }

  /** Whether one batch of rows could be very large. Call it before the first row is read. */
  boolean isHeavy() throws IOException {
    // This fetches the dictionary, whose longest value might be in every row.
    definition();
    return mostBatchBytes > HEAVY_BYTES;
  }

  /** The definition level of the next entry. */
  int definition() throws IOException {
    if (!onEntry) {
      readLevels();
    }
    return definition;
  }

  /** The repetition level of the next entry: 0 if it starts a row, or if there is none. */
  int repetition() throws IOException {
    if (repeats && !onEntry && entriesInPage + entriesInLaterPages > 0) {
      readLevels();
    }
    return onEntry ? repetition : 0;
  }

  boolean isPresent() throws IOException {
    return definition() >= presentLevel;
  }

  /** Moves past the next entry. */
  void skip() throws IOException {
    if (isPresent()) {
      nextPlace();
    }
    onEntry = false;
  }

  private int nextPlace() throws IOException {
    if (hasIds) {
      return Objects.checkIndex(ids.next(), dictionarySize);
    }
    int place = position;
    position = values.endOfValue(place, width);
    return place;
  }

  /** Moves past the next entry, which must have a value, and shows that. */
  void take() throws IOException {
    showPlace(takePlace());
  }

  /** As {@link #take}, but returns the value's place: its id if the page {@link #usesIds}. */
  int takePlace() throws IOException {
    requireSound(isPresent());
    onEntry = false;
    return nextPlace();
  }

  /**
   * Moves past some rows of the current page, and notes the place of each, or {@code ~definition}
   * if it has no value.
   *
   * @return how many; none in a column of lists, within an entry, or at the end of a page
   */
  int takePlaces(int[] places, int most) throws IOException {
    int count = repeats || onEntry ? 0 : Math.min(most, entriesInPage);
    entriesInPage -= count;
    for (int i = 0; i < count; i++) {
      int level = nextDefinition();
      places[i] = level < presentLevel ? ~level : nextPlace();
    }
    return count;
  }

  /** Whether each entry of the current page has a value. */
  boolean isAllPresent() {
    return allPresent;
  }

  boolean usesIds() {
    return hasIds;
  }

  /** Shows a value of the current page. */
  void showPlace(int place) throws IOException {
    if (hasIds) {
      int at = width == Plain.VARIABLE ? buffers.index().positionOf(place) : place * width;
      show(buffers.dictionary(), at);
    } else {
      show(values, place);
    }
  }

  /** Whether it has begun on a column of lists, whose entries do not tell how many rows it has. */
  boolean isInLists() {
    return inLists;
  }

  /** Call it after the group's last row. Entries left over mean that rows were out of step. */
  void requireEnd() {
    requireSound(!inLists || (!onEntry && entriesInPage + entriesInLaterPages == 0));
  }

  int dictionarySize() {
    return dictionarySize;
  }

  private void show(PageBytes page, int at) throws IOException {
    int start = width == Plain.VARIABLE ? at + Integer.BYTES : at;
    length = width == Plain.VARIABLE ? page.intAt(at) : width;
    if (length > Limits.RECORD_BYTES && length <= page.length()) {
      throw new IOException(
          "a value of column %s is larger than the limit of %d MiB"
              .formatted(name(), Limits.RECORD_BYTES >> 20));
    }
    offset = page.at(start, length);
    if (bytes != page.bytes()) {
      bytes = page.bytes();
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int offset() {
    return offset;
  }

  int length() {
    return length;
  }

  int asInt() {
    return Plain.intAt(bytes, offset);
  }

  long asLong() {
    return Plain.longAt(bytes, offset);
  }

  private String name() {
    return String.join(".", column.getPath());
  }

  private void readLevels() throws IOException {
    while (entriesInPage <= 0) {
      readPage();
    }
    entriesInPage--;
    if (repeats) {
      repetition = Objects.checkIndex(repetitions.next(), column.getMaxRepetitionLevel() + 1);
      requireSound(inLists || repetition == 0);
      inLists = true;
    }
    definition = nextDefinition();
    onEntry = true;
  }

  private int nextDefinition() throws IOException {
    return allPresent ? presentLevel : Objects.checkIndex(definitions.next(), presentLevel + 1);
  }

  private void readPage() throws IOException {
    if (entriesInLaterPages <= 0) {
      throw new IOException("column " + name() + " ends too early");
    }
    PageHeader header = pages.readHeader();
    if (header.isSetDictionary_page_header()) {
      pages.readBody(header, buffers.dictionary());
      index(buffers.dictionary(), header.getDictionary_page_header().getNum_values());
      return;
    }
    pages.readBody(header, buffers.page());
    int entries = DataPage.entriesOf(header);
    requireSound(entries >= 0 && entries <= entriesInLaterPages);
    if (entries > 0) {
      enter(DataPage.of(header, column, buffers.page()), buffers.page());
    }
  }

  private void index(PageBytes dictionary, int size) {
    requireSound(dictionarySize == 0 && !isBoolean());
    int leastBytes = width == Plain.VARIABLE ? Integer.BYTES : width;
    dictionarySize = Objects.checkIndex(size, dictionary.length() / leastBytes + 1);
    if (width == Plain.VARIABLE) {
      long longest = buffers.index().rebuild(dictionary, size);
      mostBatchBytes = Math.max(mostBatchBytes, RowGroupWriter.MAX_BATCH_ROWS * longest);
    }
  }

  private boolean isBoolean() {
    return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN;
  }

  private void enter(DataPage layout, PageBytes page) throws IOException {
    entriesInPage = layout.entries();
    entriesInLaterPages -= layout.entries();
    allPresent = layout.isAllPresent(page);
    repetitions = repeats ? layout.repetitions().open(page, layout.entries()) : repetitions;
    definitions = allPresent ? definitions : layout.definitions().open(page, layout.entries());
    hasIds = layout.encoding().usesDictionary();
    if (hasIds) {
      ids = layout.ids(page);
    } else if (layout.encoding() == Encoding.PLAIN && !isBoolean()) {
      values = page;
      position = layout.valuesStart();
    } else {
      values = buffers.recoded();
      position = 0;
      new Recoding(column, layout, page).writeTo(values);
    }
  }
}
