package dev.unecho.tables;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Chunk;
import dev.unecho.records.RecordReader;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.tables.layout.Layout;
import dev.unecho.tables.layout.MemberSurvey;
import dev.unecho.tables.spill.RowMarks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A later reading, which shows each row with its rank and its added cells, in order. */
final class Replay implements AutoCloseable {
  /** The rank of an unreadable row, which gets no added cells. */
  static final long UNREADABLE = 0;

  interface Visitor {
    /** Takes a row. Calls come from several threads, but never two at once. */
    void visit(long row, long rank, Chunk chunk, int record) throws IOException;
  }

  interface NumberVisitor {
    /** Takes a row's number, and the cells to add to it unless it is unreadable. */
    void visit(long row, long rank, Value[] cells) throws IOException;
  }

  private final Ranking ranking;
  private final Job.Added added;
  private final RecordReader reader;
  private final Map<String, ColumnType> addedColumns;

  Replay(Ranking ranking, Job.Added added) {
    this.ranking = ranking;
    this.added = added;
    reader = ranking.inputs().open(ranking.order().fields());
    addedColumns = AddedCells.columns(added, Layout.of(reader));
  }

  RecordReader reader() {
    return reader;
  }

  /** The layout of the readable rows. Each call makes one, for use on one thread at a time. */
  Layout layout() {
    Layout own = Layout.of(reader);
    return addedColumns.isEmpty() || Map.of().equals(own.columns()) ? own : own.with(addedColumns);
  }

  /** Whether the rows have to be parsed again. */
  private boolean needsFields() {
    return ranking.scan().unreadable() > 0 || added.surrogateKey() != null;
  }

  /** The columns of the rows up to a rank. If they have no header, this takes a reading. */
  Map<String, ColumnType> columns(long worstRank) throws IOException {
    Layout layout = layout();
    if (layout.columns() != null) {
      return layout.columns();
    }
    MemberSurvey survey = new MemberSurvey();
    try (Replay another = new Replay(ranking, added)) {
      another.run(
          true,
          (row, rank, chunk, record) -> {
            if (rank != UNREADABLE && rank <= worstRank) {
              survey.add(layout.read(chunk, record));
            }
          });
    }
    return survey.columns();
  }

  /**
   * Reads to the end. It can be called once.
   *
   * @param takesApart whether the visitor does more with a row than copy it
   */
  void run(boolean takesApart, Visitor visitor) throws IOException {
    boolean rebuilds = takesApart || !addedColumns.isEmpty() || reader instanceof ParquetReader;
    Reading reading = new Reading(reader);
    List<Member> members = new ArrayList<>();
    while (members.size() < Crew.SIZE) {
      members.add(new Member(reading, visitor, rebuilds));
    }
    reading.run(members);
    ranking.inputs().requireUnchanged();
  }

  /** As {@link #run}, for a visitor that fetches the rows of Parquet itself. One thread calls. */
  void runByNumber(ParquetReader parquet, NumberVisitor visitor) throws IOException {
    parquet.showOnlyFields();
    Standing standing = new Standing();
    Chunk chunk = new Chunk();
    for (long row = 0, count; (count = nextRows(parquet, chunk)) > 0; ) {
      standing.enter(chunk, row + count);
      for (long first = row; row < first + count; row++) {
        long rank = standing.rankOf((int) (row - first), row);
        visitor.visit(row, rank, standing.cells(rank));
      }
    }
    ranking.inputs().requireUnchanged();
  }

  /** Returns how many they are. The chunk holds them only if they have to be parsed. */
  private long nextRows(ParquetReader parquet, Chunk chunk) throws IOException {
    if (!needsFields()) {
      return parquet.skipGroup(chunk);
    }
    return parquet.read(chunk) ? chunk.size() : 0;
  }

  @Override
  public void close() {
    reader.close();
  }

  /** Finds the rank and the added cells of one row after another. One thread. */
  private final class Standing {
    private final RowRanker ranker = new RowRanker(reader.newParser(), ranking.order());
    private final AddedCells cells =
        new AddedCells(added, ranker, ranking.order().key().key().size());
    private final RowMarks.Reader marks = ranking.ranks().newReader();
    private final boolean parses = needsFields();

    void enter(Chunk chunk, long endRow) {
      if (endRow > ranking.scan().rows()) {
        ranking.inputs().requireUnchanged();
      }
      ranker.enter(chunk);
    }

    long rankOf(int record, long row) throws IOException {
      boolean unreadable = parses && ranking.policy().isUnreadable(ranker.read(record, row));
      return unreadable ? UNREADABLE : Math.max(1, marks.get(row));
    }

    /** Of the row whose rank was last asked for. */
    Value[] cells(long rank) {
      return cells.of(rank);
    }
  }

  private final class Member implements Reading.Worker {
    private final Reading reading;
    private final Visitor visitor;
    private final boolean rebuilds;
    private final Standing standing = new Standing();
    private final List<String> names = List.copyOf(addedColumns.keySet());
    private final Layout layout = Layout.of(reader);
    private final List<Chunk> extended = new ArrayList<>();
    private final ByteBuilder text = new ByteBuilder();
    private long[] ranks = new long[0];

    Member(Reading reading, Visitor visitor, boolean rebuilds) {
      this.reading = reading;
      this.visitor = visitor;
      this.rebuilds = rebuilds;
    }

    @Override
    public void work(List<Chunk> chunks, long firstRow) throws IOException {
      int count = chunks.stream().mapToInt(Chunk::size).sum();
      ranks = ranks.length < count ? new long[2 * count] : ranks;
      for (int i = 0, done = 0; i < chunks.size(); done += chunks.get(i++).size()) {
        if (i == extended.size()) {
          extended.add(new Chunk());
        }
        prepare(chunks.get(i), extended.get(i), firstRow, done);
      }
      List<Chunk> shown = names.isEmpty() ? chunks : extended.subList(0, chunks.size());
      reading.inOrder(firstRow, firstRow + count, () -> show(shown, firstRow));
    }

    private void prepare(Chunk chunk, Chunk longer, long firstRow, int done) throws IOException {
      if (rebuilds) {
        LongRows.makeRoom(chunk, ranking.scratch());
      }
      standing.enter(chunk, firstRow + done + chunk.size());
      longer.clear();
      longer.source(chunk.source());
      for (int i = 0; i < chunk.size(); i++) {
        ranks[done + i] = standing.rankOf(i, firstRow + done + i);
        if (!names.isEmpty()) {
          extend(chunk, i, ranks[done + i], longer);
        }
      }
    }

    private void extend(Chunk chunk, int record, long rank, Chunk longer) {
      text.clear();
      if (rank == UNREADABLE) {
        text.append(chunk.bytes(), chunk.start(record), chunk.end(record) - chunk.start(record));
      } else {
        layout.extend(chunk, record, names, standing.cells(rank), text);
      }
      longer.add(text.bytes(), 0, text.length(), chunk.line(record));
    }

    private void show(List<Chunk> chunks, long firstRow) throws IOException {
      int done = 0;
      for (Chunk chunk : chunks) {
        for (int i = 0; i < chunk.size(); i++, done++) {
          visitor.visit(firstRow + done, ranks[done], chunk, i);
        }
      }
    }
  }
}
