package dev.unecho.bench.kafka;

import dev.unecho.bench.harness.Role;
import dev.unecho.bench.harness.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The contenders: the command, and the forms of {@link StreamsApplication}. */
enum Entrant {
  PASS_THROUGH("pass-through", Role.REFERENCE),
  UNECHO("Unecho processor", Role.UNECHO),
  BATCHED("Unecho processor, batched", Role.UNECHO),
  COMMAND_RECORD("unecho kafka", Role.UNECHO),
  /** It does more than the others, since each record goes through the broker once more. */
  COMMAND_FIELD("unecho kafka --key id", Role.REFERENCE),
  ROCKSDB("RocksDB window store", Role.PEER);

  static final int MEMORY_MIB = 512;

  final String label;
  final Role role;

  Entrant(String label, Role role) {
    this.label = label;
    this.role = role;
  }

  /** Names the case, the application and its output topic. */
  String caseName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isWanted(Run run) {
    return run.wants(caseName()) && (!run.isQuick() || this == COMMAND_RECORD || this == ROCKSDB);
  }

  boolean repartitions() {
    return this == COMMAND_FIELD;
  }

  List<String> command(Path root, String broker, String from, int windowMillis) {
    if (this == COMMAND_RECORD || this == COMMAND_FIELD) {
      String arguments =
          "kafka --bootstrap %s --from %s --to %s --application-id %3$s --window %sms --memory %sm%s"
              .formatted(
                  broker,
                  from,
                  caseName(),
                  windowMillis,
                  MEMORY_MIB,
                  repartitions() ? " --key id" : "");
      return Stream.concat(
              Stream.of(root.resolve("bin/unecho").toString()), Stream.of(arguments.split(" ")))
          .toList();
    }
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "@" + root.resolve("bin/jvm.options"),
        "-XX:+UseSerialGC",
        "-Xmn64m",
        // As bin/unecho gives the command.
        "-XX:FreqInlineSize=100",
        "-XX:InlineSmallCode=1000",
        "-Dagrona.disable.bounds.checks=true",
        "-cp",
        System.getProperty("java.class.path"),
        StreamsApplication.class.getName(),
        name(),
        broker,
        from,
        Integer.toString(windowMillis));
  }
}
