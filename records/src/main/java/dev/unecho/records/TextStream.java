package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.concurrent.atomic.AtomicLong;

/** Opens an input as UTF-8 text. Every layer gives what it has rather than wait for more. */
final class TextStream {
  /** How many bytes {@link #compression} may push back. */
  static final int START_BYTES = 4;

  private static final byte[] GZIP_START = {0x1F, (byte) 0x8B};
  private static final byte[] ZSTD_START = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};
  private static final byte[] UTF_16LE_START = {(byte) 0xFF, (byte) 0xFE};
  private static final byte[] UTF_16BE_START = {(byte) 0xFE, (byte) 0xFF};

  private TextStream() {}

  /** Adds the stored bytes to {@code bytesRead} as they are read. */
  static InputStream open(Input input, ReadOptions options, AtomicLong bytesRead)
      throws IOException {
    Charset encoding = options.encoding();
    PushbackInputStream stored =
        new PushbackInputStream(new Counted(input.open(), bytesRead), START_BYTES);
    try {
      if (encoding.equals(UTF_8)
          && (startsWith(stored, UTF_16LE_START) || startsWith(stored, UTF_16BE_START))) {
        throw RecordException.usage(input.name() + " is not UTF-8; state --encoding UTF-16");
      }
      InputStream plain = compression(input, stored).decompress(stored, options.zstdWindow());
      return encoding.equals(UTF_8) ? plain : new Recoded(plain, encoding);
    } catch (IOException | RecordException e) {
      stored.close();
      throw e;
    }
  }

  /** A pipe has no extension, so the first bytes count too. */
  static Compression compression(Input input, PushbackInputStream in) throws IOException {
    if (startsWith(in, GZIP_START)) {
      return Compression.GZIP;
    }
    return startsWith(in, ZSTD_START) ? Compression.ZSTD : Compression.of(input.name());
  }

  /** Reads only as far as the bytes agree, and puts them back. */
  private static boolean startsWith(PushbackInputStream in, byte[] start) throws IOException {
    int agreed = 0;
    for (; agreed < start.length; agreed++) {
      int next = in.read();
      if (next != Byte.toUnsignedInt(start[agreed])) {
        if (next >= 0) {
          in.unread(next);
        }
        break;
      }
    }
    in.unread(start, 0, agreed);
    return agreed == start.length;
  }

  /** Also remembers the end, which a terminal reports only once. */
  private static final class Counted extends BulkInputStream {
    private final InputStream in;
    private final AtomicLong count;
    private boolean ended;

    Counted(InputStream in, AtomicLong count) {
      this.in = in;
      this.count = count;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = ended ? -1 : in.read(bytes, offset, length);
      ended = read < 0;
      count.addAndGet(Math.max(read, 0));
      return read;
    }

    @Override
    public int available() throws IOException {
      return in.available();
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  /** Text in another encoding, as UTF-8. Bytes that are not in that encoding are an error. */
  private static final class Recoded extends InputStream {
    private static final int BUFFER_CHARS = 32 << 10;
    private static final int MOST_BYTES_PER_CHAR = 3;

    private final Reader reader;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final CharBuffer chars = CharBuffer.allocate(BUFFER_CHARS);
    private final ByteBuffer encoded = ByteBuffer.allocate(MOST_BYTES_PER_CHAR * BUFFER_CHARS);

    Recoded(InputStream in, Charset encoding) {
      reader = new InputStreamReader(in, encoding.newDecoder());
      encoded.limit(0);
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(encoded.get()) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, encoded.remaining());
      encoded.get(bytes, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      while (!encoded.hasRemaining()) {
        if (reader.read(chars) < 0) {
          return false;
        }
        CoderResult result = encoder.encode(chars.flip(), encoded.clear(), false);
        if (result.isError()) {
          result.throwException();
        }
        chars.compact();
        encoded.flip();
      }
      return true;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
