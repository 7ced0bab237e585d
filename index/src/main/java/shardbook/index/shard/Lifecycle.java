package shardbook.index.shard;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import shardbook.index.merge.NoRoomToMergeException;

/// Whether a shard is open, and the gate through which all work that changes it passes.
///
/// Any error in such work fails the shard (rule T4). After a failed write or fsync nobody knows
/// what the disk holds, and the one safe way on is to open the shard again from what is there.
///
/// Invariant: once [#close] has begun its last work, no other work is running or will run.
final class Lifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

  interface Work {
    void run() throws IOException;
  }

  /// A lock under which work fails the shard before the next thread is let in. With a plain lock,
  /// that thread could build on half-done work: skip a lost batch, say, or retry a failed fsync.
  final class Turn {
    synchronized void take(Work work) {
      if (hasFailed()) {
        throw whyStopped();
      }
      run(work);
    }
  }

  private final Path directory;
  private final ReentrantReadWriteLock gate = new ReentrantReadWriteLock();
  private final AtomicReference<@Nullable Throwable> cause = new AtomicReference<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private volatile boolean closing;
  private boolean closed;

  Lifecycle(Path directory) {
    this.directory = directory;
  }

  Turn newTurn() {
    return new Turn();
  }

  boolean isOpen() {
    return !closing && !hasFailed();
  }

  boolean hasFailed() {
    return cause.get() != null;
  }

  CompletableFuture<Throwable> failure() {
    return failure;
  }

  void ensureOpen() {
    if (!isOpen()) {
      throw whyStopped();
    }
  }

  RuntimeException whyStopped() {
    Throwable failed = cause.get();
    return failed == null
        ? new ShardClosedException(directory)
        : new ShardFailedException(directory, failed);
  }

  /// Does work beside any other, and fails the shard if it throws.
  void guard(Work work) {
    if (!gate.readLock().tryLock()) {
      throw whyStopped();
    }
    try {
      ensureOpen();
      run(work);
    } finally {
      gate.readLock().unlock();
      announceFailure();
    }
  }

  /// An executor for tasks that nobody waits for. They fail the shard if they cannot be run.
  Executor watching(Executor executor) {
    return task -> {
      try {
        executor.execute(task);
      } catch (RejectedExecutionException e) {
        fail(e);
        announceFailure();
      }
    };
  }

  /// Turns away new work, waits for the rest, and then does the last, once.
  void close(Work last) {
    closing = true;
    gate.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        run(last);
      }
    } finally {
      gate.writeLock().unlock();
    }
  }

  private void run(Work work) {
    try {
      work.run();
    } catch (ShardClosedException | ShardFailedException | NoRoomToMergeException e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
      throw whyStopped();
    }
  }

  /// Fails the shard for what a reader has found, and returns what the reader should throw.
  ShardFailedException failWith(IOException e) {
    fail(e);
    if (!closing) {
      announceFailure();
    }
    return new ShardFailedException(directory, e);
  }

  private void fail(Throwable e) {
    if (cause.compareAndSet(null, e)) {
      LOG.error("the shard in {} has failed", directory, e);
    }
  }

  /// Listeners are likely to close the shard, so they are not told from inside the gate.
  private void announceFailure() {
    Throwable failed = cause.get();
    if (failed != null && gate.getReadHoldCount() == 0) {
      failure.complete(failed);
    }
  }
}
