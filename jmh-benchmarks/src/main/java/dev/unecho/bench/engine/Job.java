package dev.unecho.bench.engine;

import dev.unecho.loadgen.workload.KeySequence;
import dev.unecho.loadgen.workload.KeyShape;
import dev.unecho.loadgen.workload.Workload;

/**
 * What a contender is told beforehand, so that it can size itself. A tick is a microsecond.
 *
 * @param keys the name of a {@link KeyShape}
 * @param events how many events will come
 */
record Job(
    Workload workload, String keys, Variant variant, int windowTicks, long events, long seed) {
  /** The rules that are timed. */
  enum Variant {
    FIXED,
    INACTIVITY,
    EVENT_TIME
  }

  KeySequence sequence() {
    return workload.keys(windowTicks, seed);
  }

  KeyShape keyShape() {
    return KeyShape.named(keys, seed);
  }

  int keyBytes() {
    return keyShape().length();
  }

  /** The most keys within one window. */
  int liveKeys() {
    return Math.toIntExact(workload.liveKeys(windowTicks));
  }

  /** The most keys in all. */
  long allKeys() {
    return workload.allKeys(windowTicks, events);
  }
}
