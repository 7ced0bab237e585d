package shardbook.cluster.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static shardbook.cluster.state.ClusterException.unavailable;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.net.Network;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;

/// Hands each [Message] to the role that it names, and to no other: one that was meant for an
/// earlier allocation or another term finds nobody.
record Switchboard(Function<ShardId, @Nullable Copy> copies) {
  void listen(Network network) {
    network.answer(
        Message.Probe.class,
        (_, probe) ->
            find(probe) instanceof Replica replica
                ? replica.probe()
                : completedFuture(Optional.empty()));
    network.answer(Message.Append.class, (_, append) -> replica(append).append(append));
    network.answer(Message.Refresh.class, (_, refresh) -> replica(refresh).refresh(refresh));
    network.answer(Message.Install.class, (from, offer) -> replica(offer).install(from, offer));
    network.answer(
        Message.Fetch.class,
        (_, piece) -> primary(piece.tie().shard(), piece.tie().term()).fetch(piece));
  }

  Primary primary(ShardId id, long term) {
    Copy copy = copies.apply(id);
    if (copy != null && copy.role() instanceof Primary primary && primary.term() == term) {
      return primary;
    }
    String text = id + " has no primary of term " + term + " on this node";
    throw new ClusterException(ClusterException.Kind.STALE_PRIMARY, text, id);
  }

  private Replica replica(Message message) {
    if (find(message) instanceof Replica replica) {
      return replica;
    }
    throw unavailable(message.tie().shard(), "has no such replica on this node");
  }

  private @Nullable CopyRole find(Message message) {
    Copy copy = copies.apply(message.tie().shard());
    return copy != null && copy.allocationId.equals(message.tie().replica()) ? copy.role() : null;
  }
}
