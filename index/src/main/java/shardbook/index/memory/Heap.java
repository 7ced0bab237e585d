package shardbook.index.memory;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/// The one count of what the work under way holds, by kind. Each kind has a limit of its own, but a
/// flood fills them all at once, and together they come to more than there is.
///
/// Some work can be refused, such as a client's request, and some cannot, such as a write that is
/// already in the log. Both are counted, and so the first gives way to the second.
///
/// Invariant: no work that can be refused takes more once the sum has passed the [#LIMIT].
@SuppressWarnings("ImmutableEnumChecker") // A JVM has one heap, whatever number of nodes it runs.
public enum Heap {
  /// Bodies from clients, and answers for them.
  REQUESTS,
  /// The jobs that have a [WorkingMemory].
  JOBS,
  /// What other nodes have sent here, and what waits to be sent to them.
  MESSAGES,
  /// Logged documents that are being indexed, and write buffers past their budget.
  INDEXING;

  public static final long SIZE = Runtime.getRuntime().maxMemory();

  /// The other half is for write buffers, caches, the collector, and work that cannot be refused.
  public static final long LIMIT = SIZE / 2;

  /// Less than this is not worth a visit to a count that all threads share.
  public static final long SMALL_BYTES = 16 * 1024;

  /// Requests hold more only if the user has allowed longer bodies, and those must still fit.
  private static final long MOST_FOR_REQUESTS = SIZE / 10 * 3;

  private final AtomicLong held = new AtomicLong();

  /// Counts so many more bytes, or fewer if negative, and returns what this kind then holds.
  public long add(long bytes) {
    return held.addAndGet(bytes);
  }

  public long held() {
    return held.get();
  }

  public static long inUse() {
    return Math.min(REQUESTS.held(), MOST_FOR_REQUESTS)
        + JOBS.held()
        + MESSAGES.held()
        + INDEXING.held();
  }

  /// Refuses work that is about to take `bytes` more than has been counted, if they do not fit.
  ///
  /// @param what the name of the work, as in "the document"
  public static void checkRoom(String what, long bytes) {
    if (inUse() + bytes > LIMIT) {
      throw new RejectedExecutionException(
          "rejected execution: %s and the other work under way need more than [%d] bytes, which is half of the heap; try again"
              .formatted(what, LIMIT));
    }
  }
}
