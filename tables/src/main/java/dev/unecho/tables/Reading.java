package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.RecordReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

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

  /** Members share it while they work, but one with a long row works alone. */
  private final ReadWriteLock floor = new ReentrantReadWriteLock();

  private long rows;
  private long rowsDone;
  private volatile boolean stopped;

  Reading(RecordReader reader) {
    this.reader = reader;
  }

  /** Takes a worker for each member of the crew, and returns the number of rows read. */
  long run(List<? extends Worker> workers) throws IOException {
    Crew.run(member -> serve(workers.get(member), workers.get(0)));
    return rows;
  }

  /** A worker's buffers stay as large as its longest row, so one worker gets all the long rows. */
  private void serve(Worker own, Worker forLongRows) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    boolean failed = true;
    try {
      while (takeBatch(chunks, own, forLongRows)) {
        chunks.forEach(Chunk::clear);
      }
      failed = false;
    } finally {
      if (failed) {
        stop();
      }
    }
  }

  private boolean takeBatch(List<Chunk> chunks, Worker own, Worker forLongRows) throws IOException {
    long firstRow;
    List<Chunk> batch;
    synchronized (this) {
      firstRow = rows;
      batch = chunks.subList(0, fill(chunks));
      if (batch.isEmpty()) {
        return false;
      }
      if (LongRows.areIn(batch.get(batch.size() - 1))) {
        workAlone(forLongRows, batch, firstRow);
        return true;
      }
      // Taken in the order of the rows, since a batch may wait for the earlier ones.
      floor.readLock().lock();
    }
    try {
      own.work(batch, firstRow);
      return true;
    } finally {
      floor.readLock().unlock();
    }
  }

  /** Nobody reads on either: a pipe's bytes lie in the scratch space, which the work may shrink. */
  private synchronized void workAlone(Worker worker, List<Chunk> batch, long firstRow)
      throws IOException {
    floor.writeLock().lock();
    try {
      worker.work(batch, firstRow);
    } finally {
      floor.writeLock().unlock();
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
