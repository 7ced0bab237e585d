package shardbook.server.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.Names;
import shardbook.query.Query;
import shardbook.query.Query.Mode;
import shardbook.server.json.Json;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;

/// Reads the query language into a [Query].
public final class QueryParser {
  private static final int MAX_DEPTH = 30;

  /// Reads the object under a query's name.
  private interface Reader {
    Query read(String type, JsonNode body, int depth);
  }

  private static final Map<String, Reader> TYPES =
      Map.ofEntries(
          Map.entry("match_all", plain((_, _) -> new Query.MatchAll())),
          Map.entry("match_none", plain((_, _) -> new Query.MatchNone())),
          Map.entry("match", text(Mode.TERMS)),
          Map.entry("match_phrase", text(Mode.PHRASE)),
          Map.entry("match_phrase_prefix", text(Mode.PHRASE_PREFIX)),
          Map.entry("match_bool_prefix", text(Mode.BOOL_PREFIX)),
          Map.entry("multi_match", plain((options, _) -> TextQueries.multiMatch(options))),
          Map.entry("term", onField("value", TermQueries::term)),
          Map.entry("prefix", onField("value", TermQueries::prefix)),
          Map.entry("wildcard", onField("value", TermQueries::wildcard)),
          Map.entry("regexp", onField("value", TermQueries::regexp)),
          Map.entry("fuzzy", onField("value", TermQueries::fuzzy)),
          Map.entry("exists", plain((options, _) -> TermQueries.exists(options))),
          Map.entry("terms", plain((options, _) -> terms(options))),
          Map.entry("range", onField(null, QueryParser::range)),
          Map.entry("ids", plain((options, _) -> new Query.Ids(options.list("values")))),
          Map.entry("query_string", plain((options, _) -> StringQueries.classic(options))),
          Map.entry("simple_query_string", plain((options, _) -> StringQueries.simple(options))),
          Map.entry("has_child", plain((o, depth) -> JoinQueries.hasChild(o, below(depth)))),
          Map.entry("has_parent", plain((o, depth) -> JoinQueries.hasParent(o, below(depth)))),
          Map.entry("parent_id", plain((options, _) -> JoinQueries.parentId(options))),
          Map.entry("dis_max", plain(QueryParser::disMax)),
          Map.entry("boosting", plain(QueryParser::boosting)),
          Map.entry("constant_score", plain(QueryParser::constantScore)),
          Map.entry("wrapper", plain((options, depth) -> parse(unwrap(options), depth + 1))),
          Map.entry("bool", plain(QueryParser::bool)));

  private QueryParser() {}

  /// The query under `query` in a body. With none, everything matches.
  public static Query parse(Fields body) {
    JsonNode query = body.node("query");
    return query == null ? Query.matchAll() : parse(query, 1);
  }

  /// The same, unless the URL has a `q`, which takes its place.
  public static Query parse(Fields body, Parameters url) {
    Query inBody = parse(body);
    return url.text("q") == null ? inBody : StringQueries.inUrl(url);
  }

  private static Function<JsonNode, Query> below(int depth) {
    return query -> parse(query, depth + 1);
  }

  static Query parse(JsonNode query, int depth) {
    if (depth > MAX_DEPTH) {
      throw ApiException.illegalArgument(
          "The nested depth of the query exceeds the maximum of [" + MAX_DEPTH + "]");
    }
    List<Map.Entry<String, JsonNode>> members = new Fields("query", Fault.PARSING, query).members();
    if (members.isEmpty()) {
      throw ApiException.illegalArgument("query malformed, empty clause found");
    }
    String type = members.getFirst().getKey();
    Reader reader = TYPES.get(type);
    if (reader == null) {
      String hint =
          Names.nearest(type, TYPES.keySet()).map(" did you mean [%s]?"::formatted).orElse("");
      throw Fault.PARSING.of("unknown query [" + type + "]" + hint);
    }
    if (members.size() > 1) {
      throw Fault.PARSING.of(
          "[%s] malformed query, expected [END_OBJECT] but found [FIELD_NAME] [%s]"
              .formatted(type, members.get(1).getKey()));
    }
    return reader.read(type, members.getFirst().getValue(), depth);
  }

  /// A query of the form `{type: options}`.
  private static Reader plain(BiFunction<Fields, Integer, Query> reader) {
    return (type, body, depth) -> {
      var options = new Fields(type, Fault.PARSING, body);
      float boost = options.decimal("boost", 1);
      String name = options.text("_name");
      Query query = reader.apply(options, depth).boosted(boost);
      options.finish(unknown -> "[" + type + "] query does not support [" + unknown + "]");
      return name == null ? query : new Query.Named(query, name);
    };
  }

  private static Reader text(Mode mode) {
    return onField("query", (field, options) -> TextQueries.match(field, mode, options));
  }

  /// A query of the form `{type: {field: options}}`, or `{type: {field: value}}` for short.
  private static Reader onField(
      @Nullable String shortFor, BiFunction<String, Fields, Query> reader) {
    return (type, body, depth) -> {
      Map.Entry<String, JsonNode> field =
          onlyField(new Fields(type, Fault.PARSING, body), Set.of());
      JsonNode options = field.getValue();
      if (shortFor != null && !options.isObject()) {
        options = JsonNodeFactory.instance.objectNode().set(shortFor, options);
      }
      return plain((read, _) -> reader.apply(field.getKey(), read)).read(type, options, depth);
    };
  }

  private static Map.Entry<String, JsonNode> onlyField(Fields query, Set<String> otherKeys) {
    List<Map.Entry<String, JsonNode>> fields =
        query.members().stream().filter(member -> !otherKeys.contains(member.getKey())).toList();
    if (fields.isEmpty()) {
      throw query.error("query requires a field name");
    }
    if (fields.size() > 1) {
      throw query.error(
          "query doesn't support multiple fields, found [%s] and [%s]"
              .formatted(fields.get(0).getKey(), fields.get(1).getKey()));
    }
    return fields.getFirst();
  }

  private static Query terms(Fields options) {
    Map.Entry<String, JsonNode> field = onlyField(options, Set.of("boost", "_name"));
    String name = field.getKey();
    if (!field.getValue().isArray()) {
      String given = field.getValue().isObject() ? "a terms lookup" : "a single value";
      throw options.error("query does not support " + given + " for [" + name + "]; give an array");
    }
    return new Query.Terms(
        name, options.nodes(name).stream().map(value -> options.scalar(name, value)).toList());
  }

  private static Query range(String field, Fields options) {
    return new Query.Range(
        field,
        bound(options, "gt", "gte", "from", "include_lower"),
        bound(options, "lt", "lte", "to", "include_upper"),
        options.text("format"),
        options.text("time_zone"));
  }

  /// One end of a range, which has three spellings. As in Elasticsearch, the last one given holds.
  private static Query.@Nullable Bound bound(
      Fields options, String exclusive, String inclusive, String plain, String includeFlag) {
    Object value = null;
    boolean included = true;
    for (Map.Entry<String, JsonNode> member : options.members()) {
      String name = member.getKey();
      if (name.equals(includeFlag)) {
        included = options.flag(name, true);
      } else if (name.equals(plain)) {
        value = options.scalar(name);
      } else if (name.equals(exclusive) || name.equals(inclusive)) {
        value = options.scalar(name);
        included = name.equals(inclusive);
      }
    }
    return value == null ? null : new Query.Bound(value, included);
  }

  private static Query bool(Fields options, int depth) {
    options.only("adjust_pure_negative", "true");
    return new Query.Bool(
        clauses(options, "must", depth),
        clauses(options, "should", depth),
        clauses(options, "filter", depth),
        clauses(options, "must_not", depth),
        TextQueries.minimumShouldMatch(options));
  }

  private static List<Query> clauses(Fields options, String name, int depth) {
    return options.nodes(name).stream().map(clause -> parse(clause, depth + 1)).toList();
  }

  private static Query disMax(Fields options, int depth) {
    float tieBreaker = options.decimal("tie_breaker", 0);
    options.required("queries", options.node("queries"));
    return new Query.DisMax(clauses(options, "queries", depth), tieBreaker);
  }

  private static Query boosting(Fields options, int depth) {
    JsonNode positive = options.node("positive");
    JsonNode negative = options.node("negative");
    JsonNode factor = options.node("negative_boost");
    options.required("negative_boost", factor);
    return new Query.Boosting(
        parse(options.required("positive", positive), depth + 1),
        parse(options.required("negative", negative), depth + 1),
        options.decimal("negative_boost", 0));
  }

  /// A query's JSON in Base64, which is how Spring Data sends any query that it has as text.
  static JsonNode unwrap(Fields wrapper) {
    String encoded = wrapper.required("query", wrapper.text("query"));
    try {
      return Json.read(Base64.getDecoder().decode(encoded));
    } catch (IllegalArgumentException _) {
      throw wrapper.error("[query] is not Base64");
    }
  }

  private static Query constantScore(Fields options, int depth) {
    JsonNode filter = options.required("filter", options.node("filter"));
    return new Query.ConstantScore(parse(filter, depth + 1));
  }
}
