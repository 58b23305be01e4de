package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.RecordReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One pass of the crew over a reader. Each member in turn takes the next batch of rows, and works
 * on it while the others read. Rows are numbered from 0.
 */
final class Reading {
  private static final int BATCH_BYTES = 384 << 10;
  private static final int MAX_BATCH_CHUNKS = 16;

  /** What one member does with its batches. */
  interface Worker {
    void work(List<Chunk> chunks, long firstRow) throws IOException;
  }

  interface Step {
    void run() throws IOException;
  }

  private final RecordReader reader;
  private final Object turn = new Object();
  private long rows;
  private long rowsDone;
  private volatile boolean stopped;

  Reading(RecordReader reader) {
    this.reader = reader;
  }

  /** Takes a worker for each member of the crew, and returns the number of rows read. */
  long run(List<? extends Worker> workers) throws IOException {
    Crew.run(member -> serve(workers.get(member)));
    return rows;
  }

  private void serve(Worker worker) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    boolean failed = true;
    try {
      while (true) {
        int count;
        long firstRow;
        synchronized (this) {
          firstRow = rows;
          count = fill(chunks);
        }
        if (count == 0) {
          break;
        }
        worker.work(chunks.subList(0, count), firstRow);
      }
      failed = false;
    } finally {
      if (failed) {
        stop();
      }
    }
  }

  private int fill(List<Chunk> chunks) {
    int count = 0;
    for (int bytes = 0; bytes < BATCH_BYTES && count < MAX_BATCH_CHUNKS && !stopped; count++) {
      if (count == chunks.size()) {
        chunks.add(new Chunk());
      }
      Chunk chunk = chunks.get(count);
      if (!read(chunk)) {
        break;
      }
      rows += chunk.size();
      bytes += chunk.length();
    }
    return count;
  }

  /** No other member may go on with a reader that failed, or its fault might hide the first. */
  private boolean read(Chunk chunk) {
    try {
      return reader.read(chunk);
    } catch (RuntimeException e) {
      stopped = true;
      throw e;
    }
  }

  /** Hands out no more batches. Any thread. */
  void stop() {
    synchronized (turn) {
      stopped = true;
      turn.notifyAll();
    }
  }

  /** Runs a step once it has run for all earlier rows. Every batch must then come here. */
  void inOrder(long firstRow, long endRow, Step step) throws IOException {
    synchronized (turn) {
      try {
        while (rowsDone != firstRow && !stopped) {
          turn.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
      if (!stopped) {
        step.run();
        rowsDone = endRow;
        turn.notifyAll();
      }
    }
  }
}
