package dev.unecho.pipeline;

import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.KeyBatch;
import dev.unecho.engine.Verdict;
import dev.unecho.pipeline.counts.DuplicateCounts;
import dev.unecho.records.Chunk;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordParser.Outcome;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records with their keys, on their way through the ring. It belongs to the producer from {@link
 * Pipeline#newBatch} until it is published, and to the pipeline after that.
 *
 * <p>Text is read straight into {@link #records} and then {@linkplain #parse parsed}. Other records
 * are {@linkplain #add added} one by one.
 */
public final class Batch {
  private static final int FULL_BYTES = 256 << 10;
  private static final int FULL_RECORDS = 8192;

  /** About what the arrays here, in the chunk and in the key batch take for each record. */
  private static final int BYTES_PER_RECORD = 128;

  private static final int UNKEYED = -1;
  private static final int UNREADABLE = -2;

  private final Deduplicator engine;
  private final Chunk records = new Chunk();
  private final KeyBatch keys;

  private final @Nullable WholeKeys wholeKeys;

  /** For each record, its place among the keys, or why it has none. */
  private int[] keyIndexes = new int[0];

  private Fate[] fates = new Fate[0];
  private @Nullable Envelope[] envelopes = new Envelope[0];
  private @Nullable Envelope envelope;
  private long envelopeBytes;
  private int size;
  private boolean anyUncertain;
  private boolean producerCanRetry = true;
  private @Nullable String firstUnreadable;
  private @Nullable String firstUnkeyed;

  /** What each shard is to commit once the batch is delivered. */
  final long[] marks;

  long publishedMicros;
  long admittedBytes;
  Consumer<Receipt> producer = receipt -> {};

  Batch(Deduplicator engine, boolean keepsWholeKeys) {
    this.engine = engine;
    this.keys = engine.newBatch();
    this.wholeKeys = keepsWholeKeys ? new WholeKeys() : null;
    this.marks = new long[engine.shards().size()];
  }

  /** The records, for a reader or a framer to fill. */
  public Chunk records() {
    return records;
  }

  /** Finds the keys of the records that have come since the last call. They arrive now. */
  public void parse(RecordParser parser) {
    parse(parser, engine.now());
  }

  /** The same, for records that arrived at a given reading of {@link Pipeline#now}. */
  public void parse(RecordParser parser, long arrivalMicros) {
    makeRoom();
    while (size < records.size()) {
      accept(parser.parse(records, size), parser, arrivalMicros);
    }
    parser.dropKey();
  }

  /** Sets what travels with the records that are added next. */
  public void envelope(Envelope next) {
    envelope = next;
  }

  /** Adds a copy of a record, with what a parser has just found in some view of it. */
  public void add(byte[] record, int offset, int length, Outcome outcome, RecordParser parser) {
    copy(record, offset, length);
    accept(outcome, parser, engine.rule().eventTime() ? 0 : engine.now());
  }

  /** Adds a copy of a record, with its key and its time. */
  public void add(
      byte[] record,
      int offset,
      int length,
      byte[] key,
      int keyOffset,
      int keyLength,
      long micros) {
    copy(record, offset, length);
    acceptKey(key, keyOffset, keyLength, micros);
  }

  /** Adds a copy of a record that has no key, and so passes. */
  public void addUnkeyed(byte[] record, int offset, int length) {
    copy(record, offset, length);
    append(UNKEYED);
  }

  /** Adds a copy of a record that cannot be judged. */
  public void addUnreadable(byte[] record, int offset, int length) {
    copy(record, offset, length);
    append(UNREADABLE);
  }

  /**
   * Says that the producer will not send the records again, so undelivered ones must be spilled.
   */
  public void cannotRetry() {
    producerCanRetry = false;
  }

  /** The number of records that were parsed or added. */
  public int size() {
    return size;
  }

  /** Whether further records had better go in another batch. */
  public boolean isFull() {
    return lineBytes() >= FULL_BYTES || records.size() >= FULL_RECORDS;
  }

  /** Where the first unreadable record is, and what is wrong with it. */
  public @Nullable String firstUnreadable() {
    return firstUnreadable;
  }

  /** Where the first unkeyed record is, and what it lacks. */
  public @Nullable String firstUnkeyed() {
    return firstUnkeyed;
  }

  private void copy(byte[] record, int offset, int length) {
    records.add(record, offset, length, size + 1);
    makeRoom();
  }

  private void accept(Outcome outcome, RecordParser parser, long arrivalMicros) {
    if (outcome == Outcome.KEYED) {
      long micros = engine.rule().eventTime() ? parser.timeMicros() : arrivalMicros;
      acceptKey(parser.keyBytes(), parser.keyOffset(), parser.keyLength(), micros);
    } else if (outcome == Outcome.UNKEYED) {
      firstUnkeyed = firstUnkeyed == null ? describe(parser) : firstUnkeyed;
      append(UNKEYED);
    } else {
      firstUnreadable = firstUnreadable == null ? describe(parser) : firstUnreadable;
      append(UNREADABLE);
    }
  }

  private String describe(RecordParser parser) {
    return records.where(size) + ": " + parser.problem();
  }

  private void acceptKey(byte[] key, int offset, int length, long micros) {
    keys.add(key, offset, length, micros);
    if (wholeKeys != null) {
      wholeKeys.add(key, offset, length);
    }
    append(keys.size() - 1);
  }

  private void append(int keyIndex) {
    keyIndexes[size] = keyIndex;
    fates[size] = Fate.PASSING;
    if (envelope != null) {
      envelopes[size] = envelope;
      envelopeBytes += envelope.sharedBytes();
    }
    size++;
  }

  private void makeRoom() {
    if (records.size() > keyIndexes.length) {
      int room = records.size() + records.size() / 4;
      keyIndexes = Arrays.copyOf(keyIndexes, room);
      fates = Arrays.copyOf(fates, room);
      envelopes = Arrays.copyOf(envelopes, room);
    }
  }

  KeyBatch keys() {
    return keys;
  }

  boolean producerCanRetry() {
    return producerCanRetry;
  }

  boolean hasEnvelopes() {
    return envelope != null;
  }

  @Nullable Envelope envelopeOf(int index) {
    return envelope == null ? null : envelopes[index];
  }

  /** About how long the records are as lines. */
  long lineBytes() {
    return records.length() + envelopeBytes;
  }

  /** About how much heap the batch holds on to. */
  long footprintBytes() {
    return records.bytes().length
        + envelopeBytes
        + (long) keyIndexes.length * BYTES_PER_RECORD
        + (wholeKeys == null ? 0 : wholeKeys.bytes().length);
  }

  Fate fate(int index) {
    return fates[index];
  }

  void setFate(int index, Fate fate) {
    fates[index] = fate;
    if (fate == Fate.UNDELIVERED && keyIndexes[index] >= 0) {
      keys.withdraw(keyIndexes[index]);
    }
  }

  /** Brings the fates that are still open in line with the latest verdicts. */
  void followVerdicts(boolean hasRejects) {
    for (int i = 0; i < size; i++) {
      if (fate(i).followsVerdict()) {
        fates[i] = fateOfKey(keyIndexes[i], hasRejects);
      }
    }
  }

  private Fate fateOfKey(int keyIndex, boolean hasRejects) {
    if (keyIndex >= 0) {
      Verdict verdict = keys.verdict(keyIndex);
      anyUncertain |= verdict == Verdict.UNCERTAIN;
      return verdict.passes() ? Fate.PASSING : Fate.DUPLICATE;
    }
    return keyIndex == UNREADABLE && hasRejects ? Fate.UNREADABLE : Fate.PASSING;
  }

  /** Gives up the records that are in no output yet. */
  void giveUp() {
    for (int i = 0; i < size; i++) {
      if (fate(i).followsVerdict()) {
        setFate(i, Fate.UNDELIVERED);
      }
    }
  }

  /** Reports the passes and the duplicates of a batch that kept its whole keys. */
  void tally(DuplicateCounts counts) throws IOException {
    for (int i = 0; wholeKeys != null && i < size; i++) {
      int key = keyIndexes[i];
      if (key < 0) {
        continue;
      }
      int offset = wholeKeys.offset(key);
      int length = wholeKeys.length(key);
      long micros = keys.timeMicros(key);
      if (fate(i) == Fate.DUPLICATE) {
        long original = keys.originalMicros(key);
        counts.addDuplicate(wholeKeys.bytes(), offset, length, micros, original, publishedMicros);
      } else if (fate(i) == Fate.TAKEN) {
        counts.addPass(wholeKeys.bytes(), offset, length, micros, publishedMicros);
      }
    }
  }

  Receipt receipt() {
    var stats =
        new Stats(
            count(Fate.TAKEN),
            count(Fate.DUPLICATE),
            count(Fate.REJECTED),
            keyless(UNKEYED, Fate.TAKEN),
            keyless(UNREADABLE, Fate.TAKEN) + keyless(UNREADABLE, Fate.REJECTED),
            takenUncertain());
    return new Receipt(stats, size - (int) stats.read());
  }

  private int count(Fate fate) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += fates[i] == fate ? 1 : 0;
    }
    return count;
  }

  /** How many of the records that have no key, for one reason, have a fate. */
  private int keyless(int why, Fate fate) {
    int count = 0;
    for (int i = 0; keys.size() < size && i < size; i++) {
      count += keyIndexes[i] == why && fates[i] == fate ? 1 : 0;
    }
    return count;
  }

  private int takenUncertain() {
    int count = 0;
    for (int i = 0; anyUncertain && i < size; i++) {
      int key = keyIndexes[i];
      count += key >= 0 && keys.verdict(key) == Verdict.UNCERTAIN && fates[i] == Fate.TAKEN ? 1 : 0;
    }
    return count;
  }

  void clear() {
    if (envelope != null) {
      Arrays.fill(envelopes, 0, size, null);
    }
    records.clear();
    keys.clear();
    if (wholeKeys != null) {
      wholeKeys.clear();
    }
    size = 0;
    anyUncertain = false;
    envelope = null;
    envelopeBytes = 0;
    producerCanRetry = true;
    firstUnreadable = null;
    firstUnkeyed = null;
    producer = receipt -> {};
  }
}
