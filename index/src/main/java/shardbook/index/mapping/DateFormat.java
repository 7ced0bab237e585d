package shardbook.index.mapping;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/// The ways a date may be spelled, such as `yyyy/MM/dd||epoch_millis`. Each is tried in turn, and
/// the first one prints.
public final class DateFormat {
  public static final String DEFAULT = "strict_date_optional_time||epoch_millis";

  /// Says that a text is not spelled so. It is common, and an exception would cost more than the
  /// rest of the document.
  static final long NO_MATCH = Long.MIN_VALUE;

  /// A part of the time of day that a text left out.
  static final int UNSAID = -1;

  /// Every spelling is tried on every date, and `java.time` recurses for each `[` of a pattern.
  private static final int MAX_LENGTH = 1000;

  /// One way to spell a date.
  interface Spelling {
    /// Milliseconds, or [DateFormat#NO_MATCH]. With `roundUp`, the time of day that the text leaves
    /// out is as late as it can be.
    long parse(Value text, ZoneId zone, boolean roundUp);

    String print(long millis, ZoneId zone);
  }

  private final String name;
  private final List<Spelling> spellings;

  private DateFormat(String name, List<Spelling> spellings) {
    this.name = name;
    this.spellings = spellings;
  }

  public static DateFormat of(String name) {
    checkLength(name);
    return ofAnyLength(name);
  }

  public static void checkLength(String name) {
    if (name.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a date format is over the limit of " + MAX_LENGTH + " characters");
    }
  }

  /// For a format that has been accepted already. A stored mapping may be older than the limit.
  public static DateFormat ofAnyLength(String name) {
    try {
      return new DateFormat(
          name, Arrays.stream(name.split("\\|\\|", -1)).map(DateFormat::spelling).toList());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("Invalid format: [" + name + "]: " + e.getMessage(), e);
    }
  }

  private static Spelling spelling(String name) {
    return switch (name) {
      case "" -> throw new IllegalArgumentException("an empty pattern");
      case "epoch_millis" -> new Epoch(1);
      case "epoch_second" -> new Epoch(1000);
      case "strict_date_optional_time", "strict_date_optional_time_nanos", "iso8601" ->
          new IsoDate(true);
      case "date_optional_time" -> new IsoDate(false);
      default -> DatePattern.of(name);
    };
  }

  long parse(Value text, ZoneId zone, boolean roundUp) {
    long millis = tryParse(text, zone, roundUp);
    if (millis == NO_MATCH) {
      throw new IllegalArgumentException(
          "failed to parse date field [" + text.preview() + "] with format [" + name + "]");
    }
    return millis;
  }

  boolean matches(Value text) {
    return tryParse(text, ZoneOffset.UTC, false) != NO_MATCH;
  }

  private long tryParse(Value text, ZoneId zone, boolean roundUp) {
    for (Spelling spelling : spellings) {
      try {
        long millis = spelling.parse(text, zone, roundUp);
        if (millis != NO_MATCH) {
          return millis;
        }
      } catch (DateTimeException | ArithmeticException | IndexOutOfBoundsException e) {
        // No real date, like 30 February; or an offset cut short, as in `GMT+5:3`, which the JDK
        // reads past the end of. Another spelling may yet read it.
      }
    }
    return NO_MATCH;
  }

  public String print(long millis) {
    return print(millis, ZoneOffset.UTC);
  }

  public String print(long millis, ZoneId zone) {
    return spellings.getFirst().print(millis, zone);
  }

  @Override
  public String toString() {
    return name;
  }

  /// Puts a date and a time of day together, filling in the parts that are [#UNSAID].
  static long toMillis(
      LocalDate date, int hour, int minute, int second, int nano, ZoneId zone, boolean roundUp) {
    var time =
        date.atTime(
            fill(hour, 23, roundUp),
            fill(minute, 59, roundUp),
            fill(second, 59, roundUp),
            fill(nano, 999_999_999, roundUp));
    return time.atZone(zone).toInstant().toEpochMilli();
  }

  private static int fill(int part, int latest, boolean roundUp) {
    if (part != UNSAID) {
      return part;
    }
    return roundUp ? latest : 0;
  }

  /// A count of some unit since 1970, perhaps with a fraction.
  private record Epoch(long unitMillis) implements Spelling {
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");

    @Override
    public long parse(Value text, ZoneId zone, boolean roundUp) {
      if (text.isSmallInteger()) {
        long millis = Math.multiplyExact(Long.parseLong(text, 0, text.length(), 10), unitMillis);
        return roundUp ? Math.addExact(millis, unitMillis - 1) : millis;
      }
      if (!DECIMAL.matcher(text).matches()) {
        return NO_MATCH;
      }
      BigDecimal millis = text.decimal().multiply(BigDecimal.valueOf(unitMillis));
      return millis.setScale(0, RoundingMode.FLOOR).longValueExact();
    }

    @Override
    public String print(long millis, ZoneId zone) {
      return BigDecimal.valueOf(millis).divide(BigDecimal.valueOf(unitMillis)).toPlainString();
    }
  }
}
