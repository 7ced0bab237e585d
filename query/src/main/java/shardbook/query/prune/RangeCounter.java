package shardbook.query.prune;

import shardbook.index.mapping.LongRange;
import shardbook.query.match.Matcher;
import shardbook.query.match.Matchers;
import shardbook.query.match.Scratch;
import shardbook.query.plan.DocSet;
import shardbook.query.plan.Plan;
import shardbook.segment.LiveSegment;
import shardbook.segment.NumberColumn;

/// Counts the live documents in a range of numbers, from a column's order.
///
/// Where no document has two values, a range is a slice of the order with as many documents as
/// values. The deleted ones among them are found by reading the least of three things: the slice,
/// the rest of the order, or the values of the deleted documents.
record RangeCounter(int index, LiveSegment segment, Scratch scratch) {
  /// Reading a deleted document's value costs about as much as so many places in the order.
  private static final int VALUE_COST = 3;

  /// See [Counter#count].
  long count(DocSet.Numbers set, long limit) {
    NumberColumn column = segment.segment().numbers(set.field());
    if (column == null
        || !column.isOrdered()
        || !column.isSingleValued()
        || set.ranges().size() > 1) {
      return Counter.NO_SHORTCUT;
    }
    LongRange range = set.ranges().getFirst();
    int from = column.countBelow(range.min());
    int to = Math.max(from, column.countUpTo(range.max()));
    long inside = (long) to - from;
    int deleted = segment.deletions().count();
    if (deleted == 0 || inside - deleted > limit) {
      return inside - deleted;
    }
    // The rest of the order tells nothing of documents that have no value.
    long outside = column.isDense() ? column.valueCount() - inside : Long.MAX_VALUE;
    if ((long) VALUE_COST * deleted < Math.min(inside, outside)) {
      return inside - deletedIn(set);
    }
    return inside <= outside
        ? live(column, from, to)
        : segment.liveDocs() - live(column, 0, from) - live(column, to, column.valueCount());
  }

  private int deletedIn(DocSet.Numbers set) {
    Matcher matcher = new Matchers(index, segment.segment(), scratch).of(new Plan.Constant(set, 0));
    int[] docs = scratch.borrowInts();
    int count = 0;
    var deleted = segment.deletions().batches();
    for (int n = deleted.next(docs); matcher != null && n > 0; n = deleted.next(docs)) {
      count += matcher.retain(docs, n);
      scratch.deadline().check();
    }
    scratch.giveBack(docs);
    return count;
  }

  /// How many live documents a slice of the order has.
  private long live(NumberColumn column, int from, int to) {
    long[] buffer = scratch.borrowBlock();
    int[] docs = scratch.borrowInts();
    int count = 0;
    for (int place = from, n; place < to; place += n) {
      n = Math.min(docs.length, to - place);
      column.docsInOrder(place, n, buffer, docs);
      count += segment.deletions().removeFrom(docs, n);
      scratch.deadline().check();
    }
    scratch.giveBack(docs);
    scratch.giveBack(buffer);
    return count;
  }
}
