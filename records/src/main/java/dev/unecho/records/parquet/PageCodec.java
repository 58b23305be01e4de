package dev.unecho.records.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Inflates pages in any of the common codecs, and deflates them with zstd or Snappy. */
final class PageCodec {
  private static final int ZSTD_LEVEL = 3;
  private static final int MAX_STORED_BYTES = 6 << 20;
  private static final int STREAM_BYTES = 64 << 10;
  private static final int LITERAL_BYTES = 64 << 10;
  private static final byte LITERAL_TAG = (byte) (61 << 2);

  // These belong to the one thread that inflates with this instance.
  private final SlidingInflater sliding = new SlidingInflater();
  private byte[] stored = new byte[0];

  /** Output is deflated with zstd if the input was made small with zstd or gzip. */
  static CompressionCodecName forOutput(CompressionCodecName ofInput) {
    boolean small = ofInput == CompressionCodecName.ZSTD || ofInput == CompressionCodecName.GZIP;
    return small ? CompressionCodecName.ZSTD : CompressionCodecName.SNAPPY;
  }

  /** Takes a codec that {@link #forOutput} gave. Any thread. */
  static byte[] deflate(CompressionCodecName codec, byte[] page) {
    if (codec == CompressionCodecName.ZSTD) {
      return Zstd.compress(page, ZSTD_LEVEL);
    }
    SnappyCompressor snappy = new SnappyCompressor();
    byte[] room = new byte[snappy.maxCompressedLength(page.length)];
    return Arrays.copyOf(room, snappy.compress(page, 0, page.length, room, 0, room.length));
  }

  /** Gives a block of Snappy that has only literals: the length, then tag, length and bytes. */
  static byte[] storeAsSnappy(byte[] page) {
    int literals = (page.length + LITERAL_BYTES - 1) / LITERAL_BYTES;
    int lengthBytes = (Integer.SIZE - Integer.numberOfLeadingZeros(page.length | 1) + 6) / 7;
    ByteBuffer block =
        ByteBuffer.allocate(lengthBytes + literals * (1 + Short.BYTES) + page.length)
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int rest = page.length; block.position() < lengthBytes; rest >>>= 7) {
      block.put((byte) (rest > Byte.MAX_VALUE ? rest | 0x80 : rest));
    }
    for (int at = 0; at < page.length; at += LITERAL_BYTES) {
      int length = Math.min(LITERAL_BYTES, page.length - at);
      block.put(LITERAL_TAG).putShort((short) (length - 1)).put(page, at, length);
    }
    return block.array();
  }

  /** Inflates a stream of {@code size} bytes, which must lengthen the page to {@code end}. */
  void inflate(CompressionCodecName codec, InputStream in, int size, PageBytes page, int end)
      throws IOException {
    boolean atOnce = page.isInMemory() && size <= MAX_STORED_BYTES;
    switch (size == 0 ? CompressionCodecName.UNCOMPRESSED : codec) {
      case UNCOMPRESSED -> in.transferTo(page);
      case GZIP -> drain(new GZIPInputStream(in, STREAM_BYTES), page);
      case SNAPPY -> sliding.inflateSnappy(in, page);
      case LZ4_RAW, ZSTD -> {
        if (atOnce) {
          inflateAtOnce(codec, in, size, page, end - page.length());
        } else if (codec == CompressionCodecName.LZ4_RAW) {
          sliding.inflateLz4(in, page);
        } else {
          drain(new ZstdInputStreamNoFinalizer(in), page);
        }
      }
      default ->
          throw new IOException(
              codec + " compression is not supported; use Snappy, zstd, gzip or LZ4_RAW");
    }
    if (page.length() != end) {
      throw new IOException("a page is not as long as its header says");
    }
  }

  private void inflateAtOnce(
      CompressionCodecName codec, InputStream in, int size, PageBytes page, int room)
      throws IOException {
    stored = stored.length >= size ? stored : new byte[size + size / 16];
    in.readNBytes(stored, 0, size);
    byte[] into = page.bytes();
    int at = page.length();
    long length =
        codec == CompressionCodecName.LZ4_RAW
            ? new Lz4Decompressor().decompress(stored, 0, size, into, at, room)
            : Zstd.decompressByteArray(into, at, room, stored, 0, size);
    page.claim((int) length);
  }

  private static void drain(InputStream inflated, PageBytes page) throws IOException {
    try (inflated) {
      inflated.transferTo(page);
    }
  }
}
