package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.shard.CopyStatus;
import shardbook.cluster.shard.LocalShards;
import shardbook.query.Deadline;

/// One request's stay at a copy on this node. A hit is a document number, which a refresh or a
/// merge would give to another document, so the snapshot that is pinned for the first question
/// serves them all. It outlasts the copy, if that is moved to another node meanwhile.
final class Visit implements Line {
  /// After this, a node that is cut off from the master answers by the state that it has.
  private static final Duration STATE_PATIENCE = Duration.ofSeconds(1);

  private final SearchServices services;
  private final Allowance limit;
  private final CompletableFuture<?> ready;
  private SearchContext.@Nullable Held pinned;
  private @Nullable Lease lease;
  private boolean closed;

  Visit(SearchServices services, Errand errand, Allowance limit) {
    this.services = services;
    this.limit = limit;
    LocalShards shards = services.shards;
    ContextUse context = errand.context();
    if (context == null) {
      ready =
          shards
              .await(() -> shards.state().version() >= errand.stateVersion(), STATE_PATIENCE)
              .thenCompose(_ -> shards.whenOpen(List.of(errand.home())));
    } else {
      // Entered at once, so that the context does not expire while the question is in a queue.
      lease = services.contexts.enter(context);
      ready = completedFuture(true);
    }
  }

  @Override
  public CompletableFuture<Finding> ask(Errand errand, Question<?> question) {
    Environment environment = services.environment;
    return ask(errand, question, Runnable::run, environment.briefly(environment.reads()));
  }

  /// @param briefly runs the work that is too short to wait in a queue for
  /// @param oneGet runs the get of one document
  CompletableFuture<Finding> ask(
      Errand errand, Question<?> question, Executor briefly, Executor oneGet) {
    CompletableFuture<?> able =
        question instanceof Question.Get get && get.seesEveryWrite()
            ? ready.thenCompose(_ -> ShardGets.whenAble(services.shards, errand.home()))
            : ready;
    Executor threads =
        switch (question) {
          case Question.Fetch _, Question.Keep _ -> briefly;
          case Question.Get get when get.refresh() -> services.environment.maintenance();
          // One that has to wait would run on the thread that applies the cluster state.
          case Question.Get get when get.ids().size() == 1 && able.isDone() -> oneGet;
          default -> services.environment.reads();
        };
    return able.thenApplyAsync(_ -> answerOrExplain(errand, question), threads);
  }

  private Finding answerOrExplain(Errand errand, Question<?> question) {
    try {
      return answer(errand, question);
    } catch (Deadline.Expired _) {
      throw Allowance.exceeded(errand.shard());
    } catch (RuntimeException | InternalError e) {
      if (services.shards.status(errand.home()) instanceof CopyStatus.Active copy) {
        copy.shard().readFailed(e);
      }
      throw new CompletionException(services.shards.explain(errand.home(), e));
    }
  }

  private Finding answer(Errand errand, Question<?> question) {
    return switch (question) {
      case Question.Gather(var queries) -> search(errand, shard -> shard.gather(queries));
      case Question.Rank rank -> search(errand, shard -> shard.rank(rank));
      case Question.Fetch fetch -> search(errand, shard -> shard.fetch(fetch));
      case Question.Spell(var byName) -> search(errand, shard -> shard.suggest(byName));
      case Question.Explain explain -> search(errand, shard -> shard.explain(explain));
      case Question.Keep(var context) -> keep(errand, context);
      case Question.Get get -> ShardGets.read(services.shards.active(errand.home()), get, limit);
    };
  }

  /// Every question has a pin of its own, since the request may end without waiting for it.
  private Finding search(Errand errand, Function<ShardSearch, Finding> work) {
    try (SearchContext.Held held = pin(errand)) {
      held.snapshot().ensureIntact();
      try {
        return work.apply(new ShardSearch(services, errand, held.snapshot(), held.filter(), limit));
      } finally {
        // Damage that came meanwhile may be behind the answer, or the error.
        held.snapshot().ensureIntact();
      }
    }
  }

  private synchronized Finding keep(Errand errand, ContextUse context) {
    try (SearchContext.Held held = pin(errand)) {
      if (lease == null) {
        lease = services.contexts.keep(context, errand.shard(), held);
      }
      return new Finding.Kept();
    }
  }

  private synchronized SearchContext.Held pin(Errand errand) {
    if (closed) {
      throw Allowance.cancelled();
    }
    if (pinned == null) {
      pinned =
          lease != null
              ? lease.context().retain(errand.shard())
              : new SearchContext.Held(
                  services.shards.active(errand.home()).shard().snapshot(), errand.filter());
    }
    return pinned.retain();
  }

  @Override
  public synchronized void close() {
    if (pinned != null) {
      pinned.close();
    }
    if (lease != null && !closed) {
      services.contexts.leave(lease);
    }
    closed = true;
  }
}
