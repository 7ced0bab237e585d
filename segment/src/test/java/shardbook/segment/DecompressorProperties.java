package shardbook.segment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DecompressorProperties {
  /// Runs of noise and of repeats, short and long.
  @Provide
  Arbitrary<byte[]> texts() {
    Arbitrary<String> noise = Arbitraries.strings().ascii().ofMaxLength(600);
    Arbitrary<String> repeats =
        Arbitraries.strings()
            .withChars("ab")
            .ofMaxLength(20)
            .flatMap(word -> Arbitraries.of(1, 1, 2, 5, 300).map(word::repeat));
    return Arbitraries.oneOf(List.of(noise, repeats, repeats))
        .list()
        .ofMaxSize(12)
        .map(runs -> String.join("", runs).getBytes(ISO_8859_1));
  }

  @Property(tries = 200)
  void anySlicesInAnyOrderAreWhatWasCompressed(
      @ForAll("texts") byte[] text, @ForAll Random random) {
    var decompressor = new Decompressor(compressed(text), text.length);
    for (int i = 0; i < 5; i++) {
      int end = random.nextInt(text.length + 1);
      int start = random.nextInt(end + 1);
      assertThat(decompressor.slice(start, end)).isEqualTo(Arrays.copyOfRange(text, start, end));
    }
    assertThat(decompressor.slice(0, text.length)).isEqualTo(text);
  }

  @Property(tries = 100)
  void aBlockIsTheSameInTheMemoryOfAnother(
      @ForAll("texts") byte[] earlier, @ForAll("texts") byte[] text) {
    var first = new Decompressor(compressed(earlier), earlier.length);
    assertThat(first.slice(0, earlier.length)).isEqualTo(earlier);
    assertThat(first.next(compressed(text), text.length).slice(0, text.length)).isEqualTo(text);
  }

  @Example
  void aBlockThatEndsEarlyIsDamaged() {
    var decompressor = new Decompressor(compressed(new byte[100]), 101);
    assertThatThrownBy(() -> decompressor.slice(0, 101))
        .isInstanceOf(CorruptSegmentException.class);
  }

  private static byte[] compressed(byte[] text) {
    return LZ4Factory.safeInstance().fastCompressor().compress(text);
  }
}
