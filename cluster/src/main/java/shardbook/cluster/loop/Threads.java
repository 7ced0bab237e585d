package shardbook.cluster.loop;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import shardbook.translog.disk.Disk;

/// The real world: the only class of this module that starts threads or reads the system's clock.
public final class Threads implements Clock, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

  private final Crew crew = new Crew();
  private final List<ExecutorService> pools = new ArrayList<>();
  private final ScheduledThreadPoolExecutor timer;
  private final Environment environment;

  public Threads(Disk disk, Wire wire) {
    timer =
        new ScheduledThreadPoolExecutor(1, named("timer"), new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    pools.add(timer);
    int cores = Runtime.getRuntime().availableProcessors();
    environment =
        new Environment(
            disk,
            wire,
            this,
            new SecureRandom(),
            cores,
            pool(Executors.newFixedThreadPool(1, named("state"))),
            // More threads than cores, since some are always waiting for the disk.
            pool(Executors.newFixedThreadPool(cores + 4, named("write"))),
            pool(Executors.newFixedThreadPool(cores * 3 / 2 + 1, named("read"))),
            pool(Executors.newFixedThreadPool(cores * 2, named("overdue"))),
            pool(Executors.newFixedThreadPool(cores + 2, named("maintenance"))),
            pool(Executors.newFixedThreadPool(cores + 2, named("background"))),
            pool(Executors.newCachedThreadPool(named("merge"))),
            new Shortcut(this::nanos)::around);
  }

  public Environment environment() {
    return environment;
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  @Override
  public long epochMillis() {
    return System.currentTimeMillis();
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    // The pool would keep what a task throws in a future that nobody reads. A loop reports it.
    Runnable reported = () -> new Loop().execute(task);
    var scheduled =
        timer.schedule(reported, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  /// Lets the jobs at hand finish, and returns when every thread has ended.
  @Override
  public void close() {
    pools.forEach(ExecutorService::close);
    crew.join();
  }

  private ExecutorService pool(ExecutorService pool) {
    pools.add(pool);
    return pool;
  }

  private ThreadFactory named(String job) {
    ThreadFactory factory =
        Thread.ofPlatform()
            .name("shardbook-" + job + "-", 1)
            .uncaughtExceptionHandler((_, bug) -> LOG.error("An event failed", bug))
            .factory();
    return crew.hire(factory);
  }
}
