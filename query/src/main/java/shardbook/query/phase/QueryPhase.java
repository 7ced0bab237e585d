package shardbook.query.phase;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.IndexSettings;
import shardbook.index.shard.Snapshot;
import shardbook.query.Aggregates;
import shardbook.query.Collapse;
import shardbook.query.Deadline;
import shardbook.query.Hit;
import shardbook.query.Query;
import shardbook.query.QueryException;
import shardbook.query.Rescore;
import shardbook.query.SearchRequest;
import shardbook.query.ShardHits;
import shardbook.query.Slice;
import shardbook.query.Total;
import shardbook.query.aggregate.AggregationPhase;
import shardbook.query.aggregate.Rescoring;
import shardbook.query.fetch.FetchPhase;
import shardbook.query.plan.QueryContext;
import shardbook.query.rank.Collector;
import shardbook.query.rank.Grouping;
import shardbook.query.rank.Matches;
import shardbook.query.rank.SortedHits;
import shardbook.query.rank.TopHits;
import shardbook.segment.LiveSegment;

/// The first half of a search, on one shard: which are its best `from + size` hits?
///
/// No document is loaded. A hit is named by its number in the snapshot, counting through the
/// segments in order. That is the order in which the documents were written, and it breaks ties.
///
/// Each step writes what it finds into the fields of this class as it goes. When the deadline
/// unwinds a step, the answer is whatever they hold.
public final class QueryPhase {
  /// Past the deadline the count of groups is too low anyway, and merging more would only be late.
  private static final int MOST_LATE_GROUPS = 10_000;

  private static final Duration NARROWING_GRACE = Duration.ofMillis(8);

  private final SearchRequest request;
  private final QueryContext context;
  private final List<LiveSegment> segments;
  private final Query query;

  /// The segments, less the documents that the request rules out. See [Narrowing].
  private List<LiveSegment> searched;

  /// What even a global aggregation is kept to.
  private List<LiveSegment> visible;

  /// The query's matches with scores and without. Planning can be dear, so each is done once.
  private final Map<Boolean, Matches> planned = new HashMap<>(4);

  private List<Hit> hits = List.of();
  private Aggregates aggregates = Aggregates.NONE;
  private long counted;
  private long scored;
  private float maxScore = Float.NaN;
  private boolean terminatedEarly;
  private boolean timedOut;
  private final List<@Nullable Object> groups = new ArrayList<>();

  private QueryPhase(SearchRequest request, QueryContext context, List<LiveSegment> segments) {
    this.request = request;
    this.context = context;
    this.segments = segments;
    this.visible = segments;
    this.searched = segments;
    this.query = request.queryIn(context.indexName());
  }

  /// Searches a snapshot.
  ///
  /// @param shard the place of this shard among all those of the search
  public static ShardHits run(
      QueryContext context, Snapshot snapshot, int shard, SearchRequest request) {
    return run(context, snapshot, shard, request, _ -> {});
  }

  /// The same, and tells `scored` how many documents were scored in full to find the hits.
  public static ShardHits run(
      QueryContext context,
      Snapshot snapshot,
      int shard,
      SearchRequest request,
      LongConsumer scored) {
    var phase = new QueryPhase(request, context, snapshot.segments());
    try {
      phase.search(shard);
    } catch (Deadline.Expired _) {
      phase.timedOut = true;
    }
    scored.accept(phase.scored);
    ShardHits answer = phase.answer();
    long bytes = 0;
    for (Hit hit : answer.hits()) {
      bytes += hit.bytes();
    }
    context.memory().accept(bytes);
    return answer;
  }

  private void search(int shard) {
    // Checked first, so that a bad option is refused even where no hit is wanted.
    Ordering ordering = Ordering.isUsual(request) ? null : new Ordering(request, context, shard);
    request.rescores().forEach(this::check);
    FetchPhase.check(request.fetch(), context);
    Matches matches = narrow();
    Grouping grouping = ordering == null ? null : ordering.grouping();
    if (grouping != null && request.size() > 0) {
      grouping.checkSingleValued(matches);
    }
    Rescoring rescoring = Rescorer.of(request.rescores(), context, segments);
    findHits(matches, ordering, rescoring.window());
    Collapse collapse = request.collapse();
    if (grouping != null && collapse != null && collapse.countGroups()) {
      grouping.findGroups(matches, this::addGroup);
    }
    if (request.minScore() != null || request.terminateAfter() > 0) {
      context.deadline().check();
    }
    hits = rescoring.reorder().apply(hits);
    if (!request.aggregations().isEmpty()) {
      aggregate(shard, rescoring);
    }
  }

  private void addGroup(@Nullable Object group) {
    context.memory().accept(Hit.bytesOf(group));
    groups.add(group);
  }

  private void aggregate(int shard, Rescoring rescoring) {
    Total total = Total.of(counted, request.countTo());
    Consumer<Collector> matches = to -> matches(to.needsScores()).sweep(to);
    aggregates = AggregationPhase.run(request, context, visible, shard, total, rescoring, matches);
    context.deadline().check();
  }

  private void check(Rescore rescore) {
    if (!request.sort().isEmpty() || request.cursor() != null) {
      throw new QueryException("Cannot use [sort] option in conjunction with [rescore].");
    }
    int limit = context.schema().settings().get(IndexSettings.MAX_RESCORE_WINDOW);
    if (rescore.window() > limit) {
      throw new QueryException(
          ("Rescore window [%d] is too large. It must be less than [%d]. This prevents allocating"
                  + " massive heaps for storing the results to be rescored. This limit can be set"
                  + " by changing the [index.max_rescore_window] index level setting.")
              .formatted(rescore.window(), limit));
    }
  }

  /// Settles what is [#searched], and returns the matches there that may become hits.
  private Matches narrow() {
    Query filter = request.visible();
    if (filter != null) {
      visible = Narrowing.only(plan(filter, false));
      searched = visible;
    }
    Slice slice = request.slice();
    if (slice != null) {
      searched = Slices.narrow(searched, slice, context);
    }
    Query postFilter = request.postFilter();
    Matches matches =
        postFilter == null
            ? matches(request.isScored())
            : plan(query.where(postFilter), request.isScored());
    Float minScore = request.minScore();
    if (minScore != null) {
      matches = keep(Narrowing.scoringAtLeast(minScore, matches(true)), matches);
    }
    if (request.terminateAfter() > 0) {
      List<LiveSegment> first = Narrowing.upToMatch(request.terminateAfter(), matches);
      matches = keep(first == null ? searched : first, matches);
      terminatedEarly = first != null && !timedOut;
    }
    return matches;
  }

  /// Takes what a pass over the matches has left. It may have used up the time, and found no hits
  /// yet, so the next pass gets a little more.
  private Matches keep(List<LiveSegment> left, Matches matches) {
    searched = left;
    timedOut |= context.deadline().isExpired();
    return matches.within(left).extendedBy(NARROWING_GRACE);
  }

  private Matches matches(boolean scored) {
    return planned.computeIfAbsent(scored, _ -> plan(query, scored)).within(searched);
  }

  private Matches plan(Query part, boolean scored) {
    return new Matches(part, context, segments, scored).within(searched);
  }

  private void findHits(Matches matches, @Nullable Ordering ordering, int rescored) {
    var finder = new HitFinder(matches, request);
    int k = Math.max(request.depth(), rescored);
    if (request.size() == 0) {
      untilDeadline(finder::count);
    } else if (ordering == null) {
      var top = new TopHits(k);
      untilDeadline(() -> finder.rank(top));
      hits = top.finish();
    } else {
      SortedHits sorted = ordering.firstHits(k);
      untilDeadline(() -> finder.rank(sorted, ordering.leadsWithBestScore()));
      hits = ordering.restore(sorted.finish());
    }
    // A segment that was cut short may have given hits and no count.
    counted = Math.max(finder.counted(), hits.size());
    maxScore = finder.maxScore();
    scored = matches.scratch().scored();
  }

  private void untilDeadline(Runnable step) {
    try {
      step.run();
    } catch (Deadline.Expired _) {
      timedOut = true;
    }
  }

  private ShardHits answer() {
    if (request.sort().isEmpty()) {
      maxScore = hits.isEmpty() ? Float.NaN : hits.getFirst().score();
    }
    return new ShardHits(
        Total.of(counted, request.countTo()),
        maxScore,
        hits.size() > request.depth() ? hits.subList(0, request.depth()) : hits,
        timedOut,
        terminatedEarly,
        timedOut ? groups.stream().limit(MOST_LATE_GROUPS).toList() : groups,
        aggregates);
  }
}
