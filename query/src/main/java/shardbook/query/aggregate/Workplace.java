package shardbook.query.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import shardbook.query.Aggregation;
import shardbook.query.Aggregations;
import shardbook.query.Bucketing;
import shardbook.query.Deadline;
import shardbook.query.match.Matcher;
import shardbook.query.plan.QueryContext;
import shardbook.segment.LiveSegment;

/// What all the aggregators of one search share on one shard, and the place where they are made.
final class Workplace {
  /// About what an aggregator's batch-sized arrays come to.
  private static final int AGGREGATOR_BYTES = 24 * Matcher.BATCH;

  private static final int[] ALL_IN_BUCKET_0 = new int[Matcher.BATCH];

  final Aggregations request;
  final QueryContext context;
  final List<LiveSegment> segments;
  final int shard;
  final Memory memory;
  final Rescoring rescoring;

  /// About how many documents will come, which says what a table is worth building for.
  final long expectedDocs;

  /// The batch at the top of the tree, and its scores if an aggregator has set [#needsScores].
  final Batch matches = new Batch();

  double[] scores = {};
  boolean needsScores;

  /// Later than the search's own once the documents are in, so as to report what was found.
  Deadline deadline;

  /// Whether aggregators hold deleted documents that have yet to be taken out.
  boolean holdsDeleted;

  private int ticks;

  Workplace(
      Aggregations request,
      QueryContext context,
      List<LiveSegment> segments,
      int shard,
      Memory memory,
      Rescoring rescoring,
      long expectedDocs) {
    this.rescoring = rescoring;
    this.request = request;
    this.context = context;
    this.segments = segments;
    this.shard = shard;
    this.memory = memory;
    this.expectedDocs = expectedDocs;
    this.deadline = context.deadline();
  }

  /// Makes an aggregator whose parent will have at most `owners` buckets.
  Aggregator make(Aggregation aggregation, int owners) {
    memory.charge(AGGREGATOR_BYTES);
    return switch (aggregation) {
      case Aggregation.Metric metric -> new StatsAggregator(this, metric);
      case Aggregation.Cardinality distinct -> new CardinalityAggregator(this, distinct);
      case Aggregation.Percentiles percentiles -> new PercentilesAggregator(this, percentiles);
      case Aggregation.TopHits top -> new TopHitsAggregator(this, top);
      case Aggregation.Buckets(Bucketing bucketing, var children) ->
          switch (bucketing) {
            case Bucketing.Terms by -> new TermsAggregator(this, by, children, owners);
            case Bucketing.Histogram by -> new HistogramAggregator(this, by, children, owners);
            case Bucketing.Ranges by -> new RangeAggregator(this, by, children, owners);
            case Bucketing.Composite by -> new CompositeAggregator(this, by, children);
            case Bucketing.Filters _, Bucketing.Filter _, Bucketing.Missing _, Bucketing.Global _ ->
                new FilterAggregator(this, bucketing, children, owners);
          };
    };
  }

  /// Cuts a column's codes at edges that ascend.
  Steps steps(long[] edges) {
    return new Steps.Uneven(edges, expectedDocs, memory);
  }

  /// How many documents some segments have, deleted ones included.
  static long docCount(List<LiveSegment> segments) {
    long count = 0;
    for (LiveSegment segment : segments) {
      count += segment.segment().docCount();
    }
    return count;
  }

  /// Marks a small step of work. Every so many, the deadline is checked.
  void tick() {
    if (++ticks % 32 == 0) {
      deadline.check();
    }
  }

  /// Feeds aggregators every live document of the shard, with no query to ask.
  ///
  /// @param shortcuts whether they may take a segment all at once
  void feedEverything(List<Aggregator> aggregators, boolean shortcuts) {
    for (int index = 0; index < segments.size(); index++) {
      deadline.check();
      LiveSegment segment = segments.get(index);
      boolean whole = shortcuts && segment.deletions().count() < segment.liveDocs();
      var readers = new ArrayList<Aggregator>();
      for (Aggregator aggregator : aggregators) {
        aggregator.enter(index);
        if (!(whole && feedAtOnce(segment, aggregator))) {
          readers.add(aggregator);
        }
      }
      if (!readers.isEmpty()) {
        feedSegment(segment, readers);
      }
    }
  }

  /// All documents less the deleted ones, which are then the only ones to be read.
  private boolean feedAtOnce(LiveSegment segment, Aggregator aggregator) {
    holdsDeleted = segment.deletions().count() > 0;
    boolean taken = aggregator.collectAll();
    if (taken && holdsDeleted) {
      var deleted = new Batch();
      deleted.docs = new int[Matcher.BATCH];
      deleted.buckets = ALL_IN_BUCKET_0;
      deleted.weight = -1;
      var batches = segment.deletions().batches();
      for (int n = batches.next(deleted.docs); n > 0; n = batches.next(deleted.docs)) {
        deadline.check();
        deleted.size = n;
        aggregator.collect(deleted);
      }
    }
    holdsDeleted = false;
    return taken;
  }

  private void feedSegment(LiveSegment segment, List<Aggregator> aggregators) {
    int[] docs = new int[Matcher.BATCH];
    if (needsScores) {
      scores = new double[Matcher.BATCH];
      Arrays.fill(scores, 1);
    }
    int docCount = segment.segment().docCount();
    for (int first = 0, n; first < docCount; first += n) {
      n = Math.min(docs.length, docCount - first);
      for (int i = 0; i < n; i++) {
        docs[i] = first + i;
      }
      feed(aggregators, docs, segment.deletions().removeFrom(docs, n));
      deadline.check();
    }
  }

  /// Feeds aggregators at the top of the tree one batch.
  void feed(List<Aggregator> aggregators, int[] docs, int n) {
    matches.docs = docs;
    matches.size = n;
    matches.buckets = ALL_IN_BUCKET_0;
    for (int i = 0; i < aggregators.size() && n > 0; i++) {
      aggregators.get(i).collect(matches);
      tick();
    }
  }
}
