package shardbook.cluster.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.loop.Futures;

/// The last stage of a write, on primary and replica alike: one worker indexes what is settled, so
/// that segments never need undoing (rule R7).
///
/// Invariant: `indexed <= checkpoint`, and neither ever falls.
final class Indexing {
  private final Post post;
  private final NavigableMap<Long, CompletableFuture<Boolean>> waiters = new TreeMap<>();
  private long checkpoint;
  private long indexed;
  private boolean busy;

  Indexing(Post post) {
    this.post = post;
    checkpoint = post.shard.indexedSeqNo();
    indexed = checkpoint;
  }

  /// The highest number that is known to be safe on every in-sync copy, this one included.
  long checkpoint() {
    return checkpoint;
  }

  long indexed() {
    return indexed;
  }

  void settle(long seqNo) {
    checkpoint = Math.max(checkpoint, seqNo);
  }

  CompletableFuture<Boolean> whenIndexed(long seqNo) {
    return seqNo <= indexed
        ? completedFuture(true)
        : waiters.computeIfAbsent(seqNo, _ -> new CompletableFuture<>());
  }

  /// Completes when searches show an operation, with whether a refresh was made for that.
  CompletableFuture<Boolean> whenSearchable(long seqNo, boolean now) {
    return whenIndexed(seqNo).thenCompose(_ -> now ? refresh() : post.shard.whenSearchable(seqNo));
  }

  private CompletableFuture<Boolean> refresh() {
    return Futures.run(post.host.environment().maintenance(), post.shard::refresh);
  }

  void advance() {
    if (!busy && indexed < checkpoint) {
      busy = true;
      long target = checkpoint;
      boolean brief = post.log.pendingBytes() <= Batch.BRIEF_BYTES;
      post.work(post.writers(brief), () -> index(target), this::reached);
    }
  }

  private long index(long target) {
    post.shard.index(target);
    return target;
  }

  private void reached(long seqNo) {
    busy = false;
    indexed = seqNo;
    while (!waiters.isEmpty() && waiters.firstKey() <= seqNo) {
      waiters.pollFirstEntry().getValue().complete(true);
    }
  }
}
