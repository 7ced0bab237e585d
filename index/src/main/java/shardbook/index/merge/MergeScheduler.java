package shardbook.index.merge;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs one shard's merges in the background, a few at a time.
///
/// If writers make segments faster than those threads can merge them, the writers lend a hand: one
/// extra merge starts and they wait for it. So the number of segments stays bounded, and nobody has
/// to wait for some huge merge that happens to occupy the threads.
///
/// Invariant: no segment is in two merges. Merges and futures are never run under the lock.
public final class MergeScheduler {
  /// Merging has fallen behind when this many segments too many are waiting for it.
  static final int BACKLOG = 30;

  /// How long only forced merges start, after one has found the disk too full.
  private static final Duration REST = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(MergeScheduler.class);

  private record Task(Merge merge, CompletableFuture<Void> done) {}

  private record Request(
      Function<List<SegmentSize>, List<Merge>> plan, CompletableFuture<List<Task>> planned) {}

  private final Supplier<List<SegmentSize>> segments;
  private final Consumer<Merge> merger;
  private final Executor executor;
  private final LongSupplier nanoClock;

  private final Set<Long> busy = new TreeSet<>();
  private final Queue<Request> requests = new ArrayDeque<>();
  private final Queue<Task> forced = new ArrayDeque<>();
  private TieredPolicy policy;
  private int maxThreads;
  private MergeStats stats = MergeStats.NONE;
  private volatile CompletableFuture<Void> lentHand = CompletableFuture.completedFuture(null);
  private long restUntilNanos;
  private @Nullable RuntimeException stopped;

  /// Makes a scheduler that is idle until [#schedule] is called.
  ///
  /// @param segments gives the shard's segments, oldest first
  /// @param merger does a merge and puts its result in place; if it throws anything but
  ///   [NoRoomToMergeException], merging stops for good
  public MergeScheduler(
      Supplier<List<SegmentSize>> segments,
      Consumer<Merge> merger,
      Executor executor,
      LongSupplier nanoClock,
      TieredPolicy policy,
      int maxThreads) {
    this.segments = segments;
    this.merger = merger;
    this.executor = executor;
    this.nanoClock = nanoClock;
    this.policy = policy;
    this.maxThreads = maxThreads;
    restUntilNanos = nanoClock.getAsLong();
  }

  public synchronized void configure(TieredPolicy policy, int maxThreads) {
    this.policy = policy;
    this.maxThreads = maxThreads;
  }

  /// Starts whatever can start. To be called whenever the segments have changed.
  public void schedule() {
    var afterUnlocking = new ArrayList<Runnable>();
    synchronized (this) {
      if (stopped == null) {
        planRequests(afterUnlocking);
        startTasks(afterUnlocking);
      }
    }
    afterUnlocking.forEach(Runnable::run);
  }

  /// Does, once and for the segments of that moment, the merges that `plan` chooses. Planning waits
  /// for the merges under way, so it sees every segment.
  public CompletableFuture<Void> force(Function<List<SegmentSize>, List<Merge>> plan) {
    var request = new Request(plan, new CompletableFuture<>());
    synchronized (this) {
      if (stopped != null) {
        return CompletableFuture.failedFuture(stopped);
      }
      requests.add(request);
    }
    schedule();
    return request
        .planned()
        .thenCompose(tasks ->
            CompletableFuture.allOf(
                tasks.stream().map(Task::done).toArray(CompletableFuture<?>[]::new)));
  }

  /// What writers wait for. It is done already unless merging has fallen behind.
  public CompletableFuture<Void> whenCaughtUp() {
    return lentHand;
  }

  public synchronized MergeStats stats() {
    return stats;
  }

  /// Starts nothing more, and fails the forced merges that have not started.
  public void stop(RuntimeException reason) {
    var abandoned = new ArrayList<CompletableFuture<?>>();
    synchronized (this) {
      stopped = reason;
      requests.forEach(request -> abandoned.add(request.planned()));
      forced.forEach(task -> abandoned.add(task.done()));
      abandoned.add(lentHand);
    }
    abandoned.forEach(future -> future.completeExceptionally(reason));
  }

  private void planRequests(List<Runnable> afterUnlocking) {
    while (busy.isEmpty() && !requests.isEmpty()) {
      Request request = requests.remove();
      var tasks = request.plan().apply(segments.get()).stream().map(this::claim).toList();
      forced.addAll(tasks);
      afterUnlocking.add(() -> request.planned().complete(tasks));
    }
  }

  private void startTasks(List<Runnable> afterUnlocking) {
    while (stats.running() < maxThreads && !forced.isEmpty()) {
      start(forced.remove(), afterUnlocking);
    }
    if (nanoClock.getAsLong() - restUntilNanos < 0) {
      return;
    }
    // A waiting request needs a moment with no merge running, which new ones would put off.
    while (stats.running() < maxThreads && requests.isEmpty()) {
      Optional<Task> task = claimNext();
      if (task.isEmpty()) {
        return;
      }
      start(task.get(), afterUnlocking);
    }
    if (lentHand.isDone() && policy.excess(segments.get(), busy) >= BACKLOG) {
      // Deletes may have emptied the segments since they were counted.
      claimNext()
          .ifPresent(task -> {
            lentHand = task.done();
            start(task, afterUnlocking);
          });
    }
  }

  private Optional<Task> claimNext() {
    return policy.next(segments.get(), busy).map(this::claim);
  }

  private Task claim(Merge merge) {
    busy.addAll(merge.generations());
    return new Task(merge, new CompletableFuture<>());
  }

  private void start(Task task, List<Runnable> afterUnlocking) {
    stats = stats.started();
    afterUnlocking.add(() -> executor.execute(() -> run(task)));
  }

  private void run(Task task) {
    long startNanos = nanoClock.getAsLong();
    RuntimeException failure = null;
    try {
      merger.accept(task.merge());
    } catch (NoRoomToMergeException e) {
      rest(e);
      failure = e;
    } catch (RuntimeException e) {
      stop(e);
      failure = e;
    }
    synchronized (this) {
      task.merge().generations().forEach(busy::remove);
      long nanos = nanoClock.getAsLong() - startNanos;
      stats = failure == null ? stats.finished(task.merge(), nanos) : stats.abandoned();
    }
    if (failure == null) {
      task.done().complete(null);
    } else {
      task.done().completeExceptionally(failure);
    }
    schedule();
  }

  private synchronized void rest(NoRoomToMergeException why) {
    LOG.warn("Merging is put off: {}", why.getMessage());
    restUntilNanos = nanoClock.getAsLong() + REST.toNanos();
  }
}
