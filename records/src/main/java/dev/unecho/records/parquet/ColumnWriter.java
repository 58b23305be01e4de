package dev.unecho.records.parquet;

import dev.unecho.records.parquet.PageDraft.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One column's share of the row group that is being gathered. Values go into a dictionary, unless
 * the first page shows that few repeat, and until the dictionary is full. One thread.
 */
final class ColumnWriter {
  private static final int FULL_DICTIONARY_BYTES = 1 << 20;
  private static final double MAX_DISTINCT_SHARE = 0.85;
  private static final double MAX_DEFLATED_SHARE = 0.875;
  private static final int PAGES_PER_TRIAL = 16;
  private static final int GROUPS_PER_TRIAL = 8;

  /** The first version of the format, which every reader knows, names a dictionary so. */
  @SuppressWarnings("deprecation")
  private static final Encoding IDS = Encoding.PLAIN_DICTIONARY;

  private final ColumnDescriptor column;
  private final CompressionCodecName codec;
  private final int presentLevel;
  private final int width;
  private final byte[] word = new byte[2 * Long.BYTES];
  private final List<Page> pages = new ArrayList<>();
  private PageDraft draft;
  private ValueDictionary dictionary;
  private boolean usesDictionary;

  /** In a wide table a group is one page, so trying a dictionary in each would cost most. */
  private int groupsWithoutDictionary;

  private long pageBytes;

  ColumnWriter(ColumnDescriptor column, CompressionCodecName codec) {
    this.column = column;
    this.codec = codec;
    presentLevel = column.getMaxDefinitionLevel();
    width = Plain.widthOf(column.getPrimitiveType());
    begin();
  }

  private void begin() {
    draft = new PageDraft(column);
    dictionary = new ValueDictionary(column.getPrimitiveType());
    groupsWithoutDictionary = Math.max(0, groupsWithoutDictionary - 1);
    usesDictionary =
        groupsWithoutDictionary == 0
            && column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN;
    pages.clear();
    pageBytes = 0;
  }

  /** Adds an entry without a value. */
  void addAbsent(int repetition, int definition) throws IOException {
    draft.addEntry(repetition, definition);
  }

  /** Adds an entry whose value the caller is to put next. */
  void addPresent(int repetition) throws IOException {
    draft.addEntry(repetition, presentLevel);
  }

  void put(byte[] bytes, int offset, int length) {
    if (usesDictionary) {
      draft.addId(dictionary.idOf(bytes, offset, length));
    } else {
      draft.values().add(bytes, offset, length);
    }
  }

  void put(byte[] bytes) {
    put(bytes, 0, bytes.length);
  }

  /** Puts a number or a boolean by its bits. */
  void put(long bits) {
    Plain.putLong(word, 0, bits);
    put(word, 0, width);
  }

  /** The dictionary that {@link #putId} refers to until the row ends, if one is in use. */
  @Nullable ValueDictionary dictionary() {
    return usesDictionary ? dictionary : null;
  }

  void putId(int id) {
    draft.addId(id);
  }

  /** Adds rows of one value each, by the first {@code count} of these ids. */
  void addRows(int[] ids, int count) throws IOException {
    draft.addRows(ids, count);
  }

  void endRow() throws IOException {
    if (draft.isFull() || (usesDictionary && isDictionaryFull())) {
      endPage();
    }
  }

  private boolean isDictionaryFull() {
    return dictionary.values().size() > FULL_DICTIONARY_BYTES;
  }

  private void endPage() throws IOException {
    if (usesDictionary
        && pages.isEmpty()
        && dictionary.values().size() >= MAX_DISTINCT_SHARE * draft.spelledBytes(dictionary)) {
      groupsWithoutDictionary = draft.isFull() || dictionary.size() == 0 ? 0 : GROUPS_PER_TRIAL;
      draft.spellOut(dictionary);
      dictionary = new ValueDictionary(column.getPrimitiveType());
      usesDictionary = false;
    }
    Page page = draft.seal(dictionary(), deflation());
    pages.add(page);
    pageBytes += page.length();
    usesDictionary &= !isDictionaryFull();
  }

  /**
   * Snappy is chosen for speed, yet is slowest on what it cannot shrink, such as random ids. So
   * every few pages are a trial, and those after one that saved little are stored as they are.
   */
  private UnaryOperator<byte[]> deflation() {
    int sinceTrial = pages.size() % PAGES_PER_TRIAL;
    if (codec != CompressionCodecName.SNAPPY || sinceTrial == 0) {
      return bytes -> PageCodec.deflate(codec, bytes);
    }
    Page trial = pages.get(pages.size() - sinceTrial);
    boolean worthwhile = trial.deflated().join().length < MAX_DEFLATED_SHARE * trial.length();
    return worthwhile ? bytes -> PageCodec.deflate(codec, bytes) : PageCodec::storeAsSnappy;
  }

  long memoryBytes() {
    return pageBytes + draft.memoryBytes() + dictionary.memoryBytes();
  }

  /** Writes this column's part of the group, and begins the next. */
  void moveTo(ParquetFileWriter file) throws IOException {
    if (!draft.isEmpty()) {
      endPage();
    }
    file.startColumn(column, pages.stream().mapToLong(Page::entries).sum(), codec);
    if (dictionary.size() > 0) {
      byte[] values = Arrays.copyOf(dictionary.values().bytes(), dictionary.values().size());
      BytesInput deflated = BytesInput.from(PageCodec.deflate(codec, values));
      file.writeDictionaryPage(new DictionaryPage(deflated, values.length, dictionary.size(), IDS));
    }
    for (Page page : pages) {
      file.writeDataPage(
          page.entries(),
          page.length(),
          BytesInput.from(page.deflated().join()),
          page.statistics(),
          page.rows(),
          Encoding.RLE,
          Encoding.RLE,
          page.hasIds() ? IDS : Encoding.PLAIN);
    }
    file.endColumn();
    begin();
  }
}
