package dev.unecho.engine;

/**
 * What is known so far about one key. Each stage fills in a little more, so that the next can start
 * from one load rather than a chain of them. The shard's thread owns it.
 */
final class Lookup {
  // The key, as its batch has it.
  int index;
  int header;
  int keyOffset;
  long keyHash;

  /** The time at which the record counts. */
  long timeMicros;

  /** The hash under which to look: see {@link Track#place}. */
  long place;

  long filterLocation;

  /** The bucket to look in next or, for a new key, to append to. */
  int bucket;

  /** The partition's other buckets that may hold the key, as the filter gave them. */
  int otherHolders;

  /** The address of the key's home group in the bucket's directory. */
  long group;

  /** The address of a new key's entry, or of a guessed one, whose key is yet to be compared. */
  long entry;

  /** The page of a new key's entry. */
  int page;

  /** Starts on a key, at its own time and with its hash for a place. */
  void take(KeyBatch keys, int index) {
    this.index = index;
    header = keys.header(index);
    keyOffset = keys.offset(index);
    keyHash = keys.hash(index);
    timeMicros = keys.timeAt(index);
    place = keyHash;
  }
}
