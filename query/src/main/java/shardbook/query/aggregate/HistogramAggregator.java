package shardbook.query.aggregate;

import static shardbook.query.aggregate.Numbering.NONE;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.query.Aggregate;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;
import shardbook.query.Bucketing;
import shardbook.query.Interval;
import shardbook.query.QueryException;
import shardbook.query.ValueFormat.Kind;
import shardbook.segment.NumberColumn;

/// A bucket for each interval of numbers or of time.
///
/// A pair's key is its step on a [Ruler]. Where there is none, each value is rounded down on its
/// own, and the key is the bits of that start.
final class HistogramAggregator implements Aggregator {
  private final Interval interval;
  private final Numbers column;
  private final Values values;
  private final Tally tally;
  private final Bounds hard;
  private final Bounds extended;
  private final @Nullable Ruler ruler;

  /// An end that was not given is infinite.
  private record Bounds(double from, double to) {
    boolean areOpen() {
      return Double.isInfinite(from) && Double.isInfinite(to);
    }
  }

  HistogramAggregator(
      Workplace place, Bucketing.Histogram by, Map<String, Aggregation> children, int owners) {
    interval = by.interval();
    column = Column.numbers(place, by.source(), usualKind(interval));
    values = new Values(place, column);
    // The merge puts the buckets in order, but a bad order is refused by every shard alike.
    var _ = new Ranking(by.order(), children);
    hard = bounds(by.hard());
    extended = bounds(by.extended());
    if ((Double.isFinite(extended.from) && extended.from < hard.from)
        || (Double.isFinite(extended.to) && extended.to > hard.to)) {
      throw new QueryException("Extended bounds have to be inside hard bounds");
    }
    ruler = Ruler.of(interval, column, place);
    tally =
        ruler == null
            ? new Tally(place, children, owners, Long.MIN_VALUE, Long.MAX_VALUE)
            : new Tally(place, children, owners, 0, ruler.steps().size() - 1L);
  }

  /// What a field that is not mapped is taken to hold.
  static Kind usualKind(Interval interval) {
    return interval instanceof Interval.Width ? Kind.FRACTION : Kind.DATE;
  }

  /// The key of the bucket that starts here.
  static Object key(Interval interval, double start) {
    return interval instanceof Interval.Width ? (Object) start : (Object) (long) start;
  }

  private Bounds bounds(Bucketing.Range range) {
    double from = range.from() == null ? Double.NEGATIVE_INFINITY : bound(range.from());
    double to = range.to() == null ? Double.POSITIVE_INFINITY : bound(range.to());
    if (from > to) {
      throw new QueryException("the [min] of a histogram's bounds cannot be above their [max]");
    }
    return new Bounds(from, to);
  }

  /// A bound on dates names the bucket that it would be in if the buckets were not shifted.
  private double bound(Object given) {
    double value = column.parse(given).doubleValue();
    return interval instanceof Interval.Width ? value : interval.floor(value + interval.shift());
  }

  @Override
  public void enter(int segment) {
    values.enter(segment);
    tally.enter(segment);
  }

  @Override
  public void collect(Batch batch) {
    values.read(batch, this::add);
  }

  private void add(Batch pairs, long[] codes) {
    if (values.areMany() || !hard.areOpen()) {
      tally.addSome(pairs, toKeys(codes, pairs.size), key -> isWithinHardBounds(startOf(key)));
    } else if (ruler != null
        && ruler.steps() instanceof Steps.Even even
        && tally.onlyCounts(pairs)) {
      even.count(codes, pairs.size, pairs.weight, tally.numbering.counts);
    } else {
      tally.add(pairs, toKeys(codes, pairs.size));
    }
  }

  /// Overwrites the codes.
  private long[] toKeys(long[] codes, int n) {
    if (ruler != null) {
      ruler.steps().find(codes, n, 0, codes);
    } else {
      for (int i = 0; i < n; i++) {
        codes[i] = Double.doubleToLongBits(interval.floor(column.decode(codes[i])));
      }
    }
    return codes;
  }

  private double startOf(long key) {
    return ruler == null ? Double.longBitsToDouble(key) : ruler.startOf().applyAsDouble((int) key);
  }

  /// As in Elasticsearch, a bucket may start at the upper bound for numbers but not for dates.
  private boolean isWithinHardBounds(double start) {
    return start >= hard.from
        && (interval instanceof Interval.Width ? start <= hard.to : start < hard.to);
  }

  @Override
  public boolean collectAll() {
    NumberColumn ordered = column.ordered(values.segment());
    if (ruler == null
        || ordered == null
        || !ruler.steps().areFewFor(ordered)
        || tally.hasChildren()) {
      return false;
    }
    ruler.steps().countAll(ordered, 0, tally);
    return true;
  }

  /// The extended bounds go as empty buckets, and the merge fills in all that lies between.
  @Override
  public Aggregate answer(int owner) {
    Numbering numbering = tally.numbering;
    var buckets = new ArrayList<Aggregate.Bucket>();
    for (int b = numbering.first(owner, 1); b != NONE; b = numbering.next(owner, b, 1)) {
      double start = startOf(numbering.key(b));
      if (isWithinHardBounds(start)) {
        buckets.add(tally.answer(key(interval, start), b));
      }
    }
    Aggregates blank = tally.answer(0, NONE).children();
    for (double bound : new double[] {extended.from, extended.to}) {
      if (Double.isFinite(bound)) {
        buckets.add(new Aggregate.Bucket(key(interval, interval.floor(bound)), 0, 0, blank));
      }
    }
    return new Aggregate.Buckets(buckets, List.of(column.format), 0, 0, blank);
  }
}
