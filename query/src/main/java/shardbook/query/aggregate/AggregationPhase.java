package shardbook.query.aggregate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import shardbook.query.Aggregate;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;
import shardbook.query.Bucketing;
import shardbook.query.Deadline;
import shardbook.query.Evaluator;
import shardbook.query.Query;
import shardbook.query.SearchRequest;
import shardbook.query.Total;
import shardbook.query.plan.QueryContext;
import shardbook.query.rank.Collector;
import shardbook.segment.LiveSegment;

/// Runs the aggregations of a search on one shard.
///
/// They go through the matches on their own, after the hits have been found. Ranking may then still
/// skip most documents, and aggregating need score none.
public final class AggregationPhase implements Collector {
  /// How long after the deadline a shard may take to write down what it has found.
  private static final Duration GRACE = Duration.ofMillis(20);

  private final Workplace place;
  private final Map<String, Aggregator> byName = new HashMap<>(4);
  private final List<Aggregator> overMatches = new ArrayList<>();
  private final List<Aggregator> overEverything = new ArrayList<>();

  private AggregationPhase(Workplace place) {
    this.place = place;
    place
        .request
        .byName()
        .forEach((name, aggregation) -> {
          Aggregator aggregator = place.make(aggregation, 1);
          boolean global = aggregation instanceof Aggregation.Buckets(Bucketing.Global _, _);
          (global ? overEverything : overMatches).add(aggregator);
          byName.put(name, aggregator);
        });
  }

  /// A shard's answers. Once the deadline has passed, they cover some of the matches or are none.
  ///
  /// @param shard the place of this shard among those of the search
  /// @param total how many matches the hits came from, as a guide to how much work there will be
  /// @param matches feeds a collector all the matches
  public static Aggregates run(
      SearchRequest request,
      QueryContext context,
      List<LiveSegment> segments,
      int shard,
      Total total,
      Rescoring rescoring,
      Consumer<Collector> matches) {
    long expected = total.exact() ? total.value() : Workplace.docCount(segments);
    try (var memory = new Memory(request.aggregations().shards())) {
      var place =
          new Workplace(
              request.aggregations(), context, segments, shard, memory, rescoring, expected);
      var phase = new AggregationPhase(place);
      phase.gather(request, matches);
      Aggregates answers = phase.answers();
      // They now wait for the other shards, on the request's account. That counts a part by about
      // what it takes once written.
      context.memory().accept(memory.answerBytes() / 3);
      return answers;
    } catch (Deadline.Expired _) {
      return Aggregates.NONE;
    }
  }

  private void gather(SearchRequest request, Consumer<Collector> matches) {
    boolean shortcuts = request.evaluator() == Evaluator.PRUNED;
    try {
      if (shortcuts && matchesEverything(request)) {
        overEverything.addAll(overMatches);
      } else if (!overMatches.isEmpty()) {
        matches.accept(this);
      }
      if (!overEverything.isEmpty()) {
        place.feedEverything(overEverything, shortcuts);
      }
    } catch (Deadline.Expired e) {
      // What has been counted so far is the answer, unless some of it should not have been.
      if (place.holdsDeleted) {
        throw e;
      }
    }
  }

  private boolean matchesEverything(SearchRequest request) {
    return request.query().equals(Query.matchAll())
        && request.slice() == null
        && request.minScore() == null
        && request.terminateAfter() == 0
        && !place.needsScores;
  }

  private Aggregates answers() {
    place.deadline = place.deadline.extendedBy(GRACE);
    Map<String, Aggregate> answers = HashMap.newHashMap(byName.size());
    byName.forEach((name, aggregator) -> answers.put(name, aggregator.answer(0)));
    return new Aggregates(answers);
  }

  @Override
  public boolean needsScores() {
    return place.needsScores;
  }

  @Override
  public void enter(int index, LiveSegment segment, int base) {
    overMatches.forEach(aggregator -> aggregator.enter(index));
  }

  @Override
  public void collect(int[] docs, int n, double[] scores) {
    place.scores = scores;
    place.feed(overMatches, docs, n);
  }
}
