package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.shard.CopyStatus;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.FoundDocument;
import shardbook.index.shard.Shard;
import shardbook.index.shard.Snapshot;

/// A copy's side of a get.
final class ShardGets {
  /// The coordinator counts documents against its memory as they arrive, so they come in pieces.
  private static final int PIECE_BYTES = 1 << 20;

  private ShardGets() {}

  /// A copy that has just been promoted may hold acknowledged writes that it has not yet indexed.
  static CompletableFuture<?> whenAble(LocalShards shards, ShardId id) {
    if (!shards.active(id).primary()) {
      return completedFuture(true);
    }
    return shards
        .whenCurrent(id)
        .thenAccept(current -> {
          if (!current) {
            throw changingPrimary(id);
          }
        });
  }

  static ClusterException changingPrimary(ShardId id) {
    return ClusterException.unavailable(id, "is changing its primary");
  }

  static Finding.Got read(CopyStatus.Active copy, Question.Get get, Allowance limit) {
    Shard shard = copy.shard();
    if (get.refresh()) {
      shard.refresh();
    }
    var documents = new ArrayList<Optional<FoundDocument>>();
    long bytes = 0;
    for (int i = 0; i < get.ids().size() && bytes < PIECE_BYTES; i++) {
      String id = get.ids().get(i);
      // R7: a replica cannot tell whether a pending write was acknowledged or will be undone.
      if (get.seesEveryWrite() && copy.isPending(id)) {
        return new Finding.Got(documents, true);
      }
      documents.add(get.realtime() ? shard.get(id) : searchable(shard, id));
      byte[] source =
          documents.getLast().isEmpty() ? null : documents.getLast().get().document().source();
      int length = source == null ? 0 : source.length;
      limit.charge(length);
      bytes += length;
    }
    return new Finding.Got(documents, false);
  }

  private static Optional<FoundDocument> searchable(Shard shard, String id) {
    try (Snapshot snapshot = shard.snapshot()) {
      return snapshot.get(id);
    }
  }
}
