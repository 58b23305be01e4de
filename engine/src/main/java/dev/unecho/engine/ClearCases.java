package dev.unecho.engine;

/**
 * Judges, in tight loops, the keys of a round whose verdict does not depend on their order: the new
 * ones and, in fixed mode, the duplicates. For others it leaves a guess, which a judge may use.
 *
 * <p>The shard's thread owns it.
 */
final class ClearCases {
  private interface Step {
    void take(KeyBatch keys, Round round);
  }

  /**
   * Called from a list, each step is compiled on its own. In one method they would pass the
   * compiler's limit on inlining, and the last would run at half its speed.
   */
  private final Step[] steps = {
    this::recallHot,
    this::probe,
    this::passNew,
    this::search,
    this::passUnfound,
    this::dropConfirmed
  };

  private final Memory memory;
  private final Track track;
  private final boolean duplicatesCount;

  // Sets of the round's keys.
  private long asked;
  private long welcome;
  private long maybe;
  private long guessed;
  private long judged;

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
    this.asked = asked;
    this.welcome = welcome & asked;
    judged = 0;
    for (Step step : steps) {
      step.take(keys, round);
    }
    return judged;
  }

  /** The keys of the last call whose lookups ended in a guess, judged or not. */
  long guessed() {
    return guessed;
  }

  private void recallHot(KeyBatch keys, Round round) {
    guessed = memory.store().buckets().hotKeys().recall(round, asked);
  }

  private void probe(KeyBatch keys, Round round) {
    maybe = memory.store().searcher().probe(round, asked & ~guessed, welcome);
  }

  /** New keys go in before the search, so that it finds them for their repeats. */
  private void passNew(KeyBatch keys, Round round) {
    pass(keys, round, welcome & ~guessed & ~maybe);
  }

  private void search(KeyBatch keys, Round round) {
    Store store = memory.store();
    long found = store.searcher().search(round, maybe);
    store.buckets().hotKeys().note(round, found);
    guessed |= found;
  }

  /** Those for which the filter was wrong. Their few misses overlap with the guessed entries'. */
  private void passUnfound(KeyBatch keys, Round round) {
    long unfound = round.firstOccurrences(welcome & maybe & ~guessed);
    Searcher searcher = memory.store().searcher();
    searcher.admit(round, unfound);
    searcher.touchEntries(round, guessed & maybe);
    pass(keys, round, unfound);
  }

  /**
   * Another key and an entry out of reach share one branch: else the compiler would drop the loop's
   * code when the first window ends.
   */
  private void dropConfirmed(KeyBatch keys, Round round) {
    long dropped = duplicatesCount ? 0 : guessed;
    for (long rest = dropped; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      assert memory.store().buckets().get(lookup.bucket).holds(lookup.entry);
      long passMicros = track.first(lookup.entry);
      long difference =
          Entry.difference(lookup.entry, lookup.header, keys.bytes(), lookup.keyOffset);
      if ((difference | track.outOfReach(passMicros, lookup.timeMicros)) == 0) {
        memory.drop(keys, lookup.index, lookup.bucket, passMicros);
      } else {
        dropped ^= Long.lowestOneBit(rest);
      }
    }
    judged |= dropped;
  }

  /** Leaves out any key whose bucket is full, since a rotation must come in its turn. */
  private void pass(KeyBatch keys, Round round, long admitted) {
    long passed = memory.appendAll(keys, round, admitted);
    for (long rest = passed; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      memory.pass(keys, lookup.index, lookup.timeMicros);
    }
    judged |= passed;
  }
}
