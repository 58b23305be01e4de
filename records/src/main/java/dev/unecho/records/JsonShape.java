package dev.unecho.records;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The members of the last JSON object: what leads up to each value, such as {@code ,"name":}, and
 * where that value lies. Records in a stream mostly have the same members in the same order, so
 * what is known of one record's leads holds for the next. One thread at a time.
 */
final class JsonShape {
  private static final int MOST_LEADS = 1024;

  private Lead[] leads = {new Lead()};
  private int size;
  private long version;

  /** The lead at a place. Those past the most that are remembered share one. */
  Lead leadAt(int place) {
    return place < leads.length ? leads[place] : newLead(place);
  }

  private Lead newLead(int place) {
    if (place < MOST_LEADS) {
      leads = Arrays.copyOf(leads, place + 1);
      leads[place] = new Lead();
    }
    return leads[leads.length - 1];
  }

  /** Notes that a lead is not what it was. */
  void change() {
    version++;
  }

  /** Ends an object of so many members, or any other value with none. */
  void end(int members) {
    version += members == size && members <= MOST_LEADS ? 0 : 1;
    size = members;
  }

  int size() {
    return size;
  }

  /** A number that stays the same for as long as the objects' names do. */
  long version() {
    return version;
  }

  /** The bytes between two values, and where the second lies. */
  static final class Lead {
    /** So many are compared as three words. */
    private static final int SHORT_BYTES = 3 * Long.BYTES;

    private static final int MOST_BYTES = 256;
    private static final int UNKNOWN = Integer.MAX_VALUE;

    int length = UNKNOWN;

    /** The field that it names, if it names one. */
    JsonLocator.@Nullable Member member;

    // In the last object.
    int start;
    int valueStart;
    int valueEnd;

    /** Whether the value holds an escape. */
    boolean escaped;

    private final ByteBuilder longBytes = new ByteBuilder();
    private long firstMask;
    private long first;
    private long middle;
    private long last;

    void remember(byte[] bytes, int from, int to) {
      length = to - from <= MOST_BYTES ? to - from : UNKNOWN;
      firstMask = Words.firstBytes(Math.min(length, Long.BYTES));
      first = Words.at(bytes, from) & firstMask;
      if (length > Long.BYTES) {
        middle = Words.at(bytes, from + Long.BYTES);
        last = Words.at(bytes, to - Long.BYTES);
      }
      if (length > SHORT_BYTES && length != UNKNOWN) {
        longBytes.clear();
        longBytes.append(bytes, from, length);
      }
    }

    boolean isAt(byte[] bytes, int at, int end) {
      if (length > end - at || (Words.at(bytes, at) & firstMask) != first) {
        return false;
      }
      return length <= Long.BYTES
          || (Words.at(bytes, at + length - Long.BYTES) == last
              && (length <= 2 * Long.BYTES || hasMiddleAt(bytes, at)));
    }

    private boolean hasMiddleAt(byte[] bytes, int at) {
      return length <= SHORT_BYTES
          ? Words.at(bytes, at + Long.BYTES) == middle
          : Arrays.equals(bytes, at, at + length, longBytes.bytes(), 0, length);
    }
  }
}
