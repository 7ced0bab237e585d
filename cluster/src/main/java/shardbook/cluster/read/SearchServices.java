package shardbook.cluster.read;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import shardbook.cluster.admin.Broadcast;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.shard.CopyStatus;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterSettings;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.ShardId;
import shardbook.index.settings.Setting;
import shardbook.index.shard.Shard;
import shardbook.index.shard.ShardClosedException;
import shardbook.index.shard.ShardFailedException;
import shardbook.index.shard.Snapshot;
import shardbook.query.plan.FilterCache;

/// What all the reads on a node share.
final class SearchServices {
  final Environment environment;
  final Network network;
  final LocalShards shards;
  final RequestCache requestCache;
  final AtomicLong callNumbers = new AtomicLong();

  // As a coordinator.
  final Locator locator = new Locator(this);
  final Remotes remotes = new Remotes(this);
  final Keeper keeper = new Keeper(this);
  final Scrolls scrolls = new Scrolls(this);

  // As a holder of copies.
  final Contexts contexts = new Contexts(this);
  final Calls calls;

  private final Broadcast broadcast;
  private final Master master;
  private final FilterCache filterCache;
  private final Map<ShardId, ShardMeters> meters = new ConcurrentHashMap<>();

  SearchServices(
      Environment environment,
      Network network,
      Broadcast broadcast,
      Master master,
      LocalShards shards,
      Reads.Limits limits) {
    this.environment = environment;
    this.network = network;
    this.broadcast = broadcast;
    this.master = master;
    this.shards = shards;
    this.requestCache = new RequestCache(limits.requestCacheBytes());
    this.filterCache = new FilterCache(limits.filterCacheBytes());
    this.calls = new Calls(this, environment.random().nextLong());
  }

  Peer self() {
    return network.self();
  }

  /// The state to begin a request by. Throws if the node has stopped, or has yet to join a cluster.
  ClusterState state() {
    ClusterException stopped = master.stopped();
    if (stopped != null) {
      throw stopped;
    }
    ClusterState state = shards.state();
    if (state.version() == 0) {
      throw new ClusterException(
          ClusterException.Kind.NO_MASTER, "the node has not joined a cluster");
    }
    return state;
  }

  <T> T setting(Setting<T> setting) {
    return shards.state().settings().get(setting);
  }

  /// The node of this cluster that is in the given run, if that is not over.
  Optional<Peer> node(String runId) {
    return self().runId().equals(runId)
        ? Optional.of(self())
        : shards.state().nodes().values().stream()
            .filter(node -> node.runId().equals(runId))
            .findFirst();
  }

  /// The answers of those nodes that give one.
  <R> CompletableFuture<Map<Peer, R>> askEach(Collection<Peer> nodes, Request<R> request) {
    return broadcast.askNodes(nodes, request).thenApply(Replies::answers);
  }

  Allowance allowance(SearchOptions options, Caller caller) {
    Duration timeout =
        requireNonNullElse(options.timeout(), setting(ClusterSettings.DEFAULT_SEARCH_TIMEOUT));
    return new Allowance(environment, timeout, caller);
  }

  ShardMeters meters(ShardId shard) {
    return meters.computeIfAbsent(shard, _ -> new ShardMeters(filterCache.newShard()));
  }

  /// Frees what has expired, is out of date, or belongs to a deleted index.
  void sweep() {
    calls.sweep(false);
    contexts.sweep();
    requestCache.sweep((shard, test) -> current(shard, test::test).orElse(false));
    meters.forEach(
        (shard, its) -> its.filters.keepOnly(current(shard, Snapshot::segments).orElse(List.of())));
    meters.keySet().removeIf(shard -> shards.state().indexOf(shard).isEmpty());
  }

  /// Looks at a shard as it is now. Empty if it is not active here.
  private <T> Optional<T> current(ShardId id, Function<Snapshot, T> look) {
    if (!(shards.status(id) instanceof CopyStatus.Active(Shard shard, _))) {
      return Optional.empty();
    }
    try (Snapshot snapshot = shard.snapshot()) {
      return Optional.of(look.apply(snapshot));
    } catch (ShardClosedException | ShardFailedException _) {
      return Optional.empty();
    }
  }
}
