package dev.unecho.tables;

import dev.unecho.records.RecordReader;
import dev.unecho.tables.order.RankColumn;
import dev.unecho.tables.spill.RankSort;
import dev.unecho.tables.spill.RowMarks;
import dev.unecho.tables.spill.Scratch;
import java.io.IOException;
import java.util.List;

/**
 * The outcome of the first reading and the sort.
 *
 * @param order as it was settled by what the rows hold
 * @param ranks for each row that is beaten, its rank; for the others, 0
 */
record Ranking(
    Inputs inputs, Order order, Scan.Policy policy, Scan scan, RowMarks ranks, Scratch scratch) {
  /**
   * Ranks all rows.
   *
   * @param orderLosers false if all that matters of a rank is that it is not 0
   */
  static Ranking of(
      Inputs inputs,
      Order order,
      Scan.Policy policy,
      boolean orderLosers,
      Scratch scratch,
      Meter meter)
      throws IOException {
    RankSort sort = new RankSort(scratch, Crew.SIZE);
    Scan scan;
    try (RecordReader reader = inputs.open(order.fields())) {
      meter.follow(reader, Meter.SCANNED);
      scan = new Scan(reader, order, policy, sort);
    }
    List<RankColumn> settled = scan.settle();
    if (!settled.equals(order.by())) {
      return of(inputs, order.with(settled), policy, orderLosers, scratch, meter);
    }
    meter.follow(sort::share, Meter.SORTED);
    RowMarks ranks = new RowMarks(scratch, scan.rows());
    Crew.run(
        member -> {
          RowMarks.Writer marks = ranks.newWriter();
          sort.visit(orderLosers, (row, rank, best, tied) -> marks.set(row, rank));
          marks.close();
        });
    return new Ranking(inputs, order, policy, scan, ranks, scratch);
  }
}
