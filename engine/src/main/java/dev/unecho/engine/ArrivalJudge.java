package dev.unecho.engine;

/**
 * The rule where time only moves forward, or does not matter. A key has one entry, whose last time
 * starts the window and, with max-silence, whose first time is that of the last pass.
 */
final class ArrivalJudge implements Judge {
  private static final int ONLY_MATCH = 0;

  private final Memory memory;
  private final ClearCases clearCases;
  private final Track track;
  private final boolean timed;
  private final boolean duplicatesCount;
  private final long maxSilenceMicros;

  private long latestMicros;
  private boolean known;

  ArrivalJudge(Tracks tracks, Memory memory) {
    this.memory = memory;
    clearCases = new ClearCases(tracks, memory);
    track = tracks.main();
    timed = track.isTimed();
    duplicatesCount = tracks.duplicatesCount();
    maxSilenceMicros = tracks.maxSilenceMicros();
    latestMicros = memory.nowMicros();
  }

  @Override
  public long timeOf(long timeMicros) {
    latestMicros = Math.max(latestMicros, timeMicros);
    return timed ? latestMicros : 0;
  }

  @Override
  public void prefetch(Round round) {
    memory.store().searcher().prefetch(round, round.all());
  }

  @Override
  public long judgeClearCases(KeyBatch keys, Round round) {
    long judged = clearCases.judge(keys, round, round.all(), round.all());
    return judged | judgeGuessed(keys, round, clearCases.guessed() & ~judged);
  }

  @Override
  public boolean look(KeyBatch keys, int index, long timeMicros) {
    Store store = memory.store();
    known = memory.find(keys.hash(index), keys, index, track) != 0;
    if (known) {
      return lookAt(store.bucket(ONLY_MATCH), store.entry(ONLY_MATCH), keys, index, timeMicros);
    }
    memory.pass(keys, index, timeMicros);
    return false;
  }

  @Override
  public void remember(KeyBatch keys, int index, long timeMicros, boolean passed) {
    Store store = memory.store();
    if (known) {
      refresh(store.bucket(ONLY_MATCH), store.entry(ONLY_MATCH), keys, index, timeMicros, passed);
    } else if (passed || duplicatesCount) {
      memory.append(keys, index, track, timeMicros);
    }
  }

  @Override
  public void forget(KeyBatch keys, int index) {
    if (known) {
      memory.store().kill(ONLY_MATCH, keys.hash(index), track);
    }
  }

  /** If one record of a key has a wrong guess, so have the later ones, and their order holds. */
  private long judgeGuessed(KeyBatch keys, Round round, long guessed) {
    long judged = guessed;
    for (long rest = guessed; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      int index = lookup.index;
      if (Entry.matches(lookup.entry, lookup.header, keys, index)) {
        boolean duplicate = lookAt(lookup.bucket, lookup.entry, keys, index, lookup.timeMicros);
        refresh(lookup.bucket, lookup.entry, keys, index, lookup.timeMicros, !duplicate);
      } else {
        judged ^= Long.lowestOneBit(rest);
      }
    }
    return judged;
  }

  private boolean lookAt(int bucket, long entry, KeyBatch keys, int index, long timeMicros) {
    long first = track.first(entry);
    if (track.outOfReach(track.last(entry), timeMicros) != 0
        || timeMicros - first > maxSilenceMicros) {
      memory.pass(keys, index, timeMicros);
      return false;
    }
    memory.drop(keys, index, bucket, first);
    return true;
  }

  private void refresh(
      int bucket, long entry, KeyBatch keys, int index, long time, boolean passed) {
    if (passed || duplicatesCount) {
      memory.move(bucket, entry, keys, index, track, false, time);
    }
    if (passed && track.times() > 1) {
      memory.move(bucket, entry, keys, index, track, true, time);
    }
  }
}
