package shardbook.index.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import shardbook.index.analysis.Analyzer.Step;
import shardbook.index.settings.Settings;

/// The components of one kind that an index can name: its own, and the known types with their
/// default options. Its own are built at once, so a bad one is refused even if nothing uses it.
final class Catalog<T> {
  /// Each step is a pass over the text, and a trace keeps a copy of each.
  private static final int MAX_STEPS = 64;

  private final String kind;
  private final Map<String, Function<Options, T>> types;
  private final int maxGramDifference;
  private final Map<String, T> own = new HashMap<>();

  Catalog(
      String kind,
      Map<String, Function<Options, T>> types,
      Settings analysis,
      int maxGramDifference) {
    this.kind = kind;
    this.types = types;
    this.maxGramDifference = maxGramDifference;

    analysis
        .groups(kind + ".")
        .forEach((name, definition) -> own.put(name, build(name, definition)));
  }

  boolean has(String name) {
    return own.containsKey(name) || types.containsKey(name);
  }

  private T named(String name) {
    if (!has(name)) {
      throw Options.unknown(
          kind, name, Stream.concat(own.keySet().stream(), types.keySet().stream()).toList());
    }
    T defined = own.get(name);
    return defined != null ? defined : build(name, BuiltIns.definitionOf(kind, name));
  }

  Step<T> resolve(Component component) {
    return switch (component) {
      case Component.Named(String name) -> new Step<>(name, named(name));
      case Component.Inline(Settings definition) -> {
        String name = "__anonymous__" + definition.get("type", "");
        yield new Step<>(name, build(name, definition));
      }
    };
  }

  List<Step<T>> resolve(List<Component> components) {
    if (components.size() > MAX_STEPS) {
      throw new AnalysisException("[" + kind + "] may list at most [" + MAX_STEPS + "] steps");
    }
    return components.stream().map(this::resolve).toList();
  }

  private T build(String name, Settings definition) {
    String type = definition.get("type");
    if (type == null) {
      throw new AnalysisException(kind + " [" + name + "] must have a [type]");
    }
    return new Options(definition, maxGramDifference)
        .build(kind, name, options -> Options.choose("type", type, types).apply(options));
  }
}
