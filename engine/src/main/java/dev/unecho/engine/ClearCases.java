package dev.unecho.engine;

/**
 * Judges, in tight loops, the keys of a round that need no second thought: the new ones and, in
 * fixed mode, the duplicates. It takes them out of order, but only where order cannot matter.
 *
 * <p>The shard's thread owns it.
 */
final class ClearCases {
  private final Memory memory;
  private final Track track;
  private final boolean duplicatesCount;
  private long guessed;

  ClearCases(Tracks tracks, Memory memory) {
    this.memory = memory;
    track = tracks.main();
    duplicatesCount = tracks.mode() == Mode.INACTIVITY;
  }

  /**
   * Looks keys up at their places, and returns the set that it has judged and remembered.
   *
   * @param welcome those that pass if they are absent from their place, and first of their key
   */
  long judge(KeyBatch keys, Round round, long asked, long welcome) {
    Buckets buckets = memory.store().buckets();
    Prefetcher prefetcher = memory.store().prefetcher();
    long hot = buckets.hotKeys().recall(round, asked, buckets);
    long cold = asked & ~hot;
    long maybe = prefetcher.probe(round, cold, welcome);
    // New keys go in first, so that the search finds them for their repeats.
    long judged = pass(keys, round, welcome & cold & ~maybe);
    long found = prefetcher.search(round, maybe);
    buckets.hotKeys().note(round, found, buckets);
    long falsePositives = round.firstOccurrences(welcome & maybe & ~found);
    prefetcher.admit(round, falsePositives);
    judged |= pass(keys, round, falsePositives);
    guessed = hot | found;
    prefetcher.touchEntries(round, guessed);
    return duplicatesCount ? judged : judged | drop(keys, round, guessed);
  }

  /** The keys of the last call whose lookups ended in a guess, judged or not. */
  long guessed() {
    return guessed;
  }

  /** Leaves out any key whose bucket is full, since a rotation must come in its turn. */
  private long pass(KeyBatch keys, Round round, long admitted) {
    long passed = memory.appendAll(keys, round, admitted);
    for (long rest = passed; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      memory.pass(keys, lookup.index, lookup.timeMicros);
    }
    return passed;
  }

  /**
   * A duplicate changes nothing, so this loop only reads the store. Another key and an entry out of
   * reach share one branch: else the compiler would drop the loop's code when the first window
   * ends.
   */
  private long drop(KeyBatch keys, Round round, long guesses) {
    long dropped = guesses;
    for (long rest = guesses; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long passMicros = track.first(lookup.entry);
      long difference =
          Entry.difference(lookup.entry, lookup.header, keys.bytes(), lookup.keyOffset);
      if ((difference | track.outOfReach(passMicros, lookup.timeMicros)) == 0) {
        memory.drop(keys, lookup.index, lookup.bucket, passMicros);
      } else {
        dropped ^= Long.lowestOneBit(rest);
      }
    }
    return dropped;
  }
}
