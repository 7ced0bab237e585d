package shardbook.cluster;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.loop.Environment;

/// A clock that moves only when it is told to.
public final class TestClock implements Clock {
  private record Alarm(long dueNanos, Runnable task) {}

  private final AtomicLong nanos = new AtomicLong();
  private final List<Alarm> alarms = new CopyOnWriteArrayList<>();
  private volatile Thread reader;
  private int readsLeft;

  /// The same surroundings with this clock, and with searches run by `reads`.
  Environment in(Environment real, Executor reads) {
    return new Environment(
        real.disk(),
        real.wire(),
        this,
        real.random(),
        real.cores(),
        real.state(),
        real.writes(),
        reads,
        Runnable::run,
        real.maintenance(),
        real.background(),
        real.merges(),
        UnaryOperator.identity());
  }

  /// Moves on, and runs the tasks that are then due.
  public void advance(Duration time) {
    long now = nanos.addAndGet(time.toNanos());
    alarms.stream()
        .filter(alarm -> alarm.dueNanos() <= now)
        .sorted(Comparator.comparingLong(Alarm::dueNanos))
        .toList()
        .forEach(alarm -> {
          if (alarms.remove(alarm)) {
            alarm.task().run();
          }
        });
  }

  /// Leaps a minute ahead once this thread has read the clock so many times.
  void leapAfter(int reads) {
    readsLeft = reads;
    reader = Thread.currentThread();
  }

  /// Calls the leap off, and says whether it had happened.
  boolean hasLeapt() {
    reader = null;
    return readsLeft < 0;
  }

  @Override
  public long nanos() {
    if (Thread.currentThread().equals(reader) && readsLeft-- == 0) {
      nanos.addAndGet(Duration.ofMinutes(1).toNanos());
    }
    return nanos.get();
  }

  @Override
  public long epochMillis() {
    return nanos.get() / 1_000_000;
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    var alarm =
        new Alarm(nanos.get() + Math.min(TimeUnit.NANOSECONDS.convert(delay), 1L << 62), task);
    alarms.add(alarm);
    return () -> alarms.remove(alarm);
  }
}
