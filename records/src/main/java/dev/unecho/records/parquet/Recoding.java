package dev.unecho.records.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Has the library decode booleans and the rarer encodings, and makes them {@link Plain}. */
final class Recoding {
  private static final int BATCH_BYTES = 64 << 10;

  /** The library unpacks all of a page's deltas at once, into eight bytes each. */
  private static final int MAX_DELTAS = PageRoom.MAX_PIECE_BYTES / Long.BYTES;

  private final ColumnDescriptor column;
  private final Encoding encoding;
  private final PageBytes encoded;
  private final int start;
  private final int length;
  private final int count;

  Recoding(ColumnDescriptor column, DataPage layout, PageBytes page) throws IOException {
    this.column = column;
    encoding = layout.encoding();
    count = layout.countValues(page);
    if (count > MAX_DELTAS && encoding.name().startsWith("DELTA")) {
      throw new IOException(
          "a page in a delta encoding has more than the limit of " + MAX_DELTAS + " values");
    }
    encoded = page;
    start = layout.valuesStart();
    length = page.length() - start;
  }

  void writeTo(PageBytes page) throws IOException {
    if (count == 0) {
      page.begin(0);
      return;
    }
    page.begin(Math.toIntExact(mostPlainBytes()));
    ValuesReader values = open();
    Plain batch = new Plain(column.getPrimitiveType());
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    for (int i = 1; i <= count; i++) {
      switch (type) {
        case BOOLEAN -> batch.add(values.readBoolean() ? 1 : 0);
        case INT32 -> batch.add(values.readInteger());
        case INT64 -> batch.add(values.readLong());
        case FLOAT -> batch.add(Float.floatToRawIntBits(values.readFloat()));
        case DOUBLE -> batch.add(Double.doubleToRawLongBits(values.readDouble()));
        default -> {
          ByteBuffer bytes = values.readBytes().toByteBuffer();
          batch.add(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        }
      }
      if (batch.size() >= BATCH_BYTES || i == count) {
        page.write(batch.bytes(), 0, batch.size());
        batch.clear();
      }
    }
  }

  private long mostPlainBytes() throws IOException {
    int width = Plain.widthOf(column.getPrimitiveType());
    if (width != Plain.VARIABLE) {
      return (long) count * width;
    }
    long bytes = (long) count * Integer.BYTES;
    if (encoding != Encoding.DELTA_BYTE_ARRAY) {
      return bytes + length;
    }
    // These values share their beginnings, so only decoding tells how long they are.
    ValuesReader values = open();
    for (int i = 0; i < count; i++) {
      bytes += values.readBytes().length();
    }
    return bytes;
  }

  private ValuesReader open() throws IOException {
    if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
      return new LengthsThenBytes();
    }
    ValuesReader values = encoding.getValuesReader(column, ValuesType.VALUES);
    values.initFromPage(count, ByteBufferInputStream.wrap(encoded.whole(start, length)));
    return values;
  }

  /** The encoding of DuckDB's largest pages. Only the lengths have to be in one piece. */
  private final class LengthsThenBytes extends ValuesReader {
    private final ValuesReader lengths = new DeltaBinaryPackingValuesReader();
    private int position;

    LengthsThenBytes() throws IOException {
      int most = Math.min(length, BATCH_BYTES + count * (Integer.BYTES + 1));
      ByteBufferInputStream in = ByteBufferInputStream.wrap(encoded.whole(start, most));
      lengths.initFromPage(count, in);
      position = start + Math.toIntExact(in.position());
    }

    @Override
    public Binary readBytes() {
      int size = lengths.readInteger();
      int at = encoded.at(position, size);
      position += size;
      return Binary.fromReusedByteArray(encoded.bytes(), at, size);
    }

    @Override
    public void skip() {
      position += lengths.readInteger();
    }
  }
}
