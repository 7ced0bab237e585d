package shardbook.cluster.write;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Admission;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Network;
import shardbook.cluster.routing.Router;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.shard.ShardCounts;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.AutoIds;
import shardbook.index.shard.Condition;
import shardbook.index.shard.Write;

/// Coordinates a bulk: creates the indices that it lacks, splits it by shard, sends the parts side
/// by side, and gathers the replies. A single write is a bulk of one.
///
/// Invariants: a write that fails, fails alone; and writes to one document take effect in the order
/// of the bulk, because they share a part and a primary keeps the order of a part.
public final class Writes {
  private static final WriteOptions REFRESH =
      new WriteOptions(WriteOptions.Refresh.NOW, ActiveCopies.ONE, Duration.ofSeconds(5));

  private record Target(IndexMetadata index, Router router) {}

  private final Environment environment;
  private final Master master;
  private final LocalShards shards;
  private final Admission admission;
  private final Courier courier;
  private final AutoIds ids;

  public Writes(
      Environment environment,
      Network network,
      Master master,
      LocalShards shards,
      long maxBytesInFlight) {
    this.environment = environment;
    this.master = master;
    this.shards = shards;
    this.admission = new Admission("bytes of writes", maxBytesInFlight);
    this.courier = new Courier(network, shards, environment.clock());
    this.ids = new AutoIds(environment.random());
    var primaries = new PrimaryWrites(network, shards, admission);
    network.answer(Forward.class, primaries::take);
    network.answer(Forward.Inquiry.class, primaries::inquire);
  }

  /// An id for a document that came without one. It is picked before routing, which depends on it.
  public String newId() {
    return ids.next();
  }

  /// One reply for each item, in order. The future itself fails only if the node is overloaded.
  public CompletableFuture<List<WriteReply>> bulk(List<WriteRequest> items, WriteOptions options) {
    return bulk(items, options, name -> master.submit(new Change.AutoCreateIndex(name)));
  }

  /// The same, with another way to create an index that is missing.
  public CompletableFuture<List<WriteReply>> bulk(
      List<WriteRequest> items,
      WriteOptions options,
      Function<String, CompletableFuture<ClusterState>> createIndex) {
    long bytes = items.stream().mapToLong(item -> item.write().bytes()).sum();
    return admission.admit(
        bytes,
        () ->
            createMissing(items, createIndex)
                .thenCompose(refused -> send(items, options, refused)));
  }

  /// Refreshes every copy of a shard. It goes by way of the primary, as a bulk of no writes, since
  /// only the primary knows what a replica has to index first (rule R7).
  public CompletableFuture<ShardCounts> refresh(ShardId id) {
    return part(id, REFRESH, new WriteReply[0]).send().thenApply(Forward.Written::copies);
  }

  /// How many requests were turned away because too many were in flight.
  public long refused() {
    return admission.refused();
  }

  private ShardWrites part(ShardId id, WriteOptions options, WriteReply[] replies) {
    return new ShardWrites(shards, courier, environment.clock(), id, options, replies);
  }

  /// Completes with the reason for each index that could not be created.
  private CompletableFuture<Map<String, Throwable>> createMissing(
      List<WriteRequest> items, Function<String, CompletableFuture<ClusterState>> createIndex) {
    ClusterState state = shards.state();
    List<String> missing =
        items.stream()
            .filter(Writes::mayCreateIndex)
            .map(WriteRequest::index)
            .distinct()
            .filter(name -> state.named(name).isEmpty())
            .toList();
    return Replies.gather(missing, name -> create(name, createIndex)).thenApply(Replies::failures);
  }

  /// A delete needs an index only to keep its external version, against an older write to come.
  private static boolean mayCreateIndex(WriteRequest item) {
    return !item.requireAlias()
        && !(item.write() instanceof Write.Delete delete
            && !(delete.condition() instanceof Condition.External));
  }

  private CompletableFuture<ClusterState> create(
      String name, Function<String, CompletableFuture<ClusterState>> createIndex) {
    shards.diskFloor().checkRoom();
    return createIndex.apply(name);
  }

  private CompletableFuture<List<WriteReply>> send(
      List<WriteRequest> items, WriteOptions options, Map<String, Throwable> refused) {
    ClusterState state = shards.state();
    var replies = new WriteReply[items.size()];
    var targets = new LinkedHashMap<String, Target>();
    var parts = new LinkedHashMap<ShardId, ShardWrites>();
    for (int place = 0; place < items.size(); place++) {
      WriteRequest item = items.get(place);
      Throwable refusal = refused.get(item.index());
      if (refusal != null) {
        replies[place] = new WriteReply.Failed(item.index(), refusal);
        continue;
      }
      try {
        checkAlias(item, state);
        Target target = targets.computeIfAbsent(item.index(), name -> target(state, name));
        parts
            .computeIfAbsent(route(item, target), id -> part(id, options, replies))
            .add(place, item.write());
      } catch (ClusterException | IllegalArgumentException e) {
        replies[place] = new WriteReply.Failed(item.index(), e);
      }
    }
    var sent = parts.values().stream().map(ShardWrites::send).toList();
    return Futures.all(sent).handle((_, _) -> List.of(replies));
  }

  private static void checkAlias(WriteRequest item, ClusterState state) {
    if (item.requireAlias() && !state.isAlias(item.index())) {
      throw new ClusterException(
          ClusterException.Kind.INDEX_NOT_FOUND,
          "no such index [%1$s] and [require_alias] request flag is [true] and [%1$s] is not an alias"
              .formatted(item.index()),
          item.index());
    }
  }

  private static Target target(ClusterState state, String name) {
    IndexMetadata index = state.writeTarget(name);
    return new Target(index, index.router());
  }

  private static ShardId route(WriteRequest item, Target target) {
    String id = item.write().id();
    target.index().checkRouting(id, item.routing());
    return target.index().shard(target.router().shardOf(id, item.routing()));
  }
}
