package dev.unecho.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Until it is closed, SIGINT and SIGTERM stop a job and give it some time to tidy up. */
final class OnSignal implements AutoCloseable {
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Sets how to stop the job, and how long to wait for it. */
  void run(Runnable stop, int patienceSeconds) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndWait(stop, patienceSeconds)));
  }

  private void stopAndWait(Runnable stop, int patienceSeconds) {
    stop.run();
    try {
      if (!closed.await(patienceSeconds, TimeUnit.SECONDS)) {
        Errors.print(
            "gave up " + patienceSeconds + " s after the signal; the outputs are cut short");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
