package shardbook.cluster.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.read.ContextId.Kind;
import shardbook.cluster.shard.ShardCounts;
import shardbook.cluster.shard.ShardFailure;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;

/// Looks at, and frees, what searches keep on the nodes of the cluster: open contexts and cached
/// answers. A node that does not answer is left out.
public final class SearchAdmin {
  private record ListContexts() implements Request<List<OpenContext>> {}

  private record CloseAll(Kind kind) implements Request<Integer> {}

  private record ReadStats(List<ShardId> shards) implements Request<Map<ShardId, SearchStats>> {}

  private record ClearCaches(List<ShardId> shards, boolean requests, boolean filters)
      implements Request<Boolean> {}

  private final SearchServices services;

  SearchAdmin(SearchServices services) {
    this.services = services;
    answer(ListContexts.class, _ -> services.contexts.list());
    answer(CloseAll.class, close -> services.contexts.closeAll(close.kind()));
    answer(ReadStats.class, read -> readStats(read.shards()));
    answer(ClearCaches.class, this::clear);
  }

  /// To free a segment may be to delete its file, which is no work for the caller's thread.
  private <R, Q extends Request<R>> void answer(Class<Q> type, Function<Q, R> job) {
    Executor threads = services.environment.maintenance();
    services.network.answer(type, (_, request) -> Futures.call(threads, () -> job.apply(request)));
  }

  private <R> CompletableFuture<Map<Peer, R>> askAll(Request<R> request) {
    var nodes = new LinkedHashSet<>(services.shards.state().nodes().values());
    nodes.add(services.self());
    return services.askEach(nodes, request);
  }

  /// How many requests of other nodes are at work, or hold a snapshot, on this one.
  public int callsServed() {
    return services.calls.count();
  }

  /// Oldest first.
  public CompletableFuture<List<OpenContext>> contexts() {
    return askAll(new ListContexts())
        .thenApply(byNode -> {
          var byKey = new LinkedHashMap<String, OpenContext>();
          byNode.values().stream()
              .flatMap(List::stream)
              .forEach(part -> byKey.merge(part.id().key(), part, OpenContext::and));
          return byKey.values().stream()
              .sorted(Comparator.comparing(OpenContext::age).reversed())
              .toList();
        });
  }

  /// Closes contexts. Each counts once for every shard that it was opened on.
  public CompletableFuture<Integer> close(List<ContextId> ids) {
    var closing =
        ids.stream()
            .map(id -> services.keeper.tend(id, Duration.ZERO, Contexts.Care.CLOSE))
            .toList();
    return Futures.results(closing)
        .thenApply(counts -> counts.stream().mapToInt(count -> count).sum());
  }

  public CompletableFuture<Integer> closeAll(Kind kind) {
    return askAll(new CloseAll(kind))
        .thenApply(counts -> counts.values().stream().mapToInt(count -> count).sum());
  }

  /// What searches have asked of each node's copies of these shards.
  public CompletableFuture<Map<Peer, Map<ShardId, SearchStats>>> stats(List<ShardId> shards) {
    return askAll(new ReadStats(shards));
  }

  /// Sweeps first, so that what is due to be freed does not show.
  private Map<ShardId, SearchStats> readStats(List<ShardId> shards) {
    services.sweep();
    List<OpenContext> open = services.contexts.list();
    Map<ShardId, Long> scrolls = count(open, Kind.SCROLL);
    Map<ShardId, Long> points = count(open, Kind.POINT_IN_TIME);
    Map<ShardId, SearchStats> stats = new LinkedHashMap<>();
    for (ShardId id : shards) {
      stats.put(
          id, services.meters(id).read(scrolls.getOrDefault(id, 0L), points.getOrDefault(id, 0L)));
    }
    return stats;
  }

  private static Map<ShardId, Long> count(List<OpenContext> open, Kind kind) {
    return open.stream()
        .filter(context -> context.id().kind() == kind)
        .flatMap(context -> context.shards().stream())
        .collect(Collectors.groupingBy(Remotes::home, Collectors.counting()));
  }

  /// Completes with how many copies there should be, and how many are on nodes that answered.
  public CompletableFuture<ShardCounts> clearCaches(
      IndexSelector selector, boolean requests, boolean filters) {
    return Futures.attempt(() -> {
      List<IndexMetadata> indices = services.state().selectOpen(selector);
      return askAll(new ClearCaches(IndexMetadata.shardsOf(indices), requests, filters))
          .thenApply(cleared -> count(indices, cleared.keySet()));
    });
  }

  private static ShardCounts count(List<IndexMetadata> indices, Set<Peer> cleared) {
    int total = 0;
    int successful = 0;
    var failures = new ArrayList<ShardFailure>();
    for (IndexMetadata index : indices) {
      total += index.shards() * index.copies();
      for (ShardId id : index.shardIds()) {
        for (ShardCopy copy : index.routing(id.number()).active()) {
          if (cleared.contains(copy.node())) {
            successful++;
          } else {
            failures.add(
                new ShardFailure(id, Call.lost(copy.node(), "its caches may not be cleared")));
          }
        }
      }
    }
    return new ShardCounts(total, successful, failures);
  }

  private boolean clear(ClearCaches clear) {
    for (ShardId shard : clear.shards()) {
      if (clear.requests()) {
        services.requestCache.clear(shard);
      }
      if (clear.filters()) {
        services.meters(shard).filters.clear();
      }
    }
    return true;
  }
}
