package dev.unecho.bench.harness;

/** A place along the x axis of a chart. */
public record Position(Axis axis, double value) {
  /** What varies along a curve. */
  public enum Axis {
    /** The events in a window. */
    WINDOW("events in the window"),

    /** One event in this many is slower, so 1,000 is the 99.9th percentile. */
    PERCENTILE("percentile"),

    /** The shards, each with a thread. */
    SHARDS("shards");

    private final String title;

    Axis(String title) {
      this.title = title;
    }

    /** The title under the axis. */
    public String title() {
      return title;
    }

    /** A value in words. */
    public String describe(double value) {
      return this == PERCENTILE
          ? "p" + Digits.atMost(6, 100 - 100 / value)
          : Digits.count(Math.round(value));
    }
  }
}
