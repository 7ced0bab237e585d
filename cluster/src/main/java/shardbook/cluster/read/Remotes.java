package shardbook.cluster.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.read.ReadMessage.Locate;
import shardbook.cluster.read.ReadMessage.Located;
import shardbook.cluster.routing.Preference;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.RemoteCluster;
import shardbook.cluster.state.ShardId;
import shardbook.index.settings.Names;

/// The other clusters that a search may name, as in `paris:books`.
///
/// A remote cluster is asked one thing: where its shards are. From there on they are shards like
/// any other, with the cluster's name before their index's. So every feature of search works across
/// clusters with no code of its own, at the price of a round trip for each round.
public final class Remotes {
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  /// How many of a remote cluster's nodes are asked where its shards are, beside its seeds.
  public static final int GATEWAYS = 3;

  private static final Locate NOTHING =
      new Locate(IndexSelector.of("*", "-*"), List.of(), Preference.ANY);

  /// A remote cluster, and how many nodes it has: none if it cannot be reached.
  public record Status(String name, RemoteCluster settings, int nodes) {}

  private record Known(List<String> seeds, List<String> addresses) {}

  private final SearchServices services;

  /// By the name of the cluster, so that it can still be reached when its seeds are down.
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  Remotes(SearchServices services) {
    this.services = services;
  }

  /// The cluster that a shard is in, which is empty for this one. No index has a colon in its name.
  static String clusterOf(ShardId shard) {
    return shard.index().substring(0, Math.max(0, shard.index().indexOf(':')));
  }

  static ShardId qualify(String cluster, ShardId shard) {
    return new ShardId(cluster + ":" + shard.index(), shard.uuid(), shard.number());
  }

  static ShardId home(ShardId shard) {
    int colon = shard.index().indexOf(':');
    return colon < 0
        ? shard
        : new ShardId(shard.index().substring(colon + 1), shard.uuid(), shard.number());
  }

  /// What is wanted of each cluster, with this one under the empty name; or null if no expression
  /// names a cluster. `-paris:*` leaves out a cluster that was named before it.
  @Nullable SortedMap<String, IndexSelector> split(IndexSelector indices) {
    if (!indices.namesCluster()) {
      return null;
    }
    var expressions = new TreeMap<String, List<String>>();
    for (String expression : indices.expressions()) {
      String[] halves = expression.split(":", 2);
      if (halves.length == 1) {
        expressions.computeIfAbsent("", _ -> new ArrayList<>()).add(expression);
      } else if (halves[0].startsWith("-") && halves[1].equals("*")) {
        matching(halves[0].substring(1)).forEach(expressions::remove);
      } else {
        matching(halves[0])
            .forEach(
                name -> expressions.computeIfAbsent(name, _ -> new ArrayList<>()).add(halves[1]));
      }
    }
    var byCluster = new TreeMap<String, IndexSelector>();
    expressions.forEach((name, its) -> byCluster.put(name, indices.with(its)));
    return byCluster;
  }

  private List<String> matching(String pattern) {
    if (!pattern.contains("*")) {
      var _ = named(pattern);
    }
    return all().keySet().stream().filter(name -> Names.matches(pattern, name)).toList();
  }

  RemoteCluster named(String name) {
    RemoteCluster cluster = all().get(name);
    if (cluster == null) {
      throw new ClusterException(
          ClusterException.Kind.NO_SUCH_REMOTE, "no such remote cluster: [" + name + "]");
    }
    return cluster;
  }

  private SortedMap<String, RemoteCluster> all() {
    return services.shards.state().settings().remotes();
  }

  /// @param timeLeft negative for no limit
  CompletableFuture<Located> ask(String name, Locate question, Duration timeLeft) {
    List<String> seeds = named(name).seeds();
    Known before = known.get(name);
    var addresses = new LinkedHashSet<>(seeds);
    if (before != null && before.seeds().equals(seeds)) {
      addresses.addAll(before.addresses());
    }
    Duration timeout =
        timeLeft.isNegative()
            ? PATIENCE
            : Collections.min(List.of(PATIENCE, timeLeft.plus(Allowance.WAIT_GRACE)));
    return firstAnswer(name, List.copyOf(addresses), question, timeout)
        .thenApply(located -> {
          known.put(
              name,
              new Known(
                  seeds, located.nodes().stream().map(Peer::address).limit(GATEWAYS).toList()));
          return located;
        });
  }

  /// The question is cheap, so all are asked at once, and one that is silent delays nothing.
  private CompletableFuture<Located> firstAnswer(
      String name, List<String> addresses, Locate question, Duration timeout) {
    var first = new CompletableFuture<Located>();
    var unheard = new AtomicInteger(addresses.size());
    for (String address : addresses) {
      var _ =
          Futures.attempt(() -> services.network.ask(address, question, timeout))
              .whenComplete((located, error) -> {
                if (error == null) {
                  first.complete(located);
                } else if (isAnswer(Futures.cause(error))) {
                  first.completeExceptionally(Futures.cause(error));
                } else if (unheard.decrementAndGet() == 0) {
                  first.completeExceptionally(unreachable(name, Futures.cause(error)));
                }
              });
    }
    return first;
  }

  /// Whether the cluster has refused the question, as opposed to one node being unable to answer.
  private static boolean isAnswer(Throwable error) {
    return error instanceof IllegalArgumentException
        || (error instanceof ClusterException e && e.index() != null);
  }

  private static ClusterException unreachable(String name, Throwable why) {
    return new ClusterException(
        ClusterException.Kind.REMOTE_UNREACHABLE,
        "Unable to connect to remote cluster [" + name + "]: " + why.getMessage());
  }

  /// None if the cluster cannot be reached.
  CompletableFuture<List<Peer>> nodes(String name) {
    return Futures.attempt(() -> ask(name, NOTHING, Allowance.ENDLESS))
        .handle((located, error) -> error == null ? located.nodes() : List.of());
  }

  /// Tries every remote cluster.
  public CompletableFuture<List<Status>> status() {
    var each = new ArrayList<CompletableFuture<Status>>();
    all()
        .forEach((name, settings) ->
            each.add(nodes(name).thenApply(nodes -> new Status(name, settings, nodes.size()))));
    return Futures.results(each);
  }
}
