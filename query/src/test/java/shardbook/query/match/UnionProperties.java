package shardbook.query.match;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.BeforeContainer;
import shardbook.query.Deadline;
import shardbook.segment.Deletions;
import shardbook.segment.Document;
import shardbook.segment.Field;
import shardbook.segment.InvertedField;
import shardbook.segment.Segment;
import shardbook.segment.SegmentBuilder;

/// A union sorts ids, sets bits, or leaves long lists for later. None of that may show.
class UnionProperties {
  private static final int DOCS = 200_000;

  /// Each term is in so many documents of one stretch, so that some blocks are empty.
  private static final int[] SIZES = {1, 5, 40, 100, 150, 400, 3_000, 30_000};

  private static final List<BitSet> DOCS_BY_TERM = new ArrayList<>();
  private static InvertedField field;

  @BeforeContainer
  static void writeSegment() throws IOException {
    var random = new Random(1);
    for (int term = 0; term < 4 * SIZES.length; term++) {
      int first = random.nextInt(DOCS);
      var docs = new BitSet();
      random
          .ints(SIZES[term % SIZES.length], first, first + 1 + random.nextInt(DOCS - first))
          .forEach(docs::set);
      DOCS_BY_TERM.add(docs);
    }
    var builder = new SegmentBuilder();
    for (int doc = 0; doc < DOCS; doc++) {
      var fields = new ArrayList<Field>();
      for (int term = 0; term < DOCS_BY_TERM.size(); term++) {
        if (DOCS_BY_TERM.get(term).get(doc)) {
          fields.add(new Field.Keyword("tag", spell(term), true, false));
        }
      }
      builder.add(new Document(fields, new byte[0]));
    }
    var file = new ByteArrayOutputStream();
    builder.writeTo(file);
    field = Segment.open(MemorySegment.ofArray(file.toByteArray())).inverted("tag");
  }

  @Property(tries = 150, shrinking = ShrinkingMode.OFF)
  void aUnionHasTheDocumentsOfAllItsLists(@ForAll long seed) {
    var random = new Random(seed);
    int[] terms =
        random.nextInt(30) == 0
            ? moreLongListsThanAreNoted()
            : random.ints(1 + random.nextInt(5), 0, DOCS_BY_TERM.size()).toArray();
    var model = new BitSet();
    Arrays.stream(terms).forEach(term -> model.or(DOCS_BY_TERM.get(term)));
    Supplier<Matcher> matchers = () -> union(terms);

    assertThat(matchers.get().toBitmap().toArray()).isEqualTo(model.stream().toArray());
    assertThat(matchers.get().countRest(Deletions.NONE, DOCS)).isEqualTo(model.cardinality());

    // Questions about any stretch may come between the batches of a listing.
    Matcher matcher = matchers.get();
    var listed = IntStream.builder();
    int[] batch = new int[Matcher.BATCH];
    for (int n = 1; n > 0; ) {
      if (random.nextInt(4) == 0) {
        int first = random.nextInt(DOCS - Matcher.BATCH);
        Arrays.setAll(batch, i -> first + i);
        assertThat(Arrays.copyOf(batch, matcher.retain(batch, batch.length)))
            .isEqualTo(IntStream.range(first, first + batch.length).filter(model::get).toArray());
      }
      n = matcher.next(batch);
      Arrays.stream(batch, 0, n).forEach(listed);
    }
    assertThat(listed.build().toArray()).isEqualTo(model.stream().toArray());
  }

  /// One list of 400 again and again, and then others.
  private static int[] moreLongListsThanAreNoted() {
    return IntStream.range(-1100, DOCS_BY_TERM.size()).map(term -> term < 0 ? 5 : term).toArray();
  }

  private static Matcher union(int[] terms) {
    var union = new Union(DOCS, Scratch.of(Deadline.none()));
    Arrays.stream(terms).forEach(term -> union.add(field.postings(spell(term))));
    return union.finish(1);
  }

  private static byte[] spell(int term) {
    return Integer.toString(term).getBytes(UTF_8);
  }
}
