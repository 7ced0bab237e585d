package shardbook.query.terms;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.RunAutomaton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import shardbook.query.Deadline;
import shardbook.query.Query;

/// The terms that fit a wildcard or a regular expression. It is immutable.
///
/// A pattern is compiled to a deterministic automaton over UTF-8 bytes. That tests a term in one
/// step a byte, whatever the pattern, and knows at the first byte that rules a term out.
public final class TermPattern implements TermFilter {
  private static final int DEAD = -1;

  /// How far to spell out the next possible match. It may have no end, as with `a*b`.
  private static final int LOOKAHEAD = 16;

  private final Object source;
  private final String written;
  private final int start;
  private final BitSet accepting = new BitSet();

  /// The bytes at which some state's transitions change. Those between two are of one class.
  private final char[] boundaries;

  // The library would search the boundaries at every step. These two tables make it two reads.
  private final int[] classOfByte = new int[256];
  private final int[] nextStates;

  private TermPattern(Object source, String written, Automaton deterministic) {
    this.source = source;
    this.written = written;
    var automaton = new RunAutomaton(deterministic, false);
    this.start = automaton.getInitialState();
    IntStream.range(0, automaton.getSize()).filter(automaton::isAccept).forEach(accepting::set);
    this.boundaries = automaton.getCharIntervals();
    for (int i = 0; i < boundaries.length && boundaries[i] <= 0xff; i++) {
      Arrays.fill(classOfByte, boundaries[i], classOfByte.length, i);
    }
    this.nextStates = new int[automaton.getSize() * boundaries.length];
    Arrays.setAll(
        nextStates, i -> automaton.step(i / boundaries.length, boundaries[i % boundaries.length]));
  }

  public static TermPattern of(Query.Regexp regexp, Deadline deadline) {
    var automata = new Automata(regexp.maxStates(), regexp.ignoreCase(), deadline);
    Automaton parsed = new RegexpParser(regexp.pattern(), regexp.flags(), automata).parse();
    return new TermPattern(regexp, "/" + regexp.pattern() + "/", automata.deterministic(parsed));
  }

  public static TermPattern of(Query.Wildcard wildcard, Deadline deadline) {
    var automata = new Automata(Query.MAX_STATES, wildcard.ignoreCase(), deadline);
    List<Automaton> parts = new ArrayList<>();
    for (var rest = wildcard.pattern().codePoints().iterator(); rest.hasNext(); ) {
      int character = rest.nextInt();
      parts.add(
          switch (character) {
            case '*' -> automata.anyString();
            case '?' -> automata.anyCharacter();
            case '\\' -> automata.character(rest.hasNext() ? rest.nextInt() : character);
            default -> automata.character(character);
          });
    }
    Automaton whole = automata.deterministic(automata.sequence(parts));
    return new TermPattern(wildcard, wildcard.pattern(), whole);
  }

  /// A wildcard pattern that only this very text fits.
  public static String literal(String text) {
    return text.replaceAll("[*?\\\\]", "\\\\$0");
  }

  public int states() {
    return nextStates.length / boundaries.length;
  }

  /// About how much memory it holds.
  public long sizeInBytes() {
    return Integer.BYTES * ((long) nextStates.length + classOfByte.length);
  }

  @Override
  public boolean accepts(byte[] term) {
    int state = start;
    for (int i = 0; i < term.length && state != DEAD; i++) {
      state = step(state, term[i] & 0xff);
    }
    return state != DEAD && accepting.get(state);
  }

  @Override
  public byte @Nullable [] after(byte[] refused) {
    int[] states = new int[refused.length + 1];
    states[0] = start;
    int length = 0;
    while (length < refused.length
        && (states[length + 1] = step(states[length], refused[length] & 0xff)) != DEAD) {
      length++;
    }
    // Go back to the last byte that can be raised, and then forward by the least ones.
    for (; length >= 0; length--) {
      int from = length == refused.length ? 0 : (refused[length] & 0xff) + 1;
      if (leastByte(states[length], from) != DEAD) {
        return extend(Arrays.copyOf(refused, length + LOOKAHEAD), length, states[length], from);
      }
    }
    return null;
  }

  private byte[] extend(byte[] target, int length, int state, int from) {
    int next = leastByte(state, from);
    do {
      target[length++] = (byte) next;
      state = step(state, next);
      next = next == 0 || accepting.get(state) ? DEAD : leastByte(state, 0);
    } while (next != DEAD && length < target.length);
    return Arrays.copyOf(target, length);
  }

  /// The least byte, `from` or above, that leads anywhere from a state.
  private int leastByte(int state, int from) {
    if (from <= 0xff && step(state, from) != DEAD) {
      return from;
    }
    for (char boundary : boundaries) {
      if (boundary > from && boundary <= 0xff && step(state, boundary) != DEAD) {
        return boundary;
      }
    }
    return DEAD;
  }

  private int step(int state, int unsignedByte) {
    return nextStates[state * boundaries.length + classOfByte[unsignedByte]];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TermPattern pattern && source.equals(pattern.source);
  }

  @Override
  public int hashCode() {
    return source.hashCode();
  }

  @Override
  public String toString() {
    return written;
  }
}
