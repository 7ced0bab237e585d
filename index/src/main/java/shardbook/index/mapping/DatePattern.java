package shardbook.index.mapping;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;
import static java.time.temporal.ChronoField.YEAR_OF_ERA;
import static java.util.Map.entry;
import static shardbook.index.mapping.DateFormat.UNSAID;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/// A date spelled by a `java.time` pattern, such as `dd/MM/yyyy`, or by a name that stands for one.
///
/// The library only reads the parts. They are put together here, because it would fill in a missing
/// minute with zero, and a query may need it to be 59.
record DatePattern(DateTimeFormatter reader, DateTimeFormatter printer)
    implements DateFormat.Spelling {
  /// English names, with ISO weeks.
  private static final Locale LOCALE = Locale.forLanguageTag("en-u-rg-gbzzzz");

  /// Letters for parts that nothing here would use: eras, quarters, weeks of the month and so on.
  private static final Pattern UNSUPPORTED = Pattern.compile("[ABFGNQWgq]");

  private static final Map<String, String> DATES =
      Map.ofEntries(
          entry("date", "uuuu-MM-dd"),
          entry("ordinal_date", "uuuu-DDD"),
          entry("week_date", "YYYY-'W'ww-e"),
          entry("year", "uuuu"),
          entry("year_month", "uuuu-MM"),
          entry("year_month_day", "uuuu-MM-dd"),
          entry("weekyear_week", "YYYY-'W'ww"),
          entry("weekyear_week_day", "YYYY-'W'ww-e"));

  private static final Map<String, String> TIMES =
      Map.ofEntries(
          entry("time", "HH:mm:ss.SSSXXX"),
          entry("time_no_millis", "HH:mm:ssXXX"),
          entry("hour", "HH"),
          entry("hour_minute", "HH:mm"),
          entry("hour_minute_second", "HH:mm:ss"),
          entry("hour_minute_second_millis", "HH:mm:ss.SSS"),
          entry("hour_minute_second_fraction", "HH:mm:ss.SSS"));

  /// A name is `[strict_][basic_]`, then a date, a time, or both: `basic_date_time_no_millis`.
  static DatePattern of(String name) {
    String pattern = patternNamed(name.replaceFirst("^(strict_)?(basic_)?", ""));
    if (pattern.isEmpty()) {
      return custom(name);
    }
    if (name.contains("basic_")) {
      pattern = pattern.replaceAll("[-:]", "").replace("XXX", "XX");
    }
    boolean allDigits = name.startsWith("strict_") || name.startsWith("basic_");
    String digits = allDigits ? pattern : pattern.replaceAll("([MdHmsw])\\1", "$1");
    var reader = new DateTimeFormatterBuilder().appendPattern(digits.replaceAll("\\.SSS|X", ""));
    if (name.equals("strict_date_time")) {
      // Elasticsearch lets this one name do without its fraction.
      reader.optionalStart().appendFraction(NANO_OF_SECOND, 1, 9, true).optionalEnd();
    } else if (pattern.contains(".SSS")) {
      reader.appendFraction(NANO_OF_SECOND, 1, 9, true);
    }
    if (pattern.endsWith("X")) {
      reader.parseLenient().appendOffset("+HH", "Z");
    }
    return new DatePattern(
        reader.toFormatter(LOCALE), DateTimeFormatter.ofPattern(pattern, LOCALE));
  }

  /// The empty string if there is none.
  private static String patternNamed(String name) {
    for (var time : TIMES.entrySet()) {
      if (name.endsWith("_" + time.getKey())) {
        String first = name.substring(0, name.length() - time.getKey().length() - 1);
        if (first.equals("t") || DATES.containsKey(first)) {
          return DATES.getOrDefault(first, "") + "'T'" + time.getValue();
        }
      }
    }
    return DATES.getOrDefault(name, TIMES.getOrDefault(name, ""));
  }

  private static DatePattern custom(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    var unsupported = UNSUPPORTED.matcher(letters);
    if (unsupported.find()) {
      throw new IllegalArgumentException("Unsupported pattern letter: " + unsupported.group());
    }
    // `Y` is the year that a week belongs to. With no week in sight, its writer meant `y`.
    String meant =
        letters.contains("w")
            ? pattern
            : Pattern.compile("('[^']*')|Y")
                .matcher(pattern)
                .replaceAll(found -> found.group(1) == null ? "y" : "$1");
    try {
      var formatter = DateTimeFormatter.ofPattern(meant, LOCALE);
      return new DatePattern(formatter, formatter);
    } catch (ClassCastException e) {
      // The JDK promises an IllegalArgumentException, but throws this for a pattern like `ppdHH`.
      throw new IllegalArgumentException("a number cannot directly follow a padded one", e);
    }
  }

  @Override
  public long parse(Value text, ZoneId zone, boolean roundUp) {
    var position = new ParsePosition(0);
    TemporalAccessor parts = reader.parseUnresolved(text.toString(), position);
    if (parts == null || position.getIndex() < text.length()) {
      return DateFormat.NO_MATCH;
    }
    ZoneId named = Objects.requireNonNullElse(parts.query(TemporalQueries.zoneId()), zone);
    return DateFormat.toMillis(
        date(parts),
        hour(parts),
        part(parts, MINUTE_OF_HOUR, UNSAID),
        part(parts, SECOND_OF_MINUTE, UNSAID),
        part(parts, NANO_OF_SECOND, UNSAID),
        Objects.requireNonNullElse(parts.query(TemporalQueries.offset()), named),
        roundUp);
  }

  private static LocalDate date(TemporalAccessor parts) {
    WeekFields weeks = WeekFields.ISO;
    int weekYear = part(parts, weeks.weekBasedYear(), 1970);
    int year = part(parts, YEAR, part(parts, YEAR_OF_ERA, weekYear));
    if (parts.isSupported(DAY_OF_YEAR)) {
      return LocalDate.ofYearDay(year, part(parts, DAY_OF_YEAR, 1));
    }
    int week = part(parts, weeks.weekOfWeekBasedYear(), UNSAID);
    if (week != UNSAID && !parts.isSupported(DAY_OF_MONTH)) {
      // The first week is the one with 4 January in it.
      LocalDate first = LocalDate.of(year, 1, 4);
      first.range(weeks.weekOfWeekBasedYear()).checkValidValue(week, weeks.weekOfWeekBasedYear());
      return first
          .with(weeks.weekOfWeekBasedYear(), week)
          .with(DAY_OF_WEEK, part(parts, weeks.dayOfWeek(), part(parts, DAY_OF_WEEK, 1)));
    }
    return LocalDate.of(year, part(parts, MONTH_OF_YEAR, 1), part(parts, DAY_OF_MONTH, 1));
  }

  private static int hour(TemporalAccessor parts) {
    int ofHalfDay = part(parts, HOUR_OF_AMPM, part(parts, CLOCK_HOUR_OF_AMPM, UNSAID));
    if (ofHalfDay != UNSAID) {
      return ofHalfDay % 12 + 12 * part(parts, AMPM_OF_DAY, 0);
    }
    return part(parts, HOUR_OF_DAY, part(parts, CLOCK_HOUR_OF_DAY, UNSAID)) % 24;
  }

  /// A part that the text may lack. One that it has must be in range.
  private static int part(TemporalAccessor parts, TemporalField field, int otherwise) {
    if (!parts.isSupported(field)) {
      return otherwise;
    }
    return field.range().checkValidIntValue(parts.getLong(field), field);
  }

  @Override
  public String print(long millis, ZoneId zone) {
    Instant instant = Instant.ofEpochMilli(millis);
    try {
      return printer.format(instant.atZone(zone));
    } catch (DateTimeException e) {
      // A part can be wider than the pattern allows, as the tenth hour is for `pH`.
      throw new IllegalArgumentException(
          "the format cannot print the date [%s]: %s".formatted(instant, e.getMessage()), e);
    }
  }
}
