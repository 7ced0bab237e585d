package shardbook.cluster;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/// The clock and the queue of events that a test's nodes share, on one thread.
public abstract class OneThread {
  protected final TestClock clock = new TestClock();
  protected final Queue<Runnable> events = new ArrayDeque<>();

  /// Runs all that can happen while the clock stands still.
  public void settle() {
    while (!events.isEmpty()) {
      events.remove().run();
    }
  }

  /// Returns how long it took.
  public Duration until(BooleanSupplier condition) {
    long start = clock.nanos();
    for (settle(); !condition.getAsBoolean(); settle()) {
      if (clock.nanos() - start > Duration.ofMinutes(2).toNanos()) {
        throw new AssertionError("it did not happen in two minutes");
      }
      clock.advance(Duration.ofMillis(20));
    }
    return Duration.ofNanos(clock.nanos() - start);
  }
}
