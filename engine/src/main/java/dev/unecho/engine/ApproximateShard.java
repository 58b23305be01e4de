package dev.unecho.engine;

import dev.unecho.engine.Round.Action;
import dev.unecho.filters.TimedFilter;
import java.util.Arrays;
import java.util.List;

/**
 * A shard that keeps no keys, only filters, and so drops a stated share of unique records. It has
 * one filter for the window and, with max-silence, a second for the passes within the silence. A
 * record is a duplicate if each has its key, so a wrong drop needs a false positive in one of them.
 */
final class ApproximateShard implements State.Part {
  private static final int WINDOW = 0;
  private static final int PASSES = 1;

  private final Round round;
  private final RecentKeys[] recent;
  private long lastMark = RecentKeys.FINAL;
  private volatile long committedMark = RecentKeys.FINAL;
  private boolean closed;

  ApproximateShard(Round round, List<RecentKeys> recent) {
    this.round = round;
    this.recent = recent.toArray(RecentKeys[]::new);
  }

  @Override
  public void judge(KeyBatch batch) {
    run(batch, Action.JUDGE, RecentKeys.FINAL);
  }

  @Override
  public void judgeAlone(KeyBatch batch, int index) {
    catchUp();
    decide(batch, index, Action.JUDGE, RecentKeys.FINAL);
  }

  @Override
  public long judgeTentatively(KeyBatch batch) {
    run(batch, Action.JUDGE, ++lastMark);
    return lastMark;
  }

  /** Only notes the mark. The owner's next call moves the keys into the filters. */
  @Override
  public void commit(long mark) {
    State.Part.checkMark(mark, lastMark);
    committedMark = Math.max(committedMark, mark);
  }

  @Override
  public void rollBack() {
    catchUp();
    for (RecentKeys keys : recent) {
      keys.rollBack();
    }
  }

  @Override
  public void peek(KeyBatch batch) {
    run(batch, Action.PEEK, RecentKeys.FINAL);
  }

  @Override
  public void forget(KeyBatch batch) {
    run(batch, Action.FORGET, RecentKeys.FINAL);
  }

  @Override
  public Usage usage() {
    catchUp();
    return filters().stream().map(ApproximateShard::usageOf).reduce(Usage::plus).orElseThrow();
  }

  /** A false positive is never found out, and no duplicate is confirmed. */
  private static Usage usageOf(TimedFilter filter) {
    double fill = (double) filter.size() / filter.capacity();
    return new Usage(
        filter.bytes(), fill, filter.size(), filter.rotations(), 0, 0, filter.achievedWindow());
  }

  @Override
  public void restore(KeyBatch batch, int index, boolean passed) {
    catchUp();
    advanceTo(batch.timeMicros(index));
    recent[WINDOW].restore(batch.hash(index), passed);
    if (passed && hasSilence()) {
      recent[PASSES].add(batch.hash(index), RecentKeys.FINAL);
    }
  }

  @Override
  public void assumeForgotten(long fromMicros, long toMicros) {
    filters().forEach(filter -> filter.assumeForgottenUpTo(toMicros));
  }

  List<TimedFilter> filters() {
    return Arrays.stream(recent).map(RecentKeys::filter).toList();
  }

  void close() {
    closed = true;
    filters().forEach(TimedFilter::close);
  }

  private void catchUp() {
    if (closed) {
      throw new IllegalStateException("the deduplicator is closed");
    }
    long mark = committedMark;
    for (RecentKeys keys : recent) {
      keys.commit(mark);
    }
  }

  private void run(KeyBatch batch, Action action, long mark) {
    catchUp();
    for (int from = 0; from < batch.size(); ) {
      from = round.choose(batch, from);
      for (int i = 0; round.size() > 1 && i < recent.length; i++) {
        recent[i].prefetch(round);
      }
      for (int key = 0; key < round.size(); key++) {
        decide(batch, round.get(key).index, action, mark);
      }
    }
  }

  private void decide(KeyBatch batch, int index, Action action, long mark) {
    long hash = batch.hash(index);
    advanceTo(batch.timeMicros(index));
    boolean inDoubt =
        recent[WINDOW].filter().hasForgotten()
            || (hasSilence() && recent[PASSES].filter().hasForgotten());
    boolean inWindow =
        action == Action.JUDGE ? recent[WINDOW].sight(hash, mark) : recent[WINDOW].contains(hash);
    if (inWindow && (!hasSilence() || recent[PASSES].contains(hash))) {
      batch.setDuplicate(index, batch.timeMicros(index));
    } else {
      batch.setPass(index, inDoubt);
      if (action == Action.JUDGE && hasSilence()) {
        recent[PASSES].add(hash, mark);
      }
    }
    for (int i = 0; action == Action.FORGET && i < recent.length; i++) {
      recent[i].remove(hash);
    }
  }

  private void advanceTo(long timeMicros) {
    recent[WINDOW].filter().advanceTo(timeMicros);
    if (hasSilence()) {
      recent[PASSES].filter().advanceTo(timeMicros);
    }
  }

  private boolean hasSilence() {
    return recent.length > PASSES;
  }
}
