package shardbook.query.syntax;

import org.jspecify.annotations.Nullable;
import shardbook.query.MinimumShouldMatch;
import shardbook.query.Query;
import shardbook.query.QueryException;
import shardbook.query.Reading;

/// Turns a query string into the query that it stands for, in time linear in its length.
public final class QueryStrings {
  private static final int LONGEST_QUOTED = 200;

  private QueryStrings() {}

  /// The query. A text with nothing to look for matches nothing.
  ///
  /// @param field where a clause that names none looks, or null for the query's list of fields
  public static Query read(String text, Reading reading, @Nullable String field, Leaves leaves) {
    try {
      Query query =
          switch (reading.syntax()) {
            case Reading.Syntax _ when text.isBlank() -> null;
            case Reading.Classic classic ->
                new ClassicParser(text, reading.operator(), classic, leaves).parse(field);
            case Reading.Simple simple ->
                new SimpleParser(text, reading.operator(), simple, leaves).parse();
          };
      MinimumShouldMatch rule = reading.minimumShouldMatch();
      if (query == null) {
        return new Query.MatchNone();
      }
      return rule == null ? query : withMinimum(query, rule);
    } catch (SyntaxException e) {
      String quoted =
          text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
      throw new QueryException(
          QueryException.Kind.MAPPING_MISMATCH,
          "Failed to parse query [" + quoted + "]: " + e.getMessage(),
          null);
    }
  }

  private static Query withMinimum(Query query, MinimumShouldMatch rule) {
    return switch (query) {
      case Query.Boost(Query inner, float boost) -> withMinimum(inner, rule).boosted(boost);
      case Query.Bool b -> new Query.Bool(b.must(), b.should(), b.filter(), b.mustNot(), rule);
      case Query.MultiMatch(var fields, var text, var mode, var options, float tieBreaker)
          when fields.size() == 1 || mode == Query.Mode.CROSS_FIELDS ->
          new Query.MultiMatch(fields, text, mode, options.withMinimum(rule), tieBreaker);
      default -> query;
    };
  }

  /// Refuses parentheses, or queries of any kind, that are nested past the limit.
  public static void checkDepth(int depth) {
    if (depth > Query.MAX_DEPTH) {
      throw new QueryException("the query is nested more than " + Query.MAX_DEPTH + " deep");
    }
  }
}
