package shardbook.server.dialect;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.Names;
import shardbook.index.settings.Units;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;

/// The tables of `_cat`, with the options that all of them take: `h` picks columns, `s` sorts, `v`
/// adds a heading, `bytes` and `time` fix the units, and `help` lists the columns.
///
/// @param <R> what a row is made from
public final class Table<R> {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  /// What a cell holds. Text is set to the left, and all else to the right.
  public enum Type {
    TEXT,
    NUMBER,
    BYTES,
    /// A span in milliseconds.
    TIME
  }

  /// One column.
  ///
  /// @param names its name and then its short names, separated by commas
  /// @param usual whether it is shown when `h` is not given
  /// @param value a `String` for text and else a `Number`, or null if it is not known
  public record Column<R>(
      String names, boolean usual, Type type, String help, Function<R, @Nullable Object> value) {
    List<String> allNames() {
      return Parameters.split(names);
    }

    String name() {
      return allNames().getFirst();
    }
  }

  /// A column under the name that the caller used for it.
  private record Shown<R>(String heading, Column<R> column) {}

  private final List<Column<R>> columns;
  private final List<Shown<R>> shown = new ArrayList<>();
  private final Comparator<R> order;
  private final boolean withHeading;
  private final boolean help;
  private final boolean structured;
  private final @Nullable Long unitBytes;
  private final @Nullable Duration unitTime;

  public Table(List<Column<R>> columns, Request request) {
    Parameters url = request.parameters();
    this.columns = columns;
    this.withHeading = url.flag("v", false);
    this.help = url.flag("help", false);
    this.structured = request.wantsStructure();
    String unit = url.text("bytes");
    this.unitBytes = unit == null ? null : unitBytes(unit);
    String time = url.text("time");
    this.unitTime = time == null ? null : Units.time("1" + time, "time");
    this.order =
        url.list("s").stream()
            .distinct()
            .map(this::key)
            .reduce((_, _) -> 0, Comparator::thenComparing);
    List<String> headings = url.list("h");
    headings.forEach(this::show);
    if (headings.isEmpty()) {
      columns.stream().filter(Column::usual).forEach(c -> shown.add(new Shown<>(c.name(), c)));
    }
  }

  /// The two columns that say when a table was made.
  public static <R> List<Column<R>> clock(boolean usual) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(now.atOffset(ZoneOffset.UTC));
    return List.of(
        new Column<>("epoch,t,time", usual, Type.TEXT, "Unix time", _ -> now.getEpochSecond()),
        new Column<>("timestamp,ts,hms,hhmmss", usual, Type.TEXT, "the time in UTC", _ -> time));
  }

  private static long unitBytes(String unit) {
    if (!unit.matches("b|[kmgtp]b?")) {
      throw ApiException.illegalArgument("[bytes] of [" + unit + "] is not a unit, such as [kb]");
    }
    return Units.bytes("1" + unit, "bytes");
  }

  private void show(String heading) {
    if (!heading.contains("*")) {
      shown.add(new Shown<>(heading, column(heading, "Unable to show unknown column")));
      return;
    }
    columns.stream()
        .filter(c -> c.allNames().stream().anyMatch(name -> Names.matches(heading, name)))
        .map(c -> new Shown<>(c.name(), c))
        .filter(c -> !shown.contains(c))
        .forEach(shown::add);
  }

  /// Follows each column with the one that has this before the same name, if there is one.
  public void showTwins(String prefix) {
    for (Shown<R> each : List.copyOf(shown)) {
      columns.stream()
          .filter(twin -> twin.name().equals(prefix + each.column().name()))
          .filter(twin -> shown.stream().noneMatch(other -> other.column().equals(twin)))
          .forEach(twin -> shown.add(shown.indexOf(each) + 1, new Shown<>(twin.name(), twin)));
    }
  }

  private Column<R> column(String name, String complaint) {
    return columns.stream()
        .filter(column -> column.allNames().contains(name))
        .findFirst()
        .orElseThrow(() -> ApiException.illegalArgument(complaint + " `" + name + "`"));
  }

  private Comparator<R> key(String key) {
    Column<R> column =
        column(key.replaceFirst(":(asc|desc)$", ""), "Unable to sort by unknown sort key");
    Comparator<Object> values =
        column.type() == Type.TEXT
            ? Comparator.comparing(Object::toString)
            : Comparator.comparingDouble(value -> ((Number) value).doubleValue());
    Comparator<@Nullable Object> cells = Comparator.nullsFirst(values);
    Comparator<R> rows = (a, b) -> cells.compare(column.value().apply(a), column.value().apply(b));
    return key.endsWith(":desc") ? rows.reversed() : rows;
  }

  public Response render(List<R> unsorted) {
    if (help) {
      return Response.text(align(columns.stream().map(Table::helpLine).toList(), List.of()));
    }
    List<R> rows = unsorted.stream().sorted(order).toList();
    if (structured) {
      return Response.value(
          200,
          out ->
              out.array(
                  rows,
                  row ->
                      out.object(() -> shown.forEach(c -> out.field(c.heading(), cell(c, row))))));
    }
    List<List<String>> lines = new ArrayList<>();
    if (withHeading) {
      lines.add(shown.stream().map(Shown::heading).toList());
    }
    for (R row : rows) {
      lines.add(shown.stream().map(c -> oneLine(cell(c, row))).toList());
    }
    return Response.text(align(lines, shown.stream().map(c -> c.column().type()).toList()));
  }

  /// A name that a user chose must not add a row, nor command the terminal that shows it.
  private static String oneLine(@Nullable String cell) {
    return cell == null ? "" : CONTROL.matcher(cell).replaceAll("?");
  }

  private static List<String> helpLine(Column<?> column) {
    List<String> names = column.allNames();
    String shortNames = String.join(",", names.subList(1, names.size()));
    return List.of(column.name(), "|", shortNames, "|", column.help());
  }

  private @Nullable String cell(Shown<R> shown, R row) {
    Object value = shown.column().value().apply(row);
    if (value instanceof Number size && shown.column().type() == Type.BYTES) {
      long bytes = size.longValue();
      return unitBytes == null ? Units.formatBytes(bytes) : Long.toString(bytes / unitBytes);
    }
    if (value instanceof Number millis && shown.column().type() == Type.TIME) {
      Duration span = Duration.ofMillis(millis.longValue());
      return unitTime == null ? Units.formatTime(span) : Long.toString(span.dividedBy(unitTime));
    }
    return value == null ? null : value.toString();
  }

  /// Pads each cell to its column's width. Columns past the end of `types` hold text.
  private static String align(List<List<String>> lines, List<Type> types) {
    int count = lines.isEmpty() ? 0 : lines.getFirst().size();
    int[] widths = new int[count];
    lines.forEach(line -> Arrays.setAll(widths, i -> Math.max(widths[i], line.get(i).length())));
    var text = new StringBuilder();
    for (List<String> line : lines) {
      for (int i = 0; i < count; i++) {
        String padding = " ".repeat(widths[i] - line.get(i).length());
        boolean last = i == count - 1;
        boolean toTheRight = i < types.size() && types.get(i) != Type.TEXT;
        text.append(toTheRight ? padding + line.get(i) : line.get(i) + (last ? "" : padding));
        text.append(last ? '\n' : ' ');
      }
    }
    return text.toString();
  }
}
