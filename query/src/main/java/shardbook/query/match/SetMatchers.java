package shardbook.query.match;

import java.util.ArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.LongRange;
import shardbook.query.plan.DocSet;
import shardbook.query.plan.DocSet.TermRange;
import shardbook.query.plan.TermBytes;
import shardbook.query.terms.TermWalk;
import shardbook.segment.InvertedField;
import shardbook.segment.KeywordColumn;
import shardbook.segment.NumberColumn;
import shardbook.segment.Segment;
import shardbook.segment.TermCursor;

/// Finds a set of documents in a segment, by whatever its field keeps: postings, a column or both.
record SetMatchers(Segment segment, float score, Scratch scratch) {
  /// Null if it is plain that no document here is in the set.
  @Nullable Matcher of(DocSet set) {
    return switch (set) {
      case DocSet.Everything _ -> new EverythingMatcher(segment.docCount(), score, scratch);
      case DocSet.Numbers numbers -> numbers(numbers);
      case DocSet.Terms terms when terms.docValues() -> keywords(terms);
      case DocSet.Terms terms -> unlessEmpty(unionOfPostings(terms));
      case DocSet.Pattern pattern when pattern.indexed() -> unlessEmpty(unionOfPostings(pattern));
      case DocSet.Pattern pattern -> keywords(pattern);
      case DocSet.Exists exists -> exists(exists.field());
    };
  }

  private @Nullable Matcher unlessEmpty(Union union) {
    return union.isEmpty() ? null : union.finish(score);
  }

  /// Whatever a field keeps, some column has an entry for each document with a value.
  private @Nullable Matcher exists(String name) {
    KeywordColumn keywords = segment.keywords(name);
    InvertedField inverted = segment.inverted(name);
    NumberColumn column = keywords == null ? segment.numbers(name) : keywords.ordinals();
    if (column == null && inverted != null) {
      column = inverted.lengths();
    }
    return column == null ? null : all(column);
  }

  private Matcher all(NumberColumn column) {
    return column.isDense()
        ? new EverythingMatcher(segment.docCount(), score, scratch)
        : new BitmapMatcher(column.docs(), score, scratch);
  }

  private @Nullable Matcher numbers(DocSet.Numbers set) {
    NumberColumn column = segment.numbers(set.field());
    if (column == null) {
      return null;
    }
    Ranges ranges = Ranges.union(set.ranges());
    if (ranges.count() == 0) {
      return null;
    }
    if (ranges.mins()[0] <= column.min() && ranges.maxes()[0] >= column.max()) {
      return all(column);
    }
    if (!column.isOrdered()) {
      return scan(column, ranges);
    }
    long cost = 0;
    for (int i = 0; i < ranges.count(); i++) {
      cost += column.valuesInRange(ranges.mins()[i], ranges.maxes()[i]);
    }
    return cost == 0 ? null : indexed(column, ranges, cost, () -> lookUp(column, ranges));
  }

  /// Ordinals are numbered in the order of their terms, so a range of terms is a range of numbers.
  private @Nullable Matcher keywords(DocSet.Terms set) {
    KeywordColumn column = segment.keywords(set.field());
    if (column == null) {
      return null;
    }
    var ordinals = new ArrayList<LongRange>();
    long terms = 0;
    for (TermRange range : set.ranges()) {
      scratch.deadline().check();
      long first = column.ceiling(range.from().bytes());
      TermBytes until = range.until();
      long end = until == null ? column.termCount() : column.ceiling(until.bytes());
      ordinals.add(new LongRange(first, end - 1));
      terms += Math.max(0, end - first);
    }
    if (terms == 0) {
      return null;
    }
    Ranges ranges = Ranges.union(ordinals);
    if (!set.indexed()) {
      return scan(column.ordinals(), ranges);
    }
    // A guess, that every term is as common as any other. A bad one costs only time.
    long cost = Math.ceilDiv(terms * segment.docCount(), column.termCount());
    return indexed(column.ordinals(), ranges, cost, () -> unionOfPostings(set));
  }

  private @Nullable Matcher keywords(DocSet.Pattern set) {
    KeywordColumn column = segment.keywords(set.field());
    if (column == null) {
      return null;
    }
    var ordinals = new ArrayList<LongRange>();
    TermCursor cursor = column.terms();
    TermWalk.forEach(
        cursor,
        set.pattern(),
        scratch.deadline(),
        _ -> ordinals.add(new LongRange(cursor.ordinal(), cursor.ordinal())));
    return ordinals.isEmpty() ? null : scan(column.ordinals(), Ranges.union(ordinals));
  }

  private Matcher scan(NumberColumn column, Ranges ranges) {
    return indexed(column, ranges, segment.docCount(), null);
  }

  private Matcher indexed(
      NumberColumn column, Ranges ranges, long cost, @Nullable Supplier<Union> index) {
    return new ColumnMatcher(column, ranges, segment.docCount(), cost, index, score, scratch);
  }

  /// In the order of values, each range is one slice.
  private Union lookUp(NumberColumn column, Ranges ranges) {
    var union = new Union(segment.docCount(), scratch);
    long[] buffer = scratch.borrowBlock();
    int[] docs = scratch.borrowInts();
    for (int i = 0; i < ranges.count(); i++) {
      int end = column.countUpTo(ranges.maxes()[i]);
      for (int place = column.countBelow(ranges.mins()[i]), n; place < end; place += n) {
        n = Math.min(docs.length, end - place);
        column.docsInOrder(place, n, buffer, docs);
        union.add(docs, n);
        scratch.deadline().check();
      }
    }
    scratch.giveBack(docs);
    scratch.giveBack(buffer);
    return union;
  }

  private Union unionOfPostings(DocSet.Pattern set) {
    var union = new Union(segment.docCount(), scratch);
    InvertedField field = segment.inverted(set.field());
    if (field != null) {
      TermCursor cursor = field.terms();
      TermWalk.forEach(
          cursor,
          set.pattern(),
          scratch.deadline(),
          _ -> {
            union.add(cursor.postings());
            return true;
          });
    }
    return union;
  }

  private Union unionOfPostings(DocSet.Terms set) {
    var union = new Union(segment.docCount(), scratch);
    InvertedField field = segment.inverted(set.field());
    if (field == null) {
      return union;
    }
    for (TermRange range : set.ranges()) {
      TermCursor cursor = field.terms();
      TermBytes until = range.until();
      boolean found = cursor.seekCeiling(range.from().bytes());
      while (found && (until == null || cursor.isBelow(until.bytes()))) {
        union.add(cursor.postings());
        found = cursor.next();
      }
    }
    return union;
  }
}
