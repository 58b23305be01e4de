package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import com.dynatrace.hash4j.hashing.Hasher64;
import dev.unecho.filters.BucketFilter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.agrona.UnsafeApi;

/**
 * The entries of one shard, in a fixed amount of memory. A lookup asks the filter which buckets may
 * hold a key, and searches only their pages; so most new keys need no search at all.
 *
 * <p>One thread at a time owns a store. What {@link #find} finds is valid until the next append.
 */
final class Store implements AutoCloseable {
  private final Backing backing;
  private final Ledger ledger;
  private final Tracks tracks;
  private final BucketFilter filter;
  private final Buckets buckets;
  private final Forgotten forgotten = new Forgotten();
  private final Appender appender;
  private final Rotation rotation;
  private final Searcher searcher;

  private long[] foundEntries = new long[BUCKETS];
  private int[] foundBuckets = new int[BUCKETS];
  private int found;

  Store(Backing backing, Tracks tracks, BucketFilter filter, HotKeys hotKeys, Hasher64 hasher) {
    this.backing = backing;
    ledger = backing.ledger();
    this.tracks = tracks;
    this.filter = filter;
    buckets = new Buckets(backing, filter, hotKeys);
    appender = new Appender(buckets, filter, ledger);
    rotation = new Rotation(backing, tracks, buckets, appender, forgotten, new KeyBatch(hasher));
    searcher = new Searcher(filter, buckets);
  }

  /**
   * Finds a key's entries on a track, and returns how many there are. On a track without cells
   * there is one at most.
   */
  int find(long place, KeyBatch keys, int index, Track track, Tally tally) {
    found = 0;
    int partition = buckets.partition(place);
    for (int maybe = filter.buckets(partition, place); maybe != 0; maybe &= maybe - 1) {
      int bucket = partition * BUCKETS + Integer.numberOfTrailingZeros(maybe);
      if (!search(bucket, place, keys, index, track)) {
        tally.falsePositives++;
      } else if (!track.hasCells()) {
        break;
      }
    }
    return found;
  }

  /** The address of an entry that was found. */
  long entry(int match) {
    return foundEntries[match];
  }

  int bucket(int match) {
    return foundBuckets[match];
  }

  /** Adds an entry, or returns false if there is no room without forgetting, and it must not. */
  boolean append(
      KeyBatch keys, int index, Track track, long first, long last, long now, boolean mayForget) {
    long place = track.place(keys.hash(index), first);
    int partition = buckets.partition(place);
    int bytes = track.entryBytes(keys.header(index));
    while (!buckets.get(buckets.open(partition)).hasRoom(bytes)) {
      if (!rotation.rotate(partition, now, mayForget)) {
        return false;
      }
    }
    appender.append(buckets.open(partition), place, keys, index, track, first, last);
    return true;
  }

  /** Changes the first or the last time of an entry. */
  void move(int bucket, long entry, long keyHash, Track track, boolean first, long timeMicros) {
    int page = buckets.get(bucket).page();
    long address = first ? Entry.times(entry) : track.lastAddress(entry);
    long newFirst = address == Entry.times(entry) ? timeMicros : track.first(entry);
    long newLast = address == track.lastAddress(entry) ? timeMicros : track.last(entry);
    int checksum = Entry.checksum(keyHash, Entry.header(entry), newFirst, newLast);
    ledger.noteTime(page, timeMicros);
    ledger.intend(page, checksum - track.checksum(keyHash, entry));
    UnsafeApi.putLong(address, timeMicros);
    ledger.confirm(page);
    Entry.set(entry, Entry.REFRESHED);
  }

  /** Makes an entry that was found match nothing. Its room is regained when its page is dropped. */
  void kill(int match, long keyHash, Track track) {
    long entry = foundEntries[match];
    int page = buckets.get(foundBuckets[match]).page();
    int header = Entry.header(entry) | Entry.DEAD;
    int checksum = Entry.checksum(keyHash, header, track.first(entry), track.last(entry));
    ledger.intend(page, checksum - track.checksum(keyHash, entry));
    Entry.set(entry, Entry.DEAD);
    ledger.confirm(page);
  }

  /** Notes that records of these times may be missing. */
  void assumeForgotten(long fromMicros, long toMicros) {
    long radius = tracks.second().radiusMicros();
    forgotten.add(inRange(fromMicros) - radius, inRange(toMicros) + radius);
    backing.save(forgotten);
  }

  void inheritForgotten(Store source) {
    forgotten.addAll(source.forgotten);
    backing.save(forgotten);
  }

  /**
   * Gives the address of each living entry, the oldest pages first, and leaves none resident. Going
   * a partition at a time is kinder to the cache, but only right if none of it will be forgotten.
   */
  void drain(boolean byPartition, LongConsumer action) {
    Comparator<Integer> order =
        Comparator.<Integer>comparingInt(bucket -> byPartition ? bucket / BUCKETS : 0)
            .thenComparingLong(bucket -> ledger.sequence(buckets.get(bucket).page()));
    for (int bucket : usedBuckets().boxed().sorted(order).toList()) {
      long end = buckets.get(bucket).end();
      for (long entry = buckets.get(bucket).firstEntry();
          entry < end;
          entry = tracks.after(entry)) {
        if (!Entry.has(entry, Entry.DEAD)) {
          action.accept(entry);
        }
      }
      backing.pages().evict(buckets.get(bucket).page());
    }
  }

  /** The greatest time that any entry holds. */
  long latestMicros() {
    return usedBuckets()
        .mapToLong(bucket -> ledger.latestMicros(buckets.get(bucket).page()))
        .reduce(-Rule.MAX_TIME_MICROS, Math::max);
  }

  long entries() {
    return usedBuckets().mapToLong(bucket -> buckets.get(bucket).entries()).sum();
  }

  /** The share of the buckets' pages that directories and entries take. */
  double fill() {
    long used = usedBuckets().mapToLong(bucket -> ledger.end(buckets.get(bucket).page())).sum();
    return (double) used / backing.geometry().pageBytes() / buckets.count();
  }

  long rotations() {
    return rotation.rotations();
  }

  Backing backing() {
    return backing;
  }

  Buckets buckets() {
    return buckets;
  }

  Appender appender() {
    return appender;
  }

  Searcher searcher() {
    return searcher;
  }

  Forgotten forgotten() {
    return forgotten;
  }

  @Override
  public void close() {
    filter.close();
    backing.close();
  }

  private boolean search(int bucket, long place, KeyBatch keys, int index, Track track) {
    long page = buckets.get(bucket).handle();
    int header = keys.header(index) | track.flag();
    int before = found;
    for (long group = Page.homeGroup(page, place); ; group = Page.nextGroup(page, group)) {
      for (long slots = Page.candidates(group, place); slots != 0; slots &= slots - 1) {
        long entry = Page.address(page) + Page.firstOffset(group, slots);
        assert buckets.get(bucket).holds(entry);
        if (Entry.matches(entry, header, keys, index)) {
          note(entry, bucket);
          if (!track.hasCells()) {
            return true;
          }
        }
      }
      if (!Page.isFull(group)) {
        return found > before;
      }
    }
  }

  private void note(long entry, int bucket) {
    if (found == foundEntries.length) {
      foundEntries = Arrays.copyOf(foundEntries, 2 * found);
      foundBuckets = Arrays.copyOf(foundBuckets, 2 * found);
    }
    foundEntries[found] = entry;
    foundBuckets[found++] = bucket;
  }

  private static long inRange(long timeMicros) {
    return Math.max(-Rule.MAX_TIME_MICROS, Math.min(timeMicros, Rule.MAX_TIME_MICROS));
  }

  private IntStream usedBuckets() {
    return IntStream.range(0, buckets.count()).filter(bucket -> !buckets.get(bucket).isEmpty());
  }
}
