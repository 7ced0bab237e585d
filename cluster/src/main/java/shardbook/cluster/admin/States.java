package shardbook.cluster.admin;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.net.Request;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;

/// Nodes apply a state at different moments, but a client that takes them in turn expects each to
/// know what the last one told it. This class closes that gap from both ends. No rule of safety
/// depends on it.
public final class States {
  private static final Duration APPLY_PATIENCE = Duration.ofSeconds(5);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

  /// A state at least as new as the master's was when it was asked, and what waited there.
  public record Latest(ClusterState state, List<Master.Pending> pending) {}

  record Standing(long version, List<Master.Pending> pending) {}

  record AskStanding() implements Request<Standing> {}

  record AwaitVersion(long version) implements Request<Boolean> {}

  private final Master master;
  private final LocalShards shards;
  private final Broadcast broadcast;
  private final Clock clock;

  public States(
      Network network, Broadcast broadcast, Master master, LocalShards shards, Clock clock) {
    this.master = master;
    this.shards = shards;
    this.broadcast = broadcast;
    this.clock = clock;
    network.answer(
        AskStanding.class,
        (_, _) -> master.pending().thenApply(all -> new Standing(shards.state().version(), all)));
    network.answer(
        AwaitVersion.class,
        (_, wanted) -> applied(wanted.version()).thenCompose(_ -> shards.whenRemoved()));
  }

  /// Waits for a master, and then for this node to be as far as it is.
  public CompletableFuture<Latest> latest(Duration patience) {
    long start = clock.nanos();
    return master
        .whenElected(patience)
        .thenCompose(state ->
            broadcast.ask(
                Objects.requireNonNull(state.master()), new AskStanding(), APPLY_PATIENCE))
        .thenCompose(standing ->
            applied(standing.version())
                .thenApply(_ -> new Latest(shards.state(), standing.pending())))
        .exceptionallyCompose(
            error -> retry(Futures.cause(error), patience.minusNanos(clock.nanos() - start)));
  }

  /// Completes when the other nodes have applied this state too, or have had time to.
  public CompletableFuture<ClusterState> everywhere(ClusterState state) {
    var wanted = new AwaitVersion(state.version());
    return Replies.gather(
            shards.state().nodes().values(), node -> broadcast.ask(node, wanted, APPLY_PATIENCE))
        .thenApply(_ -> state);
  }

  private CompletableFuture<Boolean> applied(long version) {
    return shards.await(() -> shards.state().version() >= version, APPLY_PATIENCE);
  }

  /// The master has gone, and this node is about to notice.
  private CompletableFuture<Latest> retry(Throwable error, Duration left) {
    if (!(error instanceof NetworkException)) {
      return CompletableFuture.failedFuture(error);
    }
    if (left.compareTo(RETRY_PAUSE) < 0) {
      throw new ClusterException(ClusterException.Kind.NO_MASTER, "the master does not answer");
    }
    return shards.await(() -> false, RETRY_PAUSE).thenCompose(_ -> latest(left.minus(RETRY_PAUSE)));
  }
}
