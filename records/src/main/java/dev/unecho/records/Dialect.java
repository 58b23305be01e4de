package dev.unecho.records;

/**
 * How a table's rows and cells are marked.
 *
 * @param lineBreak the byte that ends a row: LF, or CR as on a classic Mac
 */
record Dialect(char separator, byte lineBreak, Quoting quoting) {
  /** What a quote at the start of a cell means. */
  enum Quoting {
    /** It opens a quoted cell, as in RFC 4180. */
    ALWAYS,
    /** It opens a quoted cell if its partner ends that cell. Some TSV is quoted, and some not. */
    IF_CLOSED,
    /** It is text. */
    NEVER
  }

  /** The dialect in which a separator is read under some options. */
  static Dialect of(char separator, byte lineBreak, ReadOptions options) {
    Boolean quotes = options.quotes();
    Quoting usual = separator == '\t' ? Quoting.IF_CLOSED : Quoting.ALWAYS;
    return new Dialect(
        separator, lineBreak, quotes == null ? usual : quotes ? Quoting.ALWAYS : Quoting.NEVER);
  }

  /** As {@code equals}, whose first call on a record takes a tenth of a short run. */
  boolean isSameAs(Dialect other) {
    return separator == other.separator && lineBreak == other.lineBreak && quoting == other.quoting;
  }

  /** The byte that opens a quoted cell or, if none does, one that no cell starts with. */
  byte quote() {
    return quoting == Quoting.NEVER ? lineBreak : (byte) '"';
  }
}
