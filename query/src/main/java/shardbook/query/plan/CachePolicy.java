package shardbook.query.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.IndexSettings;
import shardbook.query.terms.Glob;
import shardbook.query.terms.TermPattern;

/// Which filters of one search may come from the [FilterCache].
record CachePolicy(QueryContext context, int segmentCount) {
  /// So large that no sum of sizes brings it back above zero.
  private static final long UNCACHEABLE = -(1L << 40);

  /// About what a record, with the lists and arrays around it, takes on the heap.
  private static final int OBJECT_BYTES = 96;

  /// The clause's place in the cache, or null if it is to be run in the usual way.
  FilterCache.@Nullable Filter admit(Clause clause) {
    FilterCache.Shard cache = context.filters();
    if (cache == null
        || gainsNothing(clause)
        || !context.schema().settings().get(IndexSettings.QUERY_CACHE)) {
      return null;
    }
    long bytes = bytes(clause);
    return bytes < 0 ? null : cache.admit(clause, bytes, segmentCount);
  }

  /// A term's postings are a bitmap already. A clause that only changes scores leaves it to its
  /// parts.
  private static boolean gainsNothing(Clause clause) {
    return clause instanceof Clause.Word
        || clause instanceof Clause.Blended
        || clause instanceof Clause.Boost
        || clause instanceof Clause.ConstantScore
        || clause instanceof Clause.Boosting
        || clause instanceof Clause.DisMax
        || clause.equals(Clause.EVERYTHING)
        || clause.equals(Clause.NOTHING);
  }

  /// What it costs to keep the clause as a key, or less than zero if it must not be one.
  private long bytes(Clause clause) {
    return OBJECT_BYTES
        + switch (clause) {
          case Clause.Word word -> word.terms().stream().mapToLong(CachePolicy::bytes).sum();
          case Clause.Blended blended -> bytes(blended.term());
          case Clause.Phrase phrase -> bytes(phrase.words());
          case Clause.Constant constant -> bytes(constant.docs());
          case Clause.Boost boost -> bytes(boost.clause());
          case Clause.ConstantScore constant -> bytes(constant.filter());
          case Clause.DisMax best -> bytes(best.clauses());
          case Clause.Boosting both -> bytes(both.positive()) + bytes(both.negative());
          case Clause.Bool bool ->
              bytes(bool.must())
                  + bytes(bool.should())
                  + bytes(bool.filter())
                  + bytes(bool.mustNot());
          // Its matches depend on other segments, and on what is deleted.
          case Clause.Join _ -> UNCACHEABLE;
        };
  }

  private long bytes(List<? extends Clause> clauses) {
    return clauses.stream().mapToLong(this::bytes).sum();
  }

  private long bytes(DocSet set) {
    return switch (set) {
      case DocSet.Everything _, DocSet.Exists _ -> 0;
      // A range that moves with the clock would only push out entries that can be used again.
      case DocSet.Numbers _ when context.now().wasRead() -> UNCACHEABLE;
      case DocSet.Numbers numbers -> (long) OBJECT_BYTES / 2 * numbers.ranges().size();
      case DocSet.Terms terms ->
          terms.ranges().stream()
              .mapToLong(range -> bytes(range.from()) + bytes(range.until()))
              .sum();
      case DocSet.Pattern like ->
          switch (like.pattern()) {
            case TermPattern compiled -> compiled.sizeInBytes();
            case Glob glob -> (long) OBJECT_BYTES * glob.toString().length();
            default -> UNCACHEABLE;
          };
    };
  }

  private static long bytes(@Nullable TermBytes term) {
    return term == null ? 0 : OBJECT_BYTES / 2 + term.bytes().length;
  }
}
