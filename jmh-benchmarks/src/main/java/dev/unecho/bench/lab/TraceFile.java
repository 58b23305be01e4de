package dev.unecho.bench.lab;

import dev.unecho.loadgen.workload.Trace;
import dev.unecho.records.Input;
import java.io.IOException;
import java.nio.file.Path;

/** A user's keys, one on each line of a file. Blank lines are skipped. */
final class TraceFile implements Events.Spelling {

  private static final int FEWEST_KEYS = 100;
  private static final int USUAL_WINDOWS = 10;

  private final Path file;
  private final Trace keys;

  TraceFile(Path file) throws IOException {
    this.file = file;
    keys = new Trace(Input.of(file), Long.MAX_VALUE);
    if (keys.size() < FEWEST_KEYS) {
      throw tooShort("at least " + FEWEST_KEYS + " are needed, one on each line");
    }
  }

  /** A tenth of the trace. */
  int usualWindow() {
    return keys.size() / USUAL_WINDOWS;
  }

  Events events(int window) throws IOException {
    if (keys.size() < 2L * window) {
      throw tooShort("give --windows of at most half that");
    }
    return new Events(keys, this, keys.size(), window);
  }

  @Override
  public int length(long key) {
    return keys.length(key);
  }

  @Override
  public void write(long key, byte[] into, int offset) {
    keys.write(key, into, offset);
  }

  private IOException tooShort(String cure) {
    return new IOException(file + " holds " + keys.size() + " keys: " + cure + ".");
  }
}
