package shardbook.query;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.ZoneId;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.DateFormat;

/// What the values in the answer to an aggregation are, and how to print them. Only a shard knows
/// the mapping, so this travels with its answer.
///
/// @param pattern for a date, or for a number that is not to be printed plainly
public record ValueFormat(Kind kind, @Nullable String pattern, ZoneId zone) {
  /// Where indices disagree about a field, the later of two kinds holds.
  public enum Kind {
    UNMAPPED,
    KEYWORD,
    BOOLEAN,
    WHOLE,
    DATE,
    FRACTION
  }

  /// Whether printing a value says more than the bare number does.
  public boolean isSpecial() {
    return pattern != null || kind == Kind.BOOLEAN;
  }

  /// A function that prints values, for one thread. Making one costs more than using it.
  public Function<Number, String> printer() {
    if (kind == Kind.BOOLEAN) {
      return value -> String.valueOf(value.doubleValue() != 0);
    }
    if (pattern == null) {
      return String::valueOf;
    }
    if (kind == Kind.DATE) {
      DateFormat dates = DateFormat.ofAnyLength(pattern);
      return value -> dates.print(value.longValue(), zone);
    }
    return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT))::format;
  }

  /// The format for the values of two indices together.
  public ValueFormat and(ValueFormat other) {
    ValueFormat wider = other.kind.compareTo(kind) > 0 ? other : this;
    if (wider.kind != Kind.KEYWORD && (kind == Kind.KEYWORD || other.kind == Kind.KEYWORD)) {
      throw new QueryException(
          "cannot aggregate on a field that is a keyword in one index and a number in another");
    }
    return wider;
  }
}
