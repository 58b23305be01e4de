package dev.unecho.ingest.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.ingest.Budget;
import org.junit.jupiter.api.Test;

class TailsTest {
  private static final int MIB = 1 << 20;

  private final Budget budget = new Budget(65 * MIB);
  private final Tails tails = new Tails(budget);

  @Test
  void aLongLineKeepsItsPlaceAndASecondTakesNoRoomWhileItWaits() {
    Tails.Room first = tails.newRoom();
    Tails.Room second = tails.newRoom();
    assertThat(budget.tryReserve(30 * MIB)).isTrue();

    assertThat(first.cover(5 * MIB)).isFalse();
    assertThat(budget.tryReserve(1)).isFalse();
    budget.release(30 * MIB);
    assertThat(first.cover(5 * MIB)).isTrue();

    assertThat(second.cover(5 * MIB)).isFalse();
    assertThat(budget.freeBytes()).isPositive();
    assertThat(first.cover(0)).isTrue();
    assertThat(second.cover(5 * MIB)).isTrue();

    assertThat(second.cover(0)).isTrue();
    assertThat(budget.freeBytes()).isEqualTo(65 * MIB);
  }

  @Test
  void aLineThatWaitsGoesOnOnceTheShortLinesHaveRoomForIt() {
    Tails.Room crowd = tails.newRoom();
    Tails.Room late = tails.newRoom();
    assertThat(budget.tryReserve(30 * MIB)).isTrue();
    assertThat(crowd.cover(4 * MIB)).isTrue();
    assertThat(late.cover(10_000)).isFalse();

    assertThat(crowd.cover(0)).isTrue();

    assertThat(late.cover(10_000)).isTrue();
    assertThat(late.isLong()).isFalse();
    assertThat(budget.freeBytes()).isEqualTo(35 * MIB);
  }
}
