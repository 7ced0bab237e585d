package shardbook.cluster.admin;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;

/// Asks many nodes at once, and keeps the answers apart from the failures.
///
/// A question ends when its node leaves the cluster. So a paused node holds up an answer for a few
/// seconds, while a merge on a sound one may take hours.
public final class Broadcast implements Master.Applier {
  static final Duration USUAL_PATIENCE = Duration.ofSeconds(30);

  private record Asked(Peer node, CompletableFuture<?> reply) {}

  private final Network network;
  private final Map<Long, Asked> unanswered = new ConcurrentSkipListMap<>();
  private final AtomicLong tickets = new AtomicLong();

  public Broadcast(Network network) {
    this.network = network;
  }

  /// Never fails.
  public <R> CompletableFuture<Replies<Peer, R>> askNodes(
      Collection<Peer> nodes, Request<R> question) {
    return askNodes(nodes, question, USUAL_PATIENCE);
  }

  public <R> CompletableFuture<Replies<Peer, R>> askNodes(
      Collection<Peer> nodes, Request<R> question, Duration patience) {
    return Replies.gather(nodes, node -> ask(node, question, patience));
  }

  <R> CompletableFuture<R> ask(Peer node, Request<R> question, Duration patience) {
    long ticket = tickets.incrementAndGet();
    CompletableFuture<R> reply = network.ask(node.address(), question, patience);
    if (!node.equals(network.self())) {
      unanswered.put(ticket, new Asked(node, reply));
    }
    return reply.whenComplete((_, _) -> unanswered.remove(ticket));
  }

  @Override
  public void apply(ClusterState committed) {
    for (Asked asked : unanswered.values()) {
      if (!committed.members().has(asked.node())) {
        String why = "node [" + asked.node().name() + "] left the cluster";
        asked
            .reply()
            .completeExceptionally(new NetworkException(NetworkException.Kind.DISCONNECTED, why));
      }
    }
  }

  @Override
  public void stop(ClusterException why) {
    unanswered.values().forEach(asked -> asked.reply().completeExceptionally(why));
  }
}
