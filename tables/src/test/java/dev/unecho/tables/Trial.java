package dev.unecho.tables;

import dev.unecho.pipeline.filter.Destinations;
import dev.unecho.records.Fields;
import dev.unecho.records.ReadOptions;
import dev.unecho.tables.order.RankColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;

/**
 * Runs jobs in a folder. Options are spelled as on the command line, but {@code --memory} is bytes.
 */
record Trial(Path folder) {
  Trial file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
    return this;
  }

  String text(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  /** Returns what a job writes to its main output. */
  String output(String args) throws IOException {
    run(args + " -o out");
    return text("out");
  }

  /** The last arguments may hold spaces. */
  Report run(String args, String... more) throws IOException {
    return run(note -> {}, args, more);
  }

  Report run(ThrowingConsumer<String> log, String args, String... more) throws IOException {
    try (Latest latest = new Latest(job(args, more), log)) {
      return latest.run(log);
    }
  }

  /** Starts the job in a process of its own, with a small heap. */
  Process start(String args) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx160m",
            "-cp",
            classes,
            getClass().getName(),
            "" + folder,
            args)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  public static void main(String[] args) throws IOException {
    new Trial(Path.of(args[0])).run(args[1]);
  }

  private Job job(String args, String... more) {
    Map<String, String> options = new HashMap<>();
    List<Path> inputs = new ArrayList<>();
    var words = Stream.concat(Stream.of(args.split(" +")), Stream.of(more)).iterator();
    while (words.hasNext()) {
      String word = words.next();
      if (word.startsWith("-")) {
        options.put(word, words.next());
      } else {
        inputs.add(folder.resolve(word));
      }
    }
    Character mark =
        options.containsKey("--decimal-mark") ? options.get("--decimal-mark").charAt(0) : null;
    return new Job(
        inputs,
        ReadOptions.DEFAULTS,
        new Fields(
            list(options.get("--key")),
            list(options.get("--ignore")),
            List.of(),
            options.get("--time-format"),
            List.of()),
        list(options.get("--by")).stream().map(by -> RankColumn.parse(by, mark)).toList(),
        new Job.Added(
            options.get("--file-column"), options.get("--rank"), options.get("--surrogate-key")),
        new Destinations(
            options.containsKey("-o") ? path(options.get("-o")) : Path.of("-"),
            path(options.get("--duplicates")),
            path(options.get("--rejects")),
            null,
            path(options.get("--stats")),
            null),
        into(options.get("--into"), options.get("--table")),
        Long.parseLong(options.getOrDefault("--memory", "100000000")),
        folder);
  }

  private Job.Into into(String target, String table) {
    if (target == null) {
      return null;
    }
    String place = table == null ? path(target).toString() : target;
    return new Job.Into(place, table, Map.of("PGPASSWORD", PostgresServer.PASSWORD));
  }

  private Path path(String name) {
    return name == null ? null : folder.resolve(name);
  }

  private static List<String> list(String names) {
    return names == null ? List.of() : List.of(names.split(","));
  }
}
