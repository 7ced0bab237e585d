package shardbook.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.roaringbitmap.RoaringBitmap;
import shardbook.segment.Corpus.Doc;

class SegmentProperties {
  @Provide
  Arbitrary<Corpus> corpora() {
    return Corpus.upTo(3_000);
  }

  @Provide
  Arbitrary<Corpus> tinyCorpora() {
    return Corpus.upTo(3);
  }

  @Property(tries = 80)
  void aSegmentHoldsExactlyWhatItWasGiven(@ForAll("corpora") Corpus corpus) {
    var docs = corpus.docs();
    new SegmentModel(docs).check(Corpus.segmentOf(docs));
  }

  @Property(tries = 80)
  void aMergeHoldsExactlyTheLiveDocumentsInOrder(
      @ForAll("corpora") Corpus corpus, @ForAll @IntRange(max = 100) int percentDeleted)
      throws IOException {
    checkMerge(corpus, percentDeleted);
  }

  @Example
  void listsThatSpanSeveralContainersMergeToo() throws IOException {
    checkMerge(new Corpus(150_000, 4), 5);
  }

  private static void checkMerge(Corpus corpus, int percentDeleted) throws IOException {
    var random = new Random(corpus.seed());
    var docs = corpus.docs();
    var sources = new ArrayList<LiveSegment>();
    var live = new ArrayList<Doc>();
    for (int from = 0, to; from < docs.size(); from = to) {
      to = Math.min(docs.size(), from + 1 + random.nextInt(docs.size()));
      var part = docs.subList(from, to);
      var deletions = delete(part, random.nextBoolean() ? percentDeleted : 0, random, live);
      sources.add(new LiveSegment(Corpus.segmentOf(part), deletions));
    }

    var out = new ByteArrayOutputStream();
    var docMap = SegmentMerger.merge(sources, out);

    new SegmentModel(live).check(Segment.open(MemorySegment.ofArray(out.toByteArray())));
    for (int source = 0, next = 0; source < sources.size(); source++) {
      for (int doc = 0; doc < sources.get(source).segment().docCount(); doc++) {
        int expected = sources.get(source).deletions().contains(doc) ? -1 : next++;
        assertThat(docMap.newDoc(source, doc)).isEqualTo(expected);
      }
    }
  }

  /// Deletes some of `docs`, and adds the others to `live`.
  private static Deletions delete(List<Doc> docs, int percent, Random random, List<Doc> live) {
    var deleted = new RoaringBitmap();
    for (int doc = 0; doc < docs.size(); doc++) {
      if (random.nextInt(100) < percent) {
        deleted.add(doc);
      } else {
        live.add(docs.get(doc));
      }
    }
    return Deletions.fromBytes(Deletions.NONE.with(deleted).toBytes());
  }

  @Property(tries = 60)
  void statisticsLeaveOutDeletedDocuments(
      @ForAll("corpora") Corpus corpus, @ForAll @IntRange(max = 100) int percentDeleted) {
    var docs = corpus.docs();
    var live = new ArrayList<Doc>();
    var deletions = delete(docs, percentDeleted, new Random(corpus.seed()), live);
    var segment = new LiveSegment(Corpus.segmentOf(docs), deletions);

    var model = new SegmentModel(live);
    assertThat(segment.stats("text")).isEqualTo(model.textStats());
    model
        .postings()
        .forEach((term, expected) -> {
          var postings = segment.segment().inverted("text").postings(term.getBytes(UTF_8));
          assertThat(segment.docFreq(postings)).isEqualTo(expected.size());
        });
  }

  @Property(tries = 40)
  void noPostingBeatsItsBounds(@ForAll("corpora") Corpus corpus) {
    var field = Corpus.segmentOf(corpus.docs()).inverted("text");
    for (var terms = field == null ? null : field.terms(); terms != null && terms.next(); ) {
      for (var list = terms.postings(); list != null; list = list.impacts().tier()) {
        checkImpacts(field, list);
      }
    }
  }

  private static void checkImpacts(InvertedField field, Postings list) {
    var impacts = list.impacts();
    var tier = impacts.tier() == null ? List.<Integer>of() : SegmentModel.docsOf(impacts.tier());
    var inTier = new HashSet<>(tier);
    var docs = SegmentModel.docsOf(list);
    var outside = new ArrayList<Integer>();
    for (int rank = 0, tierRank = 0; rank < docs.size(); rank++) {
      if (inTier.remove(docs.get(rank))) {
        assertThat(impacts.tier().frequency(tierRank++)).isEqualTo(list.frequency(rank));
      } else {
        outside.add(rank);
      }
    }
    assertThat(inTier).isEmpty();
    // The segment's own average length, and others that a shard might have.
    for (float ratio : new float[] {1, 0.01f, 0.9f, 1.3f, 500}) {
      float[] inverses = Norms.inverses(ratio * field.stats().averageLength());
      float[] all = new float[docs.size()];
      for (int rank = 0; rank < docs.size(); rank++) {
        all[rank] = list.frequency(rank) * inverses[field.norms().get(docs.get(rank))];
      }
      float rest = outside.stream().map(rank -> all[rank]).reduce(0f, Math::max);
      Arrays.sort(all);
      assertThat(impacts.best().highestImpact(inverses))
          .isEqualTo(list.isLong() ? all[all.length - 1] : Float.POSITIVE_INFINITY);
      assertThat(impacts.rest().highestImpact(inverses))
          .isEqualTo(list.isLong() ? rest : Float.POSITIVE_INFINITY);
      if (ratio == 1) {
        checkSeeds(impacts, all);
      }
    }
  }

  private static void checkSeeds(Impacts impacts, float[] ascending) {
    for (int count : new int[] {1, 10, 11, 100, 1000, 1001}) {
      float reached = count <= ascending.length ? ascending[ascending.length - count] : 0;
      assertThat(impacts.reachedBy(count)).isLessThanOrEqualTo(reached);
    }
  }

  @Property(tries = 20)
  void everyFlippedByteAndEveryCutIsReported(
      @ForAll("tinyCorpora") Corpus corpus, @ForAll @IntRange(min = 1, max = 255) int flip) {
    byte[] file = Corpus.bytesOf(corpus.docs());
    for (int at = 0; at < file.length; at++) {
      byte[] flipped = file.clone();
      flipped[at] ^= (byte) flip;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(file, at))) {
        assertThatThrownBy(() -> Segment.open(MemorySegment.ofArray(damaged)))
            .isInstanceOf(CorruptSegmentException.class);
      }
    }
  }

  @Property(tries = 30)
  void aBuilderReturnsStoredBytesBeforeItIsWritten(@ForAll("corpora") Corpus corpus) {
    var builder = new SegmentBuilder();
    var docs = corpus.docs();
    docs.forEach(doc -> builder.add(doc.toDocument()));
    for (int doc = 0; doc < docs.size(); doc++) {
      assertThat(builder.stored(doc)).isEqualTo(docs.get(doc).stored());
    }
  }
}
