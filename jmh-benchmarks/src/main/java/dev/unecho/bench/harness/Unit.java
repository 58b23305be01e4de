package dev.unecho.bench.harness;

/** What a figure counts. More is better for the rate, and less for all others. */
public enum Unit {
  PER_SECOND("events a second"),
  SECONDS("s"),
  MILLISECONDS("ms"),
  NANOSECONDS("ns"),
  BYTES("bytes"),
  MEBIBYTES("MiB");

  private final String symbol;

  Unit(String symbol) {
    this.symbol = symbol;
  }

  /** How many times better one value is than another. */
  public double advantage(double value, double other) {
    return this == PER_SECOND ? value / other : other / value;
  }

  /** The title of an axis. */
  public String symbol() {
    return symbol;
  }

  /** A value to three digits, with its symbol. */
  public String format(double value) {
    if (this != PER_SECOND) {
      return format(value, symbol);
    }
    return value < 1e6 ? format(value / 1e3, "K/s") : format(value / 1e6, "M/s");
  }

  private static String format(double value, String symbol) {
    return Digits.rounded(3, value).toPlainString() + " " + symbol;
  }

  /** The ends of an error bar. */
  public String range(Estimate estimate) {
    return format(estimate.low()) + " to " + format(estimate.high());
  }
}
