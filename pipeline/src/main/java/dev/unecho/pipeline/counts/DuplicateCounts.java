package dev.unecho.pipeline.counts;

import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  /** A sweep holds the tallies once more, as objects, and buffers have room to spare. */
  private static final int HEAPS = 4;

  private static final int REST_PER_SWEEP = 10;
  private static final long LEAST_REST_MICROS = 50_000;

  /**
   * How long a live stream's pass waits for a duplicate. A window's worth would slow each sweep.
   */
  private static final long LONE_PASS_MICROS = 10_000_000;

  /** Takes a line with its ending. */
  @FunctionalInterface
  public interface LineWriter {
    /** Writes the line, or keeps a copy to be written soon. */
    void write(byte[] line, int length) throws IOException;
  }

  private final Rule rule;
  private final boolean expires;
  private final long maxHeapBytes;
  private final Credit credit;
  private final CountLines lines;

  private final Tally record = new Tally();
  private final List<TallyFile> files = new ArrayList<>();
  private TallyHeap heap = new TallyHeap();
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
    this.maxHeapBytes = maxBytes / HEAPS;
    this.credit = new Credit(rule);
    this.lines = new CountLines(out);
  }

  /**
   * Notes a record that passed.
   *
   * @param arrivalMicros when it came, on the arrival clock
   */
  public void addPass(byte[] key, int offset, int length, long micros, long arrivalMicros)
      throws IOException {
    if (credit.needsPasses()) {
      record.setKey(key, offset, length);
      long expiry = expires ? arrivalMicros + LONE_PASS_MICROS : NEVER;
      record.setRecord(true, micros, micros, Math.min(expiry, expiry(arrivalMicros)));
      credit.notePass(record);
      keep(record);
      spillIfFull();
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
    record.setKey(key, offset, length);
    record.setRecord(
        false, micros, originalMicros, expiry(rule.eventTime() ? arrivalMicros : windowStart));
    Tally latest = heap.latestLike(record);
    if (latest != null && credit.surelyJoins(latest, record)) {
      latest.absorb(record);
      heap.update(latest);
    } else {
      keep(record);
      spillIfFull();
    }
  }

  private long expiry(long fromMicros) {
    return expires ? fromMicros + rule.windowMicros() + 1 : NEVER;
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

  private void keep(Tally tally) {
    heap.add(tally);
    firstExpiryMicros = Math.min(firstExpiryMicros, tally.expiryMicros);
  }

  private void spillIfFull() throws IOException {
    if (heap.footprintBytes() <= maxHeapBytes) {
      return;
    }
    TallyFile file = newFile(0);
    for (Run sorted = heap.sorted(); sorted.advance(); ) {
      file.add(sorted.head);
    }
    heap.clear();
    while (files.size() >= FILES_PER_MERGE) {
      List<TallyFile> newest = files.subList(files.size() - FILES_PER_MERGE, files.size());
      int level = newest.get(0).level;
      if (level != newest.get(FILES_PER_MERGE - 1).level) {
        return;
      }
      merge(heap, take(newest), credit.isFinal(), newFile(level + 1)::add);
    }
  }

  private TallyFile newFile(int level) throws IOException {
    var file = new TallyFile(level);
    files.add(file);
    return file;
  }

  private void sweep(long arrivalMicros) throws IOException {
    firstExpiryMicros = NEVER;
    if (files.isEmpty()) {
      sweepHeap(arrivalMicros);
      return;
    }
    List<TallyFile> older = take(files);
    TallyFile open = newFile(older.get(0).level);
    merge(
        heap,
        older,
        true,
        tally -> {
          if (tally.expiryMicros <= arrivalMicros) {
            lines.write(tally);
          } else {
            open.add(tally);
            firstExpiryMicros = Math.min(firstExpiryMicros, tally.expiryMicros);
          }
        });
    if (open.isEmpty()) {
      close();
    }
  }

  /** So few lines can come in the order of their times. */
  private void sweepHeap(long arrivalMicros) throws IOException {
    var expired = new ArrayList<Tally>();
    TallyHeap swept = heap;
    heap = new TallyHeap();
    merge(
        swept,
        List.of(),
        true,
        tally -> {
          if (tally.expiryMicros > arrivalMicros) {
            keep(tally);
          } else if (tally.duplicates > 0) {
            var copy = new Tally();
            copy.copy(tally);
            expired.add(copy);
          }
        });
    expired.sort(
        Comparator.comparingLong(tally -> Math.min(tally.firstMicros, tally.originalMicros)));
    for (Tally tally : expired) {
      lines.write(tally);
    }
  }

  /**
   * Empties a heap and uses up the files.
   *
   * @param joining whether the tallies of one pass become one
   */
  private void merge(TallyHeap newest, List<TallyFile> older, boolean joining, Run.Target target)
      throws IOException {
    try {
      var runs = new ArrayList<Run>(List.of(newest.sorted()));
      for (TallyFile file : older) {
        runs.add(file.rewound());
      }
      var joiner = new Joiner(target);
      Run.merge(runs, joining ? joiner : target);
      joiner.flush();
      newest.clear();
    } finally {
      CloseHelper.closeAll(older);
    }
  }

  private static List<TallyFile> take(List<TallyFile> some) {
    List<TallyFile> taken = List.copyOf(some);
    some.clear();
    return taken;
  }

  /** Takes tallies in order, and hands on one for each pass. */
  private final class Joiner implements Run.Target {
    private final Run.Target target;
    private final Tally whole = new Tally();
    private boolean started;

    Joiner(Run.Target target) {
      this.target = target;
    }

    @Override
    public void accept(Tally next) throws IOException {
      if (started && whole.compareKeys(next) == 0 && credit.joins(whole, next)) {
        whole.absorb(next);
      } else {
        flush();
        whole.copy(next);
        started = true;
      }
    }

    void flush() throws IOException {
      if (started) {
        target.accept(whole);
      }
    }
  }
}
