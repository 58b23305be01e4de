package dev.unecho.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RESP, OTLP and the metrics, in the real process. */
class ProtocolsIT {
  private static final String[] JSON = {"Content-Type", "application/json"};

  @TempDir private Path folder;

  @Test
  void eachWayInKeepsItsOwnKeysAcrossAKill() throws Exception {
    String options = "--key body --window 10m --state state --out out";
    String logs = logs("{\"body\":{\"stringValue\":\"hello\"}}");
    try (var server = ServeProcess.start(folder, options)) {
      server.deliver("/v1/logs", logs, JSON);
      assertThat(server.exchange("resp", "SET hello 1 NX EX 600\nBF.ADD default gone\nDEL gone\n"))
          .isEqualTo("+OK\r\n:1\r\n:1\r\n");
    }
    try (var server = ServeProcess.start(folder, options)) {
      server.deliver("/default/v1/logs", logs, JSON);
      assertThat(server.exchange("resp", "BF.MADD default hello gone\n"))
          .isEqualTo("*2\r\n:0\r\n:1\r\n");
      assertThat(server.get("/metrics").body().lines())
          .contains("unecho_records_total{rule=\"default\",verdict=\"duplicate\"} 2.0");
      assertThat(server.get("/").body()).contains("<title>Unecho</title>");
    }
    assertThat(Files.readAllLines(folder.resolve("out"))).containsExactly(logs);
  }

  @Test
  void largestOtlpRequestsAndDeafRedisClientsStayWithinTheMemory() throws Exception {
    String record = "{\"body\":{\"stringValue\":\"" + "x".repeat(1000) + "\"}}";
    String logs = logs((record + ",").repeat(65_000) + record);
    List<Socket> deaf = new ArrayList<>();
    try (var server = ServeProcess.start(folder, "--window 10m --memory 16m")) {
      server.deliver("/v1/logs", logs, JSON);
      server.deliver("/v1/logs", logs, JSON);
      for (int i = 0; i < 24; i++) {
        deaf.add(server.connect("resp"));
        deaf.get(i).getOutputStream().write("INFO\n".repeat(20_000).getBytes(UTF_8));
      }
      assertThat(server.exchange("resp", "BF.ADD default k\n")).isEqualTo(":1\r\n");
      assertThat(server.stdout().lines()).hasSize(1);
      System.out.println("peak resident MiB: " + server.peakResidentMiB());
      assertThat(server.peakResidentMiB()).isLessThan(16 + 256);
    } finally {
      for (Socket socket : deaf) {
        socket.close();
      }
    }
  }

  private static String logs(String records) {
    return "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[" + records + "]}]}]}";
  }
}
