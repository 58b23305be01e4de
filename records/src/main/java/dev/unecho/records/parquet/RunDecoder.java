package dev.unecho.records.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Decodes levels, ids or booleans from runs, each of one repeated number or of packed numbers. The
 * library's decoder allocates whatever a run claims, and gives zeros for all that its stream does
 * not have at hand. One thread at a time.
 */
final class RunDecoder implements DataPage.Numbers {
  private static final int GROUP = 8;
  private static final int MAX_GROUPS = 16;

  private final InputStream in;
  private final int bits;
  private final BytePacker packer;
  private final byte[] packed;
  private final int[] numbers = new int[GROUP * MAX_GROUPS];
  private int at;
  private int end;
  private int leftInRun;
  private boolean isPacked;

  RunDecoder(int bits, InputStream in) {
    this.in = in;
    this.bits = bits;
    packer = Packer.LITTLE_ENDIAN.newBytePacker(bits);
    packed = new byte[bits * MAX_GROUPS];
  }

  @Override
  public int next() throws IOException {
    while (at == end) {
      refill();
    }
    return numbers[at++];
  }

  private void refill() throws IOException {
    if (leftInRun == 0) {
      beginRun();
    }
    at = 0;
    if (isPacked) {
      unpack(Math.min(leftInRun, MAX_GROUPS));
    } else {
      end = Math.min(leftInRun, numbers.length);
      leftInRun -= end;
    }
  }

  /** A packed run counts groups, and the other kind numbers. */
  private void beginRun() throws IOException {
    int header = readVarInt(in);
    leftInRun = header >>> 1;
    isPacked = (header & 1) != 0;
    if (!isPacked) {
      int repeated = BytesUtils.readIntLittleEndianPaddedOnBitWidth(in, bits);
      Arrays.fill(numbers, 0, Math.min(leftInRun, numbers.length), repeated);
    }
  }

  /** Some writers leave off the padding of the last group. */
  @SuppressWarnings("deprecation") // The successor takes a buffer, and these bytes are an array.
  private void unpack(int groups) throws IOException {
    int length = in.readNBytes(packed, 0, groups * bits);
    for (int group = 0; group < groups; group++) {
      packer.unpack8Values(packed, group * bits, numbers, group * GROUP);
    }
    boolean whole = length == groups * bits;
    end = whole ? groups * GROUP : length * Byte.SIZE / bits;
    leftInRun = whole ? leftInRun - groups : 0;
  }

  /** The library takes the end of a stream for a byte that says that more follow, for ever. */
  static int readVarInt(InputStream in) throws IOException {
    for (int shift = 0, number = 0; shift < Integer.SIZE; shift += Byte.SIZE - 1) {
      int part = in.read();
      number |= (part & Byte.MAX_VALUE) << shift;
      if (part >= 0 && part <= Byte.MAX_VALUE) {
        return number;
      }
    }
    throw new EOFException("a page is cut short");
  }
}
