package dev.unecho.engine;

import static dev.unecho.filters.BucketFilter.BUCKETS;

import dev.unecho.filters.BucketFilter;

/**
 * Does the lookups of a round side by side. One lookup is a chain of three dependent cache misses:
 * filter, directory, entry. Here each link is a loop over all the lookups, whose misses the {@link
 * Prefetcher} overlaps.
 *
 * <p>A lookup ends as absent, or as a guess at its entry, which holds until a bucket rotates. The
 * store's thread owns the searcher.
 */
final class Searcher {
  private final BucketFilter filter;
  private final Buckets buckets;
  private final Prefetcher prefetcher = new Prefetcher();
  private long falsePositives;

  Searcher(BucketFilter filter, Buckets buckets) {
    this.filter = filter;
    this.buckets = buckets;
  }

  /** Brings into the cache all that looking for the keys will read. */
  void prefetch(Round round, long keys) {
    touchEntries(round, search(round, probe(round, keys, 0)));
  }

  /**
   * Returns the keys that some bucket may hold, each aimed at the first such bucket. Of the others,
   * those that are welcome are {@linkplain #admit admitted}, so that a repeat will not seem new.
   */
  long probe(Round round, long keys, long welcome) {
    touchFilters(round, keys);
    long maybe = probeFilters(round, keys, welcome);
    touchGroups(round, maybe | (keys & welcome));
    return maybe;
  }

  /** Follows probed keys through the directories, and returns those that came upon their tag. */
  long search(Round round, long maybe) {
    long guessed = 0;
    for (long rest = maybe; rest != 0; touchGroups(round, rest)) {
      guessed |= guessEntries(round, rest);
      rest = aimAtNextHolders(round, rest & ~guessed);
    }
    return guessed;
  }

  /** Adds probed keys to the filters of their open buckets, and aims them there to be appended. */
  void admit(Round round, long keys) {
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      lookup.bucket = buckets.open(buckets.partition(lookup.place));
      addToFilter(lookup);
    }
    touchGroups(round, keys);
  }

  /** An entry's header and its first time, since they may lie in two cache lines. */
  void touchEntries(Round round, long keys) {
    int count = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long timeEnd = Entry.times(lookup.entry, lookup.header) + Long.BYTES - 1;
      prefetcher.set(count++, lookup.entry);
      // A wrong guess may be a shorter entry, and the last in its page.
      prefetcher.set(count++, Math.min(timeEnd, buckets.get(lookup.bucket).end()));
    }
    prefetcher.fetch(count);
  }

  /** For a lookup on its own: overlaps the filter's miss with the one that a new key has next. */
  void touchAlone(long place) {
    int partition = buckets.partition(place);
    long group = Page.homeGroup(buckets.get(buckets.open(partition)).handle(), place);
    prefetcher.fetchPair(group, filter, filter.locate(partition, place));
  }

  /** How often a filter has sent a lookup to a page that lacked even its tag. */
  long falsePositives() {
    return falsePositives;
  }

  private void touchFilters(Round round, long keys) {
    int count = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      int partition = buckets.partition(lookup.place);
      lookup.bucket = buckets.open(partition);
      lookup.filterLocation = filter.locate(partition, lookup.place);
      prefetcher.set(count++, lookup.filterLocation);
    }
    prefetcher.fetch(count, filter);
  }

  private long probeFilters(Round round, long keys, long welcome) {
    long maybe = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long key = Long.lowestOneBit(rest);
      int holders = filter.bucketsAt(lookup.filterLocation, lookup.place);
      if (holders != 0) {
        aimAtFirst(lookup, holders);
        maybe |= key;
      } else if ((welcome & key) != 0) {
        addToFilter(lookup);
      }
    }
    return maybe;
  }

  private void touchGroups(Round round, long keys) {
    int count = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      lookup.group = Page.homeGroup(buckets.get(lookup.bucket).handle(), lookup.place);
      prefetcher.set(count++, lookup.group);
    }
    prefetcher.fetch(count);
  }

  private long guessEntries(Round round, long keys) {
    long guessed = keys;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long page = buckets.get(lookup.bucket).handle();
      long group = lookup.group;
      long slots = Page.candidates(group, lookup.place);
      while (slots == 0 && Page.isFull(group)) {
        group = Page.nextGroup(page, group);
        slots = Page.candidates(group, lookup.place);
      }
      if (slots != 0) {
        lookup.entry = Page.address(page) + Page.firstOffset(group, slots);
      } else {
        guessed ^= Long.lowestOneBit(rest);
      }
    }
    return guessed;
  }

  /** Returns those of the keys, which their buckets lack, that have another bucket to try. */
  private long aimAtNextHolders(Round round, long keys) {
    long aimed = 0;
    for (long rest = keys; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      if (lookup.otherHolders != 0) {
        aimAtFirst(lookup, lookup.otherHolders);
        aimed |= Long.lowestOneBit(rest);
      }
    }
    falsePositives += Long.bitCount(keys);
    return aimed;
  }

  private void addToFilter(Lookup lookup) {
    filter.addAt(lookup.filterLocation, lookup.bucket & (BUCKETS - 1), lookup.place);
  }

  private static void aimAtFirst(Lookup lookup, int holders) {
    lookup.bucket = (lookup.bucket & -BUCKETS) + Integer.numberOfTrailingZeros(holders);
    lookup.otherHolders = holders & (holders - 1);
  }
}
