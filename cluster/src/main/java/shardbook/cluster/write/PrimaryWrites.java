package shardbook.cluster.write;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static shardbook.cluster.state.ClusterException.unavailable;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.loop.Admission;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Loop;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Received;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.shard.Primary;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterException.Kind;
import shardbook.cluster.write.Forward.Written;
import shardbook.index.shard.Write;
import shardbook.index.shard.WriteResult;

/// Takes a [Forward] on the primary's node: counts the copies, has it written and perhaps made
/// searchable, and counts the copies again. It never waits for a primary; the coordinator does.
///
/// Invariant (rule R11): the answer is `STALE_PRIMARY` only if nothing was logged, or will be.
final class PrimaryWrites {
  private final Peer self;
  private final LocalShards shards;
  private final Admission admission;

  /// Forwards reach their primaries in the order in which they pass this loop.
  private final Loop loop = new Loop();

  private final Map<String, Arrivals> byRunId = new TreeMap<>();

  PrimaryWrites(Network network, LocalShards shards, Admission admission) {
    this.self = network.self();
    this.shards = shards;
    this.admission = admission;
  }

  /// Its own node's forwards are never repeated, and have been admitted already.
  CompletableFuture<Written> take(Peer sender, Forward forward) {
    if (sender.equals(self)) {
      return Futures.attempt(() -> write(forward));
    }
    var reply = new CompletableFuture<Written>();
    loop.execute(() -> takeOnce(arrivalsFrom(sender), forward, reply));
    return reply;
  }

  CompletableFuture<Boolean> inquire(Peer sender, Forward.Inquiry inquiry) {
    return CompletableFuture.supplyAsync(
        () -> arrivalsFrom(sender).underWay().contains(inquiry.number()), loop);
  }

  private Arrivals arrivalsFrom(Peer sender) {
    return byRunId.computeIfAbsent(sender.runId(), _ -> new Arrivals());
  }

  /// A repeat gets no answer, which could overtake the true one. A resend bears the number of the
  /// first sending, so that if that one is merely late, it counts as a repeat.
  private void takeOnce(Arrivals arrivals, Forward forward, CompletableFuture<Written> reply) {
    if (!forward.runId().equals(self.runId())) {
      reply.completeExceptionally(unavailable(forward.shard(), "was on a node that has restarted"));
    } else if (arrivals.isFirst(forward) || forward.resent()) {
      long bytes = forward.writes().stream().mapToLong(Write::bytes).sum();
      CompletableFuture<Written> written =
          admission.admit(bytes, () -> Received.ifRoom("the writes", bytes, () -> write(forward)));
      arrivals.underWay().add(forward.number());
      loop.when(
          reply,
          _ -> arrivals.underWay().remove(forward.number()),
          _ -> arrivals.underWay().remove(forward.number()));
      var _ =
          written.handle(
              (answer, e) -> e == null ? reply.complete(answer) : reply.completeExceptionally(e));
    }
  }

  private CompletableFuture<Written> write(Forward forward) {
    Primary primary = shards.primary(forward.shard(), forward.term());
    // The primary has a new index a moment before the node's state shows it.
    Census before = shards.state().routing(forward.shard()).isEmpty() ? null : census(forward);
    if (before == null || !before.isEnough()) {
      String why = forward.shard() + " has too few active copies";
      throw new ClusterException(Kind.STALE_PRIMARY, why, forward.shard());
    }
    if (!forward.writes().isEmpty()) {
      shards.diskFloor().checkRoom();
    }
    return primary.write(
        forward.writes(),
        forward.options().timeout(),
        results ->
            makeSearchable(primary, forward, results)
                .thenApply(forced -> acknowledge(forward, before, results, forced)));
  }

  /// Completes with whether a refresh was made just for these writes.
  private CompletableFuture<Boolean> makeSearchable(
      Primary primary, Forward forward, List<WriteResult> results) {
    CompletableFuture<Boolean> searchable =
        switch (forward.options().refresh()) {
          case NONE -> completedFuture(false);
          case NOW -> primary.refresh();
          case WAIT_FOR ->
              primary.whenSearchable(
                  results.stream().mapToLong(PrimaryWrites::seqNo).max().orElse(-1));
        };
    // The writes are made, so whatever went wrong must not read as a refusal.
    return searchable.exceptionally(cause -> {
      String why = "could not be refreshed: " + Futures.cause(cause).getMessage();
      throw unavailable(forward.shard(), why);
    });
  }

  private static long seqNo(WriteResult result) {
    return result instanceof WriteResult.Done done ? done.version().seqNo() : -1;
  }

  /// Copies may have been dropped while the writes waited for them.
  private Written acknowledge(
      Forward forward, Census before, List<WriteResult> results, boolean forcedRefresh) {
    Census after = census(forward);
    if (!after.isEnough()) {
      throw new ClusterException(Kind.TOO_FEW_COPIES, after.shortage(), forward.shard());
    }
    return new Written(results, after.since(before), forcedRefresh);
  }

  private Census census(Forward forward) {
    return Census.of(shards.state(), forward.shard(), forward.options().copies());
  }
}
