package dev.unecho.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Debian's PostgreSQL, on loopback, with its data in a folder of the test's. */
final class PostgresServer implements AutoCloseable {
  static final String USER = "reporter";
  static final String PASSWORD = "s3cret word";

  private static final int MAX_ATTEMPTS = 10;
  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path folder;
  private final Path programs;
  private int port;

  /** Skips the test where PostgreSQL is missing, except in CI. */
  PostgresServer(Path folder) throws Exception {
    Optional<Path> installed = findPrograms();
    assumeTrue(installed.isPresent() || "true".equals(System.getenv("CI")), "needs PostgreSQL");
    this.folder = folder;
    programs = installed.orElseThrow();
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (ROOT) {
      var users = folder.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(folder, users.lookupPrincipalByName("postgres"));
    }
    run("initdb", "-Ddata", "-U" + USER, "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "-N");
    start();
  }

  /** The server cannot choose a port itself, and another process may take the one chosen for it. */
  private void start() throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      String log = "log" + attempt;
      String options = "-p " + port + " -h 127.0.0.1 -k '' -F -c lc_messages=C";
      if (exitOf("pg_ctl", "start", "-Ddata", "-w", "-t600", "-l" + log, "-o", options) == 0) {
        return;
      }
      assertThat(folder.resolve(log)).content().contains("could not bind");
      assertThat(attempt).as("attempts to find a free port").isLessThan(MAX_ATTEMPTS);
    }
  }

  private static Optional<Path> findPrograms() throws IOException {
    if (!Files.isDirectory(VERSIONS)) {
      return Optional.empty();
    }
    try (Stream<Path> versions = Files.list(VERSIONS)) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(bin -> Files.exists(bin.resolve("initdb")))
          .max(Comparator.naturalOrder());
    }
  }

  private void run(String program, String... args) throws IOException, InterruptedException {
    int exit = exitOf(program, args);
    assertThat(exit).as(Files.readString(folder.resolve(program + ".log"))).isZero();
  }

  /** The server refuses to run as root. */
  private int exitOf(String program, String... args) throws IOException, InterruptedException {
    var command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(args));
    Path log = folder.resolve(program + ".log");
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    return builder.redirectOutput(log.toFile()).start().waitFor();
  }

  /** The address for {@code --into}, without the password. */
  String url() {
    return "postgresql://" + USER + "@127.0.0.1:" + port + "/postgres";
  }

  Connection connect() throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    return DriverManager.getConnection(url, USER, PASSWORD);
  }

  /** Runs statements, and returns the rows of the first with their cells joined by bars. */
  List<String> sql(String statements) throws SQLException {
    return Sql.rows(connect(), statements);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    run("pg_ctl", "stop", "-Ddata", "-w", "-t600", "-mimmediate");
  }
}
