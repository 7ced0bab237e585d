package shardbook.cluster.net;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import shardbook.cluster.loop.Futures;
import shardbook.index.memory.Heap;

/// Counts documents that another node has sent in the [Heap], until the work on them ends.
public final class Received {
  /// A document is in memory as it was decoded, and as it is logged or rewritten.
  private static final int COPIES = 2;

  private Received() {}

  /// For work that cannot be refused.
  public static <T> CompletableFuture<T> count(long bytes, Supplier<CompletableFuture<T>> work) {
    if (bytes < Heap.SMALL_BYTES) {
      return work.get();
    }
    Heap.MESSAGES.add(COPIES * bytes);
    return Futures.attempt(work).whenComplete((_, _) -> Heap.MESSAGES.add(-COPIES * bytes));
  }

  /// For work that can. See [Heap#checkRoom].
  public static <T> CompletableFuture<T> ifRoom(
      String what, long bytes, Supplier<CompletableFuture<T>> work) {
    if (bytes >= Heap.SMALL_BYTES) {
      Heap.checkRoom(what, COPIES * bytes);
    }
    return count(bytes, work);
  }
}
