package dev.unecho.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ByteBuilderTest {
  @Test
  void spellsNumbersAsJavaDoes() {
    var random = new Random(1);
    LongStream edges = LongStream.of(0, 99_999_999, -100_000_000, Long.MIN_VALUE, Long.MAX_VALUE);
    LongStream everyFour = LongStream.range(0, 10_000).map(digits -> 10_001 * digits);
    LongStream anyLength = random.longs(10_000).map(bits -> bits >> random.nextInt(Long.SIZE));

    for (long number :
        LongStream.concat(edges, LongStream.concat(everyFour, anyLength)).toArray()) {
      var text = new ByteBuilder();
      text.appendDecimal(number);
      assertThat(text).hasToString(Long.toString(number));
    }
  }
}
