package shardbook.index.analysis;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import shardbook.index.settings.Settings;

/// The options in one definition. It notes which ones are asked for, so that any other is refused
/// by name: a misspelt option that was ignored would index the wrong terms without a word.
public final class Options {
  private final Settings settings;
  private final int maxGramDifference;
  private final Set<String> asked = new TreeSet<>(Set.of("type"));

  Options(Settings settings, int maxGramDifference) {
    this.settings = settings;
    this.maxGramDifference = maxGramDifference;
  }

  /// Runs a factory on these options. A refusal says what was being built: `filter [my_stop]`.
  <T> T build(String kind, String name, Function<Options, T> factory) {
    try {
      T built = factory.apply(this);
      for (String key : settings.keys()) {
        if (!asked.contains(key)) {
          throw new AnalysisException("unknown option [" + key + "]; it takes " + asked);
        }
      }
      return built;
    } catch (IllegalArgumentException e) {
      throw new AnalysisException(kind + " [" + name + "]: " + e.getMessage(), e);
    }
  }

  /// The index's `max_ngram_diff`.
  int maxGramDifference() {
    return maxGramDifference;
  }

  public String text(String key, String otherwise) {
    asked.add(key);
    return settings.get(key, otherwise);
  }

  public boolean flag(String key, boolean otherwise) {
    asked.add(key);
    return settings.getBoolean(key, otherwise);
  }

  public int integer(String key, int otherwise, int min, int max) {
    asked.add(key);
    int value = settings.getInt(key, otherwise);
    if (value < min || value > max) {
      throw new AnalysisException(
          "[%s] must be from %d to %d but was [%d]".formatted(key, min, max, value));
    }
    return value;
  }

  public List<String> list(String key, List<String> otherwise) {
    asked.add(key);
    return settings.has(key) ? settings.getList(key) : otherwise;
  }

  /// Looks up a name that a user gave, or refuses it with the list of those that would do.
  static <T> T choose(String what, String name, Map<String, T> choices) {
    T chosen = choices.get(name);
    if (chosen == null) {
      throw unknown(what, name, choices.keySet());
    }
    return chosen;
  }

  static AnalysisException unknown(String what, String name, Collection<String> choices) {
    // Most Chinese tutorials name the IK plugin, so its users are the likeliest to land here.
    String advice =
        name.equals("ik_smart") || name.equals("ik_max_word")
            ? "for Chinese, use the built-in [cjk] analyzer, or the [standard] tokenizer with a"
                + " [cjk_bigram] filter and [output_unigrams] to match single characters too"
            : "the choices are " + new TreeSet<>(choices);
    return new AnalysisException("unknown %s [%s]; %s".formatted(what, name, advice));
  }
}
