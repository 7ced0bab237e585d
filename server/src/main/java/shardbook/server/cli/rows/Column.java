package shardbook.server.cli.rows;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// What the values of one field in one file could all be.
///
/// A node fixes a field's type by the first value that it sees. If that is 7, a later 7.5 is
/// indexed as 7; if it is a date, a later "unknown" is refused. Here every value has a say.
final class Column {
  /// How tables say that there is no value. Among text, they are text: NA is also Namibia.
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)#?n/?a|nan|nat|null|none|\\\\N|[-–—.?]|--|#(DIV/0!|VALUE!|REF!|NUM!|NULL!|NAME\\?)");

  private static final int LONGEST_NO_VALUE = 7;
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,40})?([eE][-+]?\\d\\d?)?");
  private static final Pattern DATE_NAME = Pattern.compile("(?i)date|datum|time|day|_at\\b|日期");
  private static final List<Kind> KINDS = List.of(Kind.values());

  /// A value to show the user.
  record Sample(long line, String text) {
    @Override
    public String toString() {
      return "[" + (text.length() > 40 ? text.substring(0, 40) + "…" : text) + "] on line " + line;
    }
  }

  /// How the values fare as one kind. Each sample is the first of its sort.
  static final class Tally {
    long fits;
    @Nullable Sample misfit;

    /// A value that the two readings disagree on.
    @Nullable Sample doubt;

    /// For each reading, a value that has no other.
    final Map<Reading, Sample> proofs = new EnumMap<>(Reading.class);

    /// A value that is not sent as it is written.
    @Nullable Sample respelled;
  }

  private final boolean inTable;
  private final LoadOptions options;
  private final Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);
  private final Set<Reading> fractional = EnumSet.noneOf(Reading.class);
  private long values;
  private boolean anyUnquoted;
  private boolean allDayNumbers = true;
  private boolean anyLongFraction;
  private String unit = "";
  private @Nullable Sample noValue;

  Column(boolean inTable, LoadOptions options) {
    this.inTable = inTable;
    this.options = options;
  }

  static boolean isNoValue(String text, boolean inTable) {
    return text.isEmpty()
        || (inTable && text.length() <= LONGEST_NO_VALUE && NO_VALUE.matcher(text).matches());
  }

  Tally tally(Kind kind) {
    return tallies.computeIfAbsent(kind, _ -> new Tally());
  }

  void add(long line, JsonNode value) {
    var sample = new Sample(line, value.asText());
    if (isNoValue(sample.text, inTable)) {
      noValue = noValue == null && inTable ? sample : noValue;
      return;
    }
    values++;
    allDayNumbers = allDayNumbers && inTable && Dates.isDayNumber(sample.text);
    anyLongFraction |= allDayNumbers && sample.text.length() > "45322.1234".length();
    anyUnquoted |= !value.isTextual();
    // No value is of two kinds.
    boolean placed = false;
    for (Kind kind : KINDS) {
      Tally tally = tally(kind);
      if (!placed && ((inTable || kind == Kind.DATE) ? reads(kind, sample) : isJson(kind, value))) {
        placed = true;
        tally.fits++;
      } else if (tally.misfit == null) {
        tally.misfit = sample;
      }
    }
  }

  /// JSON has one spelling for numbers and booleans, which a node also takes in quotes.
  private boolean isJson(Kind kind, JsonNode value) {
    String text = value.asText();
    if (kind == Kind.BOOLEAN) {
      return text.equals("true") || text.equals("false");
    }
    boolean number = value.isNumber() || JSON_NUMBER.matcher(text).matches();
    boolean whole =
        value.isNumber()
            ? value.isIntegralNumber() && value.canConvertToLong()
            : Numbers.isPlain(text.substring(text.startsWith("-") ? 1 : 0));
    if (number && !whole) {
      fractional.addAll(options.readingsOf(Kind.NUMBER));
    }
    return number;
  }

  private boolean reads(Kind kind, Sample sample) {
    List<Reading> readings = options.readingsOf(kind);
    JsonNode first = readings.getFirst().read(sample.text, options);
    boolean alike = readings.size() == 1 || isSpelledPlainly(first, sample.text);
    JsonNode second = alike ? first : readings.getLast().read(sample.text, options);
    JsonNode either = first == null ? second : first;
    if (either == null || (kind == Kind.NUMBER && !hasSameUnit(sample.text))) {
      return false;
    }
    Tally tally = tally(kind);
    if (first == null || second == null) {
      tally.proofs.putIfAbsent(first == null ? readings.getLast() : readings.getFirst(), sample);
    } else if (tally.doubt == null && !first.equals(second)) {
      tally.doubt = sample;
    }
    if (tally.respelled == null && !either.asText().equals(sample.text)) {
      tally.respelled = sample;
    }
    noteFraction(readings.getFirst(), first);
    noteFraction(readings.getLast(), second);
    return true;
  }

  /// Bare digits and ISO dates are the same in either reading, which saves trying the second.
  private static boolean isSpelledPlainly(@Nullable JsonNode value, String text) {
    return value != null && (Numbers.isPlain(text) || text.equals(value.textValue()));
  }

  private void noteFraction(Reading reading, @Nullable JsonNode value) {
    if (value != null && value.isBigDecimal()) {
      fractional.add(reading);
    }
  }

  /// Dollars and euros in one column cannot be compared as numbers.
  private boolean hasSameUnit(String number) {
    String found = Numbers.unitOf(number);
    unit = unit.isEmpty() ? found : unit;
    return found.isEmpty() || found.equals(unit);
  }

  boolean hasValues() {
    return values > 0;
  }

  /// What every value is, or null for text.
  @Nullable Kind kind() {
    for (Kind kind : KINDS) {
      if (hasValues() && tally(kind).fits == values) {
        // Whoever put every number of a JSON field in quotes may have meant them as codes.
        return inTable || kind == Kind.DATE || anyUnquoted ? kind : null;
      }
    }
    return null;
  }

  /// The type for values that are all of one kind, and what is done to them.
  Choice choice(String path, Kind kind, Reading reading) {
    Type type =
        switch (kind) {
          case NUMBER -> fractional.contains(reading) ? Type.DOUBLE : Type.LONG;
          case DATE -> Type.DATE;
          case BOOLEAN -> Type.BOOLEAN;
        };
    Sample example = tally(kind).respelled;
    JsonNode read = example == null ? null : reading.read(example.text, options);
    // Only its name, or the long fraction of a time of day, tells such a column from one of prices.
    if (allDayNumbers && hasValues() && (anyLongFraction || DATE_NAME.matcher(path).find())) {
      return new Choice(
          type, ", though these may be dates that a spreadsheet saved as day numbers");
    }
    return new Choice(
        type,
        (read == null ? "" : ", reading " + example + " as " + read.asText())
            + (noValue == null ? "" : ", taking " + noValue + " for no value"));
  }

  /// Text, with the reason if the user may have expected something else.
  Choice textChoice(String path) {
    for (Kind kind : KINDS) {
      Sample misfit = tally(kind).misfit;
      if (hasValues() && misfit == null) {
        return Choice.text("its values are all in quotes; --type " + path + "=TYPE overrides that");
      }
      if (misfit != null && kind == Kind.DATE && lacksCentury(misfit.text)) {
        return Choice.text(misfit + " has no century; --first-year YEAR gives it one");
      }
      if (misfit != null && kind == Kind.NUMBER && misfit.text.matches("\\+?\\d+")) {
        return Choice.text(misfit + " is a code that a number would not keep");
      }
      if (misfit != null && tally(kind).fits * 2 >= values) {
        return Choice.text(misfit + " is not " + kind.inWords + " like the others");
      }
    }
    return new Choice(Type.TEXT, "");
  }

  private boolean lacksCentury(String text) {
    return options.firstYear == null && Dates.lacksCentury(text);
  }
}
