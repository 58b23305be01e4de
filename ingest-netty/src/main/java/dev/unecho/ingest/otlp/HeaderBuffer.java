package dev.unecho.ingest.otlp;

import java.io.ByteArrayOutputStream;

/** Gathers the fields of a resource or a scope, and stops as soon as they are too large. */
final class HeaderBuffer extends ByteArrayOutputStream {
  /** Reading and writing one takes many times its size. */
  static final int MOST_BYTES = 2 << 20;

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    requireRoom(length);
    super.write(bytes, offset, length);
  }

  void requireRoom(int bytes) {
    if (bytes > MOST_BYTES - size()) {
      throw new MalformedException("a resource or a scope is over 2 MiB");
    }
  }
}
