package shardbook.query.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static shardbook.query.plan.QueryContext.INDEX_FIELD;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import shardbook.index.mapping.FieldType;
import shardbook.index.mapping.MappedField;
import shardbook.index.mapping.MetadataFields;
import shardbook.index.settings.IndexSettings;
import shardbook.query.Fuzziness;
import shardbook.query.Query;
import shardbook.query.QueryException;
import shardbook.query.plan.Vocabulary.Expansion;
import shardbook.query.terms.EditDistance;
import shardbook.query.terms.Glob;
import shardbook.query.terms.TermFilter;
import shardbook.query.terms.TermPattern;

/// The leaves that ask for terms by their spelling.
///
/// Prefixes and patterns give every match the same score, so each segment can find its own terms,
/// however many. Fuzzy and unfinished words are scored by BM25. They are expanded here, to a few
/// terms that are the same for all segments.
final class SpellingClauses {
  /// Automata take memory, so they count towards the limit on clauses.
  private static final int STATES_PER_CLAUSE = 16;

  private final QueryContext context;
  private final ValueClauses values;
  private final Vocabulary vocabulary;
  private final ClauseCount count;

  SpellingClauses(
      QueryContext context, ValueClauses values, Vocabulary vocabulary, ClauseCount count) {
    this.context = context;
    this.values = values;
    this.vocabulary = vocabulary;
    this.count = count;
  }

  Clause prefix(Query.Prefix prefix) {
    checkLength("prefix", "Prefix", prefix.prefix());
    if (prefix.ignoreCase() || prefix.field().equals(INDEX_FIELD)) {
      String pattern = TermPattern.literal(prefix.prefix()) + "*";
      return wildcard(new Query.Wildcard(prefix.field(), pattern, prefix.ignoreCase()));
    }
    return onStrings(
        "prefix",
        prefix.field(),
        field -> {
          byte[] from = normalize(field, prefix.prefix()).getBytes(UTF_8);
          // No term holds this byte, so it lies above all that begin with the prefix.
          byte[] until = Arrays.copyOf(from, from.length + 1);
          until[from.length] = (byte) 0xff;
          var range = new DocSet.TermRange(new TermBytes(from), new TermBytes(until));
          return count.leaf(ValueClauses.terms(field, List.of(range)));
        });
  }

  Clause wildcard(Query.Wildcard wildcard) {
    if (wildcard.field().equals(INDEX_FIELD)) {
      TermPattern pattern = counted(TermPattern.of(wildcard, context.deadline()));
      boolean fits = pattern.accepts(context.indexName().getBytes(UTF_8));
      return fits ? Clause.EVERYTHING : Clause.NOTHING;
    }
    return onStrings(
        "wildcard",
        wildcard.field(),
        field -> {
          String pattern = normalize(field, wildcard.pattern());
          var normal = new Query.Wildcard(field.path(), pattern, wildcard.ignoreCase());
          return Glob.of(normal) instanceof Glob glob
              ? count.leaf(fitting(field, glob))
              : fitting(field, counted(TermPattern.of(normal, context.deadline())));
        });
  }

  Clause regexp(Query.Regexp regexp) {
    checkLength("regex", "Regexp", regexp.pattern());
    return onStrings(
        "regexp",
        regexp.field(),
        field -> {
          String pattern = normalize(field, regexp.pattern());
          var normal =
              new Query.Regexp(
                  field.path(), pattern, regexp.flags(), regexp.ignoreCase(), regexp.maxStates());
          return fitting(field, counted(TermPattern.of(normal, context.deadline())));
        });
  }

  private static Clause fitting(MappedField field, TermFilter filter) {
    return new Clause.Constant(new DocSet.Pattern(field.termsField(), filter, field.indexed()));
  }

  private TermPattern counted(TermPattern pattern) {
    count.add(1 + pattern.states() / STATES_PER_CLAUSE);
    return pattern;
  }

  Clause fuzzy(String name, String word, Fuzziness fuzziness) {
    return onStrings("fuzzy", name, field -> fuzzy(field, normalize(field, word), fuzziness));
  }

  /// Without postings there is nothing to weigh, and every term within reach scores the same.
  private Clause fuzzy(MappedField field, String word, Fuzziness rule) {
    String name = field.termsField();
    var near = new EditDistance(word, rule.edits(word), rule.prefixLength(), rule.transpositions());
    if (!rule.weighed() || !field.indexed()) {
      return count.leaf(fitting(field, near));
    }
    return blend(name, expand(name, word, near, near::similarity, rule.maxExpansions()));
  }

  /// A misspelling is rare, and BM25 would rank it above the word itself. So all the terms are
  /// taken to be as common as the commonest, and only their closeness tells them apart.
  private Clause blend(String name, List<Expansion> near) {
    long docFreq = near.stream().mapToLong(e -> vocabulary.docFreq(name, e.term())).max().orElse(0);
    var terms = new ArrayList<Clause>();
    for (Expansion expansion : near) {
      // The commonest is an ordinary word, and folds with the same word elsewhere in the query.
      Clause term =
          vocabulary.docFreq(name, expansion.term()) == docFreq
              ? new Clause.Word(name, List.of(expansion.term()))
              : new Clause.Blended(name, expansion.term(), docFreq);
      terms.add(Simplifier.boost(term, Math.max(0, expansion.closeness())));
    }
    return Simplifier.anyOf(terms);
  }

  /// The first terms in the dictionary that could finish the word at the end of a phrase.
  Clause.Word finish(Clause.Word unfinished, int most) {
    var terms = new ArrayList<TermBytes>();
    for (TermBytes start : unfinished.terms()) {
      TermFilter filter = TermFilter.startingWith(start.bytes());
      for (Expansion found : expand(unfinished.field(), start.toString(), filter, _ -> 1, most)) {
        if (terms.size() < most && !terms.contains(found.term())) {
          terms.add(found.term());
        }
      }
    }
    return new Clause.Word(unfinished.field(), terms);
  }

  /// With no term to stand for, a word stands for itself. That matches nothing either, but keeps
  /// the rest of the query from being simplified away on this shard while others need its counts.
  private List<Expansion> expand(
      String field, String word, TermFilter filter, ToDoubleFunction<byte[]> closeness, int most) {
    List<Expansion> found =
        vocabulary.closest(field, filter, closeness, Math.min(most, Query.MAX_CLAUSES + 1));
    count.add(Math.max(1, found.size()));
    return found.isEmpty() ? List.of(new Expansion(new TermBytes(word.getBytes(UTF_8)), 1)) : found;
  }

  private Clause onStrings(String kind, String name, Function<MappedField, Clause> clause) {
    MappedField field = values.searchable(name);
    if (field == null && !name.equals(INDEX_FIELD)) {
      return count.leaf(Clause.NOTHING);
    }
    if (field == null || name.equals(MetadataFields.ID)) {
      throw notStrings(kind, name, name);
    }
    if (field.type() instanceof FieldType.Numeric type) {
      throw notStrings(kind, name, type.name());
    }
    return clause.apply(field);
  }

  private static IllegalArgumentException notStrings(String kind, String field, String type) {
    return new IllegalArgumentException(
        "Can only use %s queries on keyword and text fields - not on [%s] which is of type [%s]"
            .formatted(kind, field, type));
  }

  private static String normalize(MappedField field, String text) {
    return new String(((FieldType.Terms) field.type()).term(text), UTF_8);
  }

  private void checkLength(String what, String query, String pattern) {
    int limit = context.schema().settings().get(IndexSettings.MAX_REGEX_LENGTH);
    if (pattern.length() > limit) {
      String key = IndexSettings.MAX_REGEX_LENGTH.key();
      String message =
          ("failed to create query: The length of %s [%d] used in the %s Query request has exceeded"
                  + " the allowed maximum of [%d]. This maximum can be set by changing the [%s]"
                  + " index level setting.")
              .formatted(what, pattern.length(), query, limit, key);
      throw new QueryException(QueryException.Kind.MAPPING_MISMATCH, message, null);
    }
  }
}
