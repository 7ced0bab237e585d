package shardbook.query.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import shardbook.query.Interval;

/// The intervals of a histogram, laid along one column as [Steps] of its codes.
///
/// Invariant: a code's step starts where [Interval#floor] says that its value's interval does.
///
/// @param startOf the value at which each step starts
record Ruler(Steps steps, IntToDoubleFunction startOf) {
  /// The most steps whose edges are worked out one by one.
  private static final int MOST_MARKED = 1 << 16;

  /// Below this, sums and quotients of whole numbers come out right in doubles.
  private static final double EXACT_BELOW = 0x1p50;

  /// This many widths from zero, doubles grow too coarse to tell one start from the next.
  private static final double FURTHEST_WIDTHS = 0x1p44;

  /// Null if laying it out would cost more than rounding each value down on its own.
  static @Nullable Ruler of(Interval interval, Numbers column, Workplace place) {
    if (column.min > column.max) {
      return null;
    }
    double least = column.decode(column.min);
    double most = column.decode(column.max);
    double width = interval.width();
    double reach = Math.max(-least, most) + Math.abs(interval.shift());
    if (reach >= FURTHEST_WIDTHS * width) {
      return null;
    }
    boolean startsAreCodes =
        column.isWhole()
            && width % 1 == 0
            && interval.shift() % 1 == 0
            && reach + width < EXACT_BELOW;
    double spanned = (most - least) / width;
    if (startsAreCodes && interval.isEven() && Steps.Even.suits(width, spanned + 2)) {
      return even(interval.floor(least), interval.floor(most), width);
    }
    return spanned < Math.min(MOST_MARKED, 64 + place.expectedDocs / 2)
        ? marked(interval, column, startsAreCodes, place)
        : null;
  }

  private static Ruler even(double first, double last, double width) {
    var steps = new Steps.Even((long) first, (long) width, (int) ((last - first) / width) + 1);
    return new Ruler(steps, step -> first + step * width);
  }

  /// Goes from each interval to the next that a code can fall in, and notes its least code.
  private static Ruler marked(
      Interval interval, Numbers column, boolean startsAreCodes, Workplace place) {
    double last = interval.floor(column.decode(column.max));
    double[] starts = {interval.floor(column.decode(column.min))};
    long[] edges = {};
    int n = 0;
    for (long edge = column.min; starts[n] < last; n++, place.tick()) {
      double next = interval.next(starts[n]);
      edge = startsAreCodes ? (long) next : firstCodeOf(next, edge, interval, column);
      edges = place.memory.grow(edges, n + 64);
      starts = place.memory.grow(starts, n + 64);
      edges[n] = edge;
      starts[n + 1] = startsAreCodes ? next : interval.floor(column.decode(edge));
    }
    double[] byStep = starts;
    return new Ruler(place.steps(Arrays.copyOf(edges, n)), step -> byStep[step]);
  }

  private static long firstCodeOf(double start, long from, Interval interval, Numbers column) {
    return requireNonNull(
        column.firstFrom(from, code -> interval.floor(column.decode(code)) >= start));
  }
}
