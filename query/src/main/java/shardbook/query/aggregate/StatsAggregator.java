package shardbook.query.aggregate;

import java.util.Arrays;
import shardbook.query.Aggregate;
import shardbook.query.Aggregation;
import shardbook.query.Aggregation.Statistic;
import shardbook.query.ValueFormat.Kind;
import shardbook.query.match.Matcher;
import shardbook.segment.Deletions;
import shardbook.segment.NumberColumn;

/// The count, sum, least and greatest of the values, in arrays indexed by owner.
///
/// Codes sort as values do, so the extremes are found among them and only two are ever decoded.
/// Each sum carries what rounding has lost from it, so its order of adding hardly ever shows.
final class StatsAggregator implements Aggregator {
  /// So many whole numbers, each smaller than [#SMALL], have a sum that a double holds exactly.
  private static final int MOST_SUMMED = 1 << 11;

  private static final long SMALL = (1L << 53) / MOST_SUMMED;

  private final Workplace place;
  private final Column column;
  private final Values values;
  private final boolean wantsSum;
  private final boolean wantsExtremes;

  /// Whether the codes are the numbers themselves, and all smaller than [#SMALL].
  private final boolean small;

  private long[] counts = {};
  private long[] mins = {};
  private long[] maxes = {};
  private double[] sums = {};
  private double[] losses = {};

  StatsAggregator(Workplace place, Aggregation.Metric metric) {
    Statistic statistic = metric.statistic();
    boolean counting = statistic == Statistic.VALUE_COUNT;
    this.place = place;
    column =
        counting
            ? Column.of(place, metric.source())
            : Column.numbers(place, metric.source(), Kind.FRACTION);
    values = new Values(place, column);
    wantsSum = !counting && statistic != Statistic.MIN && statistic != Statistic.MAX;
    wantsExtremes = !counting && statistic != Statistic.SUM && statistic != Statistic.AVG;
    small = column.format.kind() != Kind.FRACTION && column.min > -SMALL && column.max < SMALL;
  }

  @Override
  public void enter(int segment) {
    values.enter(segment);
  }

  @Override
  public void collect(Batch batch) {
    makeRoom(batch.bound);
    if (batch.weight < 0) {
      values.read(batch, this::takeOut);
    } else {
      values.read(batch, batch.bound == 1 ? this::addForOne : this::addForEach);
    }
  }

  private void makeRoom(int owners) {
    int old = counts.length;
    if (owners > old) {
      counts = place.memory.grow(counts, owners);
      sums = place.memory.grow(sums, counts.length);
      losses = place.memory.grow(losses, counts.length);
      mins = place.memory.grow(mins, counts.length);
      maxes = place.memory.grow(maxes, counts.length);
      Arrays.fill(mins, old, counts.length, Long.MAX_VALUE);
      Arrays.fill(maxes, old, counts.length, Long.MIN_VALUE);
    }
  }

  private void addForEach(Batch pairs, long[] codes) {
    int[] owners = pairs.buckets;
    for (int i = 0; i < pairs.size; i++) {
      counts[owners[i]]++;
    }
    for (int i = 0; wantsExtremes && i < pairs.size; i++) {
      widen(owners[i], codes[i], codes[i]);
    }
    if (wantsSum && column instanceof Numbers numbers) {
      for (int i = 0; i < pairs.size; i++) {
        addToSum(owners[i], numbers.decode(codes[i]));
      }
    }
  }

  /// With one owner and small numbers, everything stays in registers until the batch is done.
  private void addForOne(Batch pairs, long[] codes) {
    int n = pairs.size;
    if (!small || n > MOST_SUMMED) {
      addForEach(pairs, codes);
      return;
    }
    long sum = 0;
    long min = mins[0];
    long max = maxes[0];
    for (int i = 0; i < n; i++) {
      long code = codes[i];
      sum += code;
      // New extremes soon grow rare, and a branch that is never taken costs next to nothing.
      if (code < min || code > max) {
        min = Math.min(min, code);
        max = Math.max(max, code);
      }
    }
    counts[0] += n;
    widen(0, min, max);
    addToSum(0, (double) sum);
  }

  private void widen(int owner, long min, long max) {
    mins[owner] = Math.min(mins[owner], min);
    maxes[owner] = Math.max(maxes[owner], max);
  }

  private void addToSum(int owner, double value) {
    double sum = sums[owner];
    sums[owner] = sum + value;
    losses[owner] += lost(sum, value);
  }

  /// Exactly what `a + b` rounds away, by Knuth's two-sum.
  static double lost(double a, double b) {
    double sum = a + b;
    double kept = sum - a;
    return (a - (sum - kept)) + (b - kept);
  }

  /// A sum with its losses put back. One that has overflowed has none that mean anything.
  static double mended(double sum, double losses) {
    return Double.isFinite(losses) ? sum + losses : sum;
  }

  /// A column knows its size and its extremes, and can be summed without asking whose values are.
  @Override
  public boolean collectAll() {
    NumberColumn stored = column.asStored(values.segment());
    Deletions deletions = place.segments.get(values.segment()).deletions();
    if (stored == null
        || (wantsSum && !small)
        || (deletions.count() > 0 && !(stored.isOrdered() && stored.isSingleValued()))) {
      return false;
    }
    makeRoom(1);
    if (deletions.count() == 0) {
      widen(0, stored.min(), stored.max());
    } else {
      widenToFirstLive(stored, deletions, 0, 1);
      widenToFirstLive(stored, deletions, stored.valueCount() - 1, -1);
    }
    long[] codes = new long[wantsSum ? Matcher.BATCH : 0];
    for (int first = 0, n; wantsSum && first < stored.valueCount(); first += n, place.tick()) {
      n = Math.min(codes.length, stored.valueCount() - first);
      stored.read(first, n, codes);
      addToSum(0, (double) sum(codes, n));
      counts[0] += n;
    }
    counts[0] += wantsSum ? 0 : stored.valueCount();
    return true;
  }

  /// An extreme cannot be taken out again, so deleted documents are passed over in the column's
  /// order.
  private void widenToFirstLive(NumberColumn stored, Deletions deletions, int from, int step) {
    for (int at = from; at >= 0 && at < stored.valueCount(); at += step, place.tick()) {
      if (!deletions.contains(stored.docInOrder(at))) {
        long code = stored.valueInOrder(at);
        widen(0, code, code);
        return;
      }
    }
  }

  private void takeOut(Batch deleted, long[] codes) {
    counts[0] -= deleted.size;
    if (wantsSum) {
      addToSum(0, (double) -sum(codes, deleted.size));
    }
  }

  private static long sum(long[] codes, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) {
      sum += codes[i];
    }
    return sum;
  }

  @Override
  public Aggregate answer(int owner) {
    long count = owner < 0 || owner >= counts.length ? 0 : counts[owner];
    double sum = count > 0 && wantsSum ? mended(sums[owner], losses[owner]) : 0;
    if (count > 0 && wantsExtremes && column instanceof Numbers numbers) {
      double min = numbers.decode(mins[owner]);
      return new Aggregate.Stats(count, sum, min, numbers.decode(maxes[owner]), column.format);
    }
    return new Aggregate.Stats(
        count, sum, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, column.format);
  }
}
