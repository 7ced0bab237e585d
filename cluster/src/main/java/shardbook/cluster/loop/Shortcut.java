package shardbook.cluster.loop;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/// Runs a small job on the thread that brings it. Getting one document, or analysing one, is over
/// sooner than a worker could be woken.
///
/// That thread has others to serve, and any job may meet a page that is not in memory. So after one
/// that proves slow, the shortcut is closed for a while, and jobs go to their workers.
///
/// Invariant: slow jobs take at most a tenth of a thread's time, apart from its latest one.
final class Shortcut {
  static final Duration SLOW = Duration.ofMillis(1);

  /// How many times as long as a slow job the shortcut then stays closed.
  private static final int REST = 9;

  private final LongSupplier nanos;
  private final AtomicLong opensAt;

  Shortcut(LongSupplier nanos) {
    this.nanos = nanos;
    this.opensAt = new AtomicLong(nanos.getAsLong());
  }

  /// Where small jobs go that would otherwise all be for these workers.
  Executor around(Executor workers) {
    return job -> {
      long start = nanos.getAsLong();
      if (start < opensAt.get()) {
        workers.execute(job);
        return;
      }
      job.run();
      long took = nanos.getAsLong() - start;
      if (took > SLOW.toNanos()) {
        opensAt.accumulateAndGet(start + took + REST * took, Math::max);
      }
    };
  }
}
