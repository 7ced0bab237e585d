package shardbook.cluster.loop;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/// Runs events one at a time, in the order they came, so what they share needs no lock.
///
/// A loop has no thread of its own. An event never blocks, so whichever thread finds the loop idle
/// runs it until it is idle again; the others leave their event and go. That spares each event the
/// waking of a thread, and makes a loop so cheap that every shard has one.
public final class Loop implements Executor {
  private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();

  @Override
  public void execute(Runnable event) {
    events.add(event);
    if (unfinished.getAndIncrement() > 0) {
      return;
    }
    do {
      try {
        events.remove().run();
      } catch (RuntimeException | Error e) {
        // That is a bug. It is reported as if it had ended the thread, and the loop goes on.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    } while (unfinished.decrementAndGet() > 0);
  }

  /// Whether events are waiting behind the one that is running.
  public boolean hasBacklog() {
    return !events.isEmpty();
  }

  /// Makes an event of the future's outcome.
  public <T> void when(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
    var _ =
        future.whenComplete((value, error) ->
            execute(
                error == null
                    ? () -> done.accept(value)
                    : () -> failed.accept(Futures.cause(error))));
  }
}
