package dev.unecho.pipeline.counts;

import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import java.util.Arrays;

/**
 * Decides which pass a duplicate is counted for.
 *
 * <p>On arrival time there is only one. On event time there may be one on each side, and the engine
 * names whichever it finds first. So passes are tallied too, and a duplicate goes to the last pass
 * up to its own time if that reaches it, and else to the next. A pass reaches as far as the window
 * or, in inactivity mode, as far as the key's records follow each other within the window.
 */
final class Credit {
  private static final int SLOTS = 1 << 14;

  private final long radiusMicros;
  private final boolean fixed;
  private final boolean eventTime;
  private final boolean hasMaxSilence;

  /** For each slot of hashes, a time after which its keys have no pass. */
  private final long[] lastPassMicros = new long[SLOTS];

  Credit(Rule rule) {
    // A silence that is no longer than the window acts as a fixed window.
    fixed = rule.mode() == Mode.FIXED || rule.maxSilenceMicros() <= rule.windowMicros();
    radiusMicros = Math.min(rule.windowMicros(), rule.maxSilenceMicros());
    eventTime = rule.eventTime() && radiusMicros != Rule.NO_LIMIT;
    hasMaxSilence = rule.maxSilenceMicros() != Rule.NO_LIMIT;
    Arrays.fill(lastPassMicros, Long.MIN_VALUE);
  }

  /** Whether passes must be tallied. Without a window, the engine does not keep their times. */
  boolean needsPasses() {
    return eventTime || radiusMicros == Rule.NO_LIMIT;
  }

  void notePass(Tally pass) {
    int slot = pass.hash & (SLOTS - 1);
    lastPassMicros[slot] = Math.max(lastPassMicros[slot], pass.firstMicros);
  }

  /** Whether {@link #joins} holds for good, with only some of a key's tallies at hand. */
  boolean isFinal() {
    return !eventTime;
  }

  /** Whether a record that has just come belongs to a tally of its key, whatever else may come. */
  boolean surelyJoins(Tally tally, Tally record) {
    long lastPass = lastPassMicros[tally.hash & (SLOTS - 1)];
    return (isFinal() || (lastPass <= tally.firstMicros && tally.firstMicros <= record.firstMicros))
        && joins(tally, record);
  }

  /** Whether a tally belongs to the one before it, of the same key. */
  boolean joins(Tally tally, Tally next) {
    if (radiusMicros == Rule.NO_LIMIT) {
      return true;
    }
    if (!eventTime) {
      // In inactivity mode, each duplicate matched the one before it.
      return fixed
          ? next.originalMicros == tally.originalMicros
          : next.originalMicros <= Math.max(tally.lastMicros, tally.originalMicros);
    }
    if (next.hasPass && (tally.hasPass || followsItsOriginal(tally))) {
      return false;
    }
    return fixed
        ? next.lastMicros - tally.originalMicros <= radiusMicros
        : next.firstMicros - tally.lastMicros <= radiusMicros && !hasPassBetween(tally, next);
  }

  /** With max-silence, a duplicate's original is a pass, whose own tally may be gone. */
  private boolean followsItsOriginal(Tally tally) {
    long gapMicros = tally.firstMicros - tally.originalMicros;
    return hasMaxSilence && 0 <= gapMicros && gapMicros <= radiusMicros;
  }

  private boolean hasPassBetween(Tally tally, Tally next) {
    return hasMaxSilence
        && !next.hasPass
        && tally.lastMicros < next.originalMicros
        && next.originalMicros <= next.firstMicros
        && tally.originalMicros < next.originalMicros;
  }
}
