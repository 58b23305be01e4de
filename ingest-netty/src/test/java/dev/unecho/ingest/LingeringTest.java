package dev.unecho.ingest;

import static io.netty.channel.SelectStrategy.SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An event loop on a clock that the test moves, where a poll takes a microsecond. */
class LingeringTest {
  private static final int REQUESTS = 10_000;

  private long micros;
  private final Lingering loop = new Lingering(() -> 1000 * micros);
  private int sleeps;
  private int polls;

  @ParameterizedTest
  @ValueSource(ints = {50, 100, 200, 10_000})
  void hardlyPollsBetweenRequestsThatComeFarApart(int gapMicros) throws Exception {
    serve(() -> 5);
    serve(() -> gapMicros);

    assertThat(polls).isLessThan(2 * REQUESTS);
  }

  @Test
  void hardlyPollsAtTenThousandRandomArrivalsASecond() throws Exception {
    var random = new Random(1);

    serve(() -> (int) (100 * random.nextExponential()));

    assertThat(polls).isLessThan(3 * REQUESTS);
  }

  @Test
  void hardlySleepsOnceRequestsComeCloseTogether() throws Exception {
    var random = new Random(1);

    serve(() -> 1000);
    serve(() -> (int) (10 * random.nextExponential()));

    assertThat(sleeps).isLessThan(REQUESTS / 20);
  }

  @Test
  void pollsThroughTheLullsBetweenBursts() throws Exception {
    var requests = new AtomicInteger();

    serve(() -> requests.incrementAndGet() % 16 == 0 ? 150 : 4);

    assertThat(sleeps).isLessThan(REQUESTS / 100);
  }

  @Test
  void neverSleepsOnATask() throws Exception {
    assertThat(loop.calculateStrategy(() -> 0, true)).isZero();
    assertThat(loop.calculateStrategy(() -> 0, false)).isEqualTo(SELECT);
  }

  private void serve(IntSupplier gapMicros) throws Exception {
    sleeps = 0;
    polls = 0;
    for (int i = 0; i < REQUESTS; i++) {
      long due = micros + gapMicros.getAsInt();
      int ready = 0;
      while (ready == 0) {
        ready = loop.calculateStrategy(() -> poll(due), false);
      }
      sleeps += ready == SELECT ? 1 : 0;
      micros = Math.max(micros, due);
    }
  }

  private int poll(long dueMicros) {
    polls++;
    return ++micros >= dueMicros ? 1 : 0;
  }
}
