package dev.unecho.ingest;

import static io.netty.channel.SelectStrategy.SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LingeringTest {
  private long nanos;
  private final Lingering loop = new Lingering(() -> nanos);

  @Test
  void pollsOnlyAfterABriefSleepAndOnlyForAMoment() throws Exception {
    assertThat(after(0, 0)).isEqualTo(SELECT);
    assertThat(after(1000, 0)).isEqualTo(SELECT);

    assertThat(after(100, 0)).isZero();
    assertThat(after(40, 3)).isEqualTo(3);
    assertThat(after(500, 0)).isZero();
    assertThat(after(40, 0)).isZero();
    assertThat(after(40, 0)).isEqualTo(SELECT);
    assertThat(after(1000, 0)).isEqualTo(SELECT);
  }

  @Test
  void neverSleepsOnATask() throws Exception {
    assertThat(loop.calculateStrategy(() -> 0, true)).isZero();
    assertThat(after(1, 0)).isEqualTo(SELECT);
  }

  private int after(long micros, int readyChannels) throws Exception {
    nanos += 1000 * micros;
    return loop.calculateStrategy(() -> readyChannels, false);
  }
}
