package dev.unecho.records.parquet;

import static dev.unecho.records.parquet.ParquetFile.requireSound;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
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

  private static final int MAX_BLOCK_DELTAS = 1 << 20;

  private final ColumnDescriptor column;
  private final Encoding encoding;
  private final PageBytes encoded;
  private final int start;
  private final int length;
  private final int width;
  private final int entries;
  private final int count;
  private int position;

  Recoding(ColumnDescriptor column, DataPage layout, PageBytes page) throws IOException {
    this.column = column;
    encoding = layout.encoding();
    width = Plain.widthOf(column.getPrimitiveType());
    entries = layout.entries();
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
          requireSound(width == Plain.VARIABLE || bytes.remaining() == width);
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
    long text = encoding == Encoding.DELTA_BYTE_ARRAY ? sumOfSharingValues() : length;
    return width == Plain.VARIABLE ? (long) count * Integer.BYTES + text : (long) count * width;
  }

  /** Each value is some of the one before, then bytes of its own. The library checks neither. */
  private long sumOfSharingValues() throws IOException {
    position = start;
    ValuesReader shared = nextLengths();
    ValuesReader own = nextLengths();
    long sum = 0;
    for (int i = 0, size = 0; i < count; i++) {
      size = Objects.checkIndex(shared.readInteger(), size + 1);
      size += Objects.checkIndex(own.readInteger(), length);
      sum += size;
    }
    return sum;
  }

  private ValuesReader open() throws IOException {
    position = start;
    return switch (encoding) {
      case DELTA_BINARY_PACKED -> nextDeltas(length);
      case DELTA_LENGTH_BYTE_ARRAY -> new LengthsThenBytes();
      case RLE -> new BooleanRuns();
      default -> {
        // Plain values come here only if they are bits, and the library would make up the missing.
        requireSound(encoding != Encoding.PLAIN || count <= (long) length * Byte.SIZE);
        ValuesReader values = encoding.getValuesReader(column, ValuesType.VALUES);
        values.initFromPage(count, ByteBufferInputStream.wrap(encoded.whole(start, length)));
        yield values;
      }
    };
  }

  private ValuesReader nextLengths() throws IOException {
    int left = encoded.length() - position;
    return nextDeltas(Math.min(left, BATCH_BYTES + count * (Integer.BYTES + 1)));
  }

  /** Checks the sizes that deltas open with, since the library allocates whatever they say. */
  private ValuesReader nextDeltas(int mostBytes) throws IOException {
    InputStream sizes = encoded.stream(position, mostBytes);
    int inBlock = Objects.checkIndex(RunDecoder.readVarInt(sizes), MAX_BLOCK_DELTAS + 1);
    int partsOfBlock = RunDecoder.readVarInt(sizes);
    requireSound(partsOfBlock > 0 && partsOfBlock <= inBlock);
    Objects.checkIndex(RunDecoder.readVarInt(sizes), Math.min(entries, MAX_DELTAS) + 1);
    ByteBufferInputStream in = ByteBufferInputStream.wrap(encoded.whole(position, mostBytes));
    ValuesReader deltas = new DeltaBinaryPackingValuesReader();
    deltas.initFromPage(count, in);
    position += Math.toIntExact(in.position());
    return deltas;
  }

  /** The encoding of DuckDB's largest pages. Only the lengths have to be in one piece. */
  private final class LengthsThenBytes extends ValuesReader {
    private final ValuesReader lengths;

    LengthsThenBytes() throws IOException {
      lengths = nextLengths();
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

  private final class BooleanRuns extends ValuesReader {
    private final RunDecoder runs;

    BooleanRuns() throws IOException {
      runs = new RunDecoder(1, encoded.stream(start + Integer.BYTES, encoded.intAt(start)));
    }

    @Override
    public boolean readBoolean() {
      try {
        return runs.next() != 0;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void skip() {
      readBoolean();
    }
  }
}
