package shardbook.cluster.write;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.net.Peer;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterException.Kind;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.write.Forward.Written;
import shardbook.index.settings.Units;
import shardbook.index.shard.Condition;
import shardbook.index.shard.Write;

/// The part of a bulk that goes to one shard. It waits for a primary and enough copies, and follows
/// the primary through a failover or a move until its time is up. One attempt runs at a time.
///
/// Invariant (rule R11): a write takes effect at most once. It is sent again only if it is known
/// not to have been logged, or if its id was made for it, so that the primary can tell.
final class ShardWrites {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  private record Item(int placeInBulk, Write write) {}

  private final LocalShards shards;
  private final Courier courier;
  private final Clock clock;
  private final ShardId id;
  private final WriteOptions options;
  private final WriteReply[] replies;
  private final long startNanos;
  private final CompletableFuture<Written> outcome = new CompletableFuture<>();
  private final List<Item> items = new ArrayList<>();
  private Duration pause = FIRST_PAUSE;
  private long number;

  /// Whether an attempt has failed that may have taken effect.
  private boolean inDoubt;

  /// @param replies those of the whole bulk, to be filled in
  ShardWrites(
      LocalShards shards,
      Courier courier,
      Clock clock,
      ShardId id,
      WriteOptions options,
      WriteReply[] replies) {
    this.shards = shards;
    this.courier = courier;
    this.clock = clock;
    this.id = id;
    this.options = options;
    this.replies = replies;
    this.startNanos = clock.nanos();
  }

  void add(int placeInBulk, Write write) {
    items.add(new Item(placeInBulk, write));
  }

  /// Completes, with the last attempt's outcome, when each write's reply is in its place.
  CompletableFuture<Written> send() {
    attempt();
    return outcome;
  }

  private void attempt() {
    then(
        Futures.attempt(() -> shards.await(() -> census().requireHope().isEnough(), timeLeft())),
        this::forward);
  }

  private void then(CompletableFuture<Boolean> wait, Runnable next) {
    var _ =
        wait.thenRun(next)
            .exceptionally(error -> {
              fail(Futures.cause(error));
              return null;
            });
  }

  private void forward() {
    Census census = census();
    if (!census.isEnough()) {
      retry(timedOut(census.shortage()));
      return;
    }
    Peer primary = requireNonNull(census.routing().primary()).node();
    number = inDoubt ? number : courier.newNumber();
    var forward =
        new Forward(
            id,
            census.routing().primaryTerm(),
            primary.runId(),
            number,
            courier.oldestAwaited(),
            inDoubt,
            items.stream().map(Item::write).toList(),
            new WriteOptions(options.refresh(), options.copies(), timeLeft()));
    var _ =
        courier
            .send(primary, forward)
            .thenAccept(this::succeed)
            .exceptionally(error -> {
              recover(shards.explain(id, error));
              return null;
            });
  }

  private void recover(Throwable error) {
    if (NetworkException.notSent(error) || Kind.STALE_PRIMARY.describes(error)) {
      retry(timedOut(error.getMessage() + "."));
    } else if (mayPass(error)) {
      Throwable why = error instanceof NetworkException ? unknown(error) : error;
      boolean hadWrites = !items.isEmpty();
      keepRepeatable(why);
      if (hadWrites && items.isEmpty()) {
        fail(why);
      } else {
        retry(why);
      }
    } else {
      fail(error);
    }
  }

  /// Whether the fault was that of a node or a copy, which another may not have.
  private static boolean mayPass(Throwable error) {
    return error instanceof NetworkException
        || Kind.SHARD_UNAVAILABLE.describes(error)
        || Kind.TOO_FEW_COPIES.describes(error)
        || Kind.NO_MASTER.describes(error)
        || Kind.NODE_CLOSED.describes(error);
  }

  /// Fails the writes that must not be made twice, and marks the others as resent.
  private void keepRepeatable(Throwable why) {
    inDoubt = true;
    List<Item> sent = List.copyOf(items);
    items.clear();
    for (Item item : sent) {
      if (item.write()
              instanceof Write.Index(String doc, String routing, byte[] source, Condition condition)
          && (condition instanceof Condition.NewId || condition instanceof Condition.ResentId)) {
        items.add(
            new Item(
                item.placeInBulk(),
                new Write.Index(doc, routing, source, new Condition.ResentId())));
      } else {
        replies[item.placeInBulk()] = new WriteReply.Failed(id.index(), why);
      }
    }
  }

  /// Tries again with the next state, or after a pause: the other node may be the one that lags.
  private void retry(Throwable ifTimeIsUp) {
    if (timeLeft().isZero()) {
      fail(ifTimeIsUp);
      return;
    }
    ClusterState seen = shards.state();
    Duration wait = shorter(pause, timeLeft());
    pause = shorter(pause.multipliedBy(2), LONGEST_PAUSE);
    then(shards.await(() -> shards.state().version() != seen.version(), wait), this::attempt);
  }

  private void succeed(Written written) {
    for (int i = 0; i < items.size(); i++) {
      replies[items.get(i).placeInBulk()] =
          new WriteReply.Answered(
              id, written.results().get(i), written.copies(), written.forcedRefresh());
    }
    outcome.complete(written);
  }

  /// After a doubt, a refusal such as a 429 would wrongly tell the client that nothing was written.
  private void fail(Throwable error) {
    boolean misleads = inDoubt && !mayPass(error) && !Kind.INDEX_NOT_FOUND.describes(error);
    var failed = new WriteReply.Failed(id.index(), misleads ? unknown(error) : error);
    items.forEach(item -> replies[item.placeInBulk()] = failed);
    outcome.completeExceptionally(failed.cause());
  }

  private Census census() {
    return Census.of(shards.state(), id, options.copies());
  }

  private Duration timeLeft() {
    Duration left = options.timeout().minusNanos(clock.nanos() - startNanos);
    return left.isNegative() ? Duration.ZERO : left;
  }

  private ClusterException timedOut(String why) {
    String text = "%s Timeout: [%s]".formatted(why, Units.formatTime(options.timeout()));
    return new ClusterException(Kind.TOO_FEW_COPIES, text, id);
  }

  private ClusterException unknown(Throwable cause) {
    return ClusterException.unavailable(
        id, "may or may not have made the write: " + cause.getMessage());
  }

  private static Duration shorter(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }
}
