package dev.unecho.records.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/**
 * Where the parts of an inflated data page lie. An entry has a value if its definition level is the
 * column's highest.
 *
 * <pre>
 * first version   | length: 4 | repetition levels | length: 4 | definition levels | values |
 * second version  | repetition levels | definition levels | values |     lengths in the header
 * </pre>
 */
record DataPage(int entries, Levels repetitions, Levels definitions, Encoding encoding) {
  /** Levels, or the ids of values in a dictionary. */
  interface Numbers {
    int next() throws IOException;
  }

  /** A column whose highest level is 0 stores none. Old writers packed them without runs. */
  record Levels(int highest, int start, int length, boolean inRuns) {
    int end() {
      return start + length;
    }

    Numbers open(PageBytes page, int entries) throws IOException {
      if (inRuns) {
        return new RunDecoder(BytesUtils.getWidthFromMaxInt(highest), page.stream(start, length));
      }
      ValuesReader packed = new ByteBitPackingValuesReader(highest, Packer.BIG_ENDIAN);
      packed.initFromPage(entries, ByteBufferInputStream.wrap(page.whole(start, length)));
      return packed::readInteger;
    }
  }

  /** A page of any other kind has none. */
  static int entriesOf(PageHeader header) {
    if (header.isSetData_page_header_v2()) {
      return header.getData_page_header_v2().getNum_values();
    }
    return header.isSetData_page_header() ? header.getData_page_header().getNum_values() : 0;
  }

  static DataPage of(PageHeader header, ColumnDescriptor column, PageBytes page) {
    int deepestList = column.getMaxRepetitionLevel();
    int present = column.getMaxDefinitionLevel();
    if (header.isSetData_page_header_v2()) {
      DataPageHeaderV2 second = header.getData_page_header_v2();
      int between = second.getRepetition_levels_byte_length();
      return new DataPage(
          second.getNum_values(),
          new Levels(deepestList, 0, between, true),
          new Levels(present, between, second.getDefinition_levels_byte_length(), true),
          encoding(second.getEncoding()));
    }
    DataPageHeader first = header.getData_page_header();
    int entries = first.getNum_values();
    Encoding listing = encoding(first.getRepetition_level_encoding());
    Encoding defining = encoding(first.getDefinition_level_encoding());
    Levels repetitions = levels(deepestList, listing, page, 0, entries);
    Levels definitions = levels(present, defining, page, repetitions.end(), entries);
    return new DataPage(entries, repetitions, definitions, encoding(first.getEncoding()));
  }

  private static Levels levels(int highest, Encoding stored, PageBytes page, int at, int entries) {
    if (highest == 0) {
      return new Levels(0, at, 0, true);
    }
    if (stored == Encoding.RLE) {
      return new Levels(highest, at + Integer.BYTES, page.intAt(at), true);
    }
    ParquetFile.requireSound(stored.name().equals("BIT_PACKED"));
    int bits = Math.multiplyExact(entries, BytesUtils.getWidthFromMaxInt(highest));
    return new Levels(highest, at, BytesUtils.paddedByteCountFromBits(bits), false);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  int valuesStart() {
    return definitions.end();
  }

  /** The ids of a page that uses a dictionary. Their width comes first, if there are any. */
  Numbers ids(PageBytes page) throws IOException {
    InputStream in = page.stream(valuesStart(), page.length() - valuesStart());
    int bits = in.read();
    return bits == 0 ? () -> 0 : new RunDecoder(Math.max(0, bits), in);
  }

  /** Whether the levels say in one run that no entry lacks its value, as they mostly do. */
  boolean isAllPresent(PageBytes page) throws IOException {
    byte[] run = oneRun(entries, definitions.highest());
    return definitions.highest() == 0
        || (definitions.inRuns()
            && definitions.length() == run.length
            && page.whole(definitions.start(), run.length).equals(ByteBuffer.wrap(run)));
  }

  /** So many levels that are all the highest, as the library's encoder would give them. */
  static byte[] oneRun(int entries, int highest) throws IOException {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    BytesUtils.writeUnsignedVarInt(entries << 1, run);
    BytesUtils.writeIntLittleEndianPaddedOnBitWidth(
        run, highest, BytesUtils.getWidthFromMaxInt(highest));
    return run.toByteArray();
  }

  int countValues(PageBytes page) throws IOException {
    if (isAllPresent(page)) {
      return entries;
    }
    Numbers levels = definitions.open(page, entries);
    int count = 0;
    for (int i = 0; i < entries; i++) {
      count += levels.next() >= definitions.highest() ? 1 : 0;
    }
    return count;
  }
}
