package shardbook.index.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class PartialUpdateProperties {
  /// The padding moves the text across the ends of Jackson's buffers.
  @Property(tries = 500)
  void anUpdateKeepsTheTextThatItDoesNotMention(
      @ForAll("units") List<Integer> units, @ForAll @IntRange(min = 995, max = 1001) int padding)
      throws IOException {
    String text = "x".repeat(padding) + units.stream().map("\\u%04x"::formatted).collect(joining());
    byte[] source = ("{\"a\":\"" + text + "\"}").getBytes(UTF_8);
    byte[] updated = PartialUpdate.apply(source, "{\"b\":1}".getBytes(UTF_8)).source();
    var json = new ObjectMapper();
    assertThat(json.readTree(updated).get("a")).isEqualTo(json.readTree(source).get("a"));
  }

  /// Halves of surrogate pairs among them, which JSON's escapes allow.
  @Provide
  Arbitrary<List<Integer>> units() {
    return Arbitraries.of(0, 0x22, 0x61, 0xE9, 0x9CB8, 0xD83D, 0xDC33).list().ofMaxSize(4);
  }
}
