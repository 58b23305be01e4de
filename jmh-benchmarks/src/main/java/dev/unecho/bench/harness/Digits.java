package dev.unecho.bench.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Spells numbers alike on the console, the pages and in files, whatever the locale. */
public final class Digits {
  private Digits() {}

  /** A finite value to at most so many significant digits, with no exponent. */
  public static String atMost(int digits, double value) {
    return rounded(digits, value).stripTrailingZeros().toPlainString();
  }

  /** A whole number, with commas between its thousands. */
  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static BigDecimal rounded(int digits, double value) {
    return BigDecimal.valueOf(value).round(new MathContext(digits));
  }
}
