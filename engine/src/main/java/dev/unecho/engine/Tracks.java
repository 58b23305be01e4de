package dev.unecho.engine;

/**
 * What a rule needs to remember of each key.
 *
 * <pre>
 *                         arrival time              event time
 *   no window             the key alone             the key alone
 *   fixed                 the last pass             each pass
 *   inactivity            the last record           runs of records
 *   with max-silence      the last pass and record  runs of records; on a second track, of passes
 * </pre>
 *
 * @param mode the mode, once a rule that comes to the same as a fixed one is taken as such
 * @param main the track that the window applies to
 * @param second the track of passes for max-silence on event time, or else the main one again
 * @param maxSilenceMicros the longest silence, or {@link Rule#NO_LIMIT}
 */
record Tracks(Mode mode, Track main, Track second, long maxSilenceMicros) {
  static Tracks of(Rule rule) {
    long window = rule.windowMicros();
    long silence = rule.maxSilenceMicros();
    if (silence <= window) {
      // A pass within the silence is then a record within the window too.
      return single(Mode.FIXED, silence, rule.eventTime());
    }
    if (silence == Rule.NO_LIMIT) {
      return single(rule.mode(), window, rule.eventTime());
    }
    if (rule.eventTime()) {
      Track passes = Track.onEventTime(Entry.SECOND_TRACK, 2, silence);
      return new Tracks(Mode.INACTIVITY, Track.onEventTime(0, 2, window), passes, silence);
    }
    Track both = Track.onArrivalTime(2, window);
    return new Tracks(Mode.INACTIVITY, both, both, silence);
  }

  private static Tracks single(Mode mode, long windowMicros, boolean eventTime) {
    Track track;
    if (windowMicros == Rule.NO_LIMIT) {
      track = Track.endless();
    } else if (eventTime) {
      track = Track.onEventTime(0, mode == Mode.FIXED ? 1 : 2, windowMicros);
    } else {
      track = Track.onArrivalTime(1, windowMicros);
    }
    return new Tracks(mode, track, track, Rule.NO_LIMIT);
  }

  /** The track of the entry at an address. */
  Track at(long entry) {
    return Entry.has(entry, Entry.SECOND_TRACK) ? second : main;
  }

  /** The address of the entry that follows one in its page. */
  long after(long entry) {
    return entry + at(entry).entryBytes(Entry.header(entry));
  }

  /** Whether a duplicate, and not only a pass, makes later records duplicates. */
  boolean duplicatesCount() {
    return mode == Mode.INACTIVITY;
  }

  boolean hasSecond() {
    return second.flag() != main.flag();
  }

  /** Whether time only moves forward, so that old entries can never match again. */
  boolean expire() {
    return main.isTimed() && !main.hasCells();
  }

  boolean hasExpired(long lastMicros, long nowMicros) {
    return expire() && lastMicros + main.radiusMicros() < nowMicros;
  }
}
