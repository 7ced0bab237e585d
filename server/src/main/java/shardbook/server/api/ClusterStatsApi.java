package shardbook.server.api;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import shardbook.cluster.Node;
import shardbook.cluster.admin.Health;
import shardbook.cluster.admin.Maintenance.Answer;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Role;
import shardbook.server.dialect.Shapes;
import shardbook.server.dialect.Stats;
import shardbook.server.json.Out;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_cluster/stats`: sums over the nodes, and over the copies that they hold.
record ClusterStatsApi(Node node) {
  private record Figures(Replies<Peer, Vitals> nodes, List<Answer<Stats.Copy>> copies) {}

  List<Route> routes() {
    return List.of(new Route("GET", "/_cluster/stats[/nodes/{node}]", this::stats));
  }

  private Action<?> stats(Request request) {
    List<Peer> peers = NodesApi.select(node, Parameters.split(request.optionalPath("node")));
    Duration patience = Api.timeout(request.parameters());
    request.parameters().only("include_remotes", "false");
    return new Action<>(
        () ->
            node.broadcast()
                .askNodes(peers, new Vitals.Ask(), patience)
                .thenCombine(
                    StatsApi.ofCopies(node, NodesApi.EVERY_INDEX),
                    (nodes, all) -> new Figures(nodes, on(peers, all.copies())))
                .thenCombine(
                    node.health().await(NodesApi.EVERY_INDEX, _ -> true, Duration.ZERO),
                    (figures, health) -> Response.ok(out -> write(out, figures, health))),
        response -> response);
  }

  private static List<Answer<Stats.Copy>> on(List<Peer> peers, List<Answer<Stats.Copy>> copies) {
    return copies.stream().filter(each -> peers.contains(each.copy().node())).toList();
  }

  private void write(Out out, Figures figures, Health health) {
    NodesApi.writeCounts(out, figures.nodes);
    out.field("cluster_name", node.clusterName());
    out.field("cluster_uuid", node.state().clusterUuid());
    out.field("timestamp", System.currentTimeMillis());
    out.field("status", Shapes.spell(health.status()));
    out.object("indices", () -> writeIndices(out, figures.copies));
    out.object("nodes", () -> writeNodes(out, figures.nodes.answers()));
  }

  private static void writeIndices(Out out, List<Answer<Stats.Copy>> copies) {
    List<Stats.Copy> all = copies.stream().map(Answer::value).toList();
    List<Stats.Copy> primaries =
        copies.stream().filter(each -> each.copy().primary()).map(Answer::value).toList();
    double replicas = all.size() - primaries.size();
    out.field("count", copies.stream().map(each -> each.shard().uuid()).distinct().count());
    out.object(
        "shards",
        () -> {
          out.field("total", all.size());
          out.field("primaries", primaries.size());
          out.field(
              "replication", Double.valueOf(primaries.isEmpty() ? 0 : replicas / primaries.size()));
        });
    // A document counts once, and its bytes once for each copy.
    Stats.write(out, List.of("docs"), primaries);
    Stats.write(out, List.of("store", "fielddata", "query_cache", "completion", "segments"), all);
  }

  private static void writeNodes(Out out, Map<Peer, Vitals> nodes) {
    out.object("count", () -> writeRoles(out, nodes.keySet()));
    out.field("versions", List.of(ClusterApi.ELASTICSEARCH_VERSION));
    Collection<Vitals> machines = oneForEachHost(nodes, _ -> true);
    out.object(
        "os",
        () -> {
          out.field("available_processors", sum(machines, Vitals::cores));
          out.object("mem", () -> NodeStats.writeUse(out, total(machines, Vitals::ram)));
        });
    out.object("jvm", () -> writeJvms(out, nodes.values()));
    // Disks of one size on one machine are taken to be the same disk.
    Vitals.Use disk = total(oneForEachHost(nodes, vitals -> vitals.disk().total()), Vitals::disk);
    out.object(
        "fs",
        () -> {
          out.size("total", disk.total());
          out.size("available", disk.total() - disk.used());
        });
  }

  private static void writeRoles(Out out, Collection<Peer> peers) {
    out.field("total", peers.size());
    for (Role role : Role.values()) {
      out.field(Shapes.spell(role), peers.stream().filter(peer -> peer.is(role)).count());
    }
    out.field("coordinating_only", peers.stream().filter(peer -> peer.roles().isEmpty()).count());
  }

  private static void writeJvms(Out out, Collection<Vitals> all) {
    long longest = all.stream().mapToLong(Vitals::uptimeMillis).max().orElse(0);
    Vitals.Use heap = total(all, Vitals::heap);
    out.time("max_uptime", Duration.ofMillis(longest));
    out.object(
        "mem",
        () -> {
          out.size("heap_used", heap.used());
          out.size("heap_max", heap.total());
        });
  }

  /// Leaves out each node that shares both its machine and `part` with an earlier one.
  private static Collection<Vitals> oneForEachHost(
      Map<Peer, Vitals> nodes, Function<Vitals, Object> part) {
    return nodes.entrySet().stream()
        .collect(
            toMap(
                each -> List.of(Shapes.ip(each.getKey()), part.apply(each.getValue())),
                Map.Entry::getValue,
                (first, _) -> first))
        .values();
  }

  private static Vitals.Use total(Collection<Vitals> all, Function<Vitals, Vitals.Use> use) {
    return new Vitals.Use(
        sum(all, each -> use.apply(each).used()), sum(all, each -> use.apply(each).total()));
  }

  private static long sum(Collection<Vitals> all, ToLongFunction<Vitals> figure) {
    return all.stream().mapToLong(figure).sum();
  }
}
