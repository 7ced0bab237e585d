package shardbook.query.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class StepsProperties {
  @Property(tries = 2000)
  void aCodesStepIsTheNumberOfEdgesAtOrBelowIt(
      @ForAll long a, @ForAll long b, @ForAll @IntRange(max = 40) int count, @ForAll boolean even) {
    long min = Math.min(a, b);
    long max = Math.max(a, b);
    var random = new Random(a ^ b);
    long width = Long.divideUnsigned(max - min, count + 1L) + 1;
    long[] edges =
        LongStream.rangeClosed(1, min == max ? 0 : count)
            .map(i -> even ? min + i * width : random.nextLong(min, max) + 1)
            .filter(edge -> min < edge && edge <= max)
            .sorted()
            .distinct()
            .toArray();
    long[] codes =
        LongStream.concat(LongStream.of(min, max), LongStream.of(edges))
            .flatMap(code -> LongStream.of(code - 1, code, code + 1, code / 2))
            .filter(code -> min <= code && code <= max)
            .toArray();
    long[] steps = new long[codes.length];
    try (var memory = new Memory(1)) {
      new Steps.Uneven(edges, 1000, memory).find(codes, codes.length, 0, steps);
    }
    assertThat(steps)
        .isEqualTo(
            LongStream.of(codes)
                .map(c -> LongStream.of(edges).filter(e -> e <= c).count())
                .toArray());
  }

  @Property(tries = 2000)
  void evenStepsDivideExactly(
      @ForAll int origin,
      @ForAll @LongRange(min = 2, max = Integer.MAX_VALUE) long width,
      @ForAll @IntRange(max = 1 << 20) int seed) {
    int size = Math.clamp((long) (0x1p63 / width / width) - 1, 1, Integer.MAX_VALUE);
    assertThat(Steps.Even.suits((double) width, size)).isTrue();
    long[] distances =
        LongStream.of(0, seed % size, size - 1)
            .flatMap(step -> LongStream.of(step * width, (step + 1) * width - 1))
            .toArray();
    long[] steps = LongStream.of(distances).map(distance -> origin + distance).toArray();
    new Steps.Even(origin, width, size).find(steps, steps.length, 0, steps);
    assertThat(steps).isEqualTo(LongStream.of(distances).map(d -> d / width).toArray());
  }
}
