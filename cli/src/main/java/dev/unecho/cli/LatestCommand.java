package dev.unecho.cli;

import dev.unecho.pipeline.filter.Destinations;
import dev.unecho.records.RecordException;
import dev.unecho.records.TemporaryFile;
import dev.unecho.tables.Job;
import dev.unecho.tables.Latest;
import dev.unecho.tables.Merge;
import dev.unecho.tables.Report;
import dev.unecho.tables.order.RankColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code unecho latest}. */
@Command(
    name = "latest",
    description = "Keeps one row for each key, chosen by rank, and can merge it into a table.",
    footer = {
      "",
      "Examples:",
      "  unecho latest --key id --by updated_at deltas/ -o current.parquet",
      "  unecho latest --key device,taken_at --by received_at --duplicates old.csv readings.csv",
      "  unecho latest --key account --by day --rank date_rank balances.csv",
      "  unecho latest --key id --by version monday.csv --into postgresql://db/shop --table orders"
    })
final class LatestCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      parameterConsumer = FileWords.class,
      description = "Files, directories (read in path order), or - for standard input.")
  List<Path> files = List.of();

  @Mixin final KeyOptions key = new KeyOptions();

  @Option(
      names = "--by",
      paramLabel = "FIELDS",
      description = {
        "The greatest wins, or the least after :asc, as in updated_at,seq:asc. After :text a field"
            + " compares by code point whatever it holds. Remaining ties go to the later row."
      })
  @Nullable String by;

  @Option(
      names = "--decimal-mark",
      paramLabel = "CHAR",
      description = "Whether . or , is the decimal mark, if --by holds numbers such as 1,234.")
  @Nullable Character decimalMark;

  @Option(
      names = "--file-column",
      paramLabel = "NAME",
      description = "Add each row's file path as a column, as in source. --by may use it.")
  @Nullable String fileColumn;

  @Option(
      names = "--rank",
      paramLabel = "NAME",
      description = "Keep every row, and add its rank in its key as a column, as in date_rank.")
  @Nullable String rank;

  @Option(
      names = "--surrogate-key",
      paramLabel = "NAME",
      description = "Add the key's MD5, as dbt_utils makes it, as a column, as in order_sk.")
  @Nullable String surrogateKey;

  @Option(
      names = "--into",
      paramLabel = "TARGET",
      description = {
        "Upsert into a file, as in orders.parquet, or into postgresql://HOST/DB. A stored row that"
            + " ranks higher stays. Needs --by."
      })
  @Nullable String into;

  @Option(
      names = "--table",
      paramLabel = "[SCHEMA.]NAME",
      description = "The PostgreSQL table, as in reporting.orders. It is created if it is absent.")
  @Nullable String table;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = {
        "Write the winners here, as in current.csv. The file appears whole or not at all, so it may"
            + " be an input too. Default: standard output, or nowhere with --into."
      })
  Path out = Path.of("-");

  @Mixin final OutputOptions outputs = new OutputOptions();
  @Mixin final RecordOptions records = new RecordOptions();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "Spill to disk beyond this much, as in 256m. Default: 1g.")
  @Nullable Long memoryBytes;

  @Option(
      names = "--temp-dir",
      paramLabel = "DIR",
      description = "Where to spill, as in /var/tmp. Default: TMPDIR, or else /tmp.")
  Path temporaryDirectory = TemporaryFile.defaultDirectory();

  @Override
  public Integer call() throws IOException {
    long startNanos = System.nanoTime();
    Job job = job();
    Report report;
    try (var latest = new Latest(job, Errors::print);
        var progress =
            Progress.start(
                "latest",
                latest.totalBytes(),
                latest::doneBytes,
                into == null && job.to().printsRecords())) {
      report = latest.run(progress::print);
    } catch (RecordException e) {
      if (e.isClosedPipe() && !job.to().keepsMoreThanOutput()) {
        return 0;
      }
      throw e;
    }
    if (Progress.isWatched()) {
      Errors.print(FilterCommand.summary(report.stats(), System.nanoTime() - startNanos));
    }
    if (report.merge() != null) {
      print(report.merge());
    }
    return 0;
  }

  private Job job() {
    UsageException.require(table == null || into != null, "--table needs --into postgresql://...");
    UsageException.require(
        decimalMark == null || decimalMark == '.' || decimalMark == ',',
        "--decimal-mark is . or ,");
    return new Job(
        files,
        records.readOptions(),
        key.fields(),
        KeyOptions.names(by).stream().map(field -> RankColumn.parse(field, decimalMark)).toList(),
        new Job.Added(fileColumn, rank, surrogateKey),
        new Destinations(out, outputs.duplicates, outputs.rejects, null, outputs.stats, null),
        into == null ? null : new Job.Into(into, table, System.getenv()),
        memoryBytes,
        temporaryDirectory);
  }

  private static void print(Merge merge) {
    System.out.printf(
        Locale.ROOT,
        "%d inserted, %d updated, %d unchanged, %d stale%n",
        merge.inserted(),
        merge.updated(),
        merge.unchanged(),
        merge.stale());
    if (merge.ties() > 0) {
      Errors.print(
          "ties between rows that differ: "
              + merge.ties()
              + ". The new row won each; another field in --by would settle them");
    }
  }
}
