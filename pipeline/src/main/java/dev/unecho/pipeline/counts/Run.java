package dev.unecho.pipeline.counts;

import java.io.IOException;
import java.util.List;
import java.util.PriorityQueue;

/** Tallies in order, to be read once. */
abstract class Run implements Comparable<Run> {
  /** Takes tallies that are valid during the call alone. */
  interface Target {
    void accept(Tally tally) throws IOException;
  }

  /** The tally that {@link #advance} has come to. */
  final Tally head = new Tally();

  /** Moves to the next tally, and returns whether there is one. */
  abstract boolean advance() throws IOException;

  /** Gives out all the tallies of several runs, in order. */
  static void merge(List<? extends Run> runs, Target target) throws IOException {
    var open = new PriorityQueue<Run>();
    for (Run run : runs) {
      if (run.advance()) {
        open.add(run);
      }
    }
    for (Run least = open.poll(); least != null; least = open.poll()) {
      target.accept(least.head);
      if (least.advance()) {
        open.add(least);
      }
    }
  }

  @Override
  public final int compareTo(Run other) {
    return head.compareTo(other.head);
  }
}
