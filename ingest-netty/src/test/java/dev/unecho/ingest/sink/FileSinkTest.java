package dev.unecho.ingest.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Deduplicator;
import dev.unecho.pipeline.Batch;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.records.Programs;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FileSinkTest {
  /** A pipe holds the sink in the middle of its opening until there is a reader. */
  @Test
  void aRotationDuringTheOpeningIsFollowed(@TempDir Path folder) throws Exception {
    Path path = folder.resolve("out");
    Programs.output(Programs.command("mkfifo", path.toString()));
    var opening = new FutureTask<>(new FileSink(path, false)::open);
    var opener = new Thread(opening);
    opener.start();
    while (!opening.isDone() && !isInOpen(opener)) {
      Thread.sleep(10);
    }
    Path rotated = Files.move(path, folder.resolve("out.1"));
    Files.writeString(path, "");

    try (var unused = new RandomAccessFile(rotated.toFile(), "rw");
        var engine = Deduplicator.builder().build();
        var pipeline = Pipeline.builder(engine, opening.get()).start()) {
      byte[] line = "one\n".getBytes(UTF_8);
      Batch batch = pipeline.newBatch();
      batch.addUnkeyed(line, 0, line.length);
      pipeline.publish(batch, receipt -> {});
      assertThat(pipeline.drain(Duration.ofSeconds(30))).isTrue();
    }

    assertThat(path).content().isEqualTo("one\n");
  }

  private static boolean isInOpen(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length > 0
        && stack[0].isNativeMethod()
        && stack[0].getClassName().startsWith("sun.nio.fs.")
        && stack[0].getMethodName().startsWith("open");
  }
}
