package dev.unecho.ingest.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Deduplicator;
import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Budget;
import dev.unecho.ingest.Limits;
import dev.unecho.ingest.Protocol;
import dev.unecho.ingest.ServedRule;
import dev.unecho.ingest.Server;
import dev.unecho.ingest.Signal;
import dev.unecho.pipeline.Pipeline;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A TCP sender under the default rule for silence, with its time cut short. */
@Timeout(60)
class LineConnectionTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Deduplicator engine = Deduplicator.builder().build();
  private final Pipeline pipeline =
      Pipeline.builder(engine, parcel -> parcel.writeLines(out::write)).start();
  private final Server server = new Server(new Limits(1, Duration.ofMillis(100)), warning -> {});
  private final Socket sender = new Socket();

  @AfterEach
  void stop() throws Exception {
    try (engine;
        pipeline;
        server) {
      sender.close();
    }
  }

  @Test
  void aSenderThatFallsSilentInMidLineIsNotTorn() throws Exception {
    connect();
    send("one\nt");
    Thread.sleep(1000);
    send("wo\n");
    sender.shutdownOutput();

    assertThat(sender.getInputStream().read()).isEqualTo(-1);
    assertThat(out.toString(UTF_8)).isEqualTo("one\ntwo\n");
  }

  @Test
  void aServerThatStallsInItsDrainDoesNotTakeTheSenderForSilent() throws Exception {
    connect(
        new ChannelInboundHandlerAdapter() {
          private final Iterator<String> parts = List.of("w", "o\n").iterator();
          private boolean draining;

          @Override
          public void channelReadComplete(ChannelHandlerContext context) throws Exception {
            if (!draining) {
              draining = true;
              context.fireUserEventTriggered(Signal.DRAIN);
            }
            if (parts.hasNext()) {
              send(parts.next());
              Thread.sleep(250);
            }
          }
        });
    send("one\nt");

    assertThat(sender.getInputStream().read()).isEqualTo(-1);
    assertThat(out.toString(UTF_8)).isEqualTo("one\ntwo\n");
  }

  private void connect(ChannelHandler... inFront) throws IOException {
    var rule = new ServedRule("a", pipeline, Fields.WHOLE_RECORD, Format.LINES, warning -> {});
    var tails = new Tails(new Budget(64 << 20));
    var lines = new LineProtocol(rule, Access.OPEN, tails, false, warning -> {});
    Protocol protocol = handlers -> lines.install(handlers.addLast(inFront));
    sender.setTcpNoDelay(true);
    sender.connect(server.listen(Addresses.parse("0"), Access.OPEN, protocol));
  }

  private void send(String text) throws IOException {
    sender.getOutputStream().write(text.getBytes(UTF_8));
  }
}
