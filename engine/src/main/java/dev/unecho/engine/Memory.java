package dev.unecho.engine;

import java.util.function.LongConsumer;

/**
 * What a shard remembers. It stands between a {@link Judge} and the {@link Store}, writing each
 * tentative change to the {@link Journal} first, and moving to a larger store when it may.
 *
 * <p>The shard's thread owns it.
 */
final class Memory implements AutoCloseable {
  private final Tracks tracks;
  private final boolean timed;
  private final Stores stores;
  private final Journal journal;
  private final Tally tally = new Tally();

  private Store store;
  private boolean mayForget;
  private boolean tentative;

  /** The time of the record at hand, before which arrival time never goes back. */
  private long nowMicros;

  Memory(Stores stores, Store store, Journal journal) {
    tracks = stores.tracks();
    timed = tracks.main().isTimed();
    this.stores = stores;
    this.journal = journal;
    use(store);
    nowMicros = store.latestMicros();
  }

  Store store() {
    return store;
  }

  Journal journal() {
    return journal;
  }

  void setTentative(boolean tentative) {
    this.tentative = tentative;
  }

  boolean isTentative() {
    return tentative;
  }

  long nowMicros() {
    return nowMicros;
  }

  void setNow(long nowMicros) {
    this.nowMicros = nowMicros;
  }

  void prefetchAlone(long keyHash, long timeMicros) {
    store.searcher().touchAlone(tracks.main().place(keyHash, timeMicros));
  }

  int find(long place, KeyBatch keys, int index, Track track) {
    return store.find(place, keys, index, track, tally);
  }

  void pass(KeyBatch keys, int index, long timeMicros) {
    keys.setPass(index, store.forgotten().covers(timeMicros));
  }

  /** Calls a record a duplicate, on the evidence of an entry in a bucket. */
  void drop(KeyBatch keys, int index, int bucket, long originalMicros) {
    keys.setDuplicate(index, timed ? originalMicros : keys.timeAt(index));
    tally.sealedConfirmations += store.buckets().countIfSealed(bucket);
  }

  void append(KeyBatch keys, int index, Track track, long timeMicros) {
    noteAppend(keys, index, track, timeMicros);
    nowMicros = timeMicros;
    insert(keys, index, track, timeMicros, timeMicros);
  }

  /**
   * Remembers admitted keys, and returns those that found room. The others stay in the journal,
   * where they do no harm.
   */
  long appendAll(KeyBatch keys, Round round, long admitted) {
    for (long rest = tentative ? admitted : 0; rest != 0; rest &= rest - 1) {
      noteAppend(keys, round.first(rest).index, tracks.main(), round.first(rest).timeMicros);
    }
    return store.appender().appendAll(keys, round, admitted, tracks.main());
  }

  /** Changes the first or the last time of an entry. */
  void move(
      int bucket,
      long entry,
      KeyBatch keys,
      int index,
      Track track,
      boolean first,
      long timeMicros) {
    long before = first ? track.first(entry) : track.last(entry);
    if (before == timeMicros) {
      return;
    }
    if (tentative) {
      Journal.Kind kind = first ? Journal.Kind.MOVED_FIRST : Journal.Kind.MOVED_LAST;
      journal.write(kind, keys, index, track, timeMicros, before);
    }
    store.move(bucket, entry, keys.hash(index), track, first, timeMicros);
  }

  void rollBack() {
    journal.rollBack(tracks, stores.newBatch(), this::undo);
  }

  /** Copies all that a store holds, each key to its own shard. What does not fit is forgotten. */
  static void copy(Store source, Memory... shards) {
    for (Memory shard : shards) {
      shard.nowMicros = Math.max(shard.nowMicros, source.latestMicros());
      shard.store.inheritForgotten(source);
    }
    source.drain(false, copier(shards));
  }

  /** Moves to another store, and gives up the present one. */
  void moveTo(Store next) {
    Store previous = store;
    use(next);
    next.inheritForgotten(previous);
    boolean larger = next.backing().geometry().bytes() > previous.backing().geometry().bytes();
    previous.drain(larger, copier(this));
    tally.earlierRotations += previous.rotations();
    tally.falsePositives += previous.searcher().falsePositives();
    stores.discard(previous);
  }

  Usage usage() {
    long radius = tracks.main().radiusMicros();
    long window = timed ? radius : Rule.NO_LIMIT;
    if (store.forgotten().covers(nowMicros)) {
      window = Math.max(0, nowMicros - (store.forgotten().coveredUntil(nowMicros) - radius));
    }
    return new Usage(
        store.backing().geometry().bytes(),
        store.fill(),
        store.entries(),
        tally.earlierRotations + store.rotations(),
        tally.sealedConfirmations,
        tally.falsePositives + store.searcher().falsePositives(),
        window);
  }

  @Override
  public void close() {
    journal.close();
    store.close();
  }

  private static LongConsumer copier(Memory... shards) {
    KeyBatch key = shards[0].stores.newBatch();
    Tracks tracks = shards[0].tracks;
    return entry -> {
      key.load(entry);
      Track track = tracks.at(entry);
      Memory shard = shards[key.shard(0, shards.length)];
      if (!tracks.hasExpired(track.last(entry), shard.nowMicros)) {
        shard.insert(key, 0, track, track.first(entry), track.last(entry));
      }
    };
  }

  private void noteAppend(KeyBatch keys, int index, Track track, long timeMicros) {
    if (tentative) {
      journal.write(Journal.Kind.APPENDED, keys, index, track, timeMicros, 0);
    }
  }

  private void insert(KeyBatch keys, int index, Track track, long first, long last) {
    while (!store.append(keys, index, track, first, last, nowMicros, mayForget)) {
      moveTo(stores.largerThan(store));
    }
  }

  private void use(Store next) {
    store = next;
    mayForget = !stores.canOutgrow(next);
  }

  /**
   * A tentative change gives an entry a time that no other of its key and cell holds. So if none
   * has that time, the change was never made, or is undone, or forgotten.
   */
  private void undo(KeyBatch key, Track track, Journal.Kind kind, long time, long before) {
    int matches = find(track.place(key.hash(0), time), key, 0, track);
    boolean first = kind == Journal.Kind.MOVED_FIRST;
    for (int match = 0; match < matches; match++) {
      long entry = store.entry(match);
      if ((first ? track.first(entry) : track.last(entry)) != time) {
        continue;
      }
      if (kind == Journal.Kind.APPENDED) {
        store.kill(match, key.hash(0), track);
      } else {
        store.move(store.bucket(match), entry, key.hash(0), track, first, before);
      }
    }
  }
}
