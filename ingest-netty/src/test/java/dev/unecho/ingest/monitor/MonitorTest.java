package dev.unecho.ingest.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.engine.Mode;
import dev.unecho.engine.Rule;
import dev.unecho.engine.Usage;
import dev.unecho.ingest.Access;
import dev.unecho.ingest.Addresses;
import dev.unecho.ingest.Limits;
import dev.unecho.ingest.Server;
import dev.unecho.ingest.http.Gate;
import dev.unecho.ingest.http.HttpProtocol;
import dev.unecho.ingest.monitor.RuleStatus.Delivery;
import dev.unecho.pipeline.Stats;
import dev.unecho.records.Programs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  private static final String ODD_NAME = "<img src=x onerror=\"document.title='run'\">\\n} 1";
  private static final String CHROMIUM =
      "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync"
          + " --disable-background-networking --disable-component-update"
          + " --virtual-time-budget=2500 --dump-dom";

  private final Server server = new Server(Limits.DEFAULT, System.err::println);
  private final AtomicInteger scrapes = new AtomicInteger();
  private volatile boolean ready = true;
  private String url;

  @BeforeEach
  void start() throws IOException {
    var address = Addresses.parse("0");
    var monitor = new Monitor(this::rules, () -> ready);
    var http =
        new HttpProtocol(
            new Gate(address, Access.OPEN, List.of()), monitor::respond, null, System.err::println);
    url = "http://" + Addresses.format(server.listen(address, Access.OPEN, http));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** A sidecar's rule, whose counts stop growing at the second scrape, and one without a ring. */
  private List<RuleStatus> rules() {
    int step = Math.min(scrapes.incrementAndGet(), 2);
    var latency = new Histogram(2);
    latency.recordValueWithCount(400, 90);
    latency.recordValueWithCount(2_000_000, 10);
    return List.of(
        new RuleStatus(
            "orders",
            new Rule(Mode.FIXED, 600_000_000, Rule.NO_LIMIT, false),
            new Stats(1500L * step, 499L * step, step, 4, 5, 6L * step),
            new Usage(1 << 30, 0.25, 7, 8, 0, 9, 90_000_000),
            new Delivery(3, 4096, false, 11, latency)),
        new RuleStatus(
            ODD_NAME,
            new Rule(Mode.INACTIVITY, Rule.NO_LIMIT, Rule.NO_LIMIT, true),
            Stats.NONE,
            new Usage(1 << 20, 0, 0, 0, 0, 0, Rule.NO_LIMIT),
            null));
  }

  @Test
  void onlyReadinessFollowsTheSink() throws Exception {
    assertThat(get("/readyz").statusCode()).isEqualTo(200);
    ready = false;
    assertThat(get("/readyz").statusCode()).isEqualTo(503);
    assertThat(get("/healthz").statusCode()).isEqualTo(200);
    assertThat(get("/metrics").body()).contains("\nunecho_ready 0.0\n");
    assertThat(get("/other").statusCode()).isEqualTo(404);
  }

  @Test
  void metricsHoldEveryFigure() throws Exception {
    assertThat(get("/metrics").body().replace("rule=\"orders\"", "").lines())
        .contains(
            "unecho_records_total{,verdict=\"passed\"} 1500.0",
            "unecho_records_total{,verdict=\"duplicate\"} 499.0",
            "unecho_records_total{,verdict=\"rejected\"} 1.0",
            "unecho_unkeyed_records_total{} 4.0",
            "unecho_unreadable_records_total{} 5.0",
            "unecho_uncertain_records_total{} 6.0",
            "unecho_window_seconds{} 600.0",
            "unecho_achieved_window_seconds{} 90.0",
            "unecho_state_fill_ratio{} 0.25",
            "unecho_filter_false_positives_total{} 9.0",
            "unecho_ring_depth{} 3.0",
            "unecho_sink_up{} 0.0",
            "unecho_sink_errors_total{} 11.0",
            "unecho_delivery_latency_seconds_bucket{,le=\"2.5E-4\"} 0",
            "unecho_delivery_latency_seconds_bucket{,le=\"1.0\"} 90",
            "unecho_delivery_latency_seconds_bucket{,le=\"2.5\"} 100",
            "unecho_delivery_latency_seconds_count{} 100");
  }

  @Test
  void manualListsEveryMetricAndAlertsUseNoOther() throws Exception {
    Path root = Path.of(System.getProperty("unecho.root"));
    List<String> served = names(get("/metrics").body());
    assertThat(names(Files.readString(root.resolve("docs/monitoring.md"))))
        .hasSameElementsAs(served);
    assertThat(served)
        .containsAll(names(Files.readString(root.resolve("examples/deploy/alerts.yaml"))));
  }

  @Test
  void statusPageFollowsTheMetricsAndShowsNamesAsText(@TempDir Path profile) throws Exception {
    var chromium = Programs.command(CHROMIUM.split(" "));
    if (System.getProperty("user.name").equals("root")) {
      chromium.command().add("--no-sandbox");
    }
    chromium.command().addAll(List.of("--user-data-dir=" + profile, url));
    // The pipe ends only with the browser's last child, which could else write to a deleted
    // profile.
    chromium.command().addAll(0, List.of("bash", "-o", "pipefail", "-c", "\"$@\" 2>&1 | cat", "-"));
    String page = Programs.output(chromium).replaceAll("(?s)<(script|template).*?</\\1>", "");
    assertThat(page)
        .contains("<title>Unecho</title>", ">Ready<", ">fixed · 10 min window · arrival time<")
        .contains("\"read\">4,000<", "\"passed\">3,000<", "25% of 1 GiB", ">1.5 min<")
        .contains(">≤ 0.5 ms<", ">≤ 2.5 s<", "The sink is failing", "Raise --memory")
        .containsPattern("<polygon class=\"passed\" points=\"\\S+ [\\d.]+,\\d\\d?[. ]")
        .contains(ODD_NAME.replace("<", "&lt;").replace(">", "&gt;"), "class=\"delivery\" hidden")
        .doesNotContain("<img", "NaN");
    assertThat(get("/").headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'");
  }

  private static List<String> names(String text) {
    return Pattern.compile("(unecho_\\w+?)(_bucket|_count|_sum)?\\b")
        .matcher(text)
        .results()
        .map(name -> name.group(1))
        .toList();
  }

  private HttpResponse<String> get(String path) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url + path)).build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.ofString());
  }
}
