package shardbook.index.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Finds names that a user gave only roughly: with a `*`, or with a slip of the finger.
public final class Names {
  private Names() {}

  /// Whether `text` fits a pattern in which `*` stands for anything. Taking each piece between the
  /// stars as early as it can go never has to be undone.
  public static boolean matches(String pattern, String text) {
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1 || !text.startsWith(pieces[0])) {
      return text.equals(pattern);
    }
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], at);
      if (found < 0) {
        return false;
      }
      at = found + pieces[i].length();
    }
    return text.substring(at).endsWith(pieces[pieces.length - 1]);
  }

  /// Removes the names that fit a pattern, and says whether there were any. A plain name is looked
  /// up, so that many of them do not cost a scan each.
  public static boolean removeMatching(String pattern, Set<String> names) {
    return pattern.contains("*")
        ? names.removeIf(name -> matches(pattern, name))
        : names.remove(pattern);
  }

  /// The known name that is the fewest edits away, if those are few for the given length.
  public static Optional<String> nearest(String given, Collection<String> known) {
    int mostEdits = Math.min(given.length() / 2, Math.max(2, given.length() / 4));
    return known.stream()
        .filter(name -> given.length() < 2 * name.length())
        .filter(name -> editDistance(given, name) <= mostEdits)
        .min(Comparator.comparingInt(name -> editDistance(given, name)));
  }

  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replacing = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replacing, 1 + Math.min(row[j], row[j + 1]));
      }
    }
    return row[to.length()];
  }
}
