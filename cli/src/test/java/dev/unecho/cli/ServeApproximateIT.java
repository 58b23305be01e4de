package dev.unecho.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.cli.HttpReceiver.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeApproximateIT {
  private static final String EVENT = "{\"id\":1}";

  @TempDir private Path folder;

  @Test
  void delForgetsInExactAndApproximateRulesAlike() throws Exception {
    Files.writeString(
        folder.resolve("rules.yaml"),
        """
        rules:
          rough: {window: 1h, approximate: 0.001}
          exact: {window: 10m}
        """);
    try (var serve = ServeProcess.start(folder, "--config rules.yaml")) {
      String addBoth = "BF.ADD exact a\nBF.ADD rough b\n";

      assertThat(serve.exchange("resp", addBoth + addBoth + "DEL a b c\n" + addBoth).lines())
          .containsExactly(":1", ":1", ":0", ":0", ":2", ":1", ":1");
    }
  }

  @Test
  void aRefusedRecordsRetryIsDeliveredOnceAndRememberedAcrossARestart() throws Exception {
    var refusing = new AtomicBoolean(true);
    List<String> taken = new CopyOnWriteArrayList<>();
    try (var sink =
        new HttpReceiver(
            (lines, headers) -> {
              if (refusing.get()) {
                return new Answer(400, "");
              }
              taken.addAll(lines);
              return Answer.TAKEN;
            })) {
      String options = "--key id --window 1h --approximate 0.001 --state state --out " + sink.url();
      try (var serve = ServeProcess.start(folder, options)) {
        assertThat(serve.post("/events", EVENT).statusCode()).isEqualTo(503);
        refusing.set(false);
        assertThat(serve.post("/events", EVENT).body()).contains("\"passed\":1");
        assertThat(serve.post("/events", EVENT).body()).contains("\"duplicates\":1");
        assertThat(serve.stop()).isZero();
      }
      try (var serve = ServeProcess.start(folder, options)) {
        assertThat(serve.post("/events", EVENT).body()).contains("\"duplicates\":1");
        serve.kill();
      }
      assertThat(taken).containsExactly(EVENT);
      try (var serve = ServeProcess.start(folder, options)) {
        assertThat(serve.stderr()).contains("has forgotten keys");
        assertThat(serve.post("/events", EVENT).body()).contains("\"passed\":1");
      }
    }
  }
}
