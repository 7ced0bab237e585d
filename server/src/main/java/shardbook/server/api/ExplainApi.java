package shardbook.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import shardbook.cluster.Node;
import shardbook.cluster.read.Gets;
import shardbook.query.Explanation;
import shardbook.query.Fetched;
import shardbook.query.Query;
import shardbook.server.dialect.Aliases;
import shardbook.server.dialect.HitFormat;
import shardbook.server.dialect.Lookup;
import shardbook.server.dialect.QueryParser;
import shardbook.server.dialect.TermsLookups;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_explain`: why one document scores what it does, or does not match.
record ExplainApi(Node node) {
  List<Route> routes() {
    return List.of(
        new Route("GET POST", "/{index}/_explain/{id}", this::explain),
        new Route("GET POST", "/{index}/{type}/{id}/_explain", this::explain));
  }

  private Action<?> explain(Request request) {
    Parameters url = request.parameters();
    JsonNode body = request.optionalJson();
    var terms = new TermsLookups(body);
    Query parsed = parse(body, url);
    Lookup lookup = Lookup.searchable(request.path("index"), request.path("id"), url);
    return new Action<>(
        () ->
            terms
                .resolve(node.gets(), request, parsed, () -> parse(body, url))
                .thenCompose(
                    query -> node.gets().explain(lookup.request(), query, Aliases::readFilter)),
        reply ->
            Response.object(reply.hit().isPresent() ? 200 : 404, out -> write(out, lookup, reply)));
  }

  private static Query parse(JsonNode json, Parameters url) {
    var body = new Fields("explain", Fault.PARSING, json);
    Query query = QueryParser.parse(body, url);
    body.finish();
    if (!body.has("query") && !url.has("q")) {
      throw ApiException.invalid("query is missing");
    }
    return query;
  }

  private static void write(Out out, Lookup lookup, Gets.Explained reply) {
    out.indexOfDocument(reply.shard().index());
    out.field("_id", lookup.request().id());
    Fetched hit = reply.hit().orElse(null);
    if (hit == null) {
      out.field("matched", false);
      return;
    }
    Explanation explanation = requireNonNull(hit.explanation());
    out.field("matched", explanation.matched());
    out.object("explanation", () -> HitFormat.write(out, explanation));
    if (lookup.projection().source() != null || lookup.projection().storedFields() != null) {
      out.object("get", () -> lookup.writeFound(out, hit.document()));
    }
  }
}
