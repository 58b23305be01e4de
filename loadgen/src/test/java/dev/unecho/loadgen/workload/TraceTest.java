package dev.unecho.loadgen.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.unecho.records.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraceTest {
  /** So many lines fill several blocks, and about twenty pairs of them share a hash. */
  @Test
  void linesAreNumberedAsTheyFirstAppearAndComeBackWhole() throws IOException {
    List<String> lines = new ArrayList<>();
    new Random(1).ints(600_000, 0, 800_000).forEach(n -> lines.add("key é " + n));
    lines.add(1000, "x".repeat(3 << 20));
    lines.add("x".repeat(3 << 20));
    Trace trace = trace(String.join("\n", lines), Long.MAX_VALUE);

    Map<String, Long> numbers = new HashMap<>();
    lines.forEach(line -> numbers.putIfAbsent(line, (long) numbers.size()));
    List<Long> keys = IntStream.range(0, trace.size()).mapToObj(trace::keyAt).toList();
    assertThat(keys).isEqualTo(lines.stream().map(numbers::get).toList());
    assertThat(keys.stream().map(key -> line(trace, key)).toList()).isEqualTo(lines);
  }

  @Test
  void tooManyBytesAreRefusedAtTheirLine() throws IOException {
    assertThat(trace("ab\ncd\n", 6).size()).isEqualTo(2);
    assertThatIOException()
        .isThrownBy(() -> trace("ab\ncde\n", 6))
        .withMessageContaining("line 2: the file is too long");
  }

  private static Trace trace(String text, long mostBytes) throws IOException {
    return new Trace(Input.of("keys", new ByteArrayInputStream(text.getBytes(UTF_8))), mostBytes);
  }

  private static String line(Trace trace, long key) {
    byte[] line = new byte[trace.length(key)];
    trace.write(key, line, 0);
    return new String(line, UTF_8);
  }
}
