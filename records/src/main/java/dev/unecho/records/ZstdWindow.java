package dev.unecho.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound on the history that a zstd decoder keeps in memory. Whoever compresses chooses how much
 * that is, so a run with a bound on its memory must pay for more than the {@link #USUAL}.
 *
 * @param log the bound in bytes, as a power of two
 */
public record ZstdWindow(int log) {
  /** Enough for all but {@code zstd --long} and {@code --ultra}. */
  public static final ZstdWindow USUAL = new ZstdWindow(23);

  /** The most that zstd itself reads without being told. */
  public static final ZstdWindow WIDEST = new ZstdWindow(27);

  /**
   * Under a bound on memory, the widest that any of the files starts with, or the usual. A pipe
   * cannot be looked into.
   */
  public static ZstdWindow allowedFor(List<Input> inputs, @Nullable Long memoryBytes) {
    ZstdWindow window = memoryBytes == null ? WIDEST : USUAL;
    for (Input input : inputs) {
      while (window.log < WIDEST.log && input.isRegularFile() && window.isTooNarrowFor(input)) {
        window = new ZstdWindow(window.log + 1);
      }
    }
    return window;
  }

  private boolean isTooNarrowFor(Input file) {
    try (var stored = new PushbackInputStream(file.open(), TextStream.START_BYTES)) {
      if (TextStream.compression(file, stored) == Compression.ZSTD) {
        try (InputStream plain = Compression.ZSTD.decompress(stored, this)) {
          plain.readNBytes(1);
        }
      }
      return false;
    } catch (IOException e) {
      // Any other fault is for the reader to report.
      return Compression.isWindowTooLarge(e);
    }
  }

  /** What is left of {@code --memory} beside this window. Refuses if that is nothing. */
  public long takeFrom(long memoryBytes) {
    long extraMiB = mebibytes() - USUAL.mebibytes();
    if (extraMiB > 0 && memoryBytes <= extraMiB << 20) {
      throw RecordException.usage(
          "a file needs a zstd window of %d MiB, which comes out of --memory; add %dm to that"
              .formatted(mebibytes(), extraMiB));
    }
    return memoryBytes - (extraMiB << 20);
  }

  /** What to say of an input that needs more. */
  String refusal(String input) {
    String bound = log == WIDEST.log ? "the limit of %d MiB" : "the %d MiB that --memory leaves it";
    return "%s has a zstd window over %s; pipe it through 'zstd -d --long=31'"
        .formatted(input, bound.formatted(mebibytes()));
  }

  private long mebibytes() {
    return (1L << log) >> 20;
  }
}
