package dev.unecho.tables;

import dev.unecho.pipeline.filter.Destinations;
import dev.unecho.records.Fields;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.RecordException;
import dev.unecho.tables.order.RankColumn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run of {@link Latest} is to do.
 *
 * @param inputs files, directories, or {@code -} for standard input
 * @param key the key and the time format
 * @param by the columns that rank the rows of a key; remaining ties go to the later row
 * @param to the outputs; with a target, nothing goes to standard output
 * @param memoryBytes how much to hold in memory before spilling to {@code temporaryDirectory}; if
 *     null, 1 GiB and whatever wide tables and long rows take
 */
public record Job(
    List<Path> inputs,
    ReadOptions read,
    Fields key,
    List<RankColumn> by,
    Added added,
    Destinations to,
    @Nullable Into into,
    @Nullable Long memoryBytes,
    Path temporaryDirectory) {

  /** The names of the columns to add to each row, in this order. */
  public record Added(@Nullable String file, @Nullable String rank, @Nullable String surrogateKey) {
    public static final Added NONE = new Added(null, null, null);
  }

  /**
   * A table to merge into.
   *
   * @param target a file, or a {@code postgresql://} URL
   * @param table for PostgreSQL, {@code [SCHEMA.]NAME}
   * @param environment where to look for {@code PGPASSWORD} and its kin
   */
  public record Into(String target, @Nullable String table, Map<String, String> environment) {
    /** Returns the target if it is a file. */
    public @Nullable Path file() {
      return target.contains("://") || target.contains("password=") ? null : Path.of(target);
    }

    /** Leaves out the URL and the environment, which may hold a password. */
    @Override
    public String toString() {
      return file() == null ? "table " + table : target;
    }
  }

  /** Refuses options that contradict each other. */
  public Job {
    require(
        added.surrogateKey() == null || !key.key().isEmpty(),
        "--surrogate-key is made from --key; name the key's fields");
    if (into != null) {
      require(!by.isEmpty(), "--into needs --by, to tell a newer row from an older one");
      require(added.rank() == null, "--rank keeps every row and --into one for each key; drop one");
      require(!into.target().equals("-"), "--into takes a file or postgresql://HOST/DATABASE");
      require(into.file() != null || into.table() != null, "--into a database needs --table NAME");
      require(into.file() == null || into.table() == null, "--table needs --into postgresql://...");
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw RecordException.usage(otherwise);
    }
  }
}
