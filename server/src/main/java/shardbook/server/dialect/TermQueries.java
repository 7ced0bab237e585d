package shardbook.server.dialect;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import shardbook.query.Fuzziness;
import shardbook.query.Query;
import shardbook.query.Query.Regexp;
import shardbook.query.terms.TermPattern;
import shardbook.server.rest.Fields;

/// Reads the queries whose value is not analyzed.
final class TermQueries {
  private TermQueries() {}

  static Query term(String field, Fields options) {
    boolean ignoreCase = ignoresCase(options);
    Object value = options.required("value", options.scalar("value"));
    return ignoreCase
        ? new Query.Wildcard(field, TermPattern.literal(value.toString()), true)
        : new Query.Term(field, value);
  }

  static Query exists(Fields options) {
    String field = options.required("field", options.text("field"));
    if (field.isEmpty()) {
      throw options.error("field name is null or empty");
    }
    return new Query.Exists(field);
  }

  static Query prefix(String field, Fields options) {
    boolean ignoreCase = ignoresCase(options);
    return new Query.Prefix(field, pattern(options, "value"), ignoreCase);
  }

  static Query wildcard(String field, Fields options) {
    boolean ignoreCase = ignoresCase(options);
    String name = options.has("wildcard") ? "wildcard" : "value";
    return new Query.Wildcard(field, pattern(options, name), ignoreCase);
  }

  static Query regexp(String field, Fields options) {
    boolean ignoreCase = ignoresCase(options);
    Set<Regexp.Flag> flags = flags(options, Regexp.Flag.class, "regexp", Map.of());
    int maxStates = options.integer("max_determinized_states", Query.MAX_STATES);
    return new Regexp(field, pattern(options, "value"), flags, ignoreCase, maxStates);
  }

  static Query fuzzy(String field, Fields options) {
    Fuzziness fuzziness = TextQueries.fuzziness(options, "");
    return new Query.Fuzzy(field, options.required("value", options.text("value")), fuzziness);
  }

  private static boolean ignoresCase(Fields options) {
    return options.flag("case_insensitive", false);
  }

  private static String pattern(Fields options, String name) {
    checkRewrite(options);
    return options.required(name, options.text(name));
  }

  /// The two rewrites that give a constant score differ only in how Lucene goes about it.
  static void checkRewrite(Fields options) {
    if (!options.text("rewrite", "").equals("constant_score")) {
      options.only("rewrite", "constant_score_blended");
    }
  }

  /// Reads `flags`, such as `A|B`, `ALL` or `NONE`.
  ///
  /// @param otherNames what some of them may be called too
  static <F extends Enum<F>> Set<F> flags(
      Fields options, Class<F> type, String query, Map<String, String> otherNames) {
    var flags = EnumSet.noneOf(type);
    String given = options.text("flags", "");
    for (String name :
        (given.isEmpty() ? "ALL" : given).toUpperCase(Locale.ROOT).split("\\|", -1)) {
      try {
        switch (otherNames.getOrDefault(name, name)) {
          case "ALL" -> flags.addAll(EnumSet.allOf(type));
          case "NONE", "" -> {}
          case String one -> flags.add(Enum.valueOf(type, one));
        }
      } catch (IllegalArgumentException _) {
        throw options.error("Unknown " + query + " flag [" + name + "]");
      }
    }
    return flags;
  }
}
