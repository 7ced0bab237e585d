package shardbook.query;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;

/// A way to cut the line of numbers, or of milliseconds, into the buckets of a histogram.
///
/// Invariant: the buckets neither overlap nor leave gaps. `floor(v) <= v < next(floor(v))`, as
/// nearly as doubles allow, and `floor` never falls as `v` rises, not even when clocks go back.
public sealed interface Interval {
  /// The start of the bucket that holds a value.
  double floor(double value);

  /// The start of the bucket after the one that starts here.
  double next(double start);

  /// About how wide a bucket is.
  double width();

  /// How far all the buckets are shifted.
  double shift();

  /// Whether every bucket is exactly [#width] wide.
  default boolean isEven() {
    return switch (this) {
      case Width _ -> true;
      case Fixed fixed -> fixed.zone.getRules().isFixedOffset();
      case Calendar(Unit unit, ZoneId zone, _) ->
          (unit == Unit.DAY || unit == Unit.WEEK) && zone.getRules().isFixedOffset();
    };
  }

  /// Equal lengths of the line of numbers.
  record Width(double width, double shift) implements Interval {
    public Width {
      if (!(width > 0 && Double.isFinite(width) && Double.isFinite(shift))) {
        throw new QueryException("[interval] must be >0 and finite, and [offset] finite");
      }
    }

    @Override
    public double floor(double value) {
      return Math.floor((value - shift) / width) * width + shift;
    }

    @Override
    public double next(double start) {
      // Aiming at the middle keeps a rounding error from choosing the wrong bucket.
      return Math.max(floor(start + 1.5 * width), Math.nextUp(start));
    }
  }

  /// A bucket starts whenever the clocks of a zone show a multiple of `millis`, or jump over one.
  /// So an hour that happens twice is two buckets.
  record Fixed(long millis, ZoneId zone, long shiftMillis) implements Interval {
    /// Finding a start may have to step over every change of the clocks since.
    public static final long MAX_DAYS = 40_000;

    public Fixed {
      if (millis < 1 || millis > MAX_DAYS * Unit.DAY.millis) {
        throw new QueryException("[fixed_interval] must be from 1ms to " + MAX_DAYS + "d");
      }
    }

    @Override
    public double floor(double value) {
      return (double) (startAtOrBefore(instant(value - shiftMillis)) + shiftMillis);
    }

    private long startAtOrBefore(long time) {
      while (true) {
        long start = time - Math.floorMod(time + offsetAt(time), millis);
        ZoneOffsetTransition change =
            zone.getRules().previousTransition(Instant.ofEpochMilli(time + 1));
        if (change == null || start >= change.getInstant().toEpochMilli()) {
          return start;
        }
        time = change.getInstant().toEpochMilli();
        if (start >= time - change.getDuration().toMillis()) {
          return time;
        }
        time--;
      }
    }

    @Override
    public double next(double start) {
      long time = instant(start - shiftMillis);
      while (true) {
        long next = time + millis - Math.floorMod(time + offsetAt(time), millis);
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochMilli(time));
        if (change == null || next < change.getInstant().toEpochMilli()) {
          return (double) (next + shiftMillis);
        }
        time = change.getInstant().toEpochMilli();
        if (startAtOrBefore(time) == time) {
          return (double) (time + shiftMillis);
        }
      }
    }

    private long offsetAt(long time) {
      return zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds() * 1000L;
    }

    @Override
    public double width() {
      return (double) millis;
    }

    @Override
    public double shift() {
      return (double) shiftMillis;
    }
  }

  /// Days, or longer units, on the calendar of a zone. Their lengths vary.
  record Calendar(Unit unit, ZoneId zone, long shiftMillis) implements Interval {
    @Override
    public double floor(double value) {
      LocalDate first = unit.firstDay(dayOf(value));
      // Clocks that go back over midnight show yesterday's date for a while, but today has begun.
      double next = startOf(unit.following(first));
      return next <= value ? next : startOf(first);
    }

    @Override
    public double next(double start) {
      return startOf(unit.following(unit.firstDay(dayOf(start))));
    }

    private LocalDate dayOf(double value) {
      return LocalDate.ofInstant(Instant.ofEpochMilli(instant(value - shiftMillis)), zone);
    }

    private double startOf(LocalDate day) {
      return (double) (day.atStartOfDay(zone).toInstant().toEpochMilli() + shiftMillis);
    }

    @Override
    public double width() {
      return (double) unit.millis;
    }

    @Override
    public double shift() {
      return (double) shiftMillis;
    }
  }

  enum Unit {
    DAY(1),
    WEEK(7),
    MONTH(30),
    QUARTER(91),
    YEAR(365);

    private final long millis;

    Unit(int days) {
      this.millis = days * 86_400_000L;
    }

    private LocalDate firstDay(LocalDate day) {
      return switch (this) {
        case DAY -> day;
        case WEEK -> day.with(DayOfWeek.MONDAY);
        case MONTH -> day.withDayOfMonth(1);
        case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
        case YEAR -> day.withDayOfYear(1);
      };
    }

    private LocalDate following(LocalDate first) {
      return switch (this) {
        case DAY -> first.plusDays(1);
        case WEEK -> first.plusWeeks(1);
        case MONTH -> first.plusMonths(1);
        case QUARTER -> first.plusMonths(3);
        case YEAR -> first.plusYears(1);
      };
    }
  }

  /// Beyond 2^52 milliseconds a double would soon be unable to name the start of a bucket.
  private static long instant(double millis) {
    if (!(Math.abs(millis) < 0x1p52)) {
      throw new QueryException("a [date_histogram] is limited to 140,000 years around 1970");
    }
    return (long) Math.floor(millis);
  }
}
