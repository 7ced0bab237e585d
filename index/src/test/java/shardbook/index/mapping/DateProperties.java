package shardbook.index.mapping;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/// A date that is nearly right is read as the JDK's strict parsers read it, or else refused.
class DateProperties {
  private static final Pattern WHOLE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)");

  @Property(tries = 3000)
  void aMisspeltInstantIsNeverTakenForAnother(@ForAll("misspelt") String text) {
    Optional<Long> ours = read("strict_date_optional_time", text);
    if (WHOLE.matcher(text).matches()) {
      Optional<Long> theirs;
      try {
        theirs = Optional.of(OffsetDateTime.parse(text).toInstant().toEpochMilli());
      } catch (DateTimeParseException _) {
        theirs = Optional.empty();
      }
      assertThat(ours).isEqualTo(theirs);
      assertThat(read("strict_date_time", text)).isEqualTo(theirs);
      assertThat(read("strict_date_time_no_millis||strict_date_time", text)).isEqualTo(theirs);
    }
  }

  @Property(tries = 1000)
  void aWeekThatTheYearLacksIsRefused(
      @ForAll @IntRange(min = 2015, max = 2025) int year,
      @ForAll @IntRange(max = 55) int week,
      @ForAll @IntRange(max = 8) int day) {
    String text = "%d-W%02d-%d".formatted(year, week, day);
    Optional<Long> theirs;
    try {
      LocalDate date = LocalDate.parse(text, DateTimeFormatter.ISO_WEEK_DATE);
      theirs = Optional.of(date.atStartOfDay(UTC).toInstant().toEpochMilli());
    } catch (DateTimeParseException _) {
      theirs = Optional.empty();
    }
    assertThat(read("strict_week_date", text)).isEqualTo(theirs);
  }

  @Property(tries = 3000)
  void noPatternFailsButAsBadInput(
      @ForAll("patterns") String pattern,
      @ForAll long millis,
      @ForAll @IntRange(max = 30) int cut) {
    String printed;
    try {
      printed = DateFormat.of(pattern).print(millis, ZoneId.of("Asia/Kolkata"));
    } catch (IllegalArgumentException _) {
      return;
    }
    assertThatCode(() -> read(pattern, printed)).doesNotThrowAnyException();
    assertThatCode(() -> read(pattern, printed.substring(0, Math.min(cut, printed.length()))))
        .doesNotThrowAnyException();
  }

  @Provide
  Arbitrary<String> patterns() {
    return Arbitraries.strings().withChars("uyYDMLdwEecahKkHmsSnVvzOXxZp[]- ").ofMaxLength(5);
  }

  /// Any other exception would be a 500.
  private static Optional<Long> read(String format, String text) {
    try {
      return Optional.of(DateFormat.of(format).parse(Value.of(text), UTC, false));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  @Example
  void aDateThatAPatternCannotPrintIsTheRequestsFault() {
    assertThatThrownBy(() -> DateFormat.of("pH").print(10 * 3_600_000L))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("1970-01-01T10:00:00Z");
  }

  @Provide
  Arbitrary<String> misspelt() {
    return Combinators.combine(
            Arbitraries.longs().between(0, 4_000_000_000_000L),
            Arbitraries.of("Z", "+01:00", "-17:59"),
            Arbitraries.integers().between(0, 27),
            Arbitraries.strings().withChars("0123456789-+:.TZ ").ofMaxLength(2))
        .as((millis, zone, place, typed) -> {
          String text = Instant.ofEpochMilli(millis).toString().replace("Z", zone);
          int from = place % text.length();
          return text.substring(0, from) + typed + text.substring(from + 1);
        });
  }
}
