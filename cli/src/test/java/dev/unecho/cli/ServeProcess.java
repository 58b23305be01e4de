package dev.unecho.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real {@code unecho serve} on free ports, and the clients that most tests need. */
final class ServeProcess implements AutoCloseable {
  /** Long enough for a loaded machine; a test that passes never waits it out. */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final List<String> USUAL_OPTIONS =
      List.of(
          "--http 0",
          "--tcp 0",
          "--resp 0",
          "--memory 64m",
          "--reply-timeout 1m",
          "--drain-timeout 1m");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Process process;
  private final Path stdout;
  private final Path stderr;
  private String ready = "";

  private ServeProcess(ProcessBuilder command) throws IOException {
    Path folder = command.directory().toPath();
    stdout = Files.createTempFile(folder, "stdout", ".txt");
    stderr = Files.createTempFile(folder, "stderr", ".txt");
    process = command.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
  }

  /**
   * Starts it in a folder and waits until it listens. Unless the options say otherwise, it has 64
   * MiB, HTTP, TCP and RESP on any free ports, and timeouts that a slow machine does not run into.
   *
   * @param options separated by spaces
   * @param more further arguments, which may hold spaces
   */
  static ServeProcess start(Path folder, String options, String... more) throws IOException {
    return launch(folder, options, more).awaitReady();
  }

  /** The same, with a whole command that has its folder. */
  static ServeProcess start(ProcessBuilder command) throws IOException {
    return new ServeProcess(command).awaitReady();
  }

  /** Starts it with options, without waiting. */
  static ServeProcess launch(Path folder, String options, String... more) throws IOException {
    var args = new ArrayList<>(List.of(("serve " + options).strip().split(" +")));
    args.addAll(List.of(more));
    for (String usual : USUAL_OPTIONS) {
      List<String> option = List.of(usual.split(" "));
      if (!args.contains(option.get(0))) {
        args.addAll(option);
      }
    }
    return new ServeProcess(Unecho.command(folder, args.toArray(String[]::new)));
  }

  /** Waits until a condition holds. */
  static void eventually(Callable<Boolean> condition) {
    await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(condition);
  }

  ServeProcess awaitReady() throws IOException {
    Pattern line = Pattern.compile("ready: .*\n");
    eventually(() -> !process.isAlive() || line.matcher(stderr()).find());
    Matcher found = line.matcher(stderr());
    assertThat(found.find()).as("ready, in: %s", stderr()).isTrue();
    ready = found.group();
    return this;
  }

  /** The port of http, tcp, tcp/RULE, resp or admin. */
  int port(String listener) {
    Matcher port = Pattern.compile(" " + listener + " \\S+:(\\d+)").matcher(ready);
    assertThat(port.find()).as("%s, in: %s", listener, ready).isTrue();
    return Integer.parseInt(port.group(1));
  }

  URI uri(String path) {
    return URI.create("http://127.0.0.1:" + port("http") + path);
  }

  Socket connect(String listener) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port(listener));
    socket.setSoTimeout((int) PATIENCE.toMillis());
    return socket;
  }

  /** Fetches a page. Headers are given as name, value, name, value. */
  HttpResponse<String> get(String path, String... headers)
      throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(uri(path)), headers);
  }

  HttpResponse<String> post(String path, String body, String... headers)
      throws IOException, InterruptedException {
    return post(path, body.getBytes(UTF_8), headers);
  }

  HttpResponse<String> post(String path, byte[] body, String... headers)
      throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(uri(path)).POST(BodyPublishers.ofByteArray(body)), headers);
  }

  /** Posts as a shipper does, again after each 429 or 503, and returns the body of the 200. */
  String deliver(String path, String body, String... headers)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    HttpResponse<String> reply = post(path, body, headers);
    while (reply.headers().firstValue("Retry-After").isPresent() && System.nanoTime() < deadline) {
      Thread.sleep(50);
      reply = post(path, body, headers);
    }
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }

  /** Writes to a listener, half-closes, and returns all that comes back before an orderly close. */
  String exchange(String listener, String text) throws IOException {
    try (Socket socket = connect(listener)) {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  String stdout() throws IOException {
    return new String(Files.readAllBytes(stdout), UTF_8);
  }

  String stderr() throws IOException {
    return new String(Files.readAllBytes(stderr), UTF_8);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  long pid() {
    return process.pid();
  }

  long residentMiB() throws IOException {
    return Unecho.statusMiB(process, "VmRSS");
  }

  long peakResidentMiB() throws IOException {
    return Unecho.statusMiB(process, "VmHWM");
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  /** Sends SIGTERM, and returns the exit status. */
  int stop() throws InterruptedException {
    terminate();
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("it ends").isTrue();
    return process.exitValue();
  }

  /** Sends SIGKILL, and waits for the end. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  private static HttpResponse<String> send(HttpRequest.Builder request, String... headers)
      throws IOException, InterruptedException {
    if (headers.length > 0) {
      request.headers(headers);
    }
    return CLIENT.send(request.timeout(PATIENCE).build(), BodyHandlers.ofString());
  }
}
