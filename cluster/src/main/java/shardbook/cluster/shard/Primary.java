package shardbook.cluster.shard;

import static shardbook.cluster.state.ClusterException.unavailable;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardCopy.Stage;
import shardbook.cluster.state.ShardRouting;
import shardbook.index.shard.Write;
import shardbook.index.shard.WriteResult;

/// Leads a shard for one term: puts its writes in order, and answers each once it is safe.
///
/// [Intake] prepares a batch and gives out its numbers. Then one worker persists it, while
/// [Followers] ships it; one fsync covers all that was sequenced during the last. What every
/// in-sync copy has is settled, [Indexing] indexes that, and the batch is answered. Different
/// batches are in all these stages at once.
///
/// Invariant: a batch is answered only when all that it wrote or saw is on every in-sync disk.
public final class Primary implements CopyRole {
  /// How long a primary that is moving away waits for its writes before it hands over regardless.
  private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(5);

  private final Post post;
  private final long term;
  private final Intake intake;
  private final Requests requests;
  private final Followers followers;
  private final Indexing indexing;
  private final Petition start;
  private final Petition handOver;
  private final Deque<Batch> unsettled = new ArrayDeque<>();
  private final CompletableFuture<Boolean> current = new CompletableFuture<>();

  private ShardCopy self;
  private boolean leading;
  private boolean persisting;
  private long persisted = -1;
  private boolean searchable;
  private boolean drainOverdue;

  Primary(Post post, ShardRouting routing, ShardCopy self, long schemaVersion) {
    this.post = post;
    this.term = routing.primaryTerm();
    this.self = self;
    intake = new Intake(post, term);
    requests = new Requests(post, intake);
    followers = new Followers(post, term, this::resign);
    indexing = new Indexing(post);
    start = new Petition(post);
    handOver = new Petition(post);
    post.afterEachEvent(this::advance);
    follow(routing, self, schemaVersion);
    post.event(() -> post.write(() -> claimTerm(routing.isNew()), this::takeOver));
  }

  long term() {
    return term;
  }

  /// Makes the writes, as if one by one, and passes on their results. It fails with `STALE_PRIMARY`
  /// if none was logged; after any other failure, any of them may still take effect.
  ///
  /// @param timeout how long to wait for a copy that does not answer and is not dropped
  /// @param then the rest of the request, for which a primary that is moving away will wait too
  public <T> CompletableFuture<T> write(
      List<Write> writes,
      Duration timeout,
      Function<List<WriteResult>, CompletableFuture<T>> then) {
    List<Batch> batches = Batch.cut(writes);
    CompletableFuture<T> answer =
        post.serve(() -> {
          // Until a new shard has started, the master may start it afresh elsewhere.
          if (self.stage() != Stage.STARTED) {
            throw post.refusal(self.stage() == Stage.LEAVING ? "is moving" : "is still opening");
          }
          CompletableFuture<T> reply = Batch.results(batches).thenCompose(then);
          requests.add(batches, timeout, reply);
          return reply;
        });
    // A request that fails leaves batches that are never answered.
    var _ = answer.whenComplete((_, _) -> batches.forEach(batch -> batch.writes.close()));
    return answer;
  }

  /// Refreshes every copy, so that each shows all that has been acknowledged.
  public CompletableFuture<Boolean> refresh() {
    return current.thenCompose(_ -> post.serve(() -> show(indexing.indexed(), /* now= */ true)));
  }

  /// Completes when every copy's searches show a settled operation, with whether so many were
  /// waiting that a refresh was forced.
  public CompletableFuture<Boolean> whenSearchable(long seqNo) {
    return post.serve(() -> show(seqNo, /* now= */ false));
  }

  private CompletableFuture<Boolean> show(long seqNo, boolean now) {
    return indexing
        .whenSearchable(seqNo, now)
        .thenCombine(followers.whenSearchable(seqNo, now), (forced, _) -> forced);
  }

  @Override
  public CompletableFuture<Boolean> whenCurrent() {
    return current.copy();
  }

  CompletableFuture<byte[]> fetch(Message.Fetch piece) {
    return post.serve(() -> followers.fetch(piece));
  }

  /// Takes a committed state in which this copy is the primary of this term.
  void follow(ShardRouting routing, ShardCopy copy, long schemaVersion) {
    post.event(() -> {
      if (copy.stage() == Stage.LEAVING && (self.stage() != Stage.LEAVING || !leading)) {
        drainOverdue = false;
        post.after(DRAIN_PATIENCE, () -> drainOverdue = true);
      }
      self = copy;
      followers.follow(routing, schemaVersion);
    });
  }

  /// R5: to lead a term again, with part of its log lost, could give out a number twice.
  private boolean claimTerm(boolean newShard) {
    if (term <= post.log.term() && !newShard) {
      return false;
    }
    post.log.storeTerm(term);
    return true;
  }

  /// The operations that this copy inherits may have been acknowledged, so they must all settle.
  private void takeOver(boolean claimed) {
    if (!claimed) {
      resign();
      return;
    }
    leading = true;
    markTerm();
    post.when(indexing.whenIndexed(post.log.lastSeqNo()), _ -> caughtUp(), post::fail);
  }

  /// R4: other copies may have operations that this one lacks. A no-op in this term takes the
  /// number of the first, and so makes them cut their logs. With no other copy it can wait.
  private void markTerm() {
    if (term > 1 && !followers.isEmpty() && post.log.termAt(post.log.lastSeqNo()) != term) {
      post.log.appendNoOp(term);
    }
  }

  private void caughtUp() {
    current.complete(true);
    if (self.stage() == Stage.OPENING) {
      var refreshed = indexing.whenSearchable(indexing.indexed(), /* now= */ true);
      post.when(refreshed, _ -> searchable = true, post::fail);
    }
  }

  /// Moves everything that can move.
  private void advance() {
    if (leading) {
      markTerm();
      intake.sequence(this::awaitCopies);
      persist();
      settle();
      followers.ship(indexing.checkpoint());
      indexing.advance();
      answer();
      intake.prepare(indexing.indexed() >= post.log.lastSeqNo());
      requests.setStalled(followers.isStalled());
      report();
    }
  }

  private void awaitCopies(Batch batch) {
    batch.round = followers.beginRound();
    unsettled.addLast(batch);
  }

  private void persist() {
    if (!persisting && persisted < post.log.lastSeqNo()) {
      persisting = true;
      post.write(
          post.shard::persist,
          seqNo -> {
            persisting = false;
            persisted = seqNo;
          });
    }
  }

  /// R2: the checkpoint is what this copy and every other in-sync copy have made safe.
  private void settle() {
    followers.review(indexing.checkpoint());
    indexing.settle(Math.min(persisted, followers.ceiling()));
  }

  private void answer() {
    while (!unsettled.isEmpty() && isSafe(unsettled.getFirst())) {
      Batch batch = unsettled.removeFirst();
      intake.release(batch);
      batch.reply.complete(batch.writes.results());
    }
  }

  /// R7: a conflict or a no-op rests on the operations that it saw, and on their being the latest.
  /// They are, if every copy has confirmed since then that this is still its primary.
  private boolean isSafe(Batch batch) {
    return batch.writes.awaitedSeqNo() <= indexing.indexed()
        && batch.round <= followers.confirmedRound();
  }

  private void report() {
    if (self.stage() == Stage.OPENING && searchable) {
      start.make(new Change.CopyStarted(post.id, self.allocationId(), term));
    }
    // R10: draining only spares clients an error. The change of term is what makes the move safe.
    if (self.stage() == Stage.LEAVING && (requests.isEmpty() || drainOverdue)) {
      handOver.make(new Change.HandOver(post.id, term));
    }
  }

  /// A later term has begun. The state that says who leads it is on its way.
  private void resign() {
    var _ = stop(unavailable(post.id, "has a new primary"));
  }

  @Override
  public CompletableFuture<?> stop(ClusterException why) {
    return post.stop(
        why,
        () -> {
          requests.failAll(why);
          current.completeExceptionally(why);
          followers.close();
        });
  }
}
