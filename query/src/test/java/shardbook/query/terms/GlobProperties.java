package shardbook.query.terms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import shardbook.query.Deadline;
import shardbook.query.Query;

class GlobProperties {
  @Property(tries = 500)
  void aGlobAcceptsWhatTheAutomatonDoesAndLeapsOverNoneOfIt(
      @ForAll @Chars({'a', 'b', 'é', '*'}) @StringLength(max = 3) String before,
      @ForAll @Chars({'a', 'b', 'é', '*'}) @StringLength(max = 3) String after,
      @ForAll List<@Chars({'\0', 'a', 'b', 'é'}) @StringLength(max = 6) String> words) {
    var wildcard = new Query.Wildcard("text", before + "*" + after, false);
    TermFilter glob = Glob.of(wildcard);
    TermFilter automaton = TermPattern.of(wildcard, Deadline.none());
    List<byte[]> terms = words.stream().map(word -> word.getBytes(UTF_8)).toList();
    for (byte[] term : terms) {
      assertThat(glob.accepts(term)).isEqualTo(automaton.accepts(term));
      if (!glob.accepts(term)) {
        byte[] target = glob.after(term);
        assertThat(target == null || isBelow(term, target)).isTrue();
        assertThat(terms)
            .filteredOn(other -> isBelow(term, other) && (target == null || isBelow(other, target)))
            .noneMatch(automaton::accepts);
      }
    }
  }

  private static boolean isBelow(byte[] a, byte[] b) {
    return Arrays.compareUnsigned(a, b) < 0;
  }
}
