package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import dev.unecho.filters.BucketFilter;
import java.lang.invoke.VarHandle;

/**
 * Adds entries to pages, in three steps: reserve, write, and commit to the {@link Ledger}. For a
 * round each step is a loop of its own, since the processor overlaps the turns of a short loop but
 * not of a long one.
 *
 * <p>The store's thread owns the appender.
 */
final class Appender {
  private final Buckets buckets;
  private final BucketFilter filter;
  private final Ledger ledger;
  private final Lookup alone = new Lookup();

  Appender(Buckets buckets, BucketFilter filter, Ledger ledger) {
    this.buckets = buckets;
    this.filter = filter;
    this.ledger = ledger;
  }

  /** Adds one entry to a bucket that has room for it, and to the bucket's filter. */
  void append(
      int bucket, long place, KeyBatch keys, int index, Track track, long first, long last) {
    filter.add(buckets.partition(place), bucket & (BUCKETS - 1), place);
    alone.take(keys, index);
    alone.header |= track.flag();
    alone.place = place;
    alone.group = Page.homeGroup(buckets.get(bucket).handle(), place);
    reserve(alone, buckets.get(bucket), track);
    write(alone, keys, track, first, last);
    VarHandle.storeStoreFence();
    commit(alone, track, first, last);
  }

  /**
   * Adds the keys that the {@link Searcher} has admitted, on the main track, and returns their set.
   * It leaves out any whose bucket is full.
   */
  long appendAll(KeyBatch keys, Round round, long admitted, Track track) {
    long reserved = admitted;
    for (long rest = admitted; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      Bucket bucket = buckets.get(lookup.bucket);
      if (bucket.hasRoom(track.entryBytes(lookup.header))) {
        reserve(lookup, bucket, track);
      } else {
        reserved ^= Long.lowestOneBit(rest);
      }
    }
    // In the order of reserving, since a key may overrun into the next entry.
    for (long rest = reserved; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      write(lookup, keys, track, lookup.timeMicros, lookup.timeMicros);
    }
    VarHandle.storeStoreFence();
    for (long rest = reserved; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      commit(lookup, track, lookup.timeMicros, lookup.timeMicros);
    }
    return reserved;
  }

  private static void reserve(Lookup key, Bucket bucket, Track track) {
    key.entry = bucket.reserve(key.group, key.place, track.entryBytes(key.header));
    key.page = bucket.page();
  }

  private static void write(Lookup key, KeyBatch keys, Track track, long first, long last) {
    Entry.writeKey(key.entry, key.header, keys.bytes(), key.keyOffset);
    track.setTimes(Entry.times(key.entry, key.header), first, last);
  }

  private void commit(Lookup key, Track track, long first, long last) {
    int checksum = Entry.checksum(key.keyHash, key.header, first, last);
    ledger.noteTime(key.page, last);
    ledger.append(key.page, track.entryBytes(key.header), checksum);
  }
}
