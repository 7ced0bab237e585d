package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.state.ClusterException;

/// A coordinator's end of its dealings with another node over one request.
///
/// A search may rightly take minutes, so no timeout can tell a slow node from a dead one. Instead
/// the call pings once a second, which a short search never lives to do. A ping shows the caller
/// that its answer is being worked on, and shows the other end, [Calls], that it is still wanted.
final class Call implements AutoCloseable {
  static final Duration PING_INTERVAL = Duration.ofSeconds(1);

  /// How many pings in a row may show no sign of work, if there is nowhere else to go.
  static final int MOST_SILENT_PINGS = 30;

  private static final int SILENT_PINGS = 3;
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);

  private final SearchServices services;
  private final Peer node;
  private final BooleanSupplier isLastHope;
  private final long number;
  private final List<CompletableFuture<?>> waiting = new ArrayList<>();
  private Clock.Timer timer;
  private int silentPings;
  private boolean closed;

  /// @param gone completes if the client stops waiting
  Call(SearchServices services, Peer node, BooleanSupplier isLastHope, CompletableFuture<?> gone) {
    this.services = services;
    this.node = node;
    this.isLastHope = isLastHope;
    this.number = services.callNumbers.incrementAndGet();
    this.timer = services.environment.clock().after(PING_INTERVAL, this::ping);
    var _ = gone.thenRun(this::close);
  }

  long number() {
    return number;
  }

  <R> CompletableFuture<R> ask(Request<R> request) {
    CompletableFuture<R> reply = services.network.ask(node.address(), request, LONGEST_WAIT);
    if (!await(reply)) {
      reply.completeExceptionally(Allowance.cancelled());
    }
    return reply
        .whenComplete((_, _) -> dropFinished())
        .exceptionallyCompose(error ->
            failedFuture(
                Futures.cause(error) instanceof NetworkException e
                    ? lost(node, e.getMessage())
                    : error));
  }

  /// A reply that the request has no room for must not live on here.
  private synchronized void dropFinished() {
    waiting.removeIf(CompletableFuture::isDone);
  }

  private synchronized boolean await(CompletableFuture<?> reply) {
    waiting.add(reply);
    silentPings = 0;
    return !closed;
  }

  private void ping() {
    int silent;
    synchronized (this) {
      if (closed) {
        return;
      }
      timer = services.environment.clock().after(PING_INTERVAL, this::ping);
      silent = ++silentPings;
    }
    if (silent >= SILENT_PINGS && (silent >= MOST_SILENT_PINGS || !isLastHope.getAsBoolean())) {
      fail(lost(node, "it has been silent for " + silent + "s"));
    }
    var _ =
        services
            .network
            .ask(
                node.address(),
                new ReadMessage.Ping(number),
                PING_INTERVAL.multipliedBy(SILENT_PINGS))
            .thenAccept(this::heard);
  }

  private synchronized void heard(boolean working) {
    silentPings = working ? 0 : silentPings;
  }

  static ClusterException lost(Peer node, @Nullable String why) {
    return new ClusterException(
        ClusterException.Kind.SHARD_UNAVAILABLE,
        "node [" + node.name() + "] did not answer: " + why);
  }

  /// What is chained to a reply runs when it fails, so that happens outside the lock.
  private void fail(RuntimeException why) {
    List<CompletableFuture<?>> replies;
    synchronized (this) {
      replies = waiting.stream().filter(reply -> !reply.isDone()).toList();
    }
    replies.forEach(reply -> reply.completeExceptionally(why));
  }

  /// Ends a call that the other node has ended already. Returns false if it was over before.
  synchronized boolean forget() {
    timer.cancel();
    boolean wasOpen = !closed;
    closed = true;
    return wasOpen;
  }

  @Override
  public void close() {
    if (forget()) {
      services.network.tell(node.address(), new ReadMessage.HangUp(number));
      fail(Allowance.cancelled());
    }
  }
}
