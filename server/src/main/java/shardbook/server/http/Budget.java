package shardbook.server.http;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import shardbook.index.memory.Heap;

/// The memory that all requests in flight may hold together, and the most that one body may be.
///
/// Invariant: no request goes on while the bytes reserved exceed the capacity, so a flood of them
/// gets refusals where it would otherwise get an `OutOfMemoryError`.
public final class Budget {
  private static final long SMALL_REQUEST_BYTES = 4 * Heap.SMALL_BYTES;

  private final int maxBodyBytes;
  private final long capacityBytes;
  private final AtomicLong reservedBytes = new AtomicLong();

  public Budget(int maxBodyBytes, long capacityBytes) {
    this.maxBodyBytes = maxBodyBytes;
    this.capacityBytes = capacityBytes;
  }

  public int maxBodyBytes() {
    return maxBodyBytes;
  }

  /// Reserves `bytes` for a request that holds `heldBytes` already.
  void reserve(long bytes, long heldBytes) {
    // Trying again cannot help a request that would not fit an idle node, so it is told apart.
    if (heldBytes + bytes > capacityBytes) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "the request needs more than the ["
              + capacityBytes
              + "] bytes of memory that requests may use; split it, or give the node more heap");
    }
    long before = reservedBytes.getAndUpdate(n -> n + bytes > capacityBytes ? n : n + bytes);
    if (before + bytes > capacityBytes) {
      throw new Refusal(
          Refusal.Kind.BUSY,
          "requests in flight hold [%d] of [%d] bytes, and this one needs [%d] more; try again"
              .formatted(before, capacityBytes, bytes));
    }
    Heap.REQUESTS.add(bytes);
    // Small requests pass, so that a node under load can still be asked how it is.
    if (heldBytes + bytes > SMALL_REQUEST_BYTES) {
      shareHeap(bytes);
    }
  }

  private void shareHeap(long takenBytes) {
    try {
      Heap.checkRoom("the request", 0);
    } catch (RejectedExecutionException e) {
      release(takenBytes);
      throw new Refusal(Refusal.Kind.BUSY, String.valueOf(e.getMessage()));
    }
  }

  /// Reserves for an answer whatever the other requests hold, which then wait until it has gone.
  void overdraw(long bytes, long heldBytes) {
    if (heldBytes + bytes > capacityBytes) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "the request took effect, but its answer needs more than the [%d] bytes of memory that requests may use"
              .formatted(capacityBytes));
    }
    reservedBytes.addAndGet(bytes);
    Heap.REQUESTS.add(bytes);
  }

  void release(long bytes) {
    reservedBytes.addAndGet(-bytes);
    Heap.REQUESTS.add(-bytes);
  }
}
