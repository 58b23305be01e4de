package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.RecordException;
import dev.unecho.tables.spill.Scratch;
import java.util.stream.IntStream;

/**
 * A row that is converted, extended or merged lies in memory many times over: as it was read, as
 * cells, as it is written, and as garbage. The 256 MiB beyond the bound cover that for ordinary
 * rows. For longer ones it comes out of the bound.
 */
final class LongRows {
  private static final long MIB = 1 << 20;
  private static final int COVERED_MIB = 4;

  /** Measured on the worst case: text beyond Latin-1, merged into Parquet, on four threads. */
  private static final int COPIES = 16;

  private LongRows() {}

  static boolean areIn(Chunk chunk) {
    return chunk.length() > COVERED_MIB * MIB && longestMib(chunk) > COVERED_MIB;
  }

  private static long longestMib(Chunk chunk) {
    int bytes =
        IntStream.range(0, chunk.size()).map(i -> chunk.end(i) - chunk.start(i)).max().orElse(0);
    return (bytes + MIB - 1) / MIB;
  }

  /**
   * Makes room to rebuild a chunk's rows. If they are long, no other thread may use the scratch.
   */
  static void makeRoom(Chunk chunk, Scratch scratch) {
    if (!areIn(chunk)) {
      return;
    }
    long rowMib = longestMib(chunk);
    long neededMib = COPIES * (rowMib - COVERED_MIB);
    if (!scratch.setAside(neededMib * MIB)) {
      throw RecordException.failure(
          "%s has a row of %d MiB, and to rewrite it takes %d MiB of --memory; add %3$dm to that"
              .formatted(chunk.source(), rowMib, neededMib));
    }
  }
}
