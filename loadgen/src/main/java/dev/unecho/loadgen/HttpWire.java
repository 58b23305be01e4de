package dev.unecho.loadgen;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** NDJSON in pipelined HTTP/1.1 posts, so that a slow reply holds up no later request. */
final class HttpWire implements Wire {
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3}).*");
  private static final Pattern LENGTH = Pattern.compile("(?i)content-length: *(\\d{1,9})");
  private static final Pattern DUPLICATES = Pattern.compile("\"duplicates\": *(\\d{1,9})");

  private final TcpWire body = new TcpWire();
  private final byte[] head;

  HttpWire(Target target) {
    String path = target.uri().getRawPath();
    head =
        ("POST "
                + (path.length() > 1 ? path : "/events")
                + " HTTP/1.1\r\n"
                + ("Host: " + target.address() + "\r\n")
                + (target.token() == null ? "" : "Authorization: Bearer " + target.token() + "\r\n")
                + "Content-Type: application/x-ndjson\r\n"
                + "Content-Length: ")
            .getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public void encode(EventStream events, long first, int count, RequestBuffer out) {
    int length = 0;
    for (int i = 0; i < count; i++) {
      length += events.length(first + i);
    }
    out.append(head);
    out.appendLine(length);
    out.endLine();
    body.encode(events, first, count, out);
  }

  @Override
  public void decode(ReplyReader in, int count, Audit audit) throws IOException {
    String statusLine = in.line();
    Matcher status = STATUS.matcher(statusLine);
    if (!status.matches()) {
      throw new IOException("the reply is not HTTP: " + statusLine);
    }
    String text = in.text(contentLength(in));
    Matcher duplicates = DUPLICATES.matcher(text);
    if (status.group(1).equals("200") && duplicates.find()) {
      audit.counted(count, count - Integer.parseInt(duplicates.group(1)));
    } else if (status.group(1).equals("429") || status.group(1).equals("503")) {
      audit.refused(count);
    } else {
      throw new IOException("the server answered " + statusLine + " " + text);
    }
  }

  private static int contentLength(ReplyReader in) throws IOException {
    int length = 0;
    for (String header = in.line(); !header.isEmpty(); header = in.line()) {
      Matcher match = LENGTH.matcher(header);
      if (match.matches()) {
        length = Integer.parseInt(match.group(1));
      }
    }
    return length;
  }
}
