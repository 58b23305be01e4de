package dev.unecho.records;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The compressors that records may be wrapped in. Closing a wrapper closes what it wraps. */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  ZSTD(".zst");

  private static final int BUFFER_BYTES = 64 << 10;

  private final String extension;

  Compression(String extension) {
    this.extension = extension;
  }

  /** The compression that a file's extension stands for. */
  public static Compression of(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    if (name.endsWith(GZIP.extension)) {
      return GZIP;
    }
    return name.endsWith(ZSTD.extension) ? ZSTD : NONE;
  }

  /** The plain bytes of a compressed stream, which may be several streams joined. */
  public InputStream decompress(InputStream in) throws IOException {
    return decompress(in, ZstdWindow.WIDEST);
  }

  InputStream decompress(InputStream in, ZstdWindow window) throws IOException {
    return switch (this) {
      case NONE -> in;
      case GZIP -> new GZIPInputStream(new NeverDry(in), BUFFER_BYTES);
      case ZSTD -> Zstd.decompress(in, window);
    };
  }

  /** A stream that compresses into {@code out}. A flush makes all so far readable. */
  public OutputStream compress(OutputStream out) throws IOException {
    return switch (this) {
      case NONE -> out;
      case GZIP -> new QuickGzip(out);
      case ZSTD -> Zstd.compress(out);
    };
  }

  /** Whether a stream failed because its zstd window is wider than allowed. */
  static boolean isWindowTooLarge(IOException failure) {
    return failure instanceof ZstdIOException zstd
        && zstd.getErrorCode() == com.github.luben.zstd.Zstd.errFrameParameterWindowTooLarge();
  }

  String strip(String fileName) {
    return fileName.substring(0, fileName.length() - extension.length());
  }

  /** Java 17 takes a pipe that is dry between two gzip members for the end of the data. */
  private static final class NeverDry extends FilterInputStream {
    NeverDry(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }

  /** The usual level, 6, takes longer than all the rest of a run, for a tenth fewer bytes. */
  private static final class QuickGzip extends GZIPOutputStream {
    private static final int LEVEL = 3;

    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES, true);
      def.setLevel(LEVEL);
    }
  }

  /** A class of its own, so that the library is loaded only when it is needed. */
  private static final class Zstd {
    static InputStream decompress(InputStream in, ZstdWindow window) throws IOException {
      return new ZstdInputStreamNoFinalizer(in).setLongMax(window.log());
    }

    static OutputStream compress(OutputStream out) throws IOException {
      return new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
    }
  }
}
