package dev.unecho.records;

import dev.unecho.records.JsonLocator.Member;
import java.util.ArrayList;
import java.util.List;

/** Parses a record that is one JSON value. */
final class JsonRecordParser extends RecordParser {
  private static final int NONE = -1;

  private final JsonScanner scanner = new JsonScanner();
  private final JsonKeyWalk walk = new JsonKeyWalk();
  private final MemberOrder order = new MemberOrder();
  private final JsonLocator locator;

  /** For an optional part, the path of a member whose name really ends in a question mark. */
  private final int[] markedPaths;

  private final int firstIgnoredPath;
  private final int ignoredPaths;
  private byte[] faultyBytes = {};
  private int faultyFrom;

  JsonRecordParser(Fields fields) {
    super(fields);
    List<String> paths = new ArrayList<>(fields.located());
    markedPaths = new int[paths.size()];
    for (int field = 0; field < markedPaths.length; field++) {
      markedPaths[field] = fields.isOptional(field) ? paths.size() : NONE;
      if (fields.isOptional(field)) {
        paths.add(paths.set(field, fields.bareName(field)));
      }
    }
    firstIgnoredPath = paths.size();
    ignoredPaths = fields.ignore().size();
    paths.addAll(fields.ignore());
    locator = new JsonLocator(scanner, paths);
  }

  @Override
  protected boolean locate(byte[] bytes, int from, int to) {
    scanner.begin(to);
    try {
      scanner.expectEnd(bytes, locator.scan(bytes, scanner.space(bytes, from)));
    } catch (JsonScanner.Invalid e) {
      faultyBytes = bytes;
      faultyFrom = from;
      return false;
    }
    for (int field = 0; field < markedPaths.length; field++) {
      Member member = markedPaths[field] == NONE ? null : locator.find(markedPaths[field], bytes);
      if (member == null || member == JsonLocator.THROUGH_NULL) {
        member = locator.find(field, bytes);
      }
      if (member == null) {
        field(field).set(Value.Kind.ABSENT);
      } else if (member == JsonLocator.THROUGH_NULL) {
        field(field).set(Value.Kind.NULL);
      } else {
        field(field).setJson(bytes, member.start, member.end, member.escaped);
      }
    }
    return true;
  }

  @Override
  protected void writeWholeRecord(byte[] bytes, int from, int to, KeyWriter out) {
    for (int path = firstIgnoredPath; path < firstIgnoredPath + ignoredPaths; path++) {
      Member member = locator.find(path, bytes);
      if (member != null && member != JsonLocator.THROUGH_NULL) {
        walk.leaveOut(member.start, member.end);
      }
    }
    if (order.follow(locator.shape(), bytes)) {
      out.expect(to - from);
      walk.write(bytes, locator.shape(), order, out);
    } else {
      walk.write(bytes, from, to, out);
    }
  }

  @Override
  protected String malformation() {
    return scanner.fault(faultyBytes, faultyFrom);
  }
}
