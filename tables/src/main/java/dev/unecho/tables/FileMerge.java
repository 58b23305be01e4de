package dev.unecho.tables;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.OutputFile;
import dev.unecho.records.Quote;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser.Outcome;
import dev.unecho.records.RecordReader;
import dev.unecho.records.RecordWriter;
import dev.unecho.tables.StagedRows.Fate;
import dev.unecho.tables.layout.Cell;
import dev.unecho.tables.layout.Conversion;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.layout.Respelling;
import dev.unecho.tables.order.RankColumn;
import dev.unecho.tables.spill.RankSort;
import dev.unecho.tables.spill.RowMarks;
import dev.unecho.tables.spill.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Merges a delta with the rows of a file. Both go through one sort, the delta's rows numbered after
 * the stored ones so that they win ties. A stored row is then replaced where it stands, and new
 * keys follow at the end. Neither side has to fit in memory.
 */
final class FileMerge {
  /** A staged row's number in the sort is this plus its position. */
  private static final long STAGED = 1L << 62;

  private static final String BY_VALUE_CURE =
      "check --key, or remove one. The input's key is no text, so spellings such as 1 and 1.0 match";

  private final Inputs stored;
  private final Layout before;
  private final Layout after;
  private final Delta delta;
  private final Scratch scratch;
  private final List<String> deltaColumns;
  private final ByteBuilder text = new ByteBuilder();
  private long updated;
  private long unchanged;
  private long ties;

  /** The layout {@code after} has the columns of the one before, and those of the delta. */
  FileMerge(Inputs stored, Layout before, Layout after, Delta delta, Scratch scratch) {
    this.stored = stored;
    this.before = before;
    this.after = after;
    this.delta = delta;
    this.scratch = scratch;
    Conversion names = new Conversion(delta.columns().keySet(), after.columns(), null);
    deltaColumns = delta.columns().keySet().stream().map(names::rename).toList();
  }

  Merge run(KeyTypes keys, OutputFile file, Target.StaleRows stale) throws IOException {
    Order order = delta.order().withByValue(keys.typed());
    if (!keys.doubtful().isEmpty()) {
      requireOneSpelling(keys.bySpelling(order), file.name());
    }
    return run(order, file, stale);
  }

  /** Where the input has both 1 and "7", a stored 1.0 may have been a number or text. */
  private void requireOneSpelling(Order bySpelling, String name) throws IOException {
    RankSort sort = new RankSort(scratch, 1);
    StagedRows staged = new StagedRows(scratch);
    scan(bySpelling, sort);
    stage(bySpelling, staged, sort);
    sort.visit(
        false,
        (row, rank, best, tied) -> {
          if (!tied) {
            throw RecordException.failure(
                ("%s and %s spell their keys as 1 and 1.0 do, which are one number but two texts."
                        + " The input has both kinds in %s, and the target keeps no type there;"
                        + " give the key one type, or merge into NDJSON")
                    .formatted(
                        describe(Math.min(row, best), staged, name),
                        describe(Math.max(row, best), staged, name),
                        Quote.all(bySpelling.by().stream().map(RankColumn::name).toList())));
          }
        });
  }

  private static String describe(long row, StagedRows staged, String name) throws IOException {
    if (row < STAGED) {
      return "row " + (row + 1) + " of " + name;
    }
    staged.load(row - STAGED);
    return "row " + (staged.number() + 1) + " of the input";
  }

  private Scan scan(Order order, RankSort sort) throws IOException {
    try (RecordReader reader = stored.open(order.fields())) {
      return new Scan(reader, order, new Scan.Policy(false, "correct the target", false), sort);
    }
  }

  private Merge run(Order order, OutputFile file, Target.StaleRows stale) throws IOException {
    RankSort sort = new RankSort(scratch, Crew.SIZE);
    Scan scan = scan(order, sort);
    StagedRows staged = new StagedRows(scratch);
    List<RankColumn> settled = scan.settle(stage(order, staged, sort));
    if (!settled.equals(order.by())) {
      return run(order.with(settled), file, stale);
    }
    RowMarks challengers = new RowMarks(scratch, scan.rows());
    Crew.run(
        member -> {
          RowMarks.Writer marks = challengers.newWriter();
          sort.visit(true, new Contest(staged, marks, file.name(), !order.byValue().isEmpty()));
          marks.close();
        });
    try {
      RecordWriter writer = after.newWriter(file, scratch);
      writeStored(order, challengers.newReader(), staged, writer);
      Merge merge = writeNew(staged, writer, stale);
      writer.finish();
      file.complete();
      return merge;
    } catch (IOException e) {
      throw RecordException.cannot("write " + file.name(), e);
    }
  }

  private RowRanker stage(Order order, StagedRows staged, RankSort sort) throws IOException {
    RowRanker ranker = new RowRanker(after.newParser(order.fields()), order);
    RankSort.Writer entries = sort.newWriter();
    Respelling respelling = new Respelling(delta.layout(), delta.columns().keySet(), after, null);
    Chunk single = new Chunk();
    ranker.enter(single);
    delta
        .rows()
        .forEach(
            (number, chunk, record) -> {
              ByteBuilder row = respelling.of(chunk, record);
              long id = STAGED + staged.add(number, row);
              single.clear();
              single.source(chunk.source());
              single.add(row.bytes(), 0, row.length(), chunk.line(record));
              if (ranker.read(0, id) != Outcome.KEYED) {
                throw RecordException.failure(ranker.problem() + " as the target spells it");
              }
              ranker.addTo(entries, id);
            });
    entries.close();
    staged.seal();
    return ranker;
  }

  /** Marks a beaten stored row with one more than the position of the winner, negated on a tie. */
  private static final class Contest implements RankSort.Visitor {
    private final StagedRows staged;
    private final RowMarks.Writer marks;
    private final String name;
    private final boolean byValue;
    private long storedRow;

    Contest(StagedRows staged, RowMarks.Writer marks, String name, boolean byValue) {
      this.staged = staged;
      this.marks = marks;
      this.name = name;
      this.byValue = byValue;
    }

    @Override
    public void beaten(long row, long rank, long best, boolean tied) throws IOException {
      if (rank == 2) {
        storedRow = best < STAGED ? best : -1;
      }
      if (row >= STAGED) {
        staged.settle(row - STAGED, Fate.STALE);
        return;
      }
      if (storedRow >= 0) {
        String rows = (Math.min(row, storedRow) + 1) + " and " + (Math.max(row, storedRow) + 1);
        String cure = byValue ? BY_VALUE_CURE : "check --key, or first run latest on it with -o";
        throw RecordException.failure(
            "rows %s of %s have the same key; %s".formatted(rows, name, cure));
      }
      storedRow = row;
      staged.settle(best - STAGED, Fate.MATCHED);
      marks.set(row, tied ? -(best - STAGED + 1) : best - STAGED + 1);
    }
  }

  private void writeStored(
      Order order, RowMarks.Reader marks, StagedRows staged, RecordWriter writer)
      throws IOException {
    Set<String> columns =
        Objects.<Map<String, ?>>requireNonNullElse(before.columns(), Map.of()).keySet();
    Respelling kept = new Respelling(before, columns, after, null);
    try (RecordReader reader = stored.open(order.fields())) {
      long row = 0;
      for (Chunk chunk = new Chunk(); reader.read(chunk); ) {
        LongRows.makeRoom(chunk, scratch);
        for (int i = 0; i < chunk.size(); i++) {
          long mark = marks.get(row++);
          if (mark == 0 || !replace(chunk, i, mark, staged, writer)) {
            kept.write(chunk, i, writer);
          }
        }
      }
    }
    stored.requireUnchanged();
  }

  /** Writes a stored row's successor, unless that holds nothing new. */
  private boolean replace(
      Chunk chunk, int record, long mark, StagedRows staged, RecordWriter writer)
      throws IOException {
    staged.load(Math.abs(mark) - 1);
    Map<String, Cell> merged = before.read(chunk, record);
    Map<String, Cell> fresh = after.read(staged.row(), 0);
    boolean differs = false;
    for (String name : deltaColumns) {
      Cell cell = fresh.getOrDefault(name, Cell.NULL);
      if (!cell.equals(merged.getOrDefault(name, Cell.NULL))) {
        merged.put(name, cell);
        differs = true;
      }
    }
    if (!differs) {
      unchanged++;
      return false;
    }
    updated++;
    ties += mark < 0 ? 1 : 0;
    if (holdsAll(fresh, merged)) {
      writeStaged(staged, writer);
    } else {
      text.clear();
      after.write(merged, text);
      writer.write(text.bytes(), 0, text.length());
    }
    return true;
  }

  private static boolean holdsAll(Map<String, Cell> row, Map<String, Cell> cells) {
    return cells.entrySet().stream()
        .allMatch(cell -> cell.getValue().equals(row.getOrDefault(cell.getKey(), Cell.NULL)));
  }

  private Merge writeNew(StagedRows staged, RecordWriter writer, Target.StaleRows stale)
      throws IOException {
    long inserted = 0;
    long outranked = 0;
    for (long position = 0; position < staged.end(); ) {
      position = staged.load(position);
      if (staged.fate() == Fate.NEW) {
        writeStaged(staged, writer);
        inserted++;
      } else if (staged.fate() == Fate.STALE) {
        stale.add(staged.number());
        outranked++;
      }
    }
    return new Merge(inserted, updated, unchanged, outranked, ties);
  }

  private static void writeStaged(StagedRows staged, RecordWriter writer) throws IOException {
    writer.write(staged.row().bytes(), 0, staged.row().length());
  }
}
