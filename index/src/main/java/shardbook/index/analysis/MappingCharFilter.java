package shardbook.index.analysis;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Replaces strings by rules such as `& => and`. The longest key wins, and what replaces it is not
/// looked at again.
///
/// The rules are kept sorted, not in a trie, whose node for each character would take a hundred
/// times the memory of the settings. The length of a key is limited because it bounds a search.
final class MappingCharFilter implements CharFilter {
  private static final int MAX_KEY_LENGTH = 255;
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.?)", Pattern.DOTALL);

  private final NavigableMap<String, String> replacements = new TreeMap<>();
  private final BitSet firstCharacters = new BitSet();
  private final int longestKey;

  MappingCharFilter(List<String> rules) {
    for (String rule : rules) {
      int arrow = rule.lastIndexOf("=>");
      String key = unescape(rule.substring(0, Math.max(0, arrow)).trim());
      if (key.isEmpty() || key.length() > MAX_KEY_LENGTH) {
        throw new AnalysisException(
            "mapping rule [%s] must be [key => value], with a key of 1 to %d characters"
                .formatted(rule, MAX_KEY_LENGTH));
      }
      if (replacements.put(key, unescape(rule.substring(arrow + 2).trim())) != null) {
        throw new AnalysisException("two mapping rules have the key [" + key + "]");
      }
      firstCharacters.set(key.charAt(0));
    }
    longestKey = replacements.keySet().stream().mapToInt(String::length).max().orElse(0);
  }

  @Override
  public void filter(String text, FilteredText.Edits edits) {
    for (int start = 0, end; start < text.length(); start = end) {
      var rule = firstCharacters.get(text.charAt(start)) ? longestRuleAt(text, start) : null;
      end = start + (rule == null ? 1 : rule.getKey().length());
      if (rule != null) {
        edits.replace(start, end, rule.getValue());
      }
    }
  }

  /// Of the keys that begin the text ahead, the longest sorts nearest below it. If the nearest key
  /// is none of them, none is longer than what that key shares with the text.
  private Map.@Nullable Entry<String, String> longestRuleAt(String text, int start) {
    String ahead = text.substring(start, Math.min(text.length(), start + longestKey));
    var rule = replacements.floorEntry(ahead);
    while (rule != null && !ahead.startsWith(rule.getKey())) {
      int shared = Arrays.mismatch(ahead.toCharArray(), rule.getKey().toCharArray());
      rule = replacements.floorEntry(ahead.substring(0, shared));
    }
    return rule;
  }

  @Override
  public boolean normalizes() {
    return true;
  }

  /// Spaces around a key or value are trimmed, so a rule about white space needs an escape.
  private static String unescape(String text) {
    return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
  }

  private static String meaning(MatchResult escape) {
    String code = escape.group(1);
    return switch (code) {
      case "", "u" ->
          throw new AnalysisException(
              "a mapping rule has the unfinished escape [" + escape.group() + "]");
      case "n", "t", "r", "b", "f" -> escape.group().translateEscapes();
      default ->
          code.startsWith("u") ? Character.toString(Integer.parseInt(code.substring(1), 16)) : code;
    };
  }
}
