package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.read.Itinerary.Cluster;
import shardbook.cluster.read.Itinerary.Stop;
import shardbook.cluster.read.ReadMessage.Locate;
import shardbook.cluster.read.ReadMessage.Located;
import shardbook.cluster.read.ReadMessage.Placed;
import shardbook.cluster.routing.Preference;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.query.Query;

/// Works out where a read is to go: which shards, and which copies of each in what order.
final class Locator {
  private final SearchServices services;

  Locator(SearchServices services) {
    this.services = services;
  }

  CompletableFuture<Itinerary> locate(SearchScope scope, Allowance limit) {
    SortedMap<String, IndexSelector> byCluster = services.remotes.split(scope.indices());
    if (byCluster == null) {
      return completedFuture(new Itinerary(stops(scope), List.of()));
    }
    var parts = new ArrayList<CompletableFuture<Itinerary>>();
    byCluster.forEach((name, indices) -> parts.add(locate(name, scope.in(indices), limit)));
    return Futures.results(parts)
        .thenApplyAsync(
            found ->
                new Itinerary(
                    found.stream().flatMap(part -> part.stops().stream()).toList(),
                    found.stream().flatMap(part -> part.clusters().stream()).toList()),
            limit.threads());
  }

  private CompletableFuture<Itinerary> locate(String name, SearchScope scope, Allowance limit) {
    List<String> indices = scope.indices().expressions();
    if (name.isEmpty()) {
      return completedFuture(
          new Itinerary(stops(scope), List.of(new Cluster(name, indices, true, null))));
    }
    boolean optional = services.remotes.named(name).skipUnavailable();
    var question = new Locate(scope.indices(), scope.routing(), scope.preference());
    return services
        .remotes
        .ask(name, question, limit.timeLeft())
        .handleAsync(
            (located, error) -> {
              if (error != null && !optional) {
                throw new CompletionException(Futures.cause(error));
              }
              var cluster =
                  new Cluster(name, indices, optional, error == null ? null : Futures.cause(error));
              return new Itinerary(
                  error == null ? stops(name, located, scope) : List.of(), List.of(cluster));
            },
            limit.threads());
  }

  List<Stop> stops(SearchScope scope) {
    ClusterState state = services.state();
    Map<String, Query> filters = scope.read(scope.filters(state));
    return scope.shards(state).stream()
        .map(id ->
            new Stop(id, copies(id, scope.preference()), state.version(), filters.get(id.index())))
        .toList();
  }

  private static List<Stop> stops(String cluster, Located located, SearchScope scope) {
    Map<String, Query> filters = scope.read(located.filters());
    var stops = new ArrayList<Stop>();
    for (Placed placed : located.shards()) {
      ShardId id = Remotes.qualify(cluster, placed.shard());
      var copies = new Copies(placed::holders, () -> noCopy(id, ""));
      stops.add(new Stop(id, copies, located.stateVersion(), filters.get(placed.shard().index())));
    }
    return stops;
  }

  /// This cluster's answer to another's.
  Located answer(Locate locate) {
    ClusterState state = services.state();
    var scope = new SearchScope(locate.indices(), locate.routing(), locate.preference());
    List<Placed> shards =
        scope.shards(state).stream()
            .map(id -> new Placed(id, holders(id, locate.preference()).get()))
            .toList();
    return new Located(
        state.version(), shards, scope.filters(state), List.copyOf(state.nodes().values()));
  }

  Copies copies(ShardId id, Preference preference) {
    return new Copies(holders(id, preference), () -> whyNone(id, preference));
  }

  Copies primary(ShardId id) {
    return new Copies(
        () -> nodes(id, copy -> copy.primary() && copy.isRunning()),
        () -> whyNone(id, Preference.ANY));
  }

  Supplier<List<Peer>> holders(ShardId id, Preference preference) {
    int turn = services.meters(id).turns.getAndIncrement();
    Supplier<List<Peer>> holders = () -> holders(id, preference, turn);
    if (preference.choice() == Preference.Choice.ONLY_NODES && holders.get().isEmpty()) {
      throw new IllegalArgumentException(
          "no data nodes with criteria [%s] found for shard: %s"
              .formatted(String.join(",", preference.names()), id));
    }
    return holders;
  }

  /// A copy that is not ready comes last. It may have started since this node last heard, and if
  /// not, its node holds the question until it has.
  private List<Peer> holders(ShardId id, Preference preference, int turn) {
    Peer self = services.self();
    List<Peer> ready = preference.order(nodes(id, ShardCopy::isActive), id.number(), self, turn);
    List<Peer> starting = nodes(id, copy -> copy.isRunning() && !copy.isActive());
    return starting.isEmpty()
        ? ready
        : Stream.concat(
                ready.stream(), preference.order(starting, id.number(), self, turn).stream())
            .toList();
  }

  private List<Peer> nodes(ShardId id, Predicate<ShardCopy> wanted) {
    var nodes = new ArrayList<Peer>();
    for (ShardCopy copy :
        services.shards.state().routing(id).map(ShardRouting::copies).orElse(List.of())) {
      if (wanted.test(copy)) {
        nodes.add(copy.node());
      }
    }
    return nodes;
  }

  private RuntimeException whyNone(ShardId id, Preference preference) {
    ShardRouting routing = services.shards.state().routing(id).orElse(null);
    if (routing == null) {
      return ClusterException.noSuchIndex(id.index());
    }
    if (!routing.active().isEmpty() && preference.choice() == Preference.Choice.ONLY_LOCAL) {
      return noCopy(id, " on this node");
    }
    return noCopy(id, routing.losses().isEmpty() ? "" : ": " + routing.losses().getLast().detail());
  }

  private static ClusterException noCopy(ShardId id, String more) {
    return ClusterException.unavailable(id, "has no active copy" + more);
  }

  /// The shards of a scroll or point in time. Each has one copy: the one with the snapshot.
  CompletableFuture<Itinerary> locate(ContextId id) {
    return directory(id)
        .thenApply(find -> {
          var stops = new ArrayList<Stop>();
          for (ContextId.Part part : id.parts()) {
            var copies =
                new Copies(() -> find.apply(part).stream().toList(), () -> whyLost(id, part));
            stops.add(new Stop(part.shard(), copies, 0, null));
          }
          return new Itinerary(stops, List.of());
        });
  }

  /// A way to find the node of each part. An id comes from a client, so it holds no address.
  CompletableFuture<Function<ContextId.Part, Optional<Peer>>> directory(ContextId id) {
    var remote = new TreeMap<String, CompletableFuture<List<Peer>>>();
    for (ContextId.Part part : id.parts()) {
      String cluster = Remotes.clusterOf(part.shard());
      if (!cluster.isEmpty()) {
        var _ = remote.computeIfAbsent(cluster, services.remotes::nodes);
      }
    }
    return Futures.all(List.copyOf(remote.values()))
        .thenApply(_ ->
            part -> {
              CompletableFuture<List<Peer>> nodes = remote.get(Remotes.clusterOf(part.shard()));
              return nodes == null
                  ? services.node(part.runId())
                  : nodes.resultNow().stream()
                      .filter(node -> node.runId().equals(part.runId()))
                      .findFirst();
            });
  }

  private static RuntimeException whyLost(ContextId id, ContextId.Part part) {
    return part.runId().isEmpty()
        ? noCopy(part.shard(), " in this " + id.kind().words())
        : SearchContext.missing(id.key(), SearchContext.NODE_LOST);
  }
}
