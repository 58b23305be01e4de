package dev.unecho.tables.order;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.Fuzzer;
import dev.unecho.records.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any two values, split at a bar, get ranks without a fault; plain numbers rank as BigDecimals. */
public class RankFuzzTest {
  private static final Pattern PLAIN =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,9})?");

  @Test
  void ranksAgreeWithBigDecimal(@TempDir Path folder) throws Exception {
    Fuzzer.run(
        getClass(),
        20_000,
        folder,
        "-0.050e2|+5",
        "100|.1E3",
        "9999999999999999|9999999999999999.0",
        "1234567890123450|1234567890123450.1",
        "($1,234.5)|1.234,5 kg",
        "9:05 PM|3/4/25");
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String[] values = new String(input, UTF_8).split("\\|", 2);
    if (values.length < 2) {
      return;
    }
    int order = Integer.signum(Arrays.compareUnsigned(rank(values[0]), rank(values[1])));
    if (PLAIN.matcher(values[0]).matches() && PLAIN.matcher(values[1]).matches()) {
      assertThat(order).isEqualTo(new BigDecimal(values[1]).compareTo(new BigDecimal(values[0])));
    }
  }

  private static byte[] rank(String text) {
    var encoder = new RankEncoder(List.of(RankColumn.parse("v", null)), null, 4096, () -> "");
    byte[] bytes = text.getBytes(UTF_8);
    Value value = new Value();
    value.set(Value.Kind.TEXT, bytes, 0, bytes.length);
    encoder.encode(new Value[] {value}, 0);
    return Arrays.copyOf(encoder.bytes(), encoder.length());
  }
}
