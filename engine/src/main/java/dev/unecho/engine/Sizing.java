package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import com.dynatrace.hash4j.hashing.Hashing;

/** The memory that judging needs, worked out from the layout of the pages or of the filters. */
public final class Sizing {
  /** The least memory for a shard. */
  public static final long LEAST_BYTES = Geometry.MIN_BYTES;

  /** The bytes that a UUID, or 32 hex digits, take in a page. */
  public static final int UUID_BYTES = KeyForm.PACKED_BYTES;

  /** Keys fall on partitions by chance. This many deviations leave odds of a billion to one. */
  private static final double DEVIATIONS = 6;

  private static final double FIRST_PAGE_FILL = 0.85;

  private Sizing() {}

  /** The bytes that a key takes in a page: 16 for a UUID or 32 hex digits, and 32 beyond 256. */
  public static int storedKeyBytes(byte[] key, int offset, int length) {
    var batch = new KeyBatch(Hashing.xxh3_64());
    batch.add(key, offset, length, 0);
    return storedKeyBytes(batch, 0);
  }

  /** The bytes that a key of a batch takes in a page. */
  public static int storedKeyBytes(KeyBatch batch, int index) {
    return Entry.keyBytes(batch.header(index));
  }

  /**
   * The rule itself or, if its silence is no longer than its window, the fixed rule that it equals.
   */
  public static Rule plainest(Rule rule) {
    Tracks tracks = Tracks.of(rule);
    long window = Math.min(rule.windowMicros(), rule.maxSilenceMicros());
    return new Rule(tracks.mode(), window, tracks.maxSilenceMicros(), rule.eventTime());
  }

  /**
   * How many new keys may arrive within a window with nothing becoming uncertain. On event time
   * with max-silence, they are counted over the silence.
   */
  public static long keys(Rule rule, long memoryBytes, double storedKeyBytes) {
    Settings.checkMemory(memoryBytes, 1);
    Geometry geometry = Geometry.within(memoryBytes, Settings.DEFAULT_FILTER_BITS);
    Tracks tracks = Tracks.of(rule);
    double entryBytes = tracks.main().entryBytes(0) + storedKeyBytes;
    // Under a window the open page may be empty, so only the sealed ones count. With none, all
    // fill, but the first less well: its directory was laid out before any key had been seen.
    double firstPage = FIRST_PAGE_FILL * Math.min(1, entryBytes / Geometry.USUAL_ENTRY_BYTES);
    double pages = BUCKETS - 1 + (tracks.main().isTimed() ? 0 : firstPage);
    double room = pages * Math.floor(Page.entriesPerPage(geometry.pageBytes(), entryBytes));
    double mean = geometry.partitions() == 1 ? room : room - DEVIATIONS * Math.sqrt(room);
    return (long) (mean * geometry.partitions() / (tracks.hasSecond() ? 2 : 1));
  }

  /**
   * The least memory in which approximate mode forgets nothing.
   *
   * @param windowKeys the most entries made within a window and its slack
   * @param silenceKeys with max-silence, the most passes within the silence and its slack
   */
  public static long approximateBytes(Rule rule, double rate, long windowKeys, long silenceKeys) {
    return new Approximation(rule, rate).bytesFor(windowKeys, silenceKeys);
  }

  /** The least memory for which {@link #keys} reaches a number, to within a thousandth. */
  public static long memoryBytes(Rule rule, long keys, double storedKeyBytes) {
    long enough = Geometry.MAX_BYTES;
    if (keys(rule, enough, storedKeyBytes) < keys) {
      throw new IllegalArgumentException("one shard cannot hold " + keys + " keys");
    }
    long tooLittle = Geometry.MIN_BYTES - 1;
    while (enough - tooLittle > Math.max(1, enough / 1000)) {
      long middle = (tooLittle + enough + 1) / 2;
      if (keys(rule, middle, storedKeyBytes) >= keys) {
        enough = middle;
      } else {
        tooLittle = middle;
      }
    }
    return enough;
  }
}
