package shardbook.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.roaringbitmap.RoaringBitmap;

/// The pieces of the format, each on its own and at its edges.
class EncodingProperties {
  private static Input written(Consumer<Output> contents) {
    var file = new ByteArrayOutputStream();
    var out = new Output(file);
    contents.accept(out);
    out.writeBytes(new byte[32], 0, 32);
    out.writeChecksum();
    return new Bytes(MemorySegment.ofArray(file.toByteArray())).at(0);
  }

  @Property
  void variableLengthNumbersRoundTrip(@ForAll List<Long> numbers) {
    var in = written(out -> numbers.forEach(out::writeVarLong));
    assertThat(numbers.stream().map(_ -> in.readVarLong())).isEqualTo(numbers);
  }

  @Property
  void theReaderForSmallNumbersReadsAnyNumber(
      @ForAll List<Long> numbers, @ForAll @IntRange(max = 63) int shift) {
    List<Long> shifted = numbers.stream().map(number -> number >>> shift).toList();
    var in = written(out -> shifted.forEach(out::writeVarLong));
    assertThat(shifted.stream().map(_ -> in.readSmallVarLong())).isEqualTo(shifted);
  }

  @Property
  void packedNumbersRoundTripAtEveryWidth(
      @ForAll List<Long> numbers, @ForAll @IntRange(max = 63) int shift) {
    var values = new LongList();
    numbers.forEach(number -> values.add(number >>> shift));
    int width = Packed.widthFor(-1L >>> shift);
    var packed = written(out -> out.writePacked(values, width)).readPacked(values.size(), width);
    for (int i = 0; i < values.size(); i++) {
      assertThat(packed.get(i)).isEqualTo(values.get(i));
    }
  }

  @Property
  void packedIntsRoundTripAtEveryWidth(
      @ForAll List<Integer> numbers, @ForAll @IntRange(min = 1, max = 31) int width) {
    int[] values = numbers.stream().mapToInt(number -> number >>> (32 - width)).toArray();
    var in = written(out -> out.writePacked(values, values.length, width));
    var packed = in.readPacked(values.length, width);
    for (int i = 0; i < values.length; i++) {
      assertThat(packed.get(i)).isEqualTo(values[i]);
    }
  }

  /// The first letter past ASCII, and one that takes three bytes.
  @Example
  void aTermSequenceGivesBackItsTermsAndPositions() {
    for (String letter : List.of("\u0080", "鲸")) {
      for (int length = 0; length < 200; length++) {
        String term = letter.repeat(length);
        var builder = new TermSequence.Builder();
        builder.add(term.toCharArray(), 0, length, 7);
        builder.add(term.toCharArray(), 0, length, 7);
        var found = new ArrayList<String>();
        builder
            .build()
            .forEach((bytes, start, n, at) -> found.add(at + new String(bytes, start, n, UTF_8)));
        assertThat(found).containsExactly(7 + term, 7 + term);
      }
    }
  }

  /// Every character, lone surrogates included, among neighbours of each width.
  @Example
  void aTermIsEncodedAsTheLibraryWould() {
    var builder = new TermSequence.Builder();
    for (int c = 0; c <= Character.MAX_VALUE; c++) {
      for (String term : List.of("" + (char) c, "aé" + (char) c + "鲸", (char) c + "🐋")) {
        builder.add(("--" + term).toCharArray(), 2, term.length(), 0);
        var found = new ByteArrayOutputStream();
        builder.build().forEach((bytes, start, n, _) -> found.write(bytes, start, n));
        assertThat(found.toByteArray()).isEqualTo(term.getBytes(UTF_8));
      }
    }
  }

  @Property
  void aNormIsTheLongestLengthThatItCanSpell(@ForAll @IntRange(min = 0) int length) {
    int norm = Norms.encode(length);
    assertThat(norm).isBetween(0, 255);
    assertThat(Norms.decode(norm)).isBetween(length <= 40 ? length : length / 9 * 8, length);
    if (norm < 255) {
      assertThat(Norms.decode(norm + 1)).isGreaterThan(length);
    }
  }

  /// Ids in stretches of very different density, so that every kind of container meets every other.
  private static RoaringBitmap ids(Random random, int docCount) {
    var ids = new RoaringBitmap();
    for (int stretch = random.nextInt(6); stretch > 0; stretch--) {
      int from = random.nextInt(docCount);
      long to = Math.min(docCount, (long) from + (1 << random.nextInt(18)));
      int gap = 1 << random.nextInt(12);
      for (long doc = from; doc < to; doc += 1 + random.nextInt(gap)) {
        ids.add((int) doc);
      }
    }
    return ids;
  }

  @Provide
  Arbitrary<Integer> docCounts() {
    return Arbitraries.of(1, 300, 9_000, 65_536, 65_537, 300_000, 3_000_000, Segment.MAX_DOCS);
  }

  @Property(tries = 300)
  void postingsReadInPlaceEqualTheLibrarysBitmap(
      @ForAll("docCounts") int docCount, @ForAll long seed) {
    var random = new Random(seed);
    var expected = ids(random, docCount);
    expected.add(docCount - 1);
    checkPostings(docCount, expected, ids(random, docCount), random);
  }

  /// Containers that are just arrays, just bitmaps, and full; the first is missing.
  @Example
  void containersOfEveryKindLieSideBySide() {
    int[] sizes = {0, 1000, Container.LARGEST_ARRAY, Container.LARGEST_ARRAY + 1, Container.IDS, 9};
    var expected = new RoaringBitmap();
    for (int key = 0; key < sizes.length; key++) {
      for (int i = 0; i < sizes[key]; i++) {
        expected.add(key * Container.IDS + i * (Container.IDS / sizes[key]));
      }
    }
    int docCount = sizes.length * Container.IDS;
    checkPostings(docCount, expected, RoaringBitmap.bitmapOfRange(0, docCount), new Random(1));
    // So few are found through the rank tables, up to the last window of each.
    int[] few = IntStream.iterate(1008, doc -> doc < docCount, doc -> doc + 1024).toArray();
    checkPostings(docCount, expected, RoaringBitmap.bitmapOf(few), new Random(1));
  }

  private static void checkPostings(
      int docCount, RoaringBitmap expected, RoaringBitmap candidates, Random random) {
    int[] all = expected.toArray();
    var list = new PostingList();
    Arrays.stream(all).forEach(doc -> list.add(doc, 1));
    var postings =
        Postings.read(written(out -> new PostingsWriter(out, docCount, null).write(list)), false);

    assertThat(postings.toBitmap()).isEqualTo(expected);

    int fromRank = random.nextInt(all.length);
    int[] batch = new int[1 + random.nextInt(70_000)];
    int listed = postings.list(fromRank, batch);
    assertThat(Arrays.copyOf(batch, listed))
        .isEqualTo(Arrays.stream(all).skip(fromRank).limit(batch.length).toArray());

    random.ints(50, 0, all.length).forEach(rank -> candidates.add(all[rank]));
    int[] docs = candidates.toArray();
    int[] common = RoaringBitmap.and(expected, candidates).toArray();
    int[] ranks = new int[docs.length];
    assertThat(postings.match(docs, docs.length, ranks)).isEqualTo(common.length);
    assertThat(ranks)
        .isEqualTo(
            Arrays.stream(docs).map(d -> Math.max(-1, Arrays.binarySearch(all, d))).toArray());
    int[] others = docs.clone();
    assertThat(Arrays.copyOf(others, postings.remove(others, others.length)))
        .isEqualTo(RoaringBitmap.andNot(candidates, expected).toArray());
    assertThat(Arrays.copyOf(docs, postings.retain(docs, docs.length))).isEqualTo(common);

    int firstDoc = all[fromRank] & -Postings.BLOCK_DOCS;
    long[] words = new long[Container.WORDS];
    postings.addTo(firstDoc, words);
    assertThat(BitSet.valueOf(words).stream().map(bit -> firstDoc + bit).toArray())
        .isEqualTo(Arrays.stream(all).filter(d -> d >>> 16 == firstDoc >>> 16).toArray());
  }

  /// Ids that are drawn by chance seldom lie at the very edge of a container.
  @Example
  void listsKnowWhereAContainerEnds() {
    for (int size : new int[] {2, 200}) {
      var list = new PostingList();
      IntStream.range(1, size).forEach(doc -> list.add(doc, 1));
      list.add(Container.IDS, 1);
      var postings =
          Postings.read(
              written(out -> new PostingsWriter(out, 4 * Container.IDS, null).write(list)), false);
      long[] words = new long[Container.WORDS];
      postings.addTo(0, words);
      assertThat(BitSet.valueOf(words).cardinality()).isEqualTo(size - 1);
      int[] docs = {0, 1, Container.IDS, 2 * Container.IDS, 2 * Container.IDS + 1};
      assertThat(Arrays.copyOf(docs, postings.remove(docs, docs.length)))
          .containsExactly(0, 2 * Container.IDS, 2 * Container.IDS + 1);
    }
  }

  @Property(tries = 300)
  void frequenciesAndTheirSumsRoundTrip(
      @ForAll @IntRange(min = 1, max = 700) int size,
      @ForAll @IntRange(max = 9) int usualBits,
      @ForAll long seed) {
    var random = new Random(seed);
    var list = new PostingList();
    for (int doc = 0; doc < size; doc++) {
      int bits = random.nextInt(40) == 0 ? random.nextInt(30) : usualBits;
      list.add(doc, 1 + random.nextInt(1 << bits));
    }
    var frequencies = new Frequencies(written(out -> Frequencies.write(out, list)), size);
    long sum = 0;
    for (int from = 0, count = 1; from + count <= size; from += count, count += 7) {
      int[] listed = new int[count];
      frequencies.list(from, count, listed);
      assertThat(listed)
          .isEqualTo(IntStream.range(from, from + count).map(list::frequency).toArray());
    }
    for (int rank = 0; rank < size; sum += list.frequency(rank++)) {
      assertThat(frequencies.get(rank)).isEqualTo(list.frequency(rank));
      assertThat(frequencies.sumBefore(rank)).isEqualTo(sum);
    }
    assertThat(frequencies.total()).isEqualTo(sum);
  }

  @Provide
  Arbitrary<byte[]> terms() {
    var tails = Arbitraries.of((byte) 0, (byte) 1, (byte) 0x7F, (byte) 0xFF).array(byte[].class);
    return Arbitraries.of(0, 0, 7, 8, 15, 40)
        .flatMap(zeros ->
            tails
                .ofMaxSize(5)
                .map(tail -> {
                  byte[] term = new byte[zeros + tail.length];
                  System.arraycopy(tail, 0, term, zeros, tail.length);
                  return term;
                }));
  }

  @Provide
  Arbitrary<List<byte[]>> dictionaries() {
    return terms().list().ofMinSize(1).ofMaxSize(300);
  }

  @Property(tries = 200)
  void aDictionaryAnswersLikeASortedSet(
      @ForAll("dictionaries") List<byte[]> terms, @ForAll("dictionaries") List<byte[]> targets)
      throws Exception {
    var builder = new SegmentBuilder();
    var model = new TreeSet<byte[]>(Arrays::compareUnsigned);
    for (byte[] term : terms) {
      builder.add(new Document(List.of(new Field.Keyword("k", term, true, true)), new byte[0]));
      model.add(term);
    }
    var file = new ByteArrayOutputStream();
    builder.writeTo(file);
    var segment = Segment.open(MemorySegment.ofArray(file.toByteArray()));

    assertThat(IntStream.range(0, model.size()).mapToObj(segment.keywords("k")::term))
        .containsExactlyElementsOf(model);
    for (byte[] target : targets) {
      assertThat(segment.keywords("k").ceiling(target)).isEqualTo(model.headSet(target).size());
      assertThat(segment.inverted("k").postings(target) != null).isEqualTo(model.contains(target));
    }
    checkCursorsCompareByOrdinal(segment.inverted("k"));
  }

  /// A cursor keeps bytes of longer terms behind its own, and they must not count.
  private static void checkCursorsCompareByOrdinal(InvertedField field) {
    for (TermCursor one = field.terms(); one.next(); ) {
      for (TermCursor other = field.terms(); other.next(); ) {
        int order = Long.compare(one.ordinal(), other.ordinal());
        assertThat(Integer.signum(one.compareTerm(other))).isEqualTo(order);
        assertThat(one.isBelow(other.term())).isEqualTo(order < 0);
      }
    }
  }
}
