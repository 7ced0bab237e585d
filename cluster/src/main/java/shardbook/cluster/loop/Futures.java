package shardbook.cluster.loop;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/// The few things that [CompletableFuture] lacks. With them, every failure reaches a caller the
/// same way: through the future.
public final class Futures {
  /// Work that blocks and returns nothing.
  public interface Job {
    void run() throws IOException;
  }

  /// Workers whose outcomes take time to come back. A real thread can be held up between doing a
  /// job and reporting it, and this is how a simulated one is.
  public interface Distant extends Executor {
    Executor wayBack();
  }

  private Futures() {}

  /// The future that `start` returns, or one that has failed with what it threw.
  public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> start) {
    try {
      return start.get();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /// Runs a job that may block, or throw a checked exception.
  public static <T> CompletableFuture<T> call(Executor threads, Callable<T> job) {
    Supplier<T> unchecked =
        () -> {
          try {
            return job.call();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        };
    CompletableFuture<T> outcome = attempt(() -> CompletableFuture.supplyAsync(unchecked, threads));
    return threads instanceof Distant distant
        ? outcome.whenCompleteAsync((_, _) -> {}, distant.wayBack())
        : outcome;
  }

  /// The same, for a job with no result.
  public static CompletableFuture<Boolean> run(Executor threads, Job job) {
    return call(
        threads,
        () -> {
          job.run();
          return true;
        });
  }

  /// Completes when all have, and fails if any did.
  public static CompletableFuture<Void> all(List<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  /// The same, with their results in order.
  public static <T> CompletableFuture<List<T>> results(List<CompletableFuture<T>> futures) {
    return all(futures).thenApply(_ -> futures.stream().map(CompletableFuture::resultNow).toList());
  }

  /// What went wrong, without the wrapping that futures add.
  public static Throwable cause(Throwable error) {
    Throwable wrapped = error.getCause();
    return error instanceof CompletionException && wrapped != null ? cause(wrapped) : error;
  }
}
