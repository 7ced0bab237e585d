package shardbook.cluster.shard;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Loop;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.ReplicatedLog;
import shardbook.index.shard.Shard;

/// Where a [CopyRole] works: its shard, its loop, and the ways to start work that ends as an event.
///
/// An event only records what happened. After each, the role *advances*: it looks at how things
/// stand and starts whatever can start. So no rule depends on which event came last.
///
/// Invariant: once the role has stopped, no event of it runs, and no request to it stays
/// unanswered.
@SuppressWarnings("UndefinedEquals") // A future equals only itself, as is wanted.
final class Post {
  final Host host;
  final ShardId id;
  final Shard shard;
  final ReplicatedLog log;

  private final Loop loop = new Loop();
  private final Consumer<Throwable> failCopy;
  private final Set<CompletableFuture<?>> unanswered = new LinkedHashSet<>();
  private Runnable advance = () -> {};
  private CompletableFuture<?> writing;
  private boolean awaitingRoom;
  private boolean broken;
  private @Nullable ClusterException stopped;

  /// @param before completes when the copy's last role has done with the log
  Post(
      Host host,
      ShardId id,
      Shard shard,
      CompletableFuture<?> before,
      Consumer<Throwable> failCopy) {
    this.host = host;
    this.id = id;
    this.shard = shard;
    this.log = shard.log();
    this.writing = before;
    this.failCopy = failCopy;
  }

  void afterEachEvent(Runnable advance) {
    this.advance = advance;
  }

  /// Any thread may post an event. If it throws, the copy fails.
  void event(Runnable event) {
    loop.execute(() -> run(event));
  }

  private void run(Runnable event) {
    try {
      if (stopped == null && !broken) {
        event.run();
        advance.run();
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  /// The log and the index may now disagree, so the role does nothing more until it is stopped.
  void fail(Throwable cause) {
    broken = true;
    failCopy.accept(cause);
  }

  <T> void when(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
    loop.when(future, value -> run(() -> done.accept(value)), e -> run(() -> failed.accept(e)));
  }

  void after(Duration delay, Runnable event) {
    var _ = host.environment().clock().after(delay, () -> event(event));
  }

  long nanos() {
    return host.environment().clock().nanos();
  }

  <R> void ask(
      Peer node, Request<R> request, Duration limit, Consumer<R> done, Consumer<Throwable> failed) {
    when(host.network().ask(node.address(), request, limit), done, failed);
  }

  /// Where to analyse or index. A brief job may run at once, but still ends as a later event. Not
  /// if others are waiting for the loop: then there is work for several cores.
  Executor writers(boolean brief) {
    Environment environment = host.environment();
    return brief && !loop.hasBacklog()
        ? environment.briefly(environment.writes())
        : environment.writes();
  }

  /// Runs a job on a worker. If it throws, the copy fails.
  <T> void work(Executor threads, Callable<T> job, Consumer<T> done) {
    when(Futures.call(threads, job), done, this::fail);
  }

  /// The same for a job that writes to the log, or to the files that will replace it. Those run one
  /// at a time, even across a change of role.
  <T> void write(Callable<T> job, Consumer<T> done) {
    Executor threads = host.environment().writes();
    CompletableFuture<T> written = writing.thenCompose(_ -> Futures.call(threads, job));
    writing = written.exceptionally(_ -> null);
    when(written, done, this::fail);
  }

  /// Whether the shard has room for more documents. If not, an event will come when it has.
  boolean hasRoom() {
    CompletableFuture<Void> ready = shard.whenReady();
    if (!ready.isDone() && !awaitingRoom) {
      awaitingRoom = true;
      when(ready, _ -> awaitingRoom = false, this::fail);
    }
    return !awaitingRoom;
  }

  /// Takes a request from any thread, and starts it as an event.
  <T> CompletableFuture<T> serve(Supplier<CompletableFuture<T>> request) {
    var reply = new CompletableFuture<T>();
    loop.execute(() -> {
      if (stopped != null || broken) {
        reply.completeExceptionally(refusal("has changed its role"));
        return;
      }
      unanswered.add(reply);
      run(() -> loop.when(Futures.attempt(request), reply::complete, reply::completeExceptionally));
      loop.when(reply, _ -> unanswered.remove(reply), _ -> unanswered.remove(reply));
    });
    return reply;
  }

  /// The answer to a request that has had no effect, and may be sent again.
  ClusterException refusal(String why) {
    return new ClusterException(
        ClusterException.Kind.STALE_PRIMARY, "this copy of " + id + " " + why, id);
  }

  /// Ends the role, after its last act. Completes when its last job on the log has ended.
  CompletableFuture<?> stop(ClusterException why, Runnable lastAct) {
    var idle = new CompletableFuture<Boolean>();
    loop.execute(() -> {
      if (stopped == null) {
        stopped = why;
        lastAct.run();
        // Behind the events that carry the answers which are known already.
        loop.execute(() -> List.copyOf(unanswered).forEach(r -> r.completeExceptionally(why)));
      }
      var _ = writing.thenRun(() -> idle.complete(true));
    });
    return idle;
  }
}
