package shardbook.index.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shardbook.index.analysis.Analyzer.Pipeline;
import shardbook.index.analysis.Analyzer.Step;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Settings;

/// The analyzers and normalizers of one index, by name: the built-in ones, and those defined under
/// `index.analysis`, which may hide them.
///
/// Every definition is built and checked here, when the index is created or given more, and never
/// changes.
public final class Analyzers {
  private static final Set<String> SECTIONS =
      Set.of("char_filter", "tokenizer", "filter", "analyzer", "normalizer");

  private static final Analyzers BUILT_IN = new Analyzers(Settings.EMPTY);

  private final Catalog<CharFilter> charFilters;
  private final Catalog<Tokenizer> tokenizers;
  private final Catalog<TokenFilter> filters;
  private final Map<String, Analyzer> analyzers = new HashMap<>();
  private final Map<String, Analyzer> normalizers = new HashMap<>();

  /// What can be named where there is no index.
  public static Analyzers builtIn() {
    return BUILT_IN;
  }

  /// Builds all that an index defines.
  ///
  /// @throws AnalysisException if a definition is wrong
  public static Analyzers of(Settings indexSettings) {
    return new Analyzers(indexSettings);
  }

  private Analyzers(Settings indexSettings) {
    Settings analysis = indexSettings.get(IndexSettings.ANALYSIS);
    for (String key : analysis.keys()) {
      String[] parts = key.split("\\.", 3);
      if (parts.length < 3 || !SECTIONS.contains(parts[0])) {
        throw new AnalysisException("unknown setting [index.analysis." + key + "]");
      }
    }
    int gramDifference = indexSettings.get(IndexSettings.MAX_NGRAM_DIFF);
    charFilters = new Catalog<>("char_filter", BuiltIns.CHAR_FILTERS, analysis, gramDifference);
    tokenizers = new Catalog<>("tokenizer", Types.TOKENIZERS, analysis, gramDifference);
    filters = new Catalog<>("filter", Types.FILTERS, analysis, gramDifference);

    defineAnalyzers(analysis.groups("analyzer."), gramDifference);
    defineNormalizers(analysis.groups("normalizer."), gramDifference);
  }

  private void defineAnalyzers(Map<String, Settings> own, int gramDifference) {
    var definitions = new HashMap<String, Settings>();
    BuiltIns.ANALYZERS.forEach(
        (name, _) -> definitions.put(name, BuiltIns.definitionOf("analyzer", name)));
    definitions.put("default", BuiltIns.definitionOf("analyzer", "standard"));
    definitions.putAll(own);
    definitions.forEach((name, definition) -> {
      var options = new Options(definition, gramDifference);
      analyzers.put(name, options.build("analyzer", name, _ -> defineAnalyzer(name, options)));
    });
  }

  private void defineNormalizers(Map<String, Settings> own, int gramDifference) {
    var lowercase = new Step<TokenFilter>("lowercase", CaseFilter.LOWER);
    normalizers.put("lowercase", normalizer("lowercase", List.of(), List.of(lowercase)));
    own.forEach((name, definition) -> {
      var options = new Options(definition, gramDifference);
      normalizers.put(
          name, options.build("normalizer", name, _ -> defineNormalizer(name, options)));
    });
  }

  /// Refuses a setting that would give a name another meaning. Documents in the translog and on
  /// other copies must be cut into the same terms as the first time.
  public void checkUnused(String key) {
    String[] parts = key.substring(IndexSettings.ANALYSIS.key().length()).split("\\.", 3);
    String name = parts.length > 1 ? parts[1] : "";
    boolean taken =
        switch (parts[0]) {
          case "char_filter" -> charFilters.has(name);
          case "tokenizer" -> tokenizers.has(name);
          case "filter" -> filters.has(name);
          case "analyzer" -> analyzers.containsKey(name);
          case "normalizer" -> normalizers.containsKey(name);
          default -> false;
        };
    if (taken) {
      throw new AnalysisException(
          "[%s.%s] exists and cannot change; add one of another name".formatted(parts[0], name));
    }
  }

  /// The analyzer of this name.
  ///
  /// @throws AnalysisException if there is none
  public Analyzer get(String name) {
    return Options.choose("analyzer", name, analyzers);
  }

  /// An analyzer for keywords, to be used through [Analyzer#normalize].
  public Analyzer normalizer(String name) {
    return Options.choose("normalizer", name, normalizers);
  }

  /// The analyzer of a text field that names none.
  public Analyzer defaultIndex() {
    return get("default");
  }

  /// The analyzer for queries on such a field, if the index sets one apart.
  public @Nullable Analyzer defaultSearch() {
    return analyzers.get("default_search");
  }

  /// A nameless analyzer, to try a pipeline out. With no tokenizer it is a normalizer.
  public Analyzer assemble(
      List<Component> charFilters, @Nullable Component tokenizer, List<Component> filters) {
    var before = this.charFilters.resolve(charFilters);
    var after = this.filters.resolve(filters);
    if (tokenizer == null) {
      return normalizer("_custom", before, after);
    }
    var pipeline = new Pipeline(before, tokenizers.resolve(tokenizer), after);
    return new Analyzer("_custom", true, Analyzer.DEFAULT_POSITION_GAP, pipeline);
  }

  private Analyzer defineAnalyzer(String name, Options options) {
    String type = options.text("type", "custom");
    if (!type.equals("custom")) {
      var pipeline = Options.choose("type", type, BuiltIns.ANALYZERS).apply(options);
      return new Analyzer(name, false, Analyzer.DEFAULT_POSITION_GAP, pipeline);
    }
    String tokenizer = options.text("tokenizer", "");
    if (tokenizer.isEmpty()) {
      throw new AnalysisException("it needs a [tokenizer], or the [type] of a built-in analyzer");
    }
    var pipeline =
        new Pipeline(
            charFilters.resolve(named(options, "char_filter")),
            tokenizers.resolve(new Component.Named(tokenizer)),
            filters.resolve(named(options, "filter")));
    int gap =
        options.integer(
            "position_increment_gap", Analyzer.DEFAULT_POSITION_GAP, 0, Integer.MAX_VALUE);
    return new Analyzer(name, true, gap, pipeline);
  }

  private Analyzer defineNormalizer(String name, Options options) {
    String type = options.text("type", "custom");
    if (!type.equals("custom")) {
      throw new AnalysisException("its type must be [custom] but was [" + type + "]");
    }
    return normalizer(
        name,
        charFilters.resolve(named(options, "char_filter")),
        filters.resolve(named(options, "filter")));
  }

  private static Analyzer normalizer(
      String name, List<Step<CharFilter>> before, List<Step<TokenFilter>> after) {
    before.forEach(step -> requireNormalizing(step.name(), step.action().normalizes()));
    after.forEach(step -> requireNormalizing(step.name(), step.action().normalizes()));
    var pipeline = new Pipeline(before, new Step<>("keyword", RunTokenizer.WHOLE_TEXT), after);
    return new Analyzer(name, true, 0, pipeline);
  }

  private static void requireNormalizing(String filter, boolean normalizes) {
    if (!normalizes) {
      throw new AnalysisException(
          "a normalizer may not use [" + filter + "], which does more than map characters");
    }
  }

  private static List<Component> named(Options options, String key) {
    return options.list(key, List.of()).stream().<Component>map(Component.Named::new).toList();
  }
}
