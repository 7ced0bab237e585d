package shardbook.server.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.read.SearchReply;
import shardbook.query.Kinship;
import shardbook.query.Query;
import shardbook.query.RelativeHits;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;

/// The `inner_hits` of a search. Each is a search in its own right, with fewer options.
///
/// @param byName those of its `collapse` and those of its joins
/// @param relatives what those of the joins ask of the engine
public record InnerSearches(Map<String, Search> byName, List<RelativeHits> relatives) {
  private static final int USUAL_INNER_SIZE = 3;
  private static final List<String> INNER_OPTIONS =
      List.of(
          "from",
          "size",
          "sort",
          "track_scores",
          "collapse",
          "_source",
          "stored_fields",
          "fields",
          "docvalue_fields",
          "highlight",
          "explain",
          "version",
          "seq_no_primary_term");

  static InnerSearches parse(Fields body, Collapsing collapsing) {
    var found = new InnerSearches(new LinkedHashMap<>(collapsing.innerHits()), new ArrayList<>());
    found.findJoins(body.json().path("query"));
    found.findJoins(body.json().path("post_filter"));
    return found;
  }

  /// A join within a join is left to the inner search, and shows within its hits.
  private void findJoins(JsonNode queries) {
    if (queries.isArray()) {
      queries.forEach(this::findJoins);
    }
    queries.forEachEntry((type, options) -> {
      switch (type) {
        case "has_child" -> add(new Fields(type, Fault.PARSING, options), JoinQueries::hasChild);
        case "has_parent" -> add(new Fields(type, Fault.PARSING, options), JoinQueries::hasParent);
        case "wrapper" -> findJoins(QueryParser.unwrap(new Fields(type, Fault.PARSING, options)));
        case "bool", "boosting", "constant_score", "dis_max" -> options.forEach(this::findJoins);
        default -> {}
      }
    });
  }

  private void add(Fields join, JoinQueries.Reader reader) {
    if (!join.has("inner_hits")) {
      return;
    }
    Kinship kinship = reader.read(join, _ -> Query.matchAll()).kinship();
    Fields options = join.object("inner_hits");
    String name = options.text("name", kinship.kind());
    Search search = search(options, join.node("query"));
    if (byName.put(name, search) != null) {
      throw ApiException.illegalArgument(
          "[inner_hits] already contains an entry for key [" + name + "]");
    }
    relatives.add(new RelativeHits(name, kinship, search.request()));
  }

  static Search search(Fields inner, @Nullable JsonNode query) {
    var body = JsonNodeFactory.instance.objectNode().put("size", USUAL_INNER_SIZE);
    body.set("query", query);
    for (String option : INNER_OPTIONS) {
      JsonNode value = inner.node(option);
      if (value != null) {
        body.set(option, value);
      }
    }
    inner.finish();
    if (body.path("collapse").has("inner_hits")) {
      throw inner.error("an inner [collapse] cannot have [inner_hits] of its own");
    }
    return Search.parse(new Fields("inner_hits", Fault.X_CONTENT_PARSE, body), Parameters.none());
  }

  void write(Out out, SearchReply.Found found, boolean totalAsNumber) {
    if (found.innerHits().isEmpty()) {
      return;
    }
    out.object(
        "inner_hits",
        () ->
            byName.forEach((name, search) -> {
              SearchReply page = found.innerHits().get(name);
              if (page != null) {
                out.object(
                    name, () -> search.withTotalAsNumber(totalAsNumber).writeHits(out, page));
              }
            }));
  }
}
