package dev.unecho.tables;

import dev.unecho.records.Chunk;
import dev.unecho.records.RecordException;
import dev.unecho.records.RecordParser;
import dev.unecho.records.RecordParser.Outcome;
import dev.unecho.records.RecordReader;
import dev.unecho.records.parquet.ParquetReader;
import dev.unecho.tables.order.ColumnSurvey;
import dev.unecho.tables.order.RankColumn;
import dev.unecho.tables.order.RankEncoder;
import dev.unecho.tables.spill.RankSort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The first reading: puts the key and the rank of every row into a sort. */
final class Scan {
  /**
   * How to read, and what to do with rows that cannot be ranked.
   *
   * @param needsKeys whether an unkeyed row is unreadable
   * @param stopWith the cure to name when an unreadable row stops the run; null to go on
   * @param standsAlone whether no other reading makes keys or ranks that must agree with these
   */
  record Policy(boolean needsKeys, @Nullable String stopWith, boolean standsAlone) {
    boolean isUnreadable(Outcome outcome) {
      return outcome == Outcome.UNREADABLE || (outcome == Outcome.UNKEYED && needsKeys);
    }
  }

  private final Policy policy;
  private final Reading reading;
  private final boolean semicolons;
  private final List<Member> members = new ArrayList<>();
  private final long rows;

  /** Reads to the end. */
  Scan(RecordReader reader, Order order, Policy policy, RankSort sort) throws IOException {
    this.policy = policy;
    Set<RankColumn> raw =
        reader instanceof ParquetReader parquet ? narrow(parquet, order) : Set.of();
    reading = new Reading(reader);
    semicolons = reader.csv() != null && reader.csv().separator() == ';';
    while (members.size() < Crew.SIZE) {
      members.add(new Member(new RowRanker(reader.newParser(), order, raw), sort.newWriter()));
    }
    rows = reading.run(members);
    Optional<String> fault = first(member -> member.unreadable);
    if (policy.stopWith() != null && fault.isPresent()) {
      throw RecordException.failure(fault.get() + "\nNothing was written; " + policy.stopWith());
    }
    RecordParser.requireFieldsSeen(members.stream().map(m -> m.ranker.parser()).toList());
    for (Member member : members) {
      member.sort.close();
    }
  }

  /** Spares Parquet what spelling out it can, and returns the ranking columns that come raw. */
  private Set<RankColumn> narrow(ParquetReader parquet, Order order) {
    parquet.showOnlyFields();
    Set<RankColumn> raw = new HashSet<>();
    if (policy.standsAlone()) {
      int field = 0;
      while (field < order.key().key().size()) {
        parquet.showRaw(field++);
      }
      for (RankColumn column : order.inRows()) {
        if (!column.text() && order.key().timeFormat() == null && parquet.showRaw(field)) {
          raw.add(column);
        }
        field++;
      }
    }
    return raw;
  }

  long rows() {
    return rows;
  }

  long unkeyed() {
    return members.stream().mapToLong(member -> member.unkeyed.count).sum();
  }

  long unreadable() {
    return members.stream().mapToLong(member -> member.unreadable.count).sum();
  }

  Optional<String> firstUnkeyed() {
    return first(member -> member.unkeyed);
  }

  private Optional<String> first(Function<Member, Tally> kind) {
    return members.stream()
        .map(kind)
        .filter(tally -> tally.count > 0)
        .min(Comparator.comparingLong(tally -> tally.firstRow))
        .map(tally -> tally.firstProblem);
  }

  /** What the ranking columns held, in these rows and in those that other rankers have read. */
  List<ColumnSurvey> surveys(RowRanker... others) {
    List<RankEncoder> encoders = new ArrayList<>();
    members.forEach(member -> encoders.add(member.ranker.encoder()));
    for (RowRanker other : others) {
      encoders.add(other.encoder());
    }
    return RankEncoder.surveysOf(encoders);
  }

  /** Returns the columns as they should have been read, or refuses one that has no one order. */
  List<RankColumn> settle(RowRanker... others) {
    return surveys(others).stream().map(survey -> survey.settle(semicolons)).toList();
  }

  private static final class Tally {
    long count;
    long firstRow;
    String firstProblem = "";

    void add(long row, RowRanker ranker) {
      if (count++ == 0) {
        firstRow = row;
        firstProblem = ranker.problem();
      }
    }
  }

  private final class Member implements Reading.Worker {
    final RowRanker ranker;
    final RankSort.Writer sort;
    final Tally unkeyed = new Tally();
    final Tally unreadable = new Tally();

    Member(RowRanker ranker, RankSort.Writer sort) {
      this.ranker = ranker;
      this.sort = sort;
    }

    @Override
    public void work(List<Chunk> chunks, long firstRow) throws IOException {
      long row = firstRow;
      for (Chunk chunk : chunks) {
        rank(chunk, row);
        row += chunk.size();
      }
      if (unreadable.count > 0 && policy.stopWith() != null) {
        reading.stop();
      }
    }

    private void rank(Chunk chunk, long firstRow) throws IOException {
      ranker.enter(chunk);
      for (int i = 0; i < chunk.size(); i++) {
        Outcome outcome = ranker.read(i, firstRow + i);
        if (outcome == Outcome.KEYED) {
          ranker.addTo(sort, firstRow + i);
        } else {
          (policy.isUnreadable(outcome) ? unreadable : unkeyed).add(firstRow + i, ranker);
        }
      }
    }
  }
}
