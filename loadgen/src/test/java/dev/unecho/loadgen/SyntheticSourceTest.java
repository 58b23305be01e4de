package dev.unecho.loadgen;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.loadgen.workload.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SyntheticSourceTest {
  @Test
  void noTwoConnectionsShareAKeyEvenOfTheShortestShape() {
    EventSource source = EventSource.synthetic(Workload.RETRY, "text8", 1000, 1);

    Stream<EventStream> threeRuns =
        Stream.generate(() -> source.open(1000, true)).limit(3).flatMap(List::stream);

    assertThat(threeRuns.map(SyntheticSourceTest::firstKey)).hasSize(3000).doesNotHaveDuplicates();
  }

  private static String firstKey(EventStream events) {
    RequestBuffer out = new RequestBuffer();
    events.write(0, out);
    return new String(out.bytes(), 0, out.size(), US_ASCII);
  }
}
