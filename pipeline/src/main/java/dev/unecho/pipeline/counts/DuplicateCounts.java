package dev.unecho.pipeline.counts;

import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;

/**
 * Counts the duplicates of each passed record, and writes one JSON line for it once its window has
 * closed. One thread owns it.
 *
 * <p>Tallies are kept on the heap up to a bound, and then sorted into a temporary file. A sweep
 * merges the heap and the files, writes the tallies that have expired and keeps the rest. Sweeps
 * are spaced by their own cost, so that they take a small share of the time however much is open.
 *
 * <p>On event time no window ever closes for certain, because a late record may yet come. A live
 * stream's tally then expires when no duplicate has arrived for one window.
 */
public final class DuplicateCounts implements Closeable {
  private static final long NEVER = Long.MAX_VALUE;
  private static final int FILES_PER_MERGE = 64;
  private static final int REST_PER_SWEEP = 10;
  private static final long LEAST_REST_MICROS = 50_000;

  /** Takes a line with its ending. */
  @FunctionalInterface
  public interface LineWriter {
    /** Writes the line, or keeps it to be written soon. */
    void write(byte[] line) throws IOException;
  }

  private final Rule rule;
  private final boolean expires;
  private final long maxBytes;
  private final LineWriter out;

  private final Tally probe = new Tally();
  private final Map<Tally, Tally> latestOfKey = new HashMap<>();
  private final List<TallyFile> files = new ArrayList<>();
  private List<Tally> onHeap = new ArrayList<>();
  private long heapBytes;
  private long firstExpiryMicros = NEVER;
  private long restUntilMicros = Long.MIN_VALUE;

  /**
   * Starts with no counts.
   *
   * @param live whether the input may never end
   * @param maxBytes the heap that open tallies may take
   */
  public DuplicateCounts(Rule rule, boolean live, long maxBytes, LineWriter out) {
    this.rule = rule;
    this.expires = rule.windowMicros() != Rule.NO_LIMIT && (live || !rule.eventTime());
    this.maxBytes = maxBytes;
    this.out = out;
  }

  /** Notes a record that passed. */
  public void addPass(byte[] key, int offset, int length, long micros) throws IOException {
    // Without a window the engine keeps no times, so it cannot tell a duplicate of this one.
    if (rule.windowMicros() == Rule.NO_LIMIT) {
      probe.setKey(key, offset, length);
      probe.setRecords(micros, micros, 0, NEVER);
      addProbe();
    }
  }

  /**
   * Counts a duplicate.
   *
   * @param originalMicros the time of the record that it matched
   * @param arrivalMicros when it came, on the arrival clock
   */
  public void addDuplicate(
      byte[] key, int offset, int length, long micros, long originalMicros, long arrivalMicros)
      throws IOException {
    long windowStart = rule.mode() == Mode.FIXED ? originalMicros : micros;
    long expiry =
        expires
            ? (rule.eventTime() ? arrivalMicros : windowStart) + rule.windowMicros() + 1
            : NEVER;
    probe.setKey(key, offset, length);
    probe.setRecords(originalMicros, micros, 1, expiry);
    addProbe();
  }

  /** When {@link #closeExpired} next has work, or {@code Long.MAX_VALUE}. */
  public long nextExpiryMicros() {
    return Math.max(firstExpiryMicros, restUntilMicros);
  }

  /** Writes the counts that had expired by a time on the arrival clock. */
  public void closeExpired(long arrivalMicros) throws IOException {
    if (arrivalMicros >= nextExpiryMicros()) {
      long startNanos = System.nanoTime();
      sweep(arrivalMicros);
      long costMicros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos);
      restUntilMicros = arrivalMicros + Math.max(LEAST_REST_MICROS, REST_PER_SWEEP * costMicros);
    }
  }

  /** Writes all counts. */
  public void closeAll() throws IOException {
    sweep(NEVER);
  }

  /** Deletes the temporary files. */
  @Override
  public void close() {
    CloseHelper.closeAll(files);
    files.clear();
  }

  private void addProbe() throws IOException {
    Tally latest = latestOfKey.get(probe);
    if (latest == null || !latest.absorb(probe, rule)) {
      keep(probe.copy());
      if (heapBytes > maxBytes) {
        spill();
      }
    }
  }

  private void keep(Tally tally) {
    latestOfKey.put(tally, tally);
    onHeap.add(tally);
    heapBytes += tally.footprintBytes();
    firstExpiryMicros = Math.min(firstExpiryMicros, tally.expiryMicros());
  }

  private void spill() throws IOException {
    mergeIntoFile(List.of(), 0);
    while (files.size() >= FILES_PER_MERGE) {
      List<TallyFile> newest = files.subList(files.size() - FILES_PER_MERGE, files.size());
      int level = newest.get(0).level;
      if (level != newest.get(FILES_PER_MERGE - 1).level) {
        return;
      }
      mergeIntoFile(take(newest), level + 1);
    }
  }

  private void mergeIntoFile(List<TallyFile> older, int level) throws IOException {
    var file = new TallyFile(level);
    files.add(file);
    mergeHeapWith(older, file::add);
  }

  private void sweep(long arrivalMicros) throws IOException {
    firstExpiryMicros = NEVER;
    if (files.isEmpty()) {
      sweepHeap(arrivalMicros);
      return;
    }
    List<TallyFile> older = take(files);
    var open = new TallyFile(older.get(0).level);
    files.add(open);
    mergeHeapWith(
        older,
        tally -> {
          if (tally.expiryMicros() <= arrivalMicros) {
            write(tally);
          } else {
            open.add(tally);
            firstExpiryMicros = Math.min(firstExpiryMicros, tally.expiryMicros());
          }
        });
    if (open.size() == 0) {
      close();
    }
  }

  private void sweepHeap(long arrivalMicros) throws IOException {
    var expired = new ArrayList<Tally>();
    mergeHeapWith(
        List.of(),
        tally -> {
          if (tally.expiryMicros() <= arrivalMicros) {
            expired.add(tally);
          } else {
            keep(tally);
          }
        });
    expired.sort(Comparator.comparingLong(Tally::firstMicros));
    for (Tally tally : expired) {
      write(tally);
    }
  }

  /** Empties the heap and uses up the files. */
  private void mergeHeapWith(List<TallyFile> older, Merge.Target target) throws IOException {
    onHeap.sort(null);
    Iterator<Tally> sorted = onHeap.iterator();
    onHeap = new ArrayList<>();
    latestOfKey.clear();
    heapBytes = 0;
    try {
      var sources = new ArrayList<Merge.Source>();
      sources.add(() -> sorted.hasNext() ? sorted.next() : null);
      for (TallyFile file : older) {
        sources.add(file.read());
      }
      Merge.merge(sources, rule, target);
    } finally {
      CloseHelper.closeAll(older);
    }
  }

  private static List<TallyFile> take(List<TallyFile> some) {
    List<TallyFile> taken = List.copyOf(some);
    some.clear();
    return taken;
  }

  private void write(Tally tally) throws IOException {
    if (tally.duplicates() > 0) {
      out.write(tally.toLine());
    }
  }
}
