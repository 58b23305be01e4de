package dev.unecho.engine;

import java.util.List;

/** All that a {@link Deduplicator} remembers, exactly or approximately, and its life on disk. */
interface State {
  /** A shard, with the calls that only its deduplicator makes. */
  interface Part extends Shard {
    /** Judges one key, which must be this shard's. */
    void judgeAlone(KeyBatch batch, int index);

    /** Remembers a record that was judged earlier. */
    void restore(KeyBatch batch, int index, boolean passed);

    void assumeForgotten(long fromMicros, long toMicros);

    /** A mark that is yet to come would make later keys final before they are delivered. */
    static void checkMark(long mark, long lastMark) {
      if (mark > lastMark) {
        throw new IllegalArgumentException("the mark " + mark + " did not come from this shard");
      }
    }
  }

  List<? extends Part> shards();

  KeyBatch newBatch();

  ArrivalClock clock();

  List<String> warnings();

  void resize(long bytes);

  boolean isStaged();

  /** Commits a staged state, which is open, and closes its shards. */
  void save();

  /** Undoes what is tentative, keeps a live state, and frees the memory. It is called once. */
  void close();
}
