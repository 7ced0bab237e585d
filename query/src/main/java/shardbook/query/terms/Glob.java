package shardbook.query.terms;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import shardbook.query.Query;

/// The terms that fit a wildcard of the usual kind: pieces of plain text with stars between them.
///
/// A [TermPattern] accepts the same terms, but its automaton takes longer to build than many
/// searches take to run, and must read a term to its end. This looks at the two ends first, and
/// most terms are refused by their last byte.
public final class Glob implements TermFilter {
  /// A piece is sought at every place of a term, which is quick only while pieces are short.
  private static final int LONGEST_PATTERN = 64;

  private final String pattern;
  private final byte[] start;
  private final byte[][] middle;
  private final byte[] end;

  private Glob(String pattern) {
    byte[][] pieces =
        Stream.of(pattern.split("\\*", -1))
            .map(text -> text.getBytes(UTF_8))
            .toArray(byte[][]::new);
    this.pattern = pattern;
    this.start = pieces[0];
    this.middle = Arrays.copyOfRange(pieces, 1, pieces.length - 1);
    this.end = pieces[pieces.length - 1];
  }

  /// Null if the wildcard needs an automaton.
  public static @Nullable Glob of(Query.Wildcard wildcard) {
    String pattern = wildcard.pattern();
    boolean onlyStars = pattern.contains("*") && !pattern.contains("?") && !pattern.contains("\\");
    return onlyStars && !wildcard.ignoreCase() && pattern.length() <= LONGEST_PATTERN
        ? new Glob(pattern)
        : null;
  }

  @Override
  public boolean accepts(byte[] term) {
    int limit = term.length - end.length;
    if (limit < start.length || !isAt(term, limit, end) || !isAt(term, 0, start)) {
      return false;
    }
    // The earliest place for each piece leaves the most room for the rest.
    int at = start.length;
    for (byte[] piece : middle) {
      while (at + piece.length <= limit && !isAt(term, at, piece)) {
        at++;
      }
      at += piece.length;
    }
    return at <= limit;
  }

  private static boolean isAt(byte[] term, int at, byte[] piece) {
    for (int i = piece.length - 1; i >= 0; i--) {
      if (term[at + i] != piece[i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public byte @Nullable [] after(byte[] refused) {
    TermFilter begun = TermFilter.startingWith(start);
    return begun.accepts(refused)
        ? Arrays.copyOf(refused, refused.length + 1)
        : begun.after(refused);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Glob glob && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
