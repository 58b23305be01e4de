package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import dev.unecho.filters.BucketFilter;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;

/**
 * The buckets of a store, and how they get and give up pages. Buckets are numbered across
 * partitions, eight to each, of which the newest is open and the others are sealed. A sealed page
 * takes no more entries.
 *
 * <p>The store's thread owns the buckets.
 */
final class Buckets {
  private static final int BUCKET_BITS = Integer.numberOfTrailingZeros(BUCKETS);

  private final int pageBytes;
  private final PageSource source;
  private final Ledger ledger;
  private final BucketFilter filter;
  private final HotKeys hotKeys;
  private final Bucket[] buckets;
  private final int[] open;

  /** A stack, so that memory that has been used is used again before any more is touched. */
  private final IntArrayList freePages = new IntArrayList();

  private long sequence;

  Buckets(Backing backing, BucketFilter filter, HotKeys hotKeys) {
    Geometry geometry = backing.geometry();
    pageBytes = geometry.pageBytes();
    source = backing.pages();
    ledger = backing.ledger();
    this.filter = filter;
    this.hotKeys = hotKeys;
    buckets = new Bucket[geometry.partitions() * BUCKETS];
    Arrays.setAll(buckets, bucket -> new Bucket(pageBytes));
    open = new int[geometry.partitions()];
    Arrays.setAll(open, partition -> partition * BUCKETS);
    for (int page = geometry.pages() - 1; page >= 0; page--) {
      if (ledger.isFree(page)) {
        freePages.pushInt(page);
      }
    }
  }

  int count() {
    return buckets.length;
  }

  int partition(long place) {
    return (int) (((place >>> 32) * open.length) >>> 32);
  }

  int open(int partition) {
    return open[partition];
  }

  /** One if a bucket is sealed, and else zero. A branch would often be mispredicted. */
  int countIfSealed(int bucket) {
    return -(open[bucket >> BUCKET_BITS] ^ bucket) >>> (Integer.SIZE - 1);
  }

  Bucket get(int bucket) {
    return buckets[bucket];
  }

  HotKeys hotKeys() {
    return hotKeys;
  }

  /** Takes up an entry that was there before a restart, or returns false if it cannot be one. */
  boolean recover(int number, long place, int offset) {
    Bucket bucket = buckets[number];
    long handle = bucket.handle();
    if (partition(place) != number / BUCKETS
        || !Page.holds(pageBytes, Page.groups(handle), bucket.entries() + 1, offset)) {
      return false;
    }
    bucket.index(Page.homeGroup(handle, place), place, offset);
    filter.add(number / BUCKETS, number % BUCKETS, place);
    return true;
  }

  /** Gives a bucket a new page. A restart knows nothing of it until it is {@link #publish}ed. */
  void start(int bucket, int groups) {
    int page = freePages.popInt();
    ledger.reset(page, groups);
    adopt(bucket, page);
  }

  /** Makes a started bucket the open one of its partition. */
  void publish(int bucket) {
    ledger.assign(buckets[bucket].page(), bucket, ++sequence);
    open[bucket / BUCKETS] = bucket;
  }

  /**
   * Takes up a page that the ledger gives to a bucket, oldest first. Its directory starts empty.
   */
  void resume(int page) {
    int bucket = ledger.bucket(page);
    if (!buckets[bucket].isEmpty()) {
      release(detach(bucket));
    }
    adopt(bucket, page);
    open[bucket / BUCKETS] = bucket;
    sequence = ledger.sequence(page);
  }

  /** Empties a bucket. Its page can still be read until it is {@link #release}d. */
  int detach(int bucket) {
    int page = buckets[bucket].page();
    buckets[bucket].clear();
    hotKeys.clear();
    filter.clear(bucket / BUCKETS, bucket % BUCKETS);
    return page;
  }

  void release(int page) {
    ledger.free(page);
    freePages.pushInt(page);
  }

  private void adopt(int bucket, int page) {
    long handle = Page.format(source.address(page), ledger.groups(page));
    buckets[bucket].adopt(page, handle, ledger.end(page));
  }
}
