package dev.unecho.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs the short commands once, in the working directory. The launcher notes which classes that
 * loads, and archives them, so that later runs start in a fraction of the time. A class that is
 * missed costs more than itself: the search for it opens every jar.
 */
final class Rehearsal {
  private static final String[] COMMANDS = {
    "filter lines.txt",
    "filter --key id --time at --window 10s --duplicates d --counts c --stats s rows.ndjson -o o",
    "filter --ignore at --rejects r --state state rows.ndjson",
    "filter --key id --memory 1m rows.csv -o o",
    "filter rows.csv",
    "filter rows.json -o o.zst",
    "filter --approximate 0.001 --memory 1m lines.txt",
    "plan --rate 1k --window 1m",
    "filter many.txt -o many.txt.gz",
    "latest --key id --by at --rank n rows.ndjson -o o.parquet",
    "latest --key id --by at o.parquet -o o.parquet",
    "latest --key id --by at rows.csv -o o.csv",
  };

  /** Enough keys for the state to outgrow its first size, and open a map. */
  private static final int MANY = 300_000;

  private static final int ROWS = 10;
  private static final String ID = "123e4567-e89b-42d3-a456-426614174000";

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Files.writeString(Path.of("lines.txt"), "a\na\n");
    Files.writeString(
        Path.of("rows.csv"), "id,at\n" + (ID + ",2025-01-01T00:00:00Z\n").repeat(ROWS));
    String object = "{\"id\":\"" + ID + "\",\"at\":\"2025-01-01\",\"count\":1,\"text\":\"\\n\"}";
    Files.writeString(Path.of("rows.ndjson"), (object + "\n").repeat(ROWS));
    Files.writeString(Path.of("rows.json"), "[" + object + "," + object + "]");
    var many = new StringBuilder();
    for (int i = 0; i < MANY; i++) {
      many.append(i).append('\n');
    }
    Files.writeString(Path.of("many.txt"), many);
    int failures = 0;
    for (String command : COMMANDS) {
      failures += Main.run(command.split(" ", -1)) == 0 ? 0 : 1;
    }
    System.exit(failures);
  }
}
