package dev.unecho.records;

/**
 * The names of a {@link JsonShape} as a key spells and orders them. It spares the records of a
 * steady shape the writing, hashing and sorting of their names. One thread at a time.
 */
final class MemberOrder {
  /** A shape that changes more often is not worth learning. */
  private static final int STEADY_RECORDS = 4;

  private final ByteBuilder names = new ByteBuilder();
  private final ByteBuilder unescaped = new ByteBuilder();
  private final MemberSorter sorter = new MemberSorter();
  private int[] nameEnds = {};
  private int[] places = {};
  private long version = -1;
  private int records;

  /** Follows the shape of the object in {@code bytes}, and returns whether its order is known. */
  boolean follow(JsonShape shape, byte[] bytes) {
    if (shape.version() != version) {
      version = shape.version();
      records = 0;
    }
    if (records < STEADY_RECORDS && ++records == STEADY_RECORDS) {
      learn(shape, bytes);
    }
    return records == STEADY_RECORDS && places.length > 0;
  }

  private void learn(JsonShape shape, byte[] bytes) {
    names.clear();
    nameEnds = new int[shape.size()];
    sorter.clear();
    sorter.open();
    for (int place = 0; place < nameEnds.length; place++) {
      JsonShape.Lead lead = shape.leadAt(place);
      int quote = Words.indexOf(bytes, lead.start, lead.valueStart, (byte) '"');
      unescaped.clear();
      JsonText.unescape(
          bytes, quote + 1, JsonText.stringEnd(bytes, quote, lead.valueStart) - 1, unescaped);
      int start = names.length();
      KeyWriter.appendText(unescaped.bytes(), 0, unescaped.length(), names);
      nameEnds[place] = names.length();
      sorter.add(names.bytes(), start, names.length());
    }
    places = sorter.order(names.bytes());
  }

  /** For each member in a key's order, its place in the record. */
  int[] places() {
    return places;
  }

  /** Writes the name of the member at a place in the record. */
  void writeName(int place, KeyWriter out) {
    int start = place == 0 ? 0 : nameEnds[place - 1];
    out.spelled(names.bytes(), start, nameEnds[place] - start);
  }
}
