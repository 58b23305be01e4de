package dev.unecho.loadgen;

import dev.unecho.loadgen.workload.KeyShape;
import dev.unecho.loadgen.workload.Workload;
import dev.unecho.records.Input;
import java.io.IOException;
import java.util.List;

/**
 * What to send. No key goes down two connections, because only the order within a connection is
 * known, and the right verdicts depend on order.
 */
public abstract class EventSource {
  EventSource() {}

  /**
   * A synthetic workload. Each connection runs its own, and each run has keys that no run before it
   * had.
   *
   * @param keys the name of a {@link KeyShape}
   * @param windowTicks the workload's window, in events, which the connections share out
   */
  public static EventSource synthetic(Workload workload, String keys, long windowTicks, long seed) {
    return new SyntheticSource(workload, keys, windowTicks, seed);
  }

  /** The lines of a file, which is read into memory now so that no disk is timed. */
  public static EventSource replay(Input input) throws IOException {
    return new ReplaySource(input);
  }

  /** The events for each connection of one run, as bare keys or as records. */
  abstract List<EventStream> open(int connections, boolean bareKeys);
}
