package dev.unecho.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.JsonShape.Lead;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds fields in a JSON object while checking all of it. One thread at a time.
 *
 * <p>If a member's lead is the same as in the last record's {@link JsonShape}, it is passed with a
 * word comparison or two, and whether it names a field is already known.
 *
 * <p>Of two members with one name, the later counts.
 */
final class JsonLocator {
  /** Where a member's value lies. */
  static final class Member {
    private final byte[] name;
    private boolean found;
    int start;
    int end;
    boolean escaped;

    private Member(String name) {
      this.name = name.getBytes(UTF_8);
    }
  }

  /** The answer for a path that leads through null. */
  static final Member THROUGH_NULL = new Member("");

  private final JsonScanner scanner;
  private final Map<byte[], Member> wanted =
      new TreeMap<>((one, other) -> compare(one, other, 0, other.length));

  /** In the order of their names, since a merge may want every column of a wide table. */
  private final Member[] members;

  private final Route[][] routes;
  private final ByteBuilder unescapedName = new ByteBuilder();
  private final JsonShape shape = new JsonShape();

  JsonLocator(JsonScanner scanner, List<String> paths) {
    this.scanner = scanner;
    routes = new Route[paths.size()][];
    for (int i = 0; i < routes.length; i++) {
      routes[i] = routesOf(paths.get(i));
    }
    members = wanted.values().toArray(new Member[0]);
  }

  /** Every way to read the dots in a path, the longest member name first. */
  private Route[] routesOf(String path) {
    List<Route> ways = new ArrayList<>();
    ways.add(new Route(want(path), ""));
    for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
      if (dot + 1 < path.length()) {
        ways.add(new Route(want(path.substring(0, dot)), path.substring(dot + 1)));
      }
    }
    return ways.toArray(new Route[0]);
  }

  private Member want(String name) {
    Member member = new Member(name);
    return wanted.computeIfAbsent(member.name, unused -> member);
  }

  /** Passes the value at {@code from}, and notes the wanted members if it is an object. */
  int scan(byte[] bytes, int from) {
    for (Member member : members) {
      member.found = false;
    }
    if (bytes[from] != '{' || bytes[scanner.space(bytes, from + 1)] == '}') {
      shape.end(0);
      return scanner.value(bytes, from, 0);
    }
    int at = from;
    for (int place = 0; ; place++) {
      Lead lead = shape.leadAt(place);
      lead.start = at;
      int start =
          lead.isAt(bytes, at, scanner.end())
              ? scanner.space(bytes, at + lead.length)
              : learn(lead, bytes, at, place == 0 ? '{' : ',');
      at = scanner.value(bytes, start, 1);
      lead.valueStart = start;
      lead.valueEnd = at;
      lead.escaped = scanner.hasEscapeSince(start);
      Member member = lead.member;
      if (member != null) {
        member.found = true;
        member.start = start;
        member.end = at;
        member.escaped = lead.escaped;
      }
      at = scanner.space(bytes, at);
      if (bytes[at] == '}') {
        shape.end(place + 1);
        return at + 1;
      }
    }
  }

  /** The members of the value last scanned, if that was valid. */
  JsonShape shape() {
    return shape;
  }

  /** The value of a path in the object last scanned, or null if it has none. */
  @Nullable Member find(int path, byte[] bytes) {
    Member answer = null;
    for (Route route : routes[path]) {
      if (!route.member.found) {
        continue;
      }
      Member found = route.rest.isEmpty() ? route.member : descend(route, bytes);
      if (found == THROUGH_NULL) {
        answer = found;
      } else if (found != null) {
        return found;
      }
    }
    return answer;
  }

  private @Nullable Member descend(Route route, byte[] bytes) {
    int start = route.member.start;
    if (bytes[start] != '{') {
      return bytes[start] == 'n' ? THROUGH_NULL : null;
    }
    if (route.inner == null) {
      route.inner = new JsonLocator(scanner, List.of(route.rest));
    }
    scanner.begin(scanner.end());
    route.inner.scan(bytes, start);
    return route.inner.find(0, bytes);
  }

  /** Reads a lead token by token, remembers it, and returns where its value starts. */
  private int learn(Lead lead, byte[] bytes, int from, char opener) {
    int name = scanner.expect(bytes, from, opener);
    int nameEnd = scanner.string(bytes, name);
    int value = scanner.expect(bytes, nameEnd, ':');
    shape.change();
    lead.remember(bytes, from, value);
    if (scanner.hasEscapeSince(name)) {
      unescapedName.reset();
      JsonText.unescape(bytes, name + 1, nameEnd - 1, unescapedName);
      lead.member = named(unescapedName.bytes(), 0, unescapedName.length());
    } else {
      lead.member = named(bytes, name + 1, nameEnd - 1);
    }
    return value;
  }

  private @Nullable Member named(byte[] bytes, int from, int to) {
    for (int low = 0, high = members.length; low < high; ) {
      int middle = (low + high) >>> 1;
      int order = compare(members[middle].name, bytes, from, to);
      if (order == 0) {
        return members[middle];
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return null;
  }

  /** The length comes first, because that mostly settles it. */
  private static int compare(byte[] name, byte[] bytes, int from, int to) {
    int longer = name.length - (to - from);
    return longer != 0 ? longer : Arrays.compare(name, 0, name.length, bytes, from, to);
  }

  /** One way to a field: a member, and the rest of the path inside it. */
  private static final class Route {
    final Member member;
    final String rest;
    @Nullable JsonLocator inner;

    Route(Member member, String rest) {
      this.member = member;
      this.rest = rest;
    }
  }
}
