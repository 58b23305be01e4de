package dev.unecho.ingest.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Deduplicator;
import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Limits;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Server;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A TCP sender under the default rule for silence, with its time cut short. */
class LineConnectionTest {
  @Test
  @Timeout(60)
  void aSenderThatFallsSilentInMidLineIsNotTorn() throws Exception {
    var out = new ByteArrayOutputStream();
    try (var engine = Deduplicator.builder().build();
        var pipeline = Pipeline.builder(engine, parcel -> parcel.writeLines(out::write)).start();
        var server = new Server(new Limits(1, Duration.ofMillis(100)), warning -> {})) {
      var rule = new ServedRule("a", pipeline, Fields.WHOLE_RECORD, Format.LINES, warning -> {});
      var tails = new Tails(new Budget(64 << 20));
      var lines = new LineProtocol(rule, Access.OPEN, tails, false, warning -> {});
      var address = server.listen(Addresses.parse("0"), Access.OPEN, lines);

      try (var sender = new Socket(address.getAddress(), address.getPort())) {
        sender.getOutputStream().write("one\nt".getBytes(UTF_8));
        Thread.sleep(1000);
        sender.getOutputStream().write("wo\n".getBytes(UTF_8));
        sender.shutdownOutput();
        assertThat(sender.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(out.toString(UTF_8)).isEqualTo("one\ntwo\n");
  }
}
