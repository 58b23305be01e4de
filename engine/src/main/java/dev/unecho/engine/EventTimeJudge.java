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

  /** The time in the last run to reach the record that lies nearest before it, or its first. */
  private long originalMicros;

  private int lastMatch;

  EventTimeJudge(Tracks tracks, Memory memory) {
    this.memory = memory;
    clearCases = new ClearCases(tracks, memory);
    this.tracks = tracks;
    main = tracks.main();
    duplicatesCount = tracks.mode() == Mode.INACTIVITY;
  }

  @Override
  public long timeOf(long timeMicros) {
    return timeMicros;
  }

  @Override
  public void setTimes(Round round) {}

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
    return dropped | clearCases.judge(keys, round, round.all() & ~dropped, welcome);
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

  private void prefetch(Track track, Round round) {
    Prefetcher prefetcher = memory.store().prefetcher();
    prefetcher.prefetch(round, placeBeside(track, round));
    place(track, round);
    prefetcher.prefetch(round, round.all());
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
    long entry = memory.store().entry(lastMatch);
    originalMicros = track.last(entry) <= time ? track.last(entry) : track.first(entry);
    return true;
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
