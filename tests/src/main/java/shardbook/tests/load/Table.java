package shardbook.tests.load;

import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The results, as Markdown. A ratio above 1 means that the first server did better.
final class Table {
  private record Row(String task, int clients) {}

  private enum Better {
    MORE,
    LESS,
    NEITHER
  }

  private record Measure(String title, ToDoubleFunction<Turn> of, Better better) {
    double ratio(Turn ours, Turn theirs) {
      double ratio = of.applyAsDouble(ours) / of.applyAsDouble(theirs);
      return switch (better) {
        case MORE -> ratio;
        case LESS -> 1 / ratio;
        case NEITHER -> Double.NaN;
      };
    }
  }

  private static final Measure THROUGHPUT = new Measure("Requests/s", Turn::perSecond, Better.MORE);
  private static final List<Measure> MEASURES =
      List.of(
          THROUGHPUT,
          new Measure("Median, ms", turn -> turn.millis(0.5), Better.LESS),
          new Measure("99th percentile, ms", turn -> turn.millis(0.99), Better.LESS),
          new Measure("Server CPU, ms", Turn::processorMillis, Better.LESS),
          new Measure("Cores busy", Turn::coresBusy, Better.NEITHER));

  private final List<URI> servers;
  private final List<String> notes = new ArrayList<>();

  /// For each row, the turns of each server.
  private final Map<Row, List<List<Turn>>> rows = new LinkedHashMap<>();

  Table(List<URI> servers) {
    this.servers = servers;
  }

  void note(String line) {
    notes.add(line);
  }

  void add(String task, int clients, URI server, Turn turn) {
    rows.computeIfAbsent(
            new Row(task, clients),
            _ -> servers.stream().<List<Turn>>map(_ -> new ArrayList<>()).toList())
        .get(servers.indexOf(server))
        .add(turn);
  }

  String markdown() {
    var lines = new ArrayList<>(notes.stream().map(note -> "- " + note).toList());
    lines.add("");
    lines.add(line("Task", "Clients", MEASURES.stream().map(Measure::title)));
    lines.add(line("---", "---:", MEASURES.stream().map(_ -> "---:")));
    rows.forEach((row, turns) ->
        lines.add(line(row.task(), row.clients(), MEASURES.stream().map(m -> cell(m, turns)))));
    if (servers.size() > 1) {
      lines.add(line("Geometric mean", "", MEASURES.stream().map(this::mean)));
    }
    return String.join("\n", lines);
  }

  private static String line(String task, Object clients, Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| " + task + " | " + clients + " | ", " |"));
  }

  private static String cell(Measure measure, List<List<Turn>> turns) {
    String figures =
        turns.stream()
            .map(own -> figure(measure.of().applyAsDouble(Turn.sum(own))))
            .collect(Collectors.joining(" / "));
    if (turns.size() == 1) {
      return figures;
    }
    String spread = measure.equals(THROUGHPUT) ? spread(turns.getFirst(), turns.getLast()) : "";
    return (figures + " " + times(ratio(measure, turns)) + spread).strip();
  }

  /// The worst and the best of the rounds.
  private static String spread(List<Turn> ours, List<Turn> theirs) {
    var ratios =
        IntStream.range(0, ours.size())
            .mapToDouble(round -> THROUGHPUT.ratio(ours.get(round), theirs.get(round)))
            .summaryStatistics();
    return String.format(Locale.ROOT, " (%.1f to %.1f)", ratios.getMin(), ratios.getMax());
  }

  private String mean(Measure measure) {
    var logs = rows.values().stream().mapToDouble(turns -> Math.log(ratio(measure, turns)));
    return times(Math.exp(logs.average().orElse(Double.NaN)));
  }

  private static double ratio(Measure measure, List<List<Turn>> turns) {
    return measure.ratio(Turn.sum(turns.getFirst()), Turn.sum(turns.getLast()));
  }

  /// There is no ratio of processor time if a server's process cannot be seen.
  private static String times(double ratio) {
    return ratio > 0 && Double.isFinite(ratio)
        ? String.format(Locale.ROOT, "**%.2fx**", ratio)
        : "";
  }

  private static String figure(double value) {
    BigDecimal rounded = new BigDecimal(value, new MathContext(3));
    return value == 0 ? "-" : rounded.stripTrailingZeros().toPlainString();
  }
}
