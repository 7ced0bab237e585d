package shardbook.server.dialect;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shardbook.query.Fuzziness;
import shardbook.query.Query;
import shardbook.query.Query.Operator;
import shardbook.query.Reading;
import shardbook.query.Reading.Classic;
import shardbook.query.Reading.Flag;
import shardbook.query.plan.FieldBoosts;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Options;
import shardbook.server.rest.Parameters;

/// Reads the options of `query_string`, `simple_query_string` and `?q=`. Their text is read on the
/// shard, since its meaning depends on the mapping.
final class StringQueries {
  private StringQueries() {}

  static Query classic(Fields options) {
    var type = options.choice("type", TextQueries.Type.class).orElse(TextQueries.Type.BEST_FIELDS);
    var syntax =
        new Classic(
            options.text("default_field"),
            type.mode,
            options.decimal("tie_breaker", type.tieBreaker),
            options.integer("phrase_slop", 0),
            options.text("quote_analyzer"),
            options.flag("allow_leading_wildcard", true),
            timeZone(options),
            options.integer("max_determinized_states", Query.MAX_STATES));
    if (options.has("default_field") && !options.list("fields").isEmpty()) {
      throw options.error("cannot use [fields] parameter in conjunction with [default_field]");
    }
    options.only("enable_position_increments", "true");
    options.only("escape", "false");
    TermQueries.checkRewrite(options);
    Fuzziness fuzziness = fuzziness(options, options.text("fuzziness", "AUTO"));
    options.only("fuzzy_rewrite", "top_terms_blended_" + fuzziness.maxExpansions());
    return read(options, syntax, fuzziness);
  }

  static Query simple(Fields options) {
    // Clients that keep the flags as bits send -1 for all of them.
    var otherNames = Map.of("-1", "ALL", "NEAR", "SLOP");
    Set<Flag> flags = TermQueries.flags(options, Flag.class, "simple_query_string", otherNames);
    return read(options, new Reading.Simple(flags), fuzziness(options, "AUTO"));
  }

  /// The query of a URL that has a `q`.
  static Query inUrl(Parameters url) {
    Classic usual = Classic.DEFAULT;
    var syntax =
        new Classic(url.text("df"), usual.mode(), 0, 0, null, true, null, usual.maxStates());
    var reading =
        new Reading(
            syntax,
            operator(url),
            null,
            url.text("analyzer"),
            url.optionalFlag("lenient"),
            url.flag("analyze_wildcard", false),
            "",
            Fuzziness.AUTO);
    return new Query.QueryString(url.text("q", ""), Map.of(), reading);
  }

  private static Query read(Fields options, Reading.Syntax syntax, Fuzziness fuzziness) {
    TextQueries.skipSynonymPhrases(options);
    var reading =
        new Reading(
            syntax,
            operator(options),
            TextQueries.minimumShouldMatch(options),
            options.text("analyzer"),
            options.optionalFlag("lenient"),
            options.flag("analyze_wildcard", false),
            options.text("quote_field_suffix", ""),
            fuzziness);
    Map<String, Float> fields = FieldBoosts.parse(options.list("fields"));
    return new Query.QueryString(options.required("query", options.text("query")), fields, reading);
  }

  private static Operator operator(Options options) {
    return options.choice("default_operator", Operator.class).orElse(Operator.OR);
  }

  private static Fuzziness fuzziness(Fields options, String edits) {
    return Fuzziness.of(
        edits,
        options.integer("fuzzy_prefix_length", 0),
        options.integer("fuzzy_max_expansions", Fuzziness.EXPANSIONS),
        options.flag("fuzzy_transpositions", true));
  }

  /// Checked here, since a lenient query would take a misspelt zone for a clause with no hits.
  private static @Nullable String timeZone(Fields options) {
    String zone = options.text("time_zone");
    try {
      return zone == null ? null : ZoneId.of(zone).getId();
    } catch (DateTimeException e) {
      throw ApiException.illegalArgument("[time_zone]: " + e.getMessage());
    }
  }
}
