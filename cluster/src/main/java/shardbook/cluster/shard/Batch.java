package shardbook.cluster.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.loop.Futures;
import shardbook.index.shard.Write;
import shardbook.index.shard.WriteBatch;
import shardbook.index.shard.WriteResult;

/// Some writes that go through a [Primary] together. Every hand-over between the loop and a worker
/// is paid once per batch, and one core analyses a whole batch.
final class Batch {
  /// About a millisecond of analysis: long beside a hand-over, and short beside a large bulk.
  static final int TARGET_BYTES = 64 * 1024;

  /// So little is analysed, or indexed, in about the time that it takes to wake a worker.
  static final int BRIEF_BYTES = 8 * 1024;

  /// Where a batch is, from its first round of preparing until it has been sequenced.
  enum Stage {
    BUSY,
    PREPARED,
    /// It needs another round, which it gets when it is the oldest and there is room.
    HELD
  }

  final WriteBatch writes;
  final long bytes;
  final boolean hasUpdate;
  final CompletableFuture<List<WriteResult>> reply = new CompletableFuture<>();
  Stage stage = Stage.BUSY;
  boolean mayBeLogged;

  /// The round of [Followers] that began when it had been sequenced.
  long round;

  private Batch(List<Write> writes, long bytes) {
    this.writes = new WriteBatch(writes);
    this.bytes = bytes;
    this.hasUpdate = writes.stream().anyMatch(Write.Update.class::isInstance);
    var _ = reply.whenComplete((_, _) -> this.writes.close());
  }

  /// An update is never brief, since it reads a stored document of any size.
  boolean isBrief() {
    return bytes <= BRIEF_BYTES && !hasUpdate;
  }

  static CompletableFuture<List<WriteResult>> results(List<Batch> batches) {
    var replies = batches.stream().map(batch -> batch.reply).toList();
    return Futures.all(replies)
        .thenApply(_ -> replies.stream().flatMap(reply -> reply.resultNow().stream()).toList());
  }

  static List<Batch> cut(List<Write> writes) {
    var batches = new ArrayList<Batch>();
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < writes.size(); i++) {
      bytes += writes.get(i).bytes();
      if (bytes >= TARGET_BYTES || i == writes.size() - 1) {
        batches.add(new Batch(writes.subList(from, i + 1), bytes));
        from = i + 1;
        bytes = 0;
      }
    }
    return batches;
  }
}
