package dev.unecho.loadgen;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Bytes on their way to a socket, written in place. The sending thread owns it. */
final class RequestBuffer {
  private byte[] bytes = new byte[1024];
  private int size;

  /** Appends room for the caller to fill, and returns where it starts in {@link #bytes}. */
  int claim(int length) {
    int offset = size;
    size = Math.addExact(size, length);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    }
    return offset;
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  void append(byte[] more) {
    int offset = claim(more.length);
    System.arraycopy(more, 0, bytes, offset, more.length);
  }

  void append(char ascii) {
    int offset = claim(1);
    bytes[offset] = (byte) ascii;
  }

  /** Appends a number that is not negative, then CR and LF. */
  void appendLine(int number) {
    appendDigits(number);
    endLine();
  }

  void endLine() {
    append('\r');
    append('\n');
  }

  private void appendDigits(int number) {
    if (number >= 10) {
      appendDigits(number / 10);
    }
    append((char) ('0' + number % 10));
  }

  void sendTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
    size = 0;
  }
}
