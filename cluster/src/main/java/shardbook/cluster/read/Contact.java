package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.shard.ShardFailure;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;
import shardbook.query.Statistics;

/// One shard of one request, as the coordinator sees it. It puts questions to a copy, and if that
/// copy fails, to the next.
///
/// Invariant: all its answers come from one snapshot. Another copy has other document numbers and
/// perhaps other documents, so if one is lost after it has answered, the request starts again.
final class Contact implements AutoCloseable {
  /// The copy that gave the earlier answers is lost, and there is another.
  static final class StartAgain extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartAgain() {
      super("a copy was lost in the middle of a search", null, false, false);
    }
  }

  private record Chosen(Peer node, Line line) {}

  private final SearchServices services;
  private final Copies copies;
  private final Allowance limit;
  private final Trace trace;
  private volatile Errand errand;
  private volatile boolean answered;
  private @Nullable Chosen chosen;
  private boolean closed;

  Contact(SearchServices services, Errand errand, Copies copies, Allowance limit, Trace trace) {
    this.services = services;
    this.errand = errand;
    this.copies = copies;
    this.limit = limit;
    this.trace = trace;
  }

  ShardId id() {
    return errand.shard();
  }

  int place() {
    return errand.place().overall();
  }

  /// The node that is being asked, if any is.
  synchronized @Nullable Peer node() {
    return chosen == null ? null : chosen.node();
  }

  /// Whether the next question is sure to stay on this node, unless the copy here fails.
  boolean isHere() {
    Peer node = node();
    return services.self().equals(node != null ? node : copies.untried());
  }

  /// Makes every later question score by these in place of the shard's own.
  void scoreBy(Statistics summed) {
    errand = errand.scoringBy(summed);
  }

  @SuppressWarnings("unchecked") // A visit answers each question with its own kind of finding.
  <A extends Finding> CompletableFuture<A> ask(String phase, Question<A> question) {
    return Futures.attempt(
            () -> {
              Chosen copy = choose();
              return trace.time(phase, id(), copy.node(), () -> copy.line().ask(errand, question));
            })
        .thenApply(finding -> {
          answered = true;
          return (A) finding;
        })
        .exceptionallyCompose(error -> fallBack(phase, question, Futures.cause(error)));
  }

  private synchronized Chosen choose() {
    if (closed) {
      throw Allowance.cancelled();
    }
    if (chosen == null) {
      Peer node = copies.next();
      chosen = new Chosen(node, lineTo(node));
    }
    return chosen;
  }

  private Line lineTo(Peer node) {
    if (node.equals(services.self())) {
      return new Visit(services, errand, limit);
    }
    return new RemoteVisit(
        new Call(services, node, () -> copies.isLastHope(node), limit.gone()), limit);
  }

  private <A extends Finding> CompletableFuture<A> fallBack(
      String phase, Question<A> question, Throwable error) {
    Peer node = node();
    if (node == null || !mayGoBetterElsewhere(error)) {
      return failedFuture(error);
    }
    return copies
        .replace(node, error, services.shards)
        .thenComposeAsync(
            another -> {
              if (!another || answered) {
                return failedFuture(another ? new StartAgain() : error);
              }
              leave(false);
              return ask(phase, question);
            },
            limit.threads());
  }

  /// A bad request is bad on every copy, and none can give back time or the caller's memory.
  private boolean mayGoBetterElsewhere(Throwable error) {
    return !(error instanceof IllegalArgumentException
        || error instanceof Allowance.NoRoom
        || ClusterException.Kind.TIMED_OUT.describes(error)
        || limit.searching().isExpired());
  }

  ShardFailure failure(Throwable error) {
    return new ShardFailure(id(), error);
  }

  private void leave(boolean forGood) {
    Chosen left;
    synchronized (this) {
      left = chosen;
      chosen = null;
      closed |= forGood;
    }
    if (left != null) {
      left.line().close();
    }
  }

  @Override
  public void close() {
    leave(true);
  }
}
