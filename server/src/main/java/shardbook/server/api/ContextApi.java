package shardbook.server.api;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import shardbook.cluster.Node;
import shardbook.cluster.read.ContextId;
import shardbook.cluster.read.ContextId.Kind;
import shardbook.cluster.read.OpenContext;
import shardbook.cluster.read.SearchScope;
import shardbook.cluster.state.ShardId;
import shardbook.server.dialect.Search;
import shardbook.server.dialect.SearchCall;
import shardbook.server.dialect.Selectors;
import shardbook.server.dialect.Shapes;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// What outlasts a search: the later pages of a scroll, points in time, and the end of both.
record ContextApi(Node node) {
  private static final String ALL = "_all";

  List<Route> routes() {
    return List.of(
        new Route("GET POST", "/_search/scroll[/{scroll_id}]", this::scroll),
        new Route("DELETE", "/_search/scroll[/{scroll_id}]", this::clearScrolls),
        new Route("POST", "/{index}/_pit", this::openPointInTime),
        new Route("DELETE", "/_pit", this::closePointInTime),
        new Route("DELETE", "/_pit/_all", _ -> closeAll(Kind.POINT_IN_TIME)),
        new Route("GET", "/_search/contexts", _ -> list()));
  }

  private Action<?> scroll(Request request) {
    Parameters url = request.parameters();
    var body = new Fields("scroll", Fault.ILLEGAL_ARGUMENT, request.optionalJson());
    List<String> ids = scrollIds(request, body);
    Duration inUrl = SearchCall.keepAlive(url, "scroll");
    Duration inBody = SearchCall.keepAlive(body, "scroll");
    boolean totalAsNumber = url.flag("rest_total_hits_as_int", false);
    body.finish();
    if (ids.size() != 1) {
      throw ApiException.invalid(ids.isEmpty() ? "scrollId is missing" : "one scrollId at a time");
    }
    ContextId id = ContextId.decode(Kind.SCROLL, ids.getFirst());
    request.cannotBeRepeated();
    return new Action<>(
        () ->
            node.searches().scroll(id, inBody != null ? inBody : inUrl, SearchRun.caller(request)),
        page -> {
          Search search = ScrollMemo.recall(page.memo()).withTotalAsNumber(totalAsNumber);
          return Response.ok(out -> SearchRun.write(out, search, page, request.client()));
        });
  }

  /// Those of the body, or else of the path, or else of the parameter.
  private static List<String> scrollIds(Request request, Fields body) {
    List<String> inPath = Parameters.split(request.optionalPath("scroll_id"));
    List<String> inUrl = request.parameters().list("scroll_id");
    List<String> inBody = body.list("scroll_id");
    return !inBody.isEmpty() ? inBody : !inPath.isEmpty() ? inPath : inUrl;
  }

  private Action<?> clearScrolls(Request request) {
    var body = new Fields("clear_scroll", Fault.ILLEGAL_ARGUMENT, request.optionalJson());
    List<String> ids = scrollIds(request, body);
    body.finish();
    if (ids.isEmpty()) {
      throw ApiException.invalid("no scroll ids specified");
    }
    return close(Kind.SCROLL, ids);
  }

  private Action<?> openPointInTime(Request request) {
    Parameters url = request.parameters();
    SearchScope scope = Selectors.scope(request);
    Duration keepAlive = SearchCall.keepAlive(url, "keep_alive");
    boolean allowPartial = url.flag("allow_partial_search_results", false);
    SearchCall.atLeast(url, "max_concurrent_shard_requests", 1);
    new Fields("open_point_in_time", Fault.X_CONTENT_PARSE, request.optionalJson()).finish();
    if (keepAlive == null) {
      throw ApiException.invalid("[keep_alive] is not specified");
    }
    return new Action<>(
        () -> node.searches().openPointInTime(scope, keepAlive, allowPartial),
        opened ->
            Response.ok(out -> {
              out.field("id", opened.id().encode());
              Shapes.writeSearchedShards(out, opened.shards());
            }));
  }

  private Action<?> closePointInTime(Request request) {
    var body = new Fields("close_point_in_time", Fault.ILLEGAL_ARGUMENT, request.json());
    String id = body.required("id", body.text("id"));
    body.finish();
    return close(Kind.POINT_IN_TIME, List.of(id));
  }

  private Action<?> close(Kind kind, List<String> texts) {
    if (texts.equals(List.of(ALL))) {
      return closeAll(kind);
    }
    List<ContextId> ids = texts.stream().map(text -> ContextId.decode(kind, text)).toList();
    boolean holdNothing = ids.stream().allMatch(id -> id.shards().isEmpty());
    return freeing(kind, () -> node.searches().admin().close(ids), holdNothing);
  }

  private Action<?> closeAll(Kind kind) {
    return freeing(kind, () -> node.searches().admin().closeAll(kind), true);
  }

  private static Action<?> freeing(
      Kind kind, Supplier<CompletableFuture<Integer>> close, boolean mayFindNone) {
    return new Action<>(
        close,
        freed -> {
          boolean found = freed > 0 || mayFindNone;
          return Response.object(
              found ? 200 : 404,
              out -> {
                out.field("succeeded", found || kind == Kind.SCROLL);
                out.field("num_freed", freed);
              });
        });
  }

  private Action<?> list() {
    return new Action<>(
        node.searches().admin()::contexts,
        all -> Response.ok(out -> out.objects("contexts", all, each -> writeContext(out, each))));
  }

  private static void writeContext(Out out, OpenContext context) {
    out.field("id", context.id().encode());
    out.field("type", Shapes.spell(context.id().kind()));
    out.field("indices", context.shards().stream().map(ShardId::index).distinct().toList());
    out.field("shards", context.shards().size());
    out.size("size", context.bytes());
    out.time("age", context.age());
    out.time("idle", context.idle());
    out.time("keep_alive", context.keepAlive());
  }
}
