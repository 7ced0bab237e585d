package shardbook.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static shardbook.server.dialect.Selectors.metrics;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import shardbook.cluster.Node;
import shardbook.cluster.admin.Maintenance.Answer;
import shardbook.cluster.admin.Maintenance.Answers;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Peer;
import shardbook.cluster.state.IndexSelector;
import shardbook.server.dialect.Errors;
import shardbook.server.dialect.NodeFilter;
import shardbook.server.dialect.Shapes;
import shardbook.server.dialect.Stats;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_nodes` and `_nodes/stats`. They need no master: a node that has none is the one that people
/// most want to ask about.
record NodesApi(Node node) {
  private static final List<String> STATS_METRICS =
      Stream.concat(Stream.of("indices"), NodeStats.METRICS.stream()).toList();

  /// Elasticsearch's other metrics, which must not be taken for names of nodes.
  private static final List<String> LACKING =
      List.of("thread_pool", "indices", "aggregations", "hot_threads", "usage");

  static final IndexSelector EVERY_INDEX =
      new IndexSelector(List.of(), true, true, IndexSelector.Expand.ALL, true);

  private record Figures(
      Replies<Peer, Map<String, byte[]>> nodes, List<Answer<Stats.Copy>> copies) {}

  List<Route> routes() {
    return List.of(
        new Route("GET", "/_nodes[/{node}]", this::info),
        new Route("GET", "/_nodes/{node}/{metric}", this::info),
        new Route("GET", "/_nodes/{node}/info[/{metric}]", this::info),
        new Route("GET", "/_nodes[/{node}]/stats[/{metric}]", this::stats),
        new Route("GET", "/_nodes[/{node}]/stats/{metric}/{index_metric}", this::stats));
  }

  private Action<?> info(Request request) {
    List<String> first = Parameters.split(request.optionalPath("node"));
    String second = request.optionalPath("metric");
    // In /_nodes/jvm, the only list is one of metrics.
    boolean firstIsMetrics =
        second == null
            && first.stream().allMatch(w -> NodeInfo.METRICS.contains(w) || LACKING.contains(w));
    List<String> metrics =
        metrics(request, firstIsMetrics ? request.optionalPath("node") : second, NodeInfo.METRICS);
    List<Peer> nodes = select(node, firstIsMetrics ? List.of() : first);
    Parameters url = request.parameters();
    Duration patience = Api.timeout(url);
    var ask = new NodeInfo.Ask(metrics, url.flag("human", false), url.flag("flat_settings", false));
    return new Action<>(
        () -> node.broadcast().askNodes(nodes, ask, patience),
        replies -> Response.ok(out -> write(out, replies, _ -> {})));
  }

  private Action<?> stats(Request request) {
    List<Peer> nodes = select(node, Parameters.split(request.optionalPath("node")));
    List<String> metrics = metrics(request, request.optionalPath("metric"), STATS_METRICS);
    String sections = request.optionalPath("index_metric");
    List<String> indexMetrics = metrics(request, sections, Stats.METRICS);
    boolean withIndices = metrics.contains("indices");
    if (sections != null && !withIndices) {
      throw ApiException.illegalArgument("[" + sections + "] needs the metric [indices]");
    }
    Parameters url = request.parameters();
    url.only("level", "node");
    Duration patience = Api.timeout(url);
    var ask = new NodeStats.Ask(metrics, url.flag("human", false));
    return new Action<>(
        () ->
            node.broadcast()
                .askNodes(nodes, ask, patience)
                .thenCombine(copies(withIndices), Figures::new),
        figures ->
            Response.ok(out ->
                write(
                    out,
                    figures.nodes(),
                    peer -> {
                      if (withIndices) {
                        out.object(
                            "indices",
                            () -> Stats.write(out, indexMetrics, on(peer, figures.copies())));
                      }
                    })));
  }

  private CompletableFuture<List<Answer<Stats.Copy>>> copies(boolean wanted) {
    return wanted
        ? StatsApi.ofCopies(node, EVERY_INDEX).thenApply(Answers::copies)
        : completedFuture(List.of());
  }

  private static List<Stats.Copy> on(Peer peer, List<Answer<Stats.Copy>> copies) {
    return copies.stream()
        .filter(each -> each.copy().node().equals(peer))
        .map(Answer::value)
        .toList();
  }

  static List<Peer> select(Node node, List<String> filter) {
    var known = new ArrayList<>(node.state().nodes().values());
    if (!known.contains(node.self())) {
      known.removeIf(earlierRun -> earlierRun.diskId().equals(node.id()));
      known.add(node.self());
    }
    return new NodeFilter(filter, node.self(), node.master().elected()).select(known);
  }

  private void write(Out out, Replies<Peer, Map<String, byte[]>> replies, Consumer<Peer> more) {
    writeCounts(out, replies);
    out.field("cluster_name", node.clusterName());
    out.object(
        "nodes",
        () ->
            replies
                .answers()
                .forEach((peer, sections) ->
                    out.object(
                        peer.diskId(),
                        () -> {
                          writeIdentity(out, peer);
                          more.accept(peer);
                          sections.forEach(out::raw);
                        })));
  }

  private static void writeIdentity(Out out, Peer peer) {
    out.field("name", peer.name());
    out.field("transport_address", peer.address());
    out.field("host", Shapes.ip(peer));
    out.field("ip", Shapes.ip(peer));
    out.field("roles", Shapes.roles(peer));
    out.field("attributes", Map.of());
  }

  /// Writes `_nodes`: who answered.
  static void writeCounts(Out out, Replies<Peer, ?> replies) {
    out.object("_nodes", () -> writeOutcomes(out, replies));
  }

  private static void writeOutcomes(Out out, Replies<Peer, ?> replies) {
    int failed = replies.failures().size();
    out.field("total", replies.answers().size() + failed);
    out.field("successful", replies.answers().size());
    out.field("failed", failed);
    if (failed > 0) {
      out.objects(
          "failures",
          List.copyOf(replies.failures().entrySet()),
          failure -> {
            out.field("type", "failed_node_exception");
            out.field("reason", "Failed node [" + failure.getKey().diskId() + "]");
            out.field("node_id", failure.getKey().diskId());
            out.field("caused_by", Errors.translate(failure.getValue()).describe());
          });
    }
  }
}
