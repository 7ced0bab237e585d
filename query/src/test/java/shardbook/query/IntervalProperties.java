package shardbook.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.LongPredicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/// Buckets of time around changes of the clocks, held to someone who looks at a clock each minute.
class IntervalProperties {
  private static final long MINUTE = 60_000;

  record Moment(ZoneId zone, long millis) {}

  @Property(tries = 300)
  void aFixedBucketStartsWhenTheClockShowsOrJumpsAMultiple(
      @ForAll("moments") Moment at, @ForAll @IntRange(min = 1, max = 200) int minutes) {
    long length = minutes * MINUTE;
    LongPredicate starts =
        time -> {
          long shown = clock(at.zone, time);
          long before = clock(at.zone, time - MINUTE);
          return shown % length == 0 || shown / length > before / length;
        };
    check(new Interval.Fixed(length, at.zone, 0), at.millis, starts);
  }

  @Property(tries = 150)
  void aCalendarBucketStartsWhenItsFirstDayIsFirstSeen(
      @ForAll("moments") Moment at, @ForAll boolean weeks) {
    LongPredicate starts =
        time -> {
          long period = period(at.zone, time, weeks);
          for (long earlier = time - MINUTE; earlier > time - 120 * MINUTE; earlier -= MINUTE) {
            if (period(at.zone, earlier, weeks) >= period) {
              return false;
            }
          }
          return true;
        };
    var unit = weeks ? Interval.Unit.WEEK : Interval.Unit.DAY;
    check(new Interval.Calendar(unit, at.zone, 0), at.millis, starts);
  }

  @Property(tries = 300)
  void anEvenIntervalsBucketsAreAllItsWidth(
      @ForAll("moments") Moment at, @ForAll Interval.Unit unit, @ForAll boolean fixedOffset) {
    ZoneId zone = fixedOffset ? at.zone.getRules().getOffset(Instant.EPOCH) : at.zone;
    var calendar = new Interval.Calendar(unit, zone, MINUTE);
    for (Interval interval : List.of(calendar, new Interval.Fixed(7 * MINUTE, zone, MINUTE))) {
      double start = interval.floor((double) at.millis);
      assertThat(!interval.isEven() || interval.next(start) - start == interval.width()).isTrue();
    }
    assertThat(calendar.isEven()).isEqualTo(fixedOffset && calendar.width() <= 7 * 1440 * MINUTE);
  }

  private static void check(Interval interval, long millis, LongPredicate starts) {
    long start = millis - millis % MINUTE;
    long next = start + MINUTE;
    while (!starts.test(start)) {
      start -= MINUTE;
    }
    while (!starts.test(next)) {
      next += MINUTE;
    }
    assertThat((long) interval.floor((double) millis)).isEqualTo(start);
    assertThat((long) interval.next((double) start)).isEqualTo(next);
  }

  private static long clock(ZoneId zone, long millis) {
    return millis
        + 1000L * zone.getRules().getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds();
  }

  private static long period(ZoneId zone, long millis, boolean weeks) {
    long day = LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone).toEpochDay();
    return weeks ? (day + 3) / 7 : day;
  }

  /// Clocks that change by half an hour, at midnight, back over midnight, and by a whole day.
  @Provide
  Arbitrary<Moment> moments() {
    var zones =
        List.of(
            "Europe/Berlin",
            "Australia/Lord_Howe",
            "America/Sao_Paulo",
            "America/Havana",
            "America/St_Johns",
            "Pacific/Apia");
    return Arbitraries.randomValue(random -> {
      ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
      var since = Instant.parse("2010-01-01T00:00:00Z").plusSeconds(random.nextInt(63_000_000));
      long change = zone.getRules().nextTransition(since).getInstant().toEpochMilli();
      return new Moment(zone, change + random.nextLong(-240, 240) * MINUTE + random.nextInt(-1, 2));
    });
  }
}
