package shardbook.index.analysis;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import shardbook.index.settings.Settings;

class AnalysisProperties {
  record Recipe(List<Component> charFilters, Component tokenizer, List<Component> filters) {
    Analyzer analyzer() {
      return Analyzers.builtIn().assemble(charFilters, tokenizer, filters);
    }
  }

  @Property(tries = 5_000)
  void theFastPathCutsWhatTheScannerWould(
      @ForAll("texts") String text, @ForAll @IntRange(min = 1, max = 12) int maxLength) {
    Tokenizer scannerAlone =
        tokens -> {
          var scanner = new WordScanner(tokens, maxLength);
          int at = 0;
          while (at < tokens.charCount()) {
            at = scanner.scan(at);
          }
        };
    assertThat(cut(new StandardTokenizer(maxLength), text)).isEqualTo(cut(scannerAlone, text));
  }

  @Property
  void aMappingFilterTakesTheLongestRuleAtEachPlace(
      @ForAll @Size(min = 1, max = 12)
          Set<@CharRange(from = 'a', to = 'c') @StringLength(min = 1, max = 4) String> keys,
      @ForAll @CharRange(from = 'a', to = 'd') @StringLength(min = 1, max = 30) String text) {
    // A regular expression takes the first alternative that fits.
    String longestFirst =
        keys.stream().sorted(comparingInt(key -> -key.length())).collect(joining("|"));
    List<String> rules = keys.stream().map(key -> key + " => (" + key + ")").toList();
    var recipe =
        new Recipe(
            List.of(inline("mapping", "mappings", rules)),
            new Component.Named("keyword"),
            List.of());
    assertThat(recipe.analyzer().analyze(text))
        .map(Token::term)
        .containsExactly(text.replaceAll(longestFirst, "($0)"));
  }

  @Property
  void aTokenizersOffsetsSpellItsTerms(
      @ForAll("tokenizers") Component tokenizer, @ForAll("texts") String text) {
    for (Token token : new Recipe(List.of(), tokenizer, List.of()).analyzer().analyze(text)) {
      assertThat(text.substring(token.startOffset(), token.endOffset()))
          .isEqualToIgnoringCase(token.term());
    }
  }

  @Property(tries = 3_000)
  void anyPipelineKeepsPositionsInOrderAndOffsetsInTheText(
      @ForAll("recipes") Recipe recipe, @ForAll("texts") String text) {
    var tokens = new Tokens();
    recipe.analyzer().analyze(text, tokens);
    int previous = 0;
    for (int i = 0; i < tokens.size(); i++) {
      assertThat(tokens.position(i)).isBetween(previous, tokens.positionCount() - 1);
      assertThat(tokens.startOffset(i)).isBetween(0, tokens.endOffset(i));
      assertThat(tokens.endOffset(i)).isLessThanOrEqualTo(text.length());
      previous = tokens.position(i);
    }
  }

  @Property
  void usedScratchAndEveryEntranceGiveTheSameTokens(
      @ForAll("recipes") Recipe before,
      @ForAll("texts") String earlier,
      @ForAll("recipes") Recipe recipe,
      @ForAll("texts") String text) {
    var tokens = new Tokens();
    before.analyzer().analyze(earlier, tokens);
    Analyzer analyzer = recipe.analyzer();
    char[] buffer = (earlier + text + earlier).toCharArray();
    analyzer.analyze(buffer, earlier.length(), text.length(), tokens);

    assertThat(list(tokens, text))
        .isEqualTo(analyzer.analyze(text))
        .isEqualTo(analyzer.trace(List.of(text), 0, Integer.MAX_VALUE).tokens());
    assertThat(new String(buffer)).isEqualTo(earlier + text + earlier);
  }

  @Property
  void droppingTokensLeavesTheOthersAsTheyWere(@ForAll("phrases") String text) {
    var tokens = new Tokens();
    Analyzers.builtIn().get("standard").analyze(text, tokens);
    var others = list(tokens, text).stream().filter(token -> !token.term().equals("the")).toList();
    int positions = tokens.positionCount();
    tokens.removeIf(i -> tokens.term(i).equals("the"));
    assertThat(list(tokens, text)).isEqualTo(others);
    assertThat(tokens.positionCount()).isEqualTo(positions);
  }

  @Provide
  Arbitrary<String> phrases() {
    return Arbitraries.of("sea", "the", "1851").list().ofMaxSize(6).map(w -> String.join(" ", w));
  }

  @Provide
  Arbitrary<String> texts() {
    var pieces =
        Arbitraries.of(
            "a",
            "Z",
            "7",
            " ",
            " ",
            ".",
            ",",
            ":",
            "'",
            "\"",
            "_",
            "-",
            "#",
            "é",
            "ß",
            "中",
            "文",
            "𠀀",
            "タ",
            "ｶﾞ",
            "א",
            "🐷",
            "the",
            "ponies",
            "'s",
            "<b>",
            "</p>",
            "&amp;",
            "<",
            "&",
            Character.toString(0x301),
            Character.toString(0x20E3),
            Character.toString(0xD800));
    return pieces.list().ofMaxSize(25).map(list -> String.join("", list));
  }

  @Provide
  Arbitrary<Component> tokenizers() {
    return Arbitraries.of(new BuiltIns().tokenizers().keySet().stream().sorted().toList())
        .map(Component.Named::new);
  }

  @Provide
  Arbitrary<Recipe> recipes() {
    Arbitrary<Component> charFilters =
        Arbitraries.of(
            new Component.Named("html_strip"),
            inline("mapping", "mappings", List.of("& => and", "the =>", "中 => 中国人")));
    Arbitrary<Component> filters =
        Arbitraries.oneOf(
            Arbitraries.of(new BuiltIns().filters().keySet().stream().sorted().toList())
                .map(Component.Named::new),
            Arbitraries.of(
                inline("asciifolding", "preserve_original", true),
                inline("cjk_bigram", "output_unigrams", true),
                inline("stemmer", "language", "possessive_english")));
    return Combinators.combine(
            charFilters.list().ofMaxSize(2), tokenizers(), filters.list().ofMaxSize(4))
        .as(Recipe::new);
  }

  private static Component inline(String type, String option, Object value) {
    return new Component.Inline(Settings.of(Map.of("type", type, option, value)));
  }

  private static List<Token> cut(Tokenizer tokenizer, String text) {
    var tokens = new Tokens();
    text.getChars(0, text.length(), tokens.reset(text.length()), 0);
    tokenizer.tokenize(tokens);
    return list(tokens, text);
  }

  private static List<Token> list(Tokens tokens, String text) {
    var list = new TokenList(0, Integer.MAX_VALUE);
    list.append(tokens, text);
    return list.tokens();
  }
}
