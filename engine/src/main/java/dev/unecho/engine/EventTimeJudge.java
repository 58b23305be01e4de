package dev.unecho.engine;

/**
 * The rule where records bring their own times, in any order. An entry is a run of times, first to
 * last, none further than the radius from the next; so a record lies within the radius of one of
 * them exactly if it lies within the radius of the run. In fixed mode a run is a single pass.
 */
final class EventTimeJudge implements Judge {
  private static final int NONE = -1;

  private final Memory memory;
  private final ClearCases clearCases;
  private final Tracks tracks;
  private final Track main;
  private final boolean duplicatesCount;

  /** The found run, in the record's own cell, that holds the record or can grow to. */
  private int ownRun;

  /** From the last run to reach the record. */
  private long originalMicros;

  private int lastMatch;

  EventTimeJudge(Tracks tracks, Memory memory) {
    this.memory = memory;
    clearCases = new ClearCases(tracks, memory);
    this.tracks = tracks;
    main = tracks.main();
    duplicatesCount = tracks.duplicatesCount();
  }

  @Override
  public long timeOf(long timeMicros) {
    return timeMicros;
  }

  @Override
  public void prefetch(Round round) {
    if (tracks.hasSecond()) {
      prefetch(tracks.second(), round);
    }
    prefetch(main, round);
  }

  /** A record is new if it is the first of its key, and the key is in neither of its cells. */
  @Override
  public long judgeClearCases(KeyBatch keys, Round round) {
    if (tracks.hasSecond()) {
      prefetch(round);
      return 0;
    }
    long dropped = clearCases.judge(keys, round, placeBeside(main, round), 0);
    long welcome = round.firstOccurrences(round.all()) & ~clearCases.guessed();
    place(main, round);
    long judged = dropped | clearCases.judge(keys, round, round.all() & ~dropped, welcome);
    return duplicatesCount
        ? judged | continueRuns(keys, round, judged, clearCases.guessed())
        : judged;
  }

  @Override
  public boolean look(KeyBatch keys, int index, long timeMicros) {
    boolean nearPass = !tracks.hasSecond() || reaches(tracks.second(), keys, index);
    long passMicros = originalMicros;
    // The main track comes last, so that what was found there is still at hand to remember.
    if (reaches(main, keys, index) && nearPass) {
      int bucket = memory.store().bucket(lastMatch);
      memory.drop(keys, index, bucket, tracks.hasSecond() ? passMicros : originalMicros);
      return true;
    }
    memory.pass(keys, index, timeMicros);
    return false;
  }

  @Override
  public void remember(KeyBatch keys, int index, long timeMicros, boolean passed) {
    if (passed || duplicatesCount) {
      extend(main, keys, index);
    }
    if (passed && tracks.hasSecond()) {
      reaches(tracks.second(), keys, index);
      extend(tracks.second(), keys, index);
    }
  }

  @Override
  public void forget(KeyBatch keys, int index) {
    while (reaches(main, keys, index)) {
      memory.store().kill(lastMatch, keys.hash(index), main);
    }
  }

  /**
   * Drops the records that continue the run which was guessed for them, and returns their set. Once
   * a record is left for later, so are the next ones of its key, which must not bear on it.
   */
  private long continueRuns(KeyBatch keys, Round round, long judged, long guessed) {
    // Growing a run unsearched may give two the same end, which an undo could not tell apart.
    long growthMicros = memory.isTentative() ? 0 : main.radiusMicros();
    long dropped = 0;
    long postponed = 0;
    for (long rest = round.all() & ~judged; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      long key = Long.lowestOneBit(rest);
      long bitOfHash = 1L << (lookup.keyHash & (Long.SIZE - 1));
      if ((guessed & key) == 0
          || (postponed & bitOfHash) != 0
          || !continuesRun(keys, lookup, growthMicros)) {
        postponed |= bitOfHash;
        continue;
      }
      long time = lookup.timeMicros;
      memory.drop(keys, lookup.index, lookup.bucket, originalIn(main, lookup.entry, time));
      long last = Math.max(time, main.last(lookup.entry));
      memory.move(lookup.bucket, lookup.entry, keys, lookup.index, main, false, last);
      dropped |= key;
    }
    return dropped;
  }

  private boolean continuesRun(KeyBatch keys, Lookup lookup, long growthMicros) {
    if (!Entry.matches(lookup.entry, lookup.header, keys, lookup.index)) {
      return false;
    }
    long first = main.first(lookup.entry);
    return first <= lookup.timeMicros
        && lookup.timeMicros - main.last(lookup.entry) <= growthMicros
        && main.cell(lookup.keyHash, first) == main.cell(lookup.keyHash, lookup.timeMicros);
  }

  private void prefetch(Track track, Round round) {
    Searcher searcher = memory.store().searcher();
    searcher.prefetch(round, placeBeside(track, round));
    place(track, round);
    searcher.prefetch(round, round.all());
  }

  private static void place(Track track, Round round) {
    for (int key = 0; key < round.size(); key++) {
      Lookup lookup = round.get(key);
      lookup.place = track.place(lookup.keyHash, lookup.timeMicros);
    }
  }

  /** Places lookups in the cells beside, and returns those that lie near enough to have one. */
  private static long placeBeside(Track track, Round round) {
    long nearEdge = 0;
    for (int key = 0; key < round.size(); key++) {
      Lookup lookup = round.get(key);
      long keyHash = lookup.keyHash;
      long beside = track.cellBeside(keyHash, lookup.timeMicros);
      lookup.place = track.placeInCell(keyHash, beside);
      nearEdge |= ((beside - track.cell(keyHash, lookup.timeMicros)) & 1) << key;
    }
    return nearEdge;
  }

  /** Whether any run of the key reaches the record, from its own cell or from the one beside. */
  private boolean reaches(Track track, KeyBatch keys, int index) {
    long keyHash = keys.hash(index);
    long time = keys.timeMicros(index);
    long own = track.cell(keyHash, time);
    ownRun = runIn(own, track, keys, index);
    lastMatch = ownRun;
    if (lastMatch == NONE) {
      long beside = track.cellBeside(keyHash, time);
      lastMatch = beside == own ? NONE : runIn(beside, track, keys, index);
    }
    if (lastMatch == NONE) {
      return false;
    }
    originalMicros = originalIn(track, memory.store().entry(lastMatch), time);
    return true;
  }

  /** The time in a run that lies nearest before a record, as far as is known, or else its first. */
  private static long originalIn(Track track, long run, long timeMicros) {
    return track.last(run) <= timeMicros ? track.last(run) : track.first(run);
  }

  /** The run in a cell that holds the record, or else one that reaches it. */
  private int runIn(long cell, Track track, KeyBatch keys, int index) {
    long keyHash = keys.hash(index);
    long time = keys.timeMicros(index);
    int matches = memory.find(track.placeInCell(keyHash, cell), keys, index, track);
    int reaching = NONE;
    for (int match = 0; match < matches; match++) {
      long entry = memory.store().entry(match);
      long distance = Math.max(track.first(entry) - time, time - track.last(entry));
      if (distance <= track.radiusMicros() && track.cell(keyHash, track.first(entry)) == cell) {
        if (distance <= 0) {
          return match;
        }
        reaching = match;
      }
    }
    return reaching;
  }

  private void extend(Track track, KeyBatch keys, int index) {
    long time = keys.timeMicros(index);
    if (ownRun == NONE) {
      memory.append(keys, index, track, time);
      return;
    }
    long entry = memory.store().entry(ownRun);
    boolean before = time < track.first(entry);
    if (!before && time <= track.last(entry)) {
      return;
    }
    if (track.times() == 1) {
      // Only a replayed log can hold two passes so close; both count.
      memory.append(keys, index, track, time);
    } else {
      memory.move(memory.store().bucket(ownRun), entry, keys, index, track, before, time);
    }
  }
}
