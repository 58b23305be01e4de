package dev.unecho.loadgen;

import dev.unecho.loadgen.workload.KeySequence;
import dev.unecho.loadgen.workload.KeyShape;
import dev.unecho.loadgen.workload.RecordShape;
import dev.unecho.loadgen.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Events from a {@link Workload}. */
final class SyntheticSource extends EventSource {
  private static final long LARGEST_WINDOW_TICKS = 1_000_000_000;

  private static final long EVENTS_PER_STREAM = 1L << 31;

  /** Every shape can spell key numbers of this many bits. */
  private static final int KEY_BITS = 40;

  private final Workload workload;
  private final KeyShape keys;
  private final RecordShape records;
  private final long windowTicks;
  private final SplittableRandom seeds;
  private long streams;

  SyntheticSource(Workload workload, String keys, long windowTicks, long seed) {
    if (windowTicks < 1 || windowTicks > LARGEST_WINDOW_TICKS) {
      throw new IllegalArgumentException("a workload's span must be from 1 to 1000000000 events");
    }
    this.workload = workload;
    this.keys = KeyShape.named(keys, seed);
    this.records = new RecordShape(RecordShape.Layout.NDJSON, this.keys);
    this.windowTicks = windowTicks;
    this.seeds = new SplittableRandom(seed);
  }

  @Override
  List<EventStream> open(int connections, boolean bareKeys) {
    List<EventStream> opened = new ArrayList<>();
    long share = Math.max(1, windowTicks / connections);
    // A repeat of a repeat leads back by more than one window.
    long reach = 3 * workload.liveKeys(share);
    for (int i = 0; i < connections; i++) {
      KeySequence sequence = workload.keys(share, seeds.nextLong());
      opened.add(new Stream(sequence, reach, nextFirstKey(), keys, bareKeys ? null : records));
    }
    return opened;
  }

  /**
   * Halves one of the widest gaps, so that streams stay far apart however many there come to be.
   */
  private long nextFirstKey() {
    return Long.reverse(streams++) >>> (Long.SIZE - KEY_BITS);
  }

  private record Stream(
      KeySequence sequence, long reach, long firstKey, KeyShape keys, @Nullable RecordShape records)
      implements EventStream {
    @Override
    public long size() {
      return EVENTS_PER_STREAM;
    }

    @Override
    public boolean isCheckable() {
      return true;
    }

    @Override
    public long keyAt(long index) {
      return sequence.keyAt(index);
    }

    @Override
    public int length(long index) {
      return records == null ? keys.length() : records.length();
    }

    @Override
    public void write(long index, RequestBuffer out) {
      long key = keyAt(index);
      int offset = out.claim(length(index));
      if (records == null) {
        keys.write(firstKey + key, out.bytes(), offset);
      } else {
        // The time comes from the key, so that a repeat is a copy under any rule.
        records.write(firstKey + key, key / 1000, out.bytes(), offset);
      }
    }
  }
}
