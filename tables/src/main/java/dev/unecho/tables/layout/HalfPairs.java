package dev.unecho.tables.layout;

import dev.unecho.records.Value.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * JSON can hold half a surrogate pair, as a text that was cut inside an emoji ends in. UTF-8
 * cannot, and the JDK would write one mark for them all, which makes two keys one. So a half is
 * spelled out as the six characters of its escape.
 */
final class HalfPairs {
  private static final Pattern HALF = Pattern.compile("\\p{Cs}");

  /** A whole pair, a half, or any other escape, which must be stepped over. */
  private static final Pattern ESCAPE =
      Pattern.compile("(?i)\\\\(?:ud[89ab]..\\\\ud[c-f]..|(ud[89a-f]..)|.)");

  private HalfPairs() {}

  static boolean areIn(String text) {
    for (int i = 0; i < text.length(); i++) {
      // A whole pair is stepped over.
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        return true;
      }
    }
    return false;
  }

  static String spellOut(String text) {
    return HALF.matcher(text).replaceAll(half -> "\\\\u%x".formatted((int) half.group().charAt(0)));
  }

  /** Returns a cell in whose texts, however nested, there is no half. */
  static Cell spellOut(Cell cell) {
    String text = cell.text();
    if (cell.kind() == Kind.NESTED && text.contains("\\u")) {
      Matcher escapes = ESCAPE.matcher(text);
      return new Cell(Kind.NESTED, escapes.replaceAll(e -> e.group(1) == null ? "$0" : "\\\\$0"));
    }
    return cell.kind() == Kind.TEXT && areIn(text) ? Cell.text(spellOut(text)) : cell;
  }
}
