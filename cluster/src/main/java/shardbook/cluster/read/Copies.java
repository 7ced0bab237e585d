package shardbook.cluster.read;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.net.Peer;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;

/// The copies of one shard that one request may still try. Each is tried at most once.
///
/// They are looked up anew at every step, because the usual reason for a copy to be missing is that
/// the cluster state has moved on.
final class Copies {
  /// How long to wait for the state that says what became of the last copy.
  private static final Duration STATE_PATIENCE = Duration.ofSeconds(2);

  private final Supplier<List<Peer>> holders;
  private final Supplier<RuntimeException> whyNone;
  private final List<Peer> failed = new CopyOnWriteArrayList<>();
  private volatile @Nullable Throwable lastError;

  /// @param holders the nodes that have one, in the order in which to try them
  Copies(Supplier<List<Peer>> holders, Supplier<RuntimeException> whyNone) {
    this.holders = holders;
    this.whyNone = whyNone;
  }

  /// The node to ask, or else throws why there is none.
  Peer next() {
    Peer node = untried();
    if (node == null) {
      throw lastError == null ? whyNone.get() : new CompletionException(lastError);
    }
    return node;
  }

  @Nullable Peer untried() {
    for (Peer node : holders.get()) {
      if (!failed.contains(node)) {
        return node;
      }
    }
    return null;
  }

  /// Whether this node is still thought to have a copy, and no other is left to try.
  boolean isLastHope(Peer node) {
    return holders.get().stream()
        .filter(each -> !failed.contains(each))
        .toList()
        .equals(List.of(node));
  }

  /// Crosses a copy off, and completes with whether there is another.
  ///
  /// A node that has given its copy away knows a state that this one will soon apply. So a search
  /// does not fail under relocation, even if its coordinator had not heard of the new copy.
  CompletableFuture<Boolean> replace(Peer node, Throwable error, LocalShards shards) {
    failed.add(node);
    lastError = error;
    boolean mayHaveMoved = ClusterException.Kind.SHARD_UNAVAILABLE.describes(error);
    return shards
        .await(
            () -> !mayHaveMoved || untried() != null || !holders.get().contains(node),
            STATE_PATIENCE)
        .handle((_, _) -> untried() != null);
  }
}
