package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Brings a store back from its files. Every page is checked against the ledger as its directory and
 * filter are rebuilt; one that fails is dropped, and all time until now counts as forgotten.
 */
final class Recovery {
  private final Store store;
  private final Backing backing;
  private final Ledger ledger;
  private final Buckets buckets;
  private final Tracks tracks;
  private final KeyBatch key;
  private final long nowMicros;
  private boolean whole = true;

  Recovery(Store store, Stores stores, long nowMicros) {
    this.store = store;
    this.nowMicros = nowMicros;
    backing = store.backing();
    ledger = backing.ledger();
    buckets = store.buckets();
    tracks = stores.tracks();
    key = stores.newBatch();
  }

  /**
   * Returns whether nothing was lost.
   *
   * @param trusted false if pages may hold keys whose records were never delivered
   * @param evict whether pages should not stay in resident memory
   */
  boolean run(boolean trusted, boolean evict) {
    if (!backing.load(store.forgotten()) || !trusted) {
      noteLoss(nowMicros);
    }
    for (int page : usedPagesByAge()) {
      if (!trusted || !isPlausible(page)) {
        noteLossOf(page);
        buckets.release(page);
        continue;
      }
      int bucket = ledger.bucket(page);
      // A kill in mid-rotation leaves a bucket with two pages, but only if no other was empty.
      if (!buckets.get(bucket).isEmpty() && hasEmptyBucket(bucket / BUCKETS)) {
        noteLossOf(buckets.get(bucket).page());
      }
      buckets.resume(page);
      if (!rebuild(bucket)) {
        noteLossOf(page);
        buckets.release(buckets.detach(bucket));
      }
      if (evict) {
        backing.pages().evict(page);
      }
    }
    return whole;
  }

  private List<Integer> usedPagesByAge() {
    List<Integer> pages = new ArrayList<>();
    for (int page = 0; page < backing.geometry().pages(); page++) {
      if (!ledger.isFree(page)) {
        pages.add(page);
      }
    }
    pages.sort(Comparator.comparingLong(ledger::sequence));
    return pages;
  }

  /** Whether the ledger's record is one that can be followed without leaving the page. */
  private boolean isPlausible(int page) {
    int groups = ledger.groups(page);
    return ledger.sequence(page) > 0
        && ledger.sequence(page) < Ledger.MAX_SEQUENCE
        && ledger.bucket(page) < buckets.count()
        && groups > 0
        && groups <= Page.MAX_GROUPS
        && ledger.entryBytes(page) >= 0
        && Page.holds(backing.geometry().pageBytes(), groups, 0, ledger.end(page));
  }

  private boolean hasEmptyBucket(int partition) {
    return IntStream.range(partition * BUCKETS, (partition + 1) * BUCKETS)
        .anyMatch(bucket -> buckets.get(bucket).isEmpty());
  }

  private boolean rebuild(int bucket) {
    int page = buckets.get(bucket).page();
    long start = Page.address(buckets.get(bucket).handle());
    long end = buckets.get(bucket).end();
    long entry = buckets.get(bucket).firstEntry();
    int checksum = 0;
    long latest = -Rule.MAX_TIME_MICROS;
    while (entry < end) {
      if (Entry.keyBytes(Entry.header(entry)) > KeyForm.MAX_PLAIN_BYTES
          || tracks.after(entry) > end) {
        return false;
      }
      key.load(entry);
      Track track = tracks.at(entry);
      long place = track.place(key.hash(0), track.first(entry));
      if (!buckets.recover(bucket, place, (int) (entry - start))) {
        return false;
      }
      checksum += track.checksum(key.hash(0), entry);
      latest = Math.max(latest, track.last(entry));
      entry = tracks.after(entry);
    }
    return ledger.settle(page, checksum, latest);
  }

  private void noteLossOf(int page) {
    long latest = ledger.latestMicros(page);
    boolean mayLieAhead = tracks.main().hasCells() && latest <= Rule.MAX_TIME_MICROS;
    noteLoss(mayLieAhead ? Math.max(latest, nowMicros) : nowMicros);
  }

  private void noteLoss(long untilMicros) {
    whole = false;
    store.assumeForgotten(-Rule.MAX_TIME_MICROS, untilMicros);
  }
}
