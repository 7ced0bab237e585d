package shardbook.server.explorer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import shardbook.cluster.Node;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.Shard;
import shardbook.server.api.AnalyzeApi;
import shardbook.server.pages.Folder;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// The explorer's routes on one node. None waits for a master: a cluster that has lost its master
/// is the one most worth watching.
public record Explorer(Node node, Executor workers) {
  public static final Folder PAGES = new Folder("/_explore", "/shardbook/explorer");
  public static final String CLUSTER_PATH = "/_explore/_cluster";

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  public List<Route> routes() {
    return List.of(
        PAGES.route(),
        new Route("GET", "/_explore/_indices", _ -> compute(() -> Catalogue.of(node.state()))),
        new Route("POST", "/_explore/_stages[/{index}]", new AnalyzeApi(node, workers)::stages),
        new Route("GET", "/_explore/_segment/{index}/{shard}", this::segment),
        new Route(
            "GET", "/_explore/_shard/{index}/{shard}", r -> askPrimary(r, ShardLife.Ask::new)),
        new Route("POST", "/_explore/_routing", r -> compute(Placements.read(r.json())::work)),
        new Route("GET", CLUSTER_PATH, _ -> json(() -> ClusterPicture.askedBy(node))),
        new Route("POST", "/_explore/_election", r -> compute(Elections.read(r.json())::play)));
  }

  /// Lets the explorer of any node look at this one.
  public void answerPeers() {
    var network = node.network();
    network.answer(ShardLife.Ask.class, (_, ask) -> look(ask.shard(), ShardLife::of));
    network.answer(SegmentTour.Ask.class, (_, ask) -> look(ask.shard(), ask::answer));
    network.answer(Opinion.Ask.class, (_, _) -> completedFuture(Opinion.of(node)));
  }

  private <T> CompletableFuture<T> look(ShardId id, Function<Shard, T> question) {
    return supplyAsync(() -> question.apply(node.shards().active(id).shard()), workers);
  }

  private Action<?> segment(Request request) {
    Parameters url = request.parameters();
    var choice =
        new SegmentTour.Choice(
            url.text("segment"),
            url.text("field"),
            url.text("from", ""),
            url.text("term"),
            within("doc", url.integer("doc", 0), 0, Integer.MAX_VALUE));
    return askPrimary(request, shard -> new SegmentTour.Ask(shard, choice));
  }

  private <T> Action<T> askPrimary(
      Request request, Function<ShardId, shardbook.cluster.net.Request<T>> question) {
    IndexMetadata index = node.state().readTarget(request.path("index"));
    ShardId shard =
        index.shardIds().stream()
            .filter(id -> String.valueOf(id.number()).equals(request.path("shard")))
            .findAny()
            .orElseThrow(() ->
                ApiException.illegalArgument("there is no shard [" + request.path("shard") + "]"));
    ShardCopy primary = index.routing(shard.number()).primary();
    if (primary == null) {
      throw ClusterException.unavailable(shard, "has no primary");
    }
    return json(
        () -> node.network().ask(primary.node().address(), question.apply(shard), PATIENCE));
  }

  private <T> Action<T> compute(Supplier<T> answer) {
    return json(() -> supplyAsync(answer, workers));
  }

  /// Answers with a record, as it is.
  public static <T> Action<T> json(Supplier<CompletableFuture<T>> answer) {
    return new Action<>(answer, record -> Response.value(200, out -> out.value(record)));
  }

  static int within(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw ApiException.illegalArgument(
          "[%s] must be from %d to %d, not %d".formatted(name, least, most, value));
    }
    return value;
  }
}
