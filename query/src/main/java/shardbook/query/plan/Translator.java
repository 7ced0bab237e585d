package shardbook.query.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.MetadataFields;
import shardbook.query.MinimumShouldMatch;
import shardbook.query.Query;
import shardbook.query.QueryException;
import shardbook.query.QueryException.Kind;
import shardbook.query.syntax.QueryStrings;

/// Turns one query into clauses, and keeps it within the limits on size.
final class Translator {
  private final ClauseCount count = new ClauseCount();
  private final QueryContext context;
  private final JoinClauses joins;
  private final ValueClauses values;
  private final SpellingClauses spellings;
  private final TextClauses texts;
  private int depth;

  private Translator(QueryContext context, Vocabulary vocabulary) {
    this.context = context;
    this.joins = new JoinClauses(context.schema(), this::clause);
    this.values = new ValueClauses(context);
    this.spellings = new SpellingClauses(context, values, vocabulary, count);
    this.texts = new TextClauses(context.schema(), values, spellings, vocabulary, count);
  }

  static Clause translate(Query query, QueryContext context, Vocabulary vocabulary) {
    try {
      return new Translator(context, vocabulary).clause(query);
    } catch (QueryException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new QueryException(
          Kind.MAPPING_MISMATCH, "failed to create query: " + e.getMessage(), e);
    }
  }

  private Clause clause(Query query) {
    QueryStrings.checkDepth(++depth);
    Clause clause =
        switch (query) {
          case Query.MatchAll _ -> count.leaf(Clause.EVERYTHING);
          case Query.MatchNone _ -> count.leaf(Clause.NOTHING);
          case Query.Match match -> texts.match(match);
          case Query.MultiMatch multi -> texts.multiMatch(multi);
          case Query.Term term -> count.leaf(values.exactly(term.field(), term.value()));
          case Query.Terms terms -> count.leaf(values.anyOf(terms.field(), terms.values()));
          case Query.Ids ids -> count.leaf(values.anyOf(MetadataFields.ID, ids.ids()));
          case Query.Range range -> count.leaf(values.range(range));
          case Query.Exists exists -> exists(exists.field());
          case Query.Prefix prefix -> spellings.prefix(prefix);
          case Query.Wildcard wildcard -> spellings.wildcard(wildcard);
          case Query.Regexp regexp -> spellings.regexp(regexp);
          case Query.Fuzzy word -> spellings.fuzzy(word.field(), word.value(), word.fuzziness());
          case Query.Bool bool -> bool(bool);
          case Query.DisMax best -> Simplifier.disMax(clauses(best.queries()), best.tieBreaker());
          case Query.Boosting(Query positive, Query negative, float factor) ->
              new Clause.Boosting(clause(positive), clause(negative), factor);
          case Query.ConstantScore constant -> Simplifier.constantScore(clause(constant.filter()));
          case Query.Boost boost -> Simplifier.boost(clause(boost.query()), boost.boost());
          case Query.Named named -> clause(named.query());
          case Query.QueryString text -> clause(StringLeaves.read(text, context));
          case Query.Lenient lenient -> leniently(lenient.query());
          case Query.Join join -> joins.join(join);
          case Query.RelativesOf relatives -> joins.relatives(relatives);
        };
    depth--;
    return clause;
  }

  private Clause bool(Query.Bool bool) {
    List<Clause> mustNot = clauses(bool.mustNot());
    if (bool.must().isEmpty() && bool.should().isEmpty() && bool.filter().isEmpty()) {
      return mustNot.isEmpty()
          ? count.leaf(Clause.EVERYTHING)
          : Simplifier.bool(List.of(), List.of(), List.of(Clause.EVERYTHING), mustNot, 0);
    }
    int minimum = minimum(bool.minimumShouldMatch(), bool.should().size());
    return Simplifier.bool(
        clauses(bool.must()), clauses(bool.should()), clauses(bool.filter()), mustNot, minimum);
  }

  private Clause exists(String pattern) {
    List<Clause> fields = values.exists(pattern);
    count.add(Math.max(1, fields.size()));
    return Simplifier.constantScore(Simplifier.anyOf(fields));
  }

  private List<Clause> clauses(List<Query> queries) {
    var clauses = new ArrayList<Clause>(queries.size());
    for (Query query : queries) {
      clauses.add(clause(query));
    }
    return clauses;
  }

  private Clause leniently(Query query) {
    int here = depth;
    Clause clause = leniently(true, () -> clause(query));
    // A failure leaves without counting its way back up.
    depth = here;
    return clause;
  }

  /// If `lenient`, a value that its field cannot hold matches nothing. A limit is still a limit.
  static Clause leniently(boolean lenient, Supplier<Clause> clause) {
    try {
      return clause.get();
    } catch (IllegalArgumentException e) {
      if (!lenient || e instanceof QueryException) {
        throw e;
      }
      return Clause.NOTHING;
    }
  }

  static int minimum(@Nullable MinimumShouldMatch rule, int optionalClauses) {
    return rule == null ? 0 : rule.of(optionalClauses);
  }
}
