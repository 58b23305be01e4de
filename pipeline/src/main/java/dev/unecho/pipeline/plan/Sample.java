package dev.unecho.pipeline.plan;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.unecho.engine.Deduplicator;
import dev.unecho.engine.KeyBatch;
import dev.unecho.engine.Rule;
import dev.unecho.engine.Sizing;
import dev.unecho.records.Chunk;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.agrona.collections.Long2LongCounterMap;
import org.jspecify.annotations.Nullable;

/**
 * The traffic in a sample of records, whose passes the engine itself picks out. Counts are for the
 * busiest stretch. For a span longer than the sample, they are scaled up as if new keys kept
 * coming.
 */
public final class Sample implements Traffic {
  /** The most records that a sample may have. */
  public static final int MOST_RECORDS = 20_000_000;

  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private final List<Sighting> asRead = new ArrayList<>();
  private final List<Sighting> byTime = new ArrayList<>();
  private final double microsApart;
  private long keyBytes;
  private long passCount;
  private long skipped;
  private @Nullable String firstProblem;

  private Sample(double microsApart) {
    this.microsApart = microsApart;
  }

  /**
   * Reads all records.
   *
   * @param microsApart the time from one record to the next, unless the rule is on event time
   * @throws RecordException if there are too many records, or none that has a key
   */
  public static Sample read(RecordReader reader, Rule rule, double microsApart) {
    var sample = new Sample(microsApart);
    RecordParser parser = reader.newParser();
    try (var engine = Deduplicator.builder().rule(rule).build()) {
      KeyBatch batch = engine.newBatch();
      var chunk = new Chunk();
      while (reader.read(chunk)) {
        sample.take(chunk, parser, engine, batch);
      }
    }
    RecordParser.requireFieldsSeen(List.of(parser));
    if (sample.asRead.isEmpty()) {
      String cause = sample.firstProblem == null ? "" : "; " + sample.firstProblem;
      throw RecordException.failure("the sample has no record that can be judged" + cause);
    }
    sample.byTime.addAll(sample.asRead);
    sample.byTime.sort(Comparator.comparingLong(Sighting::micros));
    return sample;
  }

  /** The records that were judged. */
  public long size() {
    return byTime.size();
  }

  /** Those of them that were duplicates. */
  public long duplicates() {
    return size() - passCount;
  }

  /** The records that were unkeyed or unreadable, and so take no memory. */
  public long skipped() {
    return skipped;
  }

  /** Where the first of those is, and what is wrong with it. */
  public @Nullable String firstProblem() {
    return firstProblem;
  }

  /** The time from the first record to the last. */
  public long lengthMicros() {
    return byTime.get(byTime.size() - 1).micros() - byTime.get(0).micros();
  }

  @Override
  public double storedKeyBytes() {
    return (double) keyBytes / passCount;
  }

  @Override
  public double passes(long spanMicros) {
    return busiest(byTime.stream().filter(Sighting::passed).toList(), spanMicros, false);
  }

  @Override
  public double keys(long spanMicros) {
    return busiest(byTime, spanMicros, true);
  }

  @Override
  public double records(long spanMicros) {
    return busiest(byTime, spanMicros, false);
  }

  List<Sighting> asRead() {
    return asRead;
  }

  List<Sighting> byTime() {
    return byTime;
  }

  private void take(Chunk chunk, RecordParser parser, Deduplicator engine, KeyBatch batch) {
    if (asRead.size() + skipped + chunk.size() > MOST_RECORDS) {
      throw RecordException.usage("the sample has over 20 million records; give a part of it");
    }
    batch.clear();
    long[] hashes = new long[chunk.size()];
    for (int record = 0; record < chunk.size(); record++) {
      if (parser.parse(chunk, record) == RecordParser.Outcome.KEYED) {
        byte[] key = parser.keyBytes();
        int index = batch.size();
        long even = (long) ((asRead.size() + skipped + index) * microsApart);
        long micros = engine.rule().eventTime() ? parser.timeMicros() : even;
        batch.add(key, parser.keyOffset(), parser.keyLength(), micros);
        hashes[index] = HASHER.hashBytesToLong(key, parser.keyOffset(), parser.keyLength());
      } else if (skipped++ == 0) {
        firstProblem = chunk.where(record) + ": " + parser.problem();
      }
    }
    engine.judge(batch);
    for (int i = 0; i < batch.size(); i++) {
      boolean passed = batch.verdict(i).passes();
      int storedBytes = Sizing.storedKeyBytes(batch, i);
      asRead.add(new Sighting(batch.timeMicros(i), hashes[i], storedBytes, passed));
      passCount += passed ? 1 : 0;
      keyBytes += passed ? storedBytes : 0;
    }
  }

  /** Slides the span over some sightings, and counts them or their distinct keys. */
  private double busiest(List<Sighting> some, long spanMicros, boolean distinct) {
    var inSpan = new Long2LongCounterMap(0);
    int most = 0;
    int first = 0;
    for (int last = 0; last < some.size(); last++) {
      if (distinct) {
        inSpan.incrementAndGet(some.get(last).hash());
      }
      for (; some.get(last).micros() - some.get(first).micros() > spanMicros; first++) {
        if (distinct) {
          inSpan.decrementAndGet(some.get(first).hash());
        }
      }
      most = Math.max(most, distinct ? inSpan.size() : last - first + 1);
    }
    return most * stretch(spanMicros);
  }

  /** How many times as long as the sample a span is, if it is longer. */
  private double stretch(long spanMicros) {
    if (spanMicros == Rule.NO_LIMIT || spanMicros <= lengthMicros()) {
      return 1;
    }
    if (lengthMicros() == 0) {
      throw RecordException.failure(
          "all records of the sample have one time, so their rate is unknown; give a longer sample");
    }
    return (double) spanMicros / lengthMicros();
  }
}
