package dev.unecho.loadgen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** RESP 2: a pipeline of {@code SET key 1 NX PX window}, or one {@code BF.MADD} of many keys. */
final class RespWire implements Wire {
  private static final byte[] SET = ("*6\r\n" + bulk("SET")).getBytes(UTF_8);

  private final byte[] setOptions;
  private final byte @Nullable [] addToFilter;
  private final @Nullable String token;

  RespWire(Target target) {
    String millis = Long.toString(target.window().toMillis());
    setOptions = (bulk("1") + bulk("NX") + bulk("PX") + bulk(millis)).getBytes(UTF_8);
    addToFilter =
        target.filter() == null ? null : (bulk("BF.MADD") + bulk(target.filter())).getBytes(UTF_8);
    token = target.token();
  }

  private static String bulk(String text) {
    return "$" + text.getBytes(UTF_8).length + "\r\n" + text + "\r\n";
  }

  @Override
  public boolean sendsBareKeys() {
    return true;
  }

  @Override
  public void greet(OutputStream out, ReplyReader in) throws IOException {
    if (token != null) {
      out.write(("*2\r\n" + bulk("AUTH") + bulk(token)).getBytes(UTF_8));
      expect('+', in.next(), in);
      in.skipLine();
    }
  }

  @Override
  public void encode(EventStream events, long first, int count, RequestBuffer out) {
    if (addToFilter == null) {
      for (int i = 0; i < count; i++) {
        out.append(SET);
        encodeKey(events, first + i, out);
        out.append(setOptions);
      }
    } else {
      out.append('*');
      out.appendLine(2 + count);
      out.append(addToFilter);
      for (int i = 0; i < count; i++) {
        encodeKey(events, first + i, out);
      }
    }
  }

  private static void encodeKey(EventStream events, long index, RequestBuffer out) {
    out.append('$');
    out.appendLine(events.length(index));
    events.write(index, out);
    out.endLine();
  }

  @Override
  public void decode(ReplyReader in, int count, Audit audit) throws IOException {
    if (addToFilter != null) {
      expect('*', in.next(), in);
      in.skipLine();
    }
    for (int i = 0; i < count; i++) {
      boolean passed = addToFilter == null ? wasSet(in) : wasAdded(in);
      in.skipLine();
      audit.counted(1, passed ? 1 : 0);
    }
  }

  private static boolean wasSet(ReplyReader in) throws IOException {
    byte type = in.next();
    if (type != '+') {
      expect('$', type, in);
    }
    return type == '+';
  }

  private static boolean wasAdded(ReplyReader in) throws IOException {
    expect(':', in.next(), in);
    return in.next() == '1';
  }

  private static void expect(char wanted, byte type, ReplyReader in) throws IOException {
    if (type != wanted) {
      throw new IOException("the server answered " + (char) type + in.line());
    }
  }
}
