package dev.unecho.engine;

import dev.unecho.engine.Round.Action;

/**
 * A shard that drops a record only after comparing its key. It works through a batch in rounds:
 * choose its own keys, judge the clear cases together, and then the rest in order.
 */
final class ExactShard implements State.Part, AutoCloseable {

  private final Memory memory;
  private final Judge judge;
  private final Round round;
  private boolean closed;

  ExactShard(int number, int shards, Stores stores, Memory memory) {
    this.memory = memory;
    judge = Judge.of(stores.tracks(), memory);
    round = new Round(number, shards, stores.hasher());
  }

  @Override
  public void judge(KeyBatch batch) {
    run(batch, Action.JUDGE, false);
  }

  @Override
  public void judgeAlone(KeyBatch batch, int index) {
    memory().setTentative(false);
    runAlone(batch, index, Action.JUDGE);
  }

  @Override
  public long judgeTentatively(KeyBatch batch) {
    run(batch, Action.JUDGE, true);
    return memory.journal().mark();
  }

  @Override
  public void commit(long mark) {
    memory.journal().commit(mark);
  }

  @Override
  public void rollBack() {
    memory().rollBack();
  }

  @Override
  public void peek(KeyBatch batch) {
    run(batch, Action.PEEK, false);
  }

  @Override
  public void forget(KeyBatch batch) {
    run(batch, Action.FORGET, false);
  }

  @Override
  public Usage usage() {
    return memory().usage();
  }

  @Override
  public void assumeForgotten(long fromMicros, long toMicros) {
    memory().store().assumeForgotten(fromMicros, toMicros);
  }

  @Override
  public void restore(KeyBatch batch, int index, boolean passed) {
    memory().setTentative(false);
    long timeMicros = judge.timeOf(batch.timeMicros(index));
    judge.look(batch, index, timeMicros);
    judge.remember(batch, index, timeMicros, passed);
    memory.setNow(timeMicros);
  }

  /** The only way to the store, whose addresses must never be used once it is closed. */
  Memory memory() {
    if (closed) {
      throw new IllegalStateException("the deduplicator is closed");
    }
    return memory;
  }

  @Override
  public void close() {
    closed = true;
    memory.close();
  }

  private void run(KeyBatch batch, Action action, boolean tentative) {
    memory().setTentative(tentative);
    for (int from = 0; from < batch.size(); ) {
      from = round.choose(batch, from);
      if (round.size() == 1) {
        runAlone(batch, round.get(0).index, action);
      } else if (round.size() > 1) {
        runRound(batch, action);
      }
    }
  }

  private void runAlone(KeyBatch batch, int index, Action action) {
    long timeMicros = judge.timeOf(batch.timeMicros(index));
    memory.prefetchAlone(batch.hash(index), timeMicros);
    decide(batch, index, timeMicros, action);
    memory.setNow(timeMicros);
  }

  private void runRound(KeyBatch batch, Action action) {
    for (int key = 0; key < round.size(); key++) {
      Lookup lookup = round.get(key);
      lookup.timeMicros = judge.timeOf(lookup.timeMicros);
    }
    long rest = round.all();
    if (action == Action.JUDGE) {
      rest &= ~judge.judgeClearCases(batch, round);
    } else {
      judge.prefetch(round);
    }
    for (; rest != 0; rest &= rest - 1) {
      Lookup lookup = round.first(rest);
      decide(batch, lookup.index, lookup.timeMicros, action);
    }
    memory.setNow(round.get(round.size() - 1).timeMicros);
  }

  private void decide(KeyBatch batch, int index, long timeMicros, Action action) {
    boolean duplicate = judge.look(batch, index, timeMicros);
    if (action == Action.JUDGE) {
      judge.remember(batch, index, timeMicros, !duplicate);
    } else if (action == Action.FORGET) {
      judge.forget(batch, index);
    }
  }
}
