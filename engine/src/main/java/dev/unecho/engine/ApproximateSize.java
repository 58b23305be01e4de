package dev.unecho.engine;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The memory and shards of approximate mode. A filter cannot be copied into one of another size, so
 * a kept state notes these among the words of its rule.
 */
record ApproximateSize(long memoryBytes, int shards) {
  private static final Pattern WORDS = Pattern.compile("memory=(\\d{1,18}) shards=(\\d{1,3})");

  static ApproximateSize of(Settings settings) {
    return new ApproximateSize(settings.memoryBytes(), settings.shards());
  }

  /** The size that a rule notes, or this one if it notes none. */
  ApproximateSize unlessNotedIn(String rule) {
    Matcher words = WORDS.matcher(rule);
    return words.find()
        ? new ApproximateSize(Long.parseLong(words.group(1)), Integer.parseInt(words.group(2)))
        : this;
  }

  String words() {
    return "memory=" + memoryBytes + " shards=" + shards;
  }

  /** The same options, with this size in their rule. */
  KeptState.Options writtenInto(KeptState.Options options) {
    String rule = WORDS.matcher(options.rule()).replaceFirst(words());
    return new KeptState.Options(options.path(), options.staged(), options.reset(), rule);
  }
}
