package dev.unecho.engine;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.sun.management.OperatingSystemMXBean;
import dev.unecho.filters.BucketFilter;
import dev.unecho.filters.GuavaBucketFilter;
import dev.unecho.filters.InterleavedBloomFilter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the stores of one deduplicator, and decides how large they are and where they live. Each
 * shard's thread may ask for a larger one.
 */
final class Stores {
  /** Until it has filled this much, a state that starts small opens no map. */
  private static final long NURSERY_BYTES = 16 << 20;

  /** A state that is kept is copied by each staged run, so it starts smaller still. */
  private static final long FIRST_KEPT_BYTES = 2 << 20;

  private static final int GROWTH = 4;
  private static final double PROJECTION_MARGIN = 1.25;
  private static final long SLOW_GROWTH_FROM_BYTES = 512 << 20;
  private static final int SLOW_GROWTH = 2;

  /** An unbounded state goes onto disk beyond this share of the machine's memory. */
  private static final int RAM_DIVISOR = 4;

  private final Settings settings;
  private final Tracks tracks;
  private final Hasher64 hasher;
  private final @Nullable Supplier<Path> directories;
  private long boundBytes;

  /** Stores are kept in the given directories, one each, or else not at all. */
  Stores(Settings settings, long seed, @Nullable Supplier<Path> directories) {
    this.settings = settings;
    this.directories = directories;
    tracks = Tracks.of(settings.rule());
    hasher = Hashing.xxh3_64(seed);
    boundBytes = settings.memoryBytes();
  }

  Tracks tracks() {
    return tracks;
  }

  Hasher64 hasher() {
    return hasher;
  }

  int shards() {
    return settings.shards();
  }

  KeyBatch newBatch() {
    return new KeyBatch(hasher);
  }

  /** The geometry of each shard, given the size that a kept state has reached, or 0. */
  Geometry geometryFor(long keptBytes) {
    return geometry(isBounded() ? boundBytes : Math.max(keptBytes, FIRST_KEPT_BYTES));
  }

  /** Whether a kept store can go on as it is. */
  boolean suits(Geometry kept) {
    return isBounded()
        ? kept.equals(geometry(boundBytes))
        : kept.filterBits() == settings.filterBits();
  }

  Store first() {
    boolean startsSmall =
        !isBounded() || (settings.startSmall() && boundBytes >= GROWTH * NURSERY_BYTES);
    return startsSmall
        ? over(Backing.plain(geometry(NURSERY_BYTES)))
        : create(geometry(boundBytes));
  }

  boolean canOutgrow(Store store) {
    return !isBounded() || store.backing().geometry().bytes() < geometry(boundBytes).bytes();
  }

  Store largerThan(Store store) {
    long bytes = store.backing().geometry().bytes() * settings.shards();
    long larger = (long) (bytes * growth(bytes));
    // Old and new are both resident during a copy, so the last step starts well below the bound.
    return create(geometry(larger > boundBytes / GROWTH ? boundBytes : larger));
  }

  /** Sets a new bound, and returns the geometry that each shard has under it. */
  Geometry bound(long bytes) {
    boundBytes = bytes;
    return geometry(bytes);
  }

  Store create(Geometry geometry) {
    try {
      if (directories != null) {
        return over(Backing.create(directories.get(), geometry));
      }
      return over(
          fitsInRam(geometry) ? Backing.inMemory(geometry) : Backing.onScratchDisk(geometry));
    } catch (IOException | OutOfMemoryError e) {
      throw StateException.of("no room for " + (geometry.bytes() >> 20) + " MiB of state", e);
    }
  }

  Store over(Backing backing) {
    return over(backing, filter(backing.geometry()));
  }

  /** A store that is only to be copied from, and so needs no filter. */
  Store unfiltered(Backing backing) {
    return over(backing, new NoFilter());
  }

  /** Closes a store that has been outgrown, and deletes its files. */
  void discard(Store store) {
    store.close();
    Path directory = store.backing().directory();
    try {
      if (directory != null) {
        Folders.delete(directory);
      }
    } catch (IOException e) {
      throw StateException.of("cannot delete " + directory, e);
    }
  }

  private Store over(Backing backing, BucketFilter filter) {
    var hotKeys = new HotKeys(backing.geometry().pageBytes(), settings.shards());
    return new Store(backing, tracks, filter, hotKeys, hasher);
  }

  private double growth(long bytes) {
    boolean small = bytes < SLOW_GROWTH_FROM_BYTES;
    double share = settings.progress().getAsDouble();
    if (share <= 0 || !small) {
      return small ? GROWTH : SLOW_GROWTH;
    }
    double most = Math.max(GROWTH, (double) SLOW_GROWTH_FROM_BYTES / bytes);
    return Math.max(SLOW_GROWTH, Math.min(PROJECTION_MARGIN / share, most));
  }

  private boolean isBounded() {
    return boundBytes != Settings.UNBOUNDED;
  }

  private boolean fitsInRam(Geometry geometry) {
    long bytes = geometry.bytes() * settings.shards();
    return isBounded() || bytes <= GROWTH * NURSERY_BYTES || bytes <= ramBytes() / RAM_DIVISOR;
  }

  private static long ramBytes() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }

  private Geometry geometry(long totalBytes) {
    long bytes = Math.max(Geometry.MIN_BYTES, totalBytes / settings.shards());
    return Geometry.within(bytes, settings.filterBits());
  }

  private BucketFilter filter(Geometry geometry) {
    int bits = geometry.filterBits();
    if (bits == 0) {
      return new NoFilter();
    }
    long keys = geometry.usualKeysPerPage();
    return switch (settings.filter()) {
      case INTERLEAVED -> new InterleavedBloomFilter(geometry.partitions(), keys, bits);
      case GUAVA -> new GuavaBucketFilter(geometry.partitions(), keys, bits);
    };
  }
}
