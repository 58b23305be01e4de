package dev.unecho.pipeline.counts;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Passes that wait, unsorted and on disk, until the end shows which had duplicates. Most have none,
 * and so are never looked up or sorted. One thread owns it.
 */
final class WaitingPasses implements Closeable {
  private static final int HASH_BITS = 24;

  /** By the first bits of a hash, whether a key may have had a duplicate. */
  private final BitSet repeated = new BitSet();

  private @Nullable TallyFile file;

  void add(Tally pass) throws IOException {
    if (file == null) {
      file = new TallyFile(0);
    }
    file.add(pass);
  }

  void noteDuplicate(Tally duplicate) {
    repeated.set(bitOf(duplicate));
  }

  /** Gives out each pass that had a duplicate, and a few others, and forgets them all. */
  void drainRepeated(Merge.Target target) throws IOException {
    if (file != null) {
      Merge.Source passes = file.read();
      for (Tally pass = passes.next(); pass != null; pass = passes.next()) {
        if (repeated.get(bitOf(pass))) {
          target.accept(pass);
        }
      }
      close();
    }
  }

  private static int bitOf(Tally tally) {
    return tally.hashCode() >>> (Integer.SIZE - HASH_BITS);
  }

  @Override
  public void close() throws IOException {
    TallyFile open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }
}
