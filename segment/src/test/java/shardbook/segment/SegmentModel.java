package shardbook.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import shardbook.segment.Corpus.Doc;
import shardbook.segment.Corpus.Word;

/// What a segment of some documents must say, worked out with maps and lists.
record SegmentModel(List<Doc> docs) {
  static final Comparator<String> BYTE_ORDER =
      Comparator.comparing(term -> term.getBytes(UTF_8), Arrays::compareUnsigned);

  void check(Segment segment) {
    assertThat(segment.docCount()).isEqualTo(docs.size());
    for (int doc = 0; doc < docs.size(); doc += 1 + docs.size() / 200) {
      assertThat(segment.stored(doc)).isEqualTo(docs.get(doc).stored());
    }
    var reader = new StoredReader(segment);
    for (int doc = docs.size() - 1; doc >= 0; doc -= 1 + docs.size() / 50) {
      assertThat(reader.read(doc)).isEqualTo(ByteBuffer.wrap(docs.get(doc).stored()));
      assertThat(reader.read(doc / 2)).isEqualTo(ByteBuffer.wrap(docs.get(doc / 2).stored()));
    }
    checkText(segment.inverted("text"));
    checkTags(segment.inverted("tag"));
    checkKeywords(segment.keywords("tag"));
    checkKeywords(segment.keywords("unindexedTag"));
    if (segment.keywords("tag") instanceof KeywordColumn tags) {
      var byTag = new TreeMap<String, Integer>(BYTE_ORDER);
      perDoc(this::tags).forEach(own -> own.forEach(tag -> byTag.merge(tag, 1, Integer::sum)));
      assertThat(tags.docCounts()).isEqualTo(byTag.values().stream().mapToInt(n -> n).toArray());
    }
    checkNumbers(segment.numbers("number"), true);
    checkNumbers(segment.numbers("unindexedNumber"), false);
    assertThat(segment.inverted("unindexedTag")).isNull();
  }

  /// Term, then document, then positions.
  TreeMap<String, Map<Integer, List<Integer>>> postings() {
    var postings = new TreeMap<String, Map<Integer, List<Integer>>>();
    for (int doc = 0; doc < docs.size(); doc++) {
      for (Word word : words(doc)) {
        postings
            .computeIfAbsent(word.term(), _ -> new TreeMap<>())
            .computeIfAbsent(doc, _ -> new ArrayList<>())
            .add(word.position());
      }
    }
    return postings;
  }

  FieldStats textStats() {
    var lengths = IntStream.range(0, docs.size()).map(doc -> words(doc).size());
    var summary = lengths.filter(length -> length > 0).summaryStatistics();
    return new FieldStats(summary.getCount(), summary.getSum());
  }

  private List<Word> words(int doc) {
    return docs.get(doc).text() == null ? List.of() : docs.get(doc).text();
  }

  private void checkText(InvertedField field) {
    if (field == null) {
      assertThat(docs).allMatch(doc -> doc.text() == null);
      return;
    }
    var postings = postings();
    assertThat(termsOf(field)).isEqualTo(postings.keySet().stream().sorted(BYTE_ORDER).toList());
    postings.forEach((term, expected) ->
        assertThat(read(field.postings(term.getBytes(UTF_8)))).isEqualTo(expected));
    checkPairs(field, postings);
    assertThat(field.stats()).isEqualTo(textStats());
    assertThat(perDoc(field.norms()::get))
        .isEqualTo(
            perDoc(doc ->
                Norms.encode((int) words(doc).stream().map(Word::position).distinct().count())));
  }

  /// Which pairs are stored is the writer's choice, but those of a term in most documents must be.
  private void checkPairs(InvertedField field, Map<String, Map<Integer, List<Integer>>> postings) {
    var expected = new HashMap<List<String>, Map<Integer, Integer>>();
    for (int doc = 0; doc < docs.size(); doc++) {
      List<Word> words = words(doc);
      for (int i = 1; i < words.size(); i++) {
        if (words.get(i).position() == words.get(i - 1).position() + 1) {
          var pair = List.of(words.get(i - 1).term(), words.get(i).term());
          expected.computeIfAbsent(pair, _ -> new TreeMap<>()).merge(doc, 1, Integer::sum);
        }
      }
    }
    List<String> common =
        postings.keySet().stream().filter(t -> pair(field, t, t) != null).toList();
    for (String first : common) {
      for (String second : common) {
        Postings stored = pair(field, first, second);
        var found = new TreeMap<Integer, Integer>();
        docsOf(stored).forEach(doc -> found.put(doc, stored.frequency(found.size())));
        assertThat(found).isEqualTo(expected.getOrDefault(List.of(first, second), Map.of()));
      }
    }
    int most = postings.values().stream().mapToInt(Map::size).max().orElse(0);
    if (most > Math.max(256, docs.size() / 2) && !field.hasStackedTerms()) {
      assertThat(common).isNotEmpty();
    }
  }

  private static Postings pair(InvertedField field, String first, String second) {
    return field.pairs().postings(first.getBytes(UTF_8), second.getBytes(UTF_8));
  }

  private static Map<Integer, List<Integer>> read(Postings postings) {
    var found = new TreeMap<Integer, List<Integer>>();
    var docs = docsOf(postings);
    for (int rank = 0; rank < docs.size(); rank++) {
      int[] positions = positions(postings, rank);
      found.put(docs.get(rank), Arrays.stream(positions).boxed().toList());
    }
    int skipped = docs.size() / 3;
    int[] frequencies = new int[docs.size() - skipped];
    postings.frequencies(skipped, frequencies.length, frequencies);
    assertThat(frequencies)
        .isEqualTo(found.values().stream().skip(skipped).mapToInt(List::size).toArray());
    int[] ranks = IntStream.range(skipped, docs.size()).toArray();
    postings.toFrequencies(ranks, ranks.length);
    assertThat(ranks).isEqualTo(frequencies);
    return found;
  }

  /// Reads a posting's positions, and checks that searching them finds the same ones.
  static int[] positions(Postings postings, int rank) {
    long[] firsts = new long[2];
    int[] frequencies = new int[2];
    postings.locate(new int[] {rank, -1}, 2, firsts, frequencies);
    int[] positions = new int[postings.frequency(rank)];
    postings.positions().read(firsts[0], frequencies[0], positions, 0);

    int[] places =
        Arrays.stream(positions).flatMap(p -> IntStream.of(p - 3, p - 2)).sorted().toArray();
    int[] fitting =
        Arrays.stream(places).filter(p -> Arrays.binarySearch(positions, p + 2) >= 0).toArray();
    int kept = postings.positions().keep(firsts[0], frequencies[0], places, places.length, 2);
    assertThat(Arrays.copyOf(places, kept)).isEqualTo(fitting);
    assertThat(frequencies[1]).isZero();
    return positions;
  }

  private void checkTags(InvertedField field) {
    var expected = new TreeMap<String, List<Integer>>(BYTE_ORDER);
    for (int doc = 0; doc < docs.size(); doc++) {
      for (String tag : tags(doc)) {
        expected.computeIfAbsent(tag, _ -> new ArrayList<>()).add(doc);
      }
    }
    assertThat(field == null ? List.of() : termsOf(field))
        .isEqualTo(List.copyOf(expected.keySet()));
    expected.forEach(
        (tag, ids) -> assertThat(docsOf(field.postings(tag.getBytes(UTF_8)))).isEqualTo(ids));
    if (field != null) {
      assertThat(field.stats().totalLength())
          .isEqualTo(expected.values().stream().mapToLong(List::size).sum());
    }
  }

  private List<String> tags(int doc) {
    return docs.get(doc).tags().stream().distinct().sorted(BYTE_ORDER).toList();
  }

  private void checkKeywords(KeywordColumn column) {
    Function<Long, String> term = ordinal -> new String(column.term(ordinal), UTF_8);
    var ordinals = column == null ? null : column.ordinals();
    assertThat(perDoc(doc -> values(ordinals, doc).stream().map(term).toList()))
        .isEqualTo(perDoc(this::tags));
    assertThat(column == null ? 0 : column.termCount())
        .isEqualTo(docs.stream().flatMap(doc -> doc.tags().stream()).distinct().count());
  }

  private void checkNumbers(NumberColumn column, boolean ordered) {
    assertThat(perDoc(doc -> values(column, doc)))
        .isEqualTo(perDoc(doc -> docs.get(doc).numbers().stream().sorted().toList()));
    var all = docs.stream().flatMap(doc -> doc.numbers().stream()).toList();
    var random = new Random(docs.size());
    for (int gap = 1; gap <= 2 && !all.isEmpty(); gap++) {
      int[] indexes = everyNth(gap, random.nextInt(all.size()), all.size());
      long[] batch = new long[indexes.length];
      column.read(indexes, indexes.length, batch);
      assertThat(batch).isEqualTo(IntStream.of(indexes).mapToLong(column::value).toArray());
    }
    for (int i = 0; i < 8 && !all.isEmpty(); i++) {
      long low = all.get(random.nextInt(all.size())) + random.nextInt(-1, 2);
      long high = all.get(random.nextInt(all.size())) + random.nextInt(-1, 2);
      long inRange = all.stream().filter(n -> low <= n && n <= high).count();
      assertThat(column.valuesInRange(low, high)).isEqualTo(ordered ? inRange : all.size());
    }
    if (column != null) {
      assertThat(column.isSingleValued())
          .isEqualTo(docs.stream().allMatch(doc -> doc.numbers().size() <= 1));
      assertThat(column.isDense())
          .isEqualTo(docs.stream().allMatch(doc -> doc.numbers().size() == 1));
    }
    if (column != null && ordered) {
      checkOrder(column);
    }
  }

  private void checkOrder(NumberColumn column) {
    record Entry(long value, int doc) {}
    var expected = new ArrayList<Entry>();
    for (int doc = 0; doc < docs.size(); doc++) {
      for (long value : docs.get(doc).numbers()) {
        expected.add(new Entry(value, doc));
      }
    }
    expected.sort(Comparator.comparingLong(Entry::value));
    int[] inOrder = new int[expected.size()];
    column.docsInOrder(0, inOrder.length, new long[inOrder.length], inOrder);
    assertThat(inOrder).isEqualTo(expected.stream().mapToInt(Entry::doc).toArray());
    assertThat(IntStream.range(0, inOrder.length).mapToLong(column::valueInOrder).toArray())
        .isEqualTo(expected.stream().mapToLong(Entry::value).toArray());
  }

  private static int[] everyNth(int n, int from, int to) {
    return IntStream.iterate(from, i -> i < to, i -> i + n).toArray();
  }

  private static List<Long> values(NumberColumn column, int doc) {
    return column == null
        ? List.of()
        : IntStream.range(column.start(doc), column.end(doc)).mapToObj(column::value).toList();
  }

  private <T> List<T> perDoc(Function<Integer, T> value) {
    return IntStream.range(0, docs.size()).boxed().map(value).toList();
  }

  static List<String> termsOf(InvertedField field) {
    var terms = new ArrayList<String>();
    for (var cursor = field.terms(); cursor.next(); ) {
      terms.add(new String(cursor.term(), UTF_8));
    }
    return terms;
  }

  static List<Integer> docsOf(Postings postings) {
    var docs = new ArrayList<Integer>();
    int[] batch = new int[100];
    for (int count; (count = postings.list(docs.size(), batch)) > 0; ) {
      Arrays.stream(batch, 0, count).forEach(docs::add);
    }
    return docs;
  }
}
