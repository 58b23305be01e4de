package dev.unecho.records.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Inflates a block of Snappy or LZ4 from one stream to another. The libraries want both sides whole
 * in memory, and a page may have hundreds of megabytes. One thread.
 *
 * <p>Both formats alternate literal bytes with copies of earlier output. LZ4 cannot reach back more
 * than 64 KiB, and Snappy's writers do not.
 */
final class SlidingInflater {
  private static final int HISTORY_BYTES = 64 << 10;
  private static final int SNAPPY_SHORT_LITERAL = 60;
  private static final int LZ4_LONG = 15;
  private static final int MIN_COPY_BYTES = 4;

  private final InputStream in;
  private final OutputStream out;
  private final byte[] input = new byte[HISTORY_BYTES];
  private final byte[] output = new byte[4 * HISTORY_BYTES];
  private int inputAt;
  private int inputEnd;
  private int written;
  private int outputEnd;

  SlidingInflater(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  void inflateSnappy() throws IOException {
    // The block opens with its length, which the page's header has given already.
    boolean inLength = true;
    while (inLength) {
      inLength = next() > Byte.MAX_VALUE;
    }
    while (hasInput()) {
      int tag = next();
      int size = tag >> 2;
      switch (tag & 3) {
        case 0 ->
            literal(
                1 + (size < SNAPPY_SHORT_LITERAL ? size : number(size - SNAPPY_SHORT_LITERAL + 1)));
        case 1 -> copy(((size >> 3) << Byte.SIZE) | next(), MIN_COPY_BYTES + (size & 7));
        case 2 -> copy(number(Short.BYTES), size + 1);
        default -> copy(number(Integer.BYTES), size + 1);
      }
    }
    flush();
  }

  void inflateLz4() throws IOException {
    while (hasInput()) {
      int token = next();
      literal(lz4Length(token >> 4));
      if (hasInput()) {
        copy(number(Short.BYTES), MIN_COPY_BYTES + lz4Length(token & LZ4_LONG));
      }
    }
    flush();
  }

  private long lz4Length(int first) throws IOException {
    long length = first;
    for (boolean more = first == LZ4_LONG; more; ) {
      int part = next();
      length += part;
      more = part == 0xFF;
    }
    return length;
  }

  private void literal(long length) throws IOException {
    for (long left = length; left > 0; ) {
      requireInput();
      int count = Math.min(room(left), inputEnd - inputAt);
      System.arraycopy(input, inputAt, output, outputEnd, count);
      inputAt += count;
      outputEnd += count;
      left -= count;
    }
  }

  private void copy(long distance, long length) throws IOException {
    if (distance == 0 || distance > Math.min(outputEnd, HISTORY_BYTES)) {
      throw new IOException("a large page is damaged, or refers back more than 64 KiB");
    }
    for (long left = length; left > 0; ) {
      int count = room(left);
      int from = outputEnd - (int) distance;
      left -= count;
      // A copy may overlap itself, and so repeat a pattern. Each step doubles what there is of it.
      for (int end = outputEnd + count; outputEnd < end; ) {
        int step = Math.min(outputEnd - from, end - outputEnd);
        System.arraycopy(output, from, output, outputEnd, step);
        outputEnd += step;
      }
    }
  }

  /** Returns for how many of the wanted bytes there is room, at least one. */
  private int room(long wanted) throws IOException {
    if (outputEnd == output.length) {
      flush();
      System.arraycopy(output, outputEnd - HISTORY_BYTES, output, 0, HISTORY_BYTES);
      outputEnd = HISTORY_BYTES;
      written = HISTORY_BYTES;
    }
    return (int) Math.min(wanted, output.length - outputEnd);
  }

  private void flush() throws IOException {
    out.write(output, written, outputEnd - written);
  }

  private long number(int bytes) throws IOException {
    long number = 0;
    for (int i = 0; i < bytes; i++) {
      number |= (long) next() << (Byte.SIZE * i);
    }
    return number;
  }

  private int next() throws IOException {
    requireInput();
    return Byte.toUnsignedInt(input[inputAt++]);
  }

  private void requireInput() throws IOException {
    if (!hasInput()) {
      throw new EOFException("a page is cut short");
    }
  }

  private boolean hasInput() throws IOException {
    if (inputAt == inputEnd) {
      inputAt = 0;
      inputEnd = in.readNBytes(input, 0, input.length);
    }
    return inputAt < inputEnd;
  }
}
