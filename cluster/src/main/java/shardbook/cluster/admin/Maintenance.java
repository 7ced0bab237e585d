package shardbook.cluster.admin;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Replies;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.Request;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.shard.Recovery;
import shardbook.cluster.shard.ShardCounts;
import shardbook.cluster.shard.ShardFailure;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.cluster.write.Writes;
import shardbook.index.shard.SegmentInfo;
import shardbook.index.shard.ShardStats;

/// Requests that go to every active copy of some indices. A copy that fails is reported, and does
/// not stop the others.
public final class Maintenance {
  private static final Duration LONG_JOB = Duration.ofDays(1);

  /// What one copy had to say.
  public record Answer<T>(ShardId shard, ShardCopy copy, T value) {}

  /// What the copies that could be reached said.
  ///
  /// @param copies in order of index and shard, the primary first
  public record Answers<T>(
      List<IndexMetadata> indices, ShardCounts shards, List<Answer<T>> copies) {
    public List<Answer<T>> of(IndexMetadata index) {
      return copies.stream().filter(each -> each.shard().uuid().equals(index.uuid())).toList();
    }
  }

  private record Addressee(ShardId shard, ShardCopy copy) {}

  private final Broadcast broadcast;
  private final LocalShards shards;
  private final Writes writes;

  public Maintenance(
      Environment environment,
      Network network,
      Broadcast broadcast,
      LocalShards shards,
      Writes writes) {
    this.broadcast = broadcast;
    this.shards = shards;
    this.writes = writes;
    new Chores(environment, shards).listen(network);
  }

  /// Goes by way of each primary: a replica may not yet know that its last writes are settled, and
  /// would leave them out (R7).
  public CompletableFuture<ShardCounts> refresh(IndexSelector selector) {
    return Futures.attempt(() -> {
      List<IndexMetadata> indices = shards.state().selectOpen(selector);
      return Replies.gather(IndexMetadata.shardsOf(indices), writes::refresh)
          .thenApply(replies -> {
            var failures = new ArrayList<ShardFailure>();
            replies.failures().forEach((id, why) -> failures.add(new ShardFailure(id, why)));
            replies.answers().values().forEach(counts -> failures.addAll(counts.failures()));
            int done = replies.answers().values().stream().mapToInt(ShardCounts::successful).sum();
            return counts(indices, done, failures);
          });
    });
  }

  public CompletableFuture<ShardCounts> flush(IndexSelector indices) {
    return order(indices, Chores.Flush::new);
  }

  /// Merges each copy down to `maxSegments`, or with 0, as far as its policy wants.
  public CompletableFuture<ShardCounts> forceMerge(IndexSelector indices, int maxSegments) {
    return order(indices, id -> new Chores.Merge(id, maxSegments));
  }

  public CompletableFuture<ShardCounts> expungeDeletes(IndexSelector indices) {
    return order(indices, Chores.Expunge::new);
  }

  public CompletableFuture<Answers<ShardStats>> stats(IndexSelector indices) {
    return askCopies(
        state -> state.select(indices), Chores.AskStats::new, Broadcast.USUAL_PATIENCE);
  }

  public CompletableFuture<Answers<List<SegmentInfo>>> segments(IndexSelector indices) {
    return askCopies(
        state -> state.selectOpen(indices), Chores.AskSegments::new, Broadcast.USUAL_PATIENCE);
  }

  /// How each running copy came by its data, or how far it has got.
  public CompletableFuture<List<Recovery>> recoveries(IndexSelector selector) {
    return Futures.attempt(() -> {
      ClusterState state = shards.state();
      var wanted = new HashSet<>(IndexMetadata.shardsOf(state.select(selector)));
      return broadcast
          .askNodes(state.members().dataNodes(), new Chores.AskRecoveries())
          .thenApply(replies ->
              replies.answers().values().stream()
                  .flatMap(List::stream)
                  .filter(each -> wanted.contains(each.shard()))
                  .toList());
    });
  }

  private CompletableFuture<ShardCounts> order(
      IndexSelector indices, Function<ShardId, Request<Boolean>> job) {
    return askCopies(state -> state.selectOpen(indices), job, LONG_JOB).thenApply(Answers::shards);
  }

  private <T> CompletableFuture<Answers<T>> askCopies(
      Function<ClusterState, List<IndexMetadata>> selection,
      Function<ShardId, Request<T>> question,
      Duration patience) {
    return Futures.attempt(() -> {
      List<IndexMetadata> indices = selection.apply(shards.state());
      var addressees = new ArrayList<Addressee>();
      var failures = new ArrayList<ShardFailure>();
      for (IndexMetadata index : indices) {
        for (ShardId id : index.shardIds()) {
          ShardRouting routing = index.routing(id.number());
          routing.active().forEach(copy -> addressees.add(new Addressee(id, copy)));
          if (routing.primary() == null) {
            failures.add(new ShardFailure(id, ClusterException.unavailable(id, "has no primary")));
          }
        }
      }
      return Replies.gather(
              addressees,
              to -> broadcast.ask(to.copy().node(), question.apply(to.shard()), patience))
          .thenApply(replies -> answers(indices, replies, failures));
    });
  }

  private static <T> Answers<T> answers(
      List<IndexMetadata> indices, Replies<Addressee, T> replies, List<ShardFailure> failures) {
    var answers = new ArrayList<Answer<T>>();
    replies
        .answers()
        .forEach((to, value) -> answers.add(new Answer<>(to.shard(), to.copy(), value)));
    replies.failures().forEach((to, why) -> failures.add(new ShardFailure(to.shard(), why)));
    return new Answers<>(indices, counts(indices, answers.size(), failures), answers);
  }

  /// For a moment at the end of a move, a shard has one copy more than it asks for.
  private static ShardCounts counts(
      List<IndexMetadata> indices, int done, List<ShardFailure> failures) {
    int wanted = indices.stream().mapToInt(index -> index.shards() * index.copies()).sum();
    return new ShardCounts(Math.max(wanted, done + failures.size()), done, failures);
  }
}
