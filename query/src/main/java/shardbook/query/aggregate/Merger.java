package shardbook.query.aggregate;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shardbook.query.Aggregate;
import shardbook.query.Aggregate.Bucket;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;
import shardbook.query.Aggregations;
import shardbook.query.Bucketing;
import shardbook.query.Deadline;
import shardbook.query.ValueFormat;
import shardbook.query.rank.HitOrder;

/// Adds up the answers of shards, from the top of the tree down. It changes none of them.
///
/// Buckets with equal keys are one bucket, whose count is the sum of theirs and whose children are
/// merged in turn, but only if it makes the cut. A metric is sent in a form that can be added up:
/// an average as a sum and a count, distinct values as a [Sketch], percentiles as a [Digest].
public final class Merger {
  /// Longer than a shard's, since this comes after.
  private static final Duration GRACE = Duration.ofMillis(60);

  private static final ValueFormat NO_FORMAT =
      new ValueFormat(ValueFormat.Kind.UNMAPPED, null, ZoneOffset.UTC);

  /// The answers so far.
  ///
  /// @param again null if they are final. Otherwise some `terms` may be wrong, and every shard must
  ///   be asked this instead.
  /// @param timedOut whether merging was given up, so that they are empty
  public record Merged(Aggregates aggregates, @Nullable Aggregations again, boolean timedOut) {}

  final Aggregations request;
  private final Deadline deadline;
  private final Memory memory;
  private final Map<Bucketing.Terms, Set<Object>> wanted = new HashMap<>(0);
  private long bucketCount;
  private int ticks;

  private Merger(Aggregations request, Deadline deadline, Memory memory) {
    this.memory = memory;
    this.request = request;
    this.deadline = deadline;
  }

  /// Merges the answers of the shards, which come in their order. If that takes until well past the
  /// deadline, the result is as if none had answered.
  public static Merged merge(Aggregations request, List<Aggregates> shards, Deadline deadline) {
    try (var memory = new Memory(1)) {
      var merger = new Merger(request, deadline.extendedBy(GRACE), memory);
      return new Merged(merger.mergeAll(request.byName(), shards), merger.again(), false);
    } catch (Deadline.Expired _) {
      Merged nothing = merge(request, List.of(), Deadline.none());
      return new Merged(nothing.aggregates(), null, true);
    }
  }

  private @Nullable Aggregations again() {
    if (wanted.isEmpty()) {
      return null;
    }
    request.inFull().forEach(this::askAgain);
    return new Aggregations(request.byName(), request.shards(), request.maxBuckets(), wanted);
  }

  /// Notes that all the buckets of a `terms` are needed, and the children of those with these keys.
  void askAgain(Bucketing.Terms terms, Set<Object> keys) {
    wanted.computeIfAbsent(terms, _ -> new HashSet<>()).addAll(keys);
  }

  private Aggregates mergeAll(Map<String, Aggregation> level, List<Aggregates> shards) {
    Map<String, Aggregate> merged = LinkedHashMap.newLinkedHashMap(level.size());
    level.forEach((name, aggregation) -> merged.put(name, merge(aggregation, named(shards, name))));
    return new Aggregates(merged);
  }

  private Aggregate merge(Aggregation aggregation, List<Aggregate> parts) {
    tick();
    // No shard has paid for the children of the empty buckets that fill a histogram's gaps.
    memory.chargeAnswer(
        aggregation instanceof Aggregation.Percentiles many ? 96L * many.percents().size() : 96);
    return switch (aggregation) {
      case Aggregation.Metric _ -> stats(parts);
      case Aggregation.Cardinality distinct ->
          new Aggregate.Distinct(Sketch.merge(distinct, parts).count());
      case Aggregation.Percentiles percentiles -> percentiles(percentiles, parts);
      case Aggregation.TopHits top -> hits(top, parts);
      case Aggregation.Buckets buckets ->
          new BucketMerger(this, buckets.children(), parts).merge(buckets.by());
    };
  }

  /// The shards' buckets for one key.
  record Group(Object key, List<Bucket> parts) {
    long count() {
      long count = 0;
      for (int i = 0; i < parts.size(); i++) {
        count += parts.get(i).count();
      }
      return count;
    }
  }

  /// One bucket of the final answer.
  Bucket bucket(Group group, long error, Map<String, Aggregation> children) {
    tick();
    Aggregates merged =
        children.isEmpty() ? Aggregates.NONE : mergeAll(children, childrenOf(group.parts));
    return new Bucket(group.key, group.count(), error, merged);
  }

  void tick() {
    if (++ticks % 32 == 0) {
      deadline.check();
    }
  }

  /// Counts buckets of the final answer against the limit, before they are made.
  void admit(long buckets) {
    bucketCount += buckets;
    request.checkBuckets(bucketCount);
  }

  /// The answers to one child, from those of the buckets that have it.
  static List<Aggregate> children(List<Bucket> parts, String name) {
    return named(childrenOf(parts), name);
  }

  private static List<Aggregates> childrenOf(List<Bucket> parts) {
    return parts.stream().map(Bucket::children).toList();
  }

  private static List<Aggregate> named(List<Aggregates> shards, String name) {
    var parts = new ArrayList<Aggregate>(shards.size());
    for (Aggregates shard : shards) {
      Aggregate part = shard.byName().get(name);
      if (part != null) {
        parts.add(part);
      }
    }
    return parts;
  }

  static Aggregate.Stats stats(List<Aggregate> parts) {
    long count = 0;
    double sum = 0;
    double losses = 0;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    ValueFormat format = NO_FORMAT;
    for (Aggregate part : parts) {
      var stats = (Aggregate.Stats) part;
      losses += StatsAggregator.lost(sum, stats.sum());
      sum += stats.sum();
      min = Math.min(min, stats.min());
      max = Math.max(max, stats.max());
      format = count == 0 ? stats.format() : format;
      count += stats.count();
    }
    return new Aggregate.Stats(count, StatsAggregator.mended(sum, losses), min, max, format);
  }

  private static Aggregate percentiles(Aggregation.Percentiles request, List<Aggregate> parts) {
    Digest digest = Digest.merge(request, parts);
    Map<Double, Double> byPercent = new LinkedHashMap<>();
    request.percents().forEach(percent -> byPercent.put(percent, digest.percentile(percent)));
    ValueFormat format = NO_FORMAT;
    for (Aggregate part : parts) {
      format = format.and(((Aggregate.Centroids) part).format());
    }
    return new Aggregate.Percentiles(byPercent, format);
  }

  private static Aggregate hits(Aggregation.TopHits request, List<Aggregate> parts) {
    var all = new ArrayList<Aggregate.Found>();
    long total = 0;
    float maxScore = Float.NaN;
    for (Aggregate part : parts) {
      var hits = (Aggregate.Hits) part;
      all.addAll(hits.hits());
      total += hits.total();
      maxScore = Float.isNaN(maxScore) || hits.maxScore() > maxScore ? hits.maxScore() : maxScore;
    }
    all.sort(Comparator.comparing(Aggregate.Found::hit, new HitOrder(request.sort())));
    List<Aggregate.Found> page =
        all.stream()
            .skip(request.from())
            .limit(request.size())
            .map(f ->
                new Aggregate.Found(f.index(), f.shard(), f.hit().shownFor(request.sort()), null))
            .toList();
    return new Aggregate.Hits(total, maxScore, page, request.fetch());
  }
}
