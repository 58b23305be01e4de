package dev.unecho.ingest;

import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Receipt;

/** Input that waits to be turned into batches. All calls come on its connection's event loop. */
public interface Feed {
  /**
   * Adds the next records to an empty batch, which is then published even if it stays empty.
   *
   * @return whether there is more
   */
  boolean fill(Batch batch);

  /** What pays for its huge batches, which can outlive it while they wait for a sink. */
  Budget budget();

  /** Hears what became of a batch: once for each call of {@link #fill}, in order. */
  void settle(Receipt receipt);

  /** Hears that {@link #fill} has thrown. Its batch is discarded, and it is asked for no more. */
  void fail(Throwable cause);
}
