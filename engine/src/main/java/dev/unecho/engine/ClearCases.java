package dev.unecho.engine;

/**
 * Judges, in tight loops, the keys of a round whose verdict does not depend on their order: the new
 * ones and, in fixed mode, the duplicates. For others it leaves a guess, which a judge may use.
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
    duplicatesCount = tracks.duplicatesCount();
  }

  /**
   * Looks keys up at their places, and returns the set that it has judged and remembered.
   *
   * @param welcome those that pass if they are absent from their place, and first of their key
   */
  long judge(KeyBatch keys, Round round, long asked, long welcome) {
    Buckets buckets = memory.store().buckets();
    Searcher searcher = memory.store().searcher();
    long hot = buckets.hotKeys().recall(round, asked, buckets);
    long cold = asked & ~hot;
    long maybe = searcher.probe(round, cold, welcome);
    // New keys go in first, so that the search finds them for their repeats.
    long judged = pass(keys, round, welcome & cold & ~maybe);
    long found = searcher.search(round, maybe);
    buckets.hotKeys().note(round, found, buckets);
    long newAfterAll = round.firstOccurrences(welcome & maybe & ~found);
    searcher.admit(round, newAfterAll);
    judged |= pass(keys, round, newAfterAll);
    guessed = hot | found;
    searcher.touchEntries(round, guessed);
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
   * Another key and an entry out of reach share one branch: else the compiler would drop the loop's
   * code when the first window ends.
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
