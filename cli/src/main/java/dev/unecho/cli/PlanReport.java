package dev.unecho.cli;

import com.google.errorprone.annotations.FormatMethod;
import dev.unecho.engine.Rule;
import dev.unecho.filters.TimedFilter;
import dev.unecho.pipeline.plan.Plan;
import dev.unecho.pipeline.plan.Sample;
import dev.unecho.pipeline.plan.Traffic;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

/** A plan in words, with the options that carry it out. */
final class PlanReport {
  private static final List<String> RULE_OPTIONS =
      List.of("--key", "--ignore", "--window", "--mode", "--max-silence");
  private static final List<String> TIME_OPTIONS = List.of("--time", "--time-format");
  private static final MathContext THREE_DIGITS_UP = new MathContext(3, RoundingMode.UP);
  private static final int KIB = 1024;
  private static final String ROW = "%-13s%-11s%-13s%s\n";

  private final CommandSpec command;
  private final Rule rule;
  private final BigDecimal rate;

  PlanReport(CommandSpec command, Rule rule, double rate) {
    this.command = command;
    this.rule = rule;
    this.rate = BigDecimal.valueOf(rate);
  }

  String of(Traffic traffic, Plan plan) {
    long keys = Math.max(1, plan.keys());
    return (traffic instanceof Sample sample ? about(sample) : "")
        + text(
            "Up to %,d keys are held at once, and a key is stored in %s bytes.\n\n",
            plan.keys(), number(traffic.storedKeyBytes()))
        + text(ROW, "Mode", "Memory", "Each key", "Options")
        + text(
            ROW,
            "exact",
            size(plan.exactBytes()),
            number((double) plan.exactBytes() / keys) + " bytes",
            exactOptions(plan))
        + text(
            ROW,
            "approximate",
            size(plan.approximateBytes()),
            number((double) plan.approximateBytes() * Byte.SIZE / keys) + " bits",
            approximateOptions(plan))
        + text(
            "\nApproximate mode drops at most %s%% of unique records.\n",
            plain(rate.movePointRight(2)))
        + slack(plan)
        + "In either mode, the process takes up to 256 MiB more.\n";
  }

  private String about(Sample sample) {
    String counts =
        text(
            "The sample has %,d records, of which %,d are duplicates.\n",
            sample.size(), sample.duplicates());
    return rule.windowMicros() != Rule.NO_LIMIT && sample.lengthMicros() < rule.windowMicros()
        ? counts
            + text(
                "It covers %s, less than the window, so new keys are taken to keep coming as fast.\n",
                time(sample.lengthMicros()))
        : counts;
  }

  private static String slack(Plan plan) {
    return plan.slackMicros() == 0
        ? ""
        : text(
            "Its slack is %s: a key may count for that long past its window.\n",
            time(plan.slackMicros()));
  }

  private String exactOptions(Plan plan) {
    return given(RULE_OPTIONS) + given(TIME_OPTIONS) + "--memory " + size(plan.exactBytes());
  }

  private String approximateOptions(Plan plan) {
    // Rounding the size up adds less than a hundredth.
    long shards = (long) Math.ceil(1.01 * plan.approximateBytes() / TimedFilter.MAX_BYTES);
    return given(RULE_OPTIONS)
        + (rule.eventTime() ? "--arrival-time " : "")
        + "--approximate "
        + plain(rate)
        + " --memory "
        + size(plan.approximateBytes())
        + (shards > 1 ? " --shards " + shards : "");
  }

  /** Those of some options that the user gave, as a shell wants them. */
  private String given(List<String> names) {
    var line = new StringBuilder();
    for (String name : names) {
      for (String value : command.findOption(name).originalStringValues()) {
        line.append(name).append(' ').append(shellWord(value)).append(' ');
      }
    }
    return line.toString();
  }

  private static String shellWord(String text) {
    return text.matches("[\\w.,:/@=+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** As {@code --memory} takes it, and never less. */
  private static String size(long bytes) {
    BigDecimal size = BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(KIB));
    int unit = 0;
    for (; unit < 2 && size.doubleValue() >= KIB; unit++) {
      size = size.divide(BigDecimal.valueOf(KIB));
    }
    return plain(size.round(THREE_DIGITS_UP)) + "kmg".charAt(unit);
  }

  private static String time(long micros) {
    double seconds = micros / 1e6;
    if (seconds < 1) {
      return number(1000 * seconds) + "ms";
    }
    if (seconds < 600) {
      return number(seconds) + "s";
    }
    return seconds < 7200 ? number(seconds / 60) + "m" : number(seconds / 3600) + "h";
  }

  private static String number(double value) {
    return plain(BigDecimal.valueOf(value).round(THREE_DIGITS_UP));
  }

  private static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  @FormatMethod
  private static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
