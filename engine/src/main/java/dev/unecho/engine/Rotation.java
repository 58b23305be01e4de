package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import java.util.Arrays;

/**
 * Seals a partition's full bucket and opens another. Partitions rotate one at a time, so there is
 * no sweep, and no pause longer than it takes to read a few pages.
 *
 * <p>A bucket whose time has passed is simply cleared. If there is none, the oldest is dropped, and
 * these of its entries are carried into the new page:
 *
 * <ul>
 *   <li>those that the present can still match, if they take half a page at most;
 *   <li>those refreshed since they were last carried, as in the CLOCK policy. Each carry is paid
 *       for by a refresh, so the work for each record stays constant.
 * </ul>
 *
 * <p>The rest have expired, or are noted as {@link Forgotten}. A store that can grow does that
 * rather than forget. The store's thread owns the rotation.
 */
final class Rotation {
  private static final int NONE = -1;
  private static final int TIME_SAMPLES = 15;

  private final Backing backing;
  private final Ledger ledger;
  private final Tracks tracks;
  private final Buckets buckets;
  private final Appender appender;
  private final Forgotten forgotten;
  private final KeyBatch key;
  private final long[] samples = new long[TIME_SAMPLES];

  private double meanEntryBytes = Geometry.USUAL_ENTRY_BYTES;
  private long rotations;

  // What is to become of the bucket being dropped.
  private long presentMicros;
  private boolean carriesCurrent;
  private int carried;
  private int carriedBytes;

  // The addresses of its first and last living entries. Most pages have next to none.
  private long firstAlive;
  private long lastAlive;

  Rotation(
      Backing backing,
      Tracks tracks,
      Buckets buckets,
      Appender appender,
      Forgotten forgotten,
      KeyBatch key) {
    this.backing = backing;
    ledger = backing.ledger();
    this.tracks = tracks;
    this.buckets = buckets;
    this.appender = appender;
    this.forgotten = forgotten;
    this.key = key;
  }

  long rotations() {
    return rotations;
  }

  /** Opens a new bucket, or returns false if that would forget something and must not. */
  boolean rotate(int partition, long nowMicros, boolean mayForget) {
    Bucket sealed = buckets.get(buckets.open(partition));
    if (!sealed.isEmpty() && sealed.entries() > 0) {
      meanEntryBytes = (double) ledger.entryBytes(sealed.page()) / sealed.entries();
      presentMicros = tracks.main().hasCells() ? present(sealed, nowMicros) : nowMicros;
      rotations++;
    }
    int bucket = clearExpired(partition, nowMicros);
    if (bucket != NONE) {
      buckets.start(bucket, groupsFor(0, 0));
      buckets.publish(bucket);
      return true;
    }
    return (mayForget || tracks.expire()) && replace(oldest(partition), mayForget);
  }

  /** Clears the buckets whose time has passed, and returns an empty one if there is any. */
  private int clearExpired(int partition, long nowMicros) {
    int empty = NONE;
    for (int bucket = partition * BUCKETS; bucket < (partition + 1) * BUCKETS; bucket++) {
      if (!buckets.get(bucket).isEmpty()
          && tracks.hasExpired(ledger.latestMicros(buckets.get(bucket).page()), nowMicros)) {
        buckets.release(buckets.detach(bucket));
      }
      if (empty == NONE && buckets.get(bucket).isEmpty()) {
        empty = bucket;
      }
    }
    return empty;
  }

  private int oldest(int partition) {
    int oldest = partition * BUCKETS;
    for (int bucket = oldest + 1; bucket < (partition + 1) * BUCKETS; bucket++) {
      if (ledger.sequence(buckets.get(bucket).page())
          < ledger.sequence(buckets.get(oldest).page())) {
        oldest = bucket;
      }
    }
    return oldest;
  }

  private boolean replace(int bucket, boolean mayForget) {
    plan(buckets.get(bucket));
    if (!carriesCurrent && !mayForget) {
      return false;
    }
    int dropped = buckets.detach(bucket);
    buckets.start(bucket, groupsFor(carried, carriedBytes));
    boolean forgot = false;
    for (long entry = firstAlive; entry <= lastAlive; entry = tracks.after(entry)) {
      Track track = tracks.at(entry);
      if (isCarried(entry, track)) {
        carry(entry, track, bucket);
      } else if (isAlive(entry, track)) {
        forgotten.add(
            track.first(entry) - track.radiusMicros(), track.last(entry) + track.radiusMicros());
        forgot = true;
      }
    }
    if (forgot) {
      backing.save(forgotten);
    }
    buckets.publish(bucket);
    buckets.release(dropped);
    return true;
  }

  /** Decides whether current entries are carried, and adds up all that is. */
  private void plan(Bucket bucket) {
    long first = bucket.firstEntry();
    long end = bucket.end();
    int refreshed = 0;
    int refreshedBytes = 0;
    int current = 0;
    int currentBytes = 0;
    firstAlive = end;
    lastAlive = 0;
    for (long entry = first; entry < end; entry = tracks.after(entry)) {
      Track track = tracks.at(entry);
      if (!isAlive(entry, track)) {
        continue;
      }
      firstAlive = Math.min(firstAlive, entry);
      lastAlive = entry;
      if (Entry.has(entry, Entry.REFRESHED)) {
        refreshed++;
        refreshedBytes += track.entryBytes(Entry.header(entry));
      } else if (isCurrent(entry, track)) {
        current++;
        currentBytes += track.entryBytes(Entry.header(entry));
      }
    }
    carriesCurrent = currentBytes <= (end - first) / 2;
    carried = refreshed + (carriesCurrent ? current : 0);
    carriedBytes = refreshedBytes + (carriesCurrent ? currentBytes : 0);
  }

  private boolean isCarried(long entry, Track track) {
    return isAlive(entry, track)
        && (Entry.has(entry, Entry.REFRESHED) || (carriesCurrent && isCurrent(entry, track)));
  }

  private boolean isAlive(long entry, Track track) {
    return !Entry.has(entry, Entry.DEAD) && !tracks.hasExpired(track.last(entry), presentMicros);
  }

  private boolean isCurrent(long entry, Track track) {
    return track.last(entry) + track.radiusMicros() >= presentMicros;
  }

  private void carry(long entry, Track track, int bucket) {
    key.load(entry);
    long first = track.first(entry);
    appender.append(
        bucket, track.place(key.hash(0), first), key, 0, track, first, track.last(entry));
  }

  /** On event time, the last record tells the present only if most of the newest entries agree. */
  private long present(Bucket bucket, long nowMicros) {
    long handle = bucket.handle();
    for (int sample = 0; sample < TIME_SAMPLES; sample++) {
      long entry = Page.sample(handle, sample, TIME_SAMPLES);
      samples[sample] = tracks.at(entry).last(entry);
    }
    Arrays.sort(samples);
    long median = samples[TIME_SAMPLES / 2];
    return Math.abs(nowMicros - median) <= tracks.main().radiusMicros() ? nowMicros : median;
  }

  private int groupsFor(int mustFit, int mustFitBytes) {
    return Page.groupsFor(backing.geometry().pageBytes(), meanEntryBytes, mustFit, mustFitBytes);
  }
}
