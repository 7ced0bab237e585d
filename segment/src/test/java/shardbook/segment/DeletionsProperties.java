package shardbook.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.roaringbitmap.RoaringBitmap;

/// Searches rule out whole ranges as well as single documents. So deletions meet every kind of
/// container that the library has, and containers that are missing altogether.
class DeletionsProperties {
  private static final int BLOCKS = 4;

  record Stretch(int from, int length, int step) {}

  @Property(tries = 100, edgeCases = EdgeCasesMode.NONE)
  void deletionsAnswerLikeABitSet(
      @ForAll("stretches") List<Stretch> deleted, @ForAll("stretches") List<Stretch> asked) {
    var model = new BitSet();
    Deletions written = Deletions.NONE;
    for (Stretch stretch : deleted) {
      int[] docs = docsOf(stretch);
      Arrays.stream(docs).forEach(model::set);
      written =
          written.with(
              stretch.step == 1
                  ? RoaringBitmap.bitmapOfRange(stretch.from, stretch.from + stretch.length)
                  : RoaringBitmap.bitmapOf(docs));
    }
    Deletions deletions = Deletions.fromBytes(written.toBytes());

    assertThat(deletions.count()).isEqualTo(model.cardinality());
    for (int first = 0; first < BLOCKS * Container.IDS; first += Container.IDS) {
      long[] block = new long[Container.WORDS];
      deletions.addTo(first, block);
      assertThat(BitSet.valueOf(block)).isEqualTo(model.get(first, first + Container.IDS));
    }
    var listed = new BitSet();
    int[] batch = new int[100];
    var batches = deletions.batches();
    for (int n = batches.next(batch); n > 0; n = batches.next(batch)) {
      Arrays.stream(batch, 0, n).forEach(listed::flip);
    }
    assertThat(listed).isEqualTo(model);
    for (Stretch stretch : asked) {
      int end = stretch.from + stretch.length;
      assertThat(deletions.containsAny(stretch.from, end))
          .isEqualTo(!model.get(stretch.from, end).isEmpty());
      int[] docs = docsOf(stretch);
      int[] live = Arrays.stream(docs).filter(doc -> !model.get(doc)).toArray();
      assertThat(Arrays.copyOf(docs, deletions.removeFrom(docs, docs.length))).isEqualTo(live);
    }
  }

  private static int[] docsOf(Stretch stretch) {
    int end = stretch.from + stretch.length;
    return IntStream.iterate(stretch.from, doc -> doc < end, doc -> doc + stretch.step).toArray();
  }

  /// They begin and end at the edges of words and of containers.
  @Provide
  Arbitrary<List<Stretch>> stretches() {
    var starts =
        Combinators.combine(
                Arbitraries.integers().between(0, BLOCKS - 2),
                Arbitraries.of(0, 1, 63, 64, 65, 4096, Container.IDS - 64, Container.IDS - 1))
            .as((block, offset) -> block * Container.IDS + offset);
    var lengths = Arbitraries.of(0, 1, 2, 63, 64, 9000, Container.IDS);
    return Combinators.combine(starts, lengths, Arbitraries.of(1, 1, 2, 50))
        .as(Stretch::new)
        .list()
        .ofMaxSize(4);
  }
}
