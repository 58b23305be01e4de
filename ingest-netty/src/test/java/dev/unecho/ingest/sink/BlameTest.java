package dev.unecho.ingest.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** When a 500 is a record's fault, on a clock that the test moves. */
class BlameTest {
  private final Blame blame = new Blame(Duration.ofSeconds(30));
  private long nowNanos = Long.MAX_VALUE - 5;

  @Test
  void anOutageBlamesEverFewerRecordsAndLeavesNoSuspicion() {
    assertThat(secondsUntilBlamed(1)).isEqualTo(30);
    assertThat(secondsUntilBlamed(2)).isEqualTo(60);
    assertThat(secondsUntilBlamed(3)).isEqualTo(120);
    assertThat(blame.fallsOn(4, nowNanos)).isFalse();
    blame.taken(nowNanos);

    assertThat(secondsUntilBlamed(5)).isEqualTo(30);
  }

  @Test
  void afterARightBlameOthersAreQuickForAWhile() {
    secondsUntilBlamed(1);
    blame.taken(nowNanos);
    assertThat(secondsUntilBlamed(1)).isZero();
    assertThat(secondsUntilBlamed(2)).isEqualTo(1);
    blame.taken(nowNanos);

    nowNanos += TimeUnit.MINUTES.toNanos(10);
    assertThat(secondsUntilBlamed(3)).isEqualTo(30);
  }

  @Test
  void anotherAnswerRestartsTheWait() {
    assertThat(blame.fallsOn(1, nowNanos)).isFalse();
    nowNanos += TimeUnit.HOURS.toNanos(1);
    blame.endedOtherwise();

    assertThat(secondsUntilBlamed(1)).isEqualTo(30);
  }

  private int secondsUntilBlamed(long record) {
    int seconds = 0;
    for (; !blame.fallsOn(record, nowNanos); seconds++) {
      nowNanos += TimeUnit.SECONDS.toNanos(1);
    }
    return seconds;
  }
}
