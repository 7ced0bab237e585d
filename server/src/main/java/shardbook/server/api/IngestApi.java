package shardbook.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import shardbook.cluster.Node;
import shardbook.cluster.loop.Futures;
import shardbook.server.dialect.Selectors;
import shardbook.server.ingest.Ingest;
import shardbook.server.ingest.Simulation;
import shardbook.server.ingest.processors.Grok;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_ingest/pipeline`: stores pipelines, and tries them out.
record IngestApi(Node node, Ingest ingest) {
  List<Route> routes() {
    return List.of(
        new Route("PUT", "/_ingest/pipeline/{id}", this::put),
        new Route("GET", "/_ingest/pipeline[/{id}]", this::get),
        new Route("DELETE", "/_ingest/pipeline/{id}", this::delete),
        new Route("GET POST", "/_ingest/pipeline[/{id}]/_simulate", this::simulate),
        new Route(
            "GET",
            "/_ingest/processor/grok",
            _ -> Action.now(() -> Response.ok(out -> out.field("patterns", Grok.BUILT_IN)))));
  }

  private Action<?> put(Request request) {
    Api.readChangeOptions(request.parameters());
    Long ifVersion = request.parameters().number("if_version");
    JsonNode json = request.exactJson();
    return new Action<>(
        () ->
            CompletableFuture.completedFuture(request.path("id"))
                .thenComposeAsync(
                    id -> ingest.pipelines().put(id, json, ifVersion), ingest.threads()),
        _ -> Response.acknowledged());
  }

  private Action<?> get(Request request) {
    Api.readStateOptions(request.parameters());
    boolean summary = request.parameters().flag("summary", false);
    Predicate<String> wanted = Selectors.names(request.optionalPath("id"));
    return Action.now(() -> {
      var found = new TreeMap<>(ingest.pipelines().texts(node.state()));
      found.keySet().removeIf(wanted.negate());
      return Response.object(
          found.isEmpty() ? 404 : 200,
          out -> found.forEach((id, json) -> out.raw(id, (summary ? "{}" : json).getBytes(UTF_8))));
    });
  }

  private Action<?> delete(Request request) {
    Api.readChangeOptions(request.parameters());
    return new Action<>(
        () -> ingest.pipelines().remove(request.path("id")), _ -> Response.acknowledged());
  }

  private Action<?> simulate(Request request) {
    boolean verbose = request.parameters().flag("verbose", false);
    JsonNode json = request.exactJson();
    var simulation = new Simulation(ingest.pipelines(), node.state(), request::reserve);
    return new Action<>(
        () ->
            Futures.call(
                ingest.threads(), () -> simulation.run(request.optionalPath("id"), json, verbose)),
        docs -> Response.ok(out -> out.field("docs", docs)));
  }
}
