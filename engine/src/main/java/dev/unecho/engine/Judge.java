package dev.unecho.engine;

/**
 * Applies a rule. Most keys of a round are clear cases, which are judged together in tight loops.
 * The others are taken one at a time: {@link #look} comes first, and the other calls act on what it
 * found. Only records of one key bear on each other, and these always keep their order.
 *
 * <p>The shard's thread owns the judge.
 */
sealed interface Judge permits ArrivalJudge, EventTimeJudge {
  static Judge of(Tracks tracks, Memory memory) {
    return tracks.main().hasCells()
        ? new EventTimeJudge(tracks, memory)
        : new ArrivalJudge(tracks, memory);
  }

  /** The time at which a record counts, given that of each record in order. */
  long timeOf(long timeMicros);

  /** Brings into the cache what a round's keys will need. */
  void prefetch(Round round);

  /** Prefetches, judges and remembers the keys that need no search, and returns their set. */
  long judgeClearCases(KeyBatch keys, Round round);

  /** Gives a key its verdict, and returns whether it is a duplicate. */
  boolean look(KeyBatch keys, int index, long timeMicros);

  /** Remembers the record, as far as the rule needs. */
  void remember(KeyBatch keys, int index, long timeMicros, boolean passed);

  /** Removes whatever made the record a duplicate. */
  void forget(KeyBatch keys, int index);
}
