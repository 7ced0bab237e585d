package shardbook.index.shard;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/// Background work that runs on one thread at a time, however often it is asked for.
///
/// Invariant: unless a run throws, every request is followed by a run that starts after it.
final class Job {
  private final Executor executor;
  private final Runnable work;
  private final AtomicInteger requests = new AtomicInteger();

  Job(Executor executor, Runnable work) {
    this.executor = executor;
    this.work = work;
  }

  void request() {
    if (requests.getAndIncrement() == 0) {
      executor.execute(this::run);
    }
  }

  private void run() {
    try {
      int served;
      do {
        served = requests.get();
        work.run();
      } while (!requests.compareAndSet(served, 0));
    } catch (ShardClosedException | ShardFailedException _) {
      // The shard has stopped and has said why. Requests stay above zero, so no run follows.
    } catch (RuntimeException | Error e) {
      // The shard goes on, and must not do so for ever without its refreshes or syncs.
      requests.set(0);
      throw e;
    }
  }
}
