package shardbook.cluster.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.read.Finding.Ranked;
import shardbook.cluster.read.Rounds.Answer;
import shardbook.query.Aggregates;
import shardbook.query.Aggregations;
import shardbook.query.Fetched;
import shardbook.query.SearchRequest;
import shardbook.query.aggregate.HitLoader;
import shardbook.query.aggregate.Merger;

/// The coordinator's part in aggregations: merge, ask again while some `terms` is in doubt, and
/// then fetch the top hits. Every round sees the same snapshots, so each knows more than the last.
record AggregationRounds(Rounds rounds, SearchRequest request) {
  /// The reply, with the aggregations that come of the shards' first answers.
  CompletableFuture<SearchReply> addTo(SearchReply reply, List<Answer<Ranked>> answers) {
    if (request.aggregations().isEmpty() || reply.shards().total() == 0) {
      return completedFuture(reply);
    }
    return settle(request.aggregations(), answers)
        .thenCompose(this::loadTopHits)
        .thenApply(loaded -> reply.withAggregations(loaded, rounds.counts(), rounds.timedOut()));
  }

  private CompletableFuture<Aggregates> settle(Aggregations asked, List<Answer<Ranked>> answers) {
    List<Aggregates> parts = answers.stream().map(a -> a.value().hits().aggregations()).toList();
    Merger.Merged merged = Merger.merge(asked, parts, rounds.deadline());
    if (merged.timedOut()) {
      rounds.ranOutOfTime("aggregate", answers.getFirst().shard());
    }
    Aggregations again = merged.again();
    if (again == null || rounds.timedOut()) {
      return completedFuture(merged.aggregates());
    }
    var rank = new Question.Rank(request.aggregating(again), false);
    return rounds
        .ask("aggregate", rounds.healthy(), _ -> rank)
        .thenCompose(more -> {
          more.stream()
              .filter(answer -> answer.value().hits().timedOut())
              .forEach(answer -> rounds.ranOutOfTime("aggregate", answer.shard()));
          // The round before saw every match, and its answer states its own doubt.
          return rounds.timedOut() ? completedFuture(merged.aggregates()) : settle(again, more);
        });
  }

  private CompletableFuture<Aggregates> loadTopHits(Aggregates merged) {
    var loader = new HitLoader(merged, rounds.fetchDeadline());
    List<HitLoader.Order> orders = loader.orders();
    if (loader.timedOut()) {
      rounds.ranOutOfTime("fetch", rounds.shard(orders.getFirst().shard()));
    }
    return Futures.results(orders.stream().map(this::fetch).toList())
        .thenApply(fetched -> {
          for (int i = 0; i < orders.size(); i++) {
            loader.deliver(orders.get(i), fetched.get(i));
          }
          return loader.finish();
        });
  }

  private CompletableFuture<List<Fetched>> fetch(HitLoader.Order order) {
    Contact shard = rounds.shard(order.shard());
    var fetch = new Question.Fetch(request.forTopHits(order.options()), order.hits());
    return rounds
        .ask("fetch", rounds.hasFailed(shard) ? List.of() : List.of(shard), _ -> fetch)
        .thenApply(answers -> {
          List<Fetched> fetched =
              answers.isEmpty() ? List.of() : answers.getFirst().value().documents();
          if (fetched.size() < order.hits().size() && !rounds.hasFailed(shard)) {
            rounds.ranOutOfTime("fetch", shard);
          }
          return fetched;
        });
  }
}
