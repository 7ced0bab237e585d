package shardbook.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import shardbook.index.shard.Condition;
import shardbook.index.shard.Write;
import shardbook.query.match.Matcher;
import shardbook.query.phase.QueryPhase;

/// Pruning shows its hand only on lists long enough to have tiers, so these shards are too large
/// for the naive model. The plain evaluator, which [SearchProperties] holds to that model, stands
/// in.
class PruningProperties {
  private static final String MAPPING =
      """
      {"properties": {"title": {"type": "text"}, "text": {"type": "text"},
                      "tag": {"type": "keyword"}, "n": {"type": "long"}}}
      """;

  private Random random;
  private int vocabulary;

  @Property(tries = 25, shrinking = ShrinkingMode.OFF)
  void prunedEqualsPlain(@ForAll @IntRange(min = 600, max = 9_000) int docs, @ForAll long seed) {
    compare(docs, seed, 250);
  }

  @Example
  void prunedEqualsPlainAcrossContainersAndTiersOfTiers() {
    compare(90_000, 3, 300);
  }

  /// Here a tie is not always the earlier document's: a second key, a group or a cursor has a say.
  @Property(tries = 8, shrinking = ShrinkingMode.OFF)
  void prunedEqualsPlainInSortedAndCollapsedPages(@ForAll long seed) {
    random = new Random(seed);
    vocabulary = pick(8, 200);
    try (var shard = new TestShard("{}", MAPPING)) {
      fill(shard, 6_000);
      for (int i = 0; i < 100; i++) {
        var request =
            SearchRequest.of(query(1)).page(0, pick(1, 10, 300)).countingTo(pick(0, 1_000));
        Sort score = new Sort.ByScore(true);
        request =
            pick(
                request.collapsedBy(new Collapse(pick("tag", "n"), false)),
                request.sortedBy(score, new Sort.ByShardDoc(pick(false, true))),
                request.sortedBy(score, Sort.descending("n"), new Sort.ByShardDoc(false)));
        List<Hit> page = assertPrunedEqualsPlain(shard, request).hits();
        if (!page.isEmpty() && request.collapse() == null) {
          assertPrunedEqualsPlain(shard, request.after(page.getLast().sortValues()));
        }
      }
    }
  }

  private static ShardHits assertPrunedEqualsPlain(TestShard shard, SearchRequest request) {
    ShardHits plain = shard.search(request.using(Evaluator.PLAIN));
    assertThat(shard.search(request.using(Evaluator.PRUNED)))
        .as(request.toString())
        .isEqualTo(plain);
    return plain;
  }

  /// Names and titles are short and alike. The first few of a tie settle it, in every segment.
  @Example
  void documentsThatCanAtBestTieAreNotScored() {
    try (var shard = new TestShard("{}", MAPPING)) {
      for (String other : List.of("sea", "the open sea")) {
        shard.write(
            IntStream.range(0, 20_000)
                .mapToObj(i ->
                    TestShard.index(
                        other + i,
                        null,
                        "{\"text\": \"%s\"}".formatted(i % 2 == 0 ? "white whale" : other)))
                .toList());
      }
      for (Query query :
          List.of(
              Query.term("text", "whale"),
              Query.match("text", "white whale"),
              Query.matchEvery("text", "white whale"))) {
        var request = SearchRequest.of(query);
        var scored = new AtomicLong();
        ShardHits hits =
            shard.ask(
                (context, snapshot) -> QueryPhase.run(context, snapshot, 0, request, scored::set));
        assertThat(hits).isEqualTo(shard.search(request.using(Evaluator.PLAIN)));
        assertThat(scored.get()).as("%s", query).isBetween(10L, 2L * Matcher.BATCH);
      }
    }
  }

  /// Every book has `copies`, and some lack a `year`.
  @Property(tries = 30, shrinking = ShrinkingMode.OFF)
  void aRangeCountsOnlyLiveDocuments(
      @ForAll @IntRange(min = 1, max = 2500) int writes, @ForAll long seed) {
    random = new Random(seed);
    try (var shard = new TestShard(Book.SETTINGS, Book.MAPPING)) {
      List<Book> live = new Corpus(seed, writes, pick(1, 3), true).writeTo(shard);
      for (int i = 0; i < 40; i++) {
        String field = pick("copies", "year");
        long low = (long) Book.value(field, random);
        long high = (long) Book.value(field, random);
        long expected =
            live.stream()
                .flatMap(book -> book.values(field).stream())
                .filter(value -> low <= (long) value && (long) value <= high)
                .count();
        assertThat(shard.search(SearchRequest.count(Query.between(field, low, high))).total())
            .isEqualTo(Total.of(expected, SearchRequest.COUNT_ALL));
      }
    }
  }

  private void compare(int docs, long seed, int searches) {
    random = new Random(seed);
    vocabulary = pick(8, 200, 5_000);
    try (var shard = new TestShard("{}", MAPPING)) {
      fill(shard, docs);
      for (int i = 0; i < searches; i++) {
        var request =
            SearchRequest.of(query(2))
                .page(0, pick(0, 1, 3, 10, 10, 100, 1_000))
                .countingTo(pick(SearchRequest.COUNT_NONE, 0, 100, 1_000, SearchRequest.COUNT_ALL));
        assertPrunedEqualsPlain(shard, request);
      }
    }
  }

  /// Segments differ in their average length, which is what the stored bounds depend on.
  private void fill(TestShard shard, int docs) {
    for (int id = 0; id < docs; ) {
      int longest = docs > 20_000 ? pick(6, 12) : pick(2, 12, 60);
      var writes = new ArrayList<Write>();
      for (int end = Math.min(docs, id + docs / pick(1, 2, 5)); id < end; id++) {
        String json =
            "{\"title\": \"%s\", \"text\": \"%s\", \"tag\": \"%s\", \"n\": %d}"
                .formatted(words(1, 2), words(0, longest), word(), random.nextInt(100));
        writes.add(TestShard.index("" + id, null, json));
      }
      shard.write(writes);
    }
    shard.write(
        random
            .ints(docs * pick(0, 0, 1, 15) / 100, 0, docs)
            .mapToObj(id -> new Write.Delete("" + id, Condition.NONE))
            .toList());
  }

  private Query query(int depth) {
    String field = pick("text", "text", "text", "title");
    Query query =
        switch (random.nextInt(depth == 0 ? 9 : 17)) {
          case 0 -> Query.term(field, word());
          case 1 -> Query.match(field, words(2, 3));
          case 2 -> Query.match(field, words(4, 12));
          case 3 -> Query.matchEvery(field, words(2, 3));
          case 4 -> Query.phrase(field, words(2, 3));
          case 5 -> Query.term("tag", word());
          case 6 -> pick(Query.matchAll(), Query.between("n", 0, random.nextInt(100)));
          case 7 -> Query.phrase(field, words(2, 3), pick(1, 5));
          case 8 -> spelled(field);
          case 9 -> Query.or(query(depth - 1), query(depth - 1));
          case 10 -> rescored(query(depth - 1), query(depth - 1));
          case 11, 12 -> Query.match(field, words(1, 5)).where(filter());
          case 13 -> oneRequired(field);
          default -> bool(() -> query(depth - 1));
        };
    return query.boosted(pick(1f, 1f, 1f, 1f, 1f, 0f, 0.3f, 7f));
  }

  /// `+a b c`, or `+a b c -d`.
  private Query oneRequired(String field) {
    Supplier<Query> term = () -> Query.term(field, word()).boosted(pick(1f, 20f));
    List<Query> optional = Stream.generate(term).limit(pick(1, 3)).toList();
    List<Query> excluded = Stream.generate(term).limit(pick(0, 0, 1)).toList();
    return new Query.Bool(List.of(term.get()), optional, List.of(), excluded, null);
  }

  private Query spelled(String field) {
    var mode =
        pick(
            Query.Mode.PHRASE_PREFIX,
            Query.Mode.BOOL_PREFIX,
            Query.Mode.CROSS_FIELDS,
            Query.Mode.TERMS);
    return pick(
        new Query.Fuzzy(field, word(), Fuzziness.of("1", 0, 12, true)),
        Query.prefix(field, word()),
        new Query.MultiMatch(Map.of("t*t*", 1.5f), words(1, 3), mode, MatchOptions.DEFAULT, 0.3f));
  }

  private Query rescored(Query first, Query second) {
    return pick(
        new Query.DisMax(List.of(first, second), pick(0f, 0.4f)),
        new Query.Boosting(first, second, pick(0f, 0.5f, 4f)),
        new Query.ConstantScore(first));
  }

  private Query filter() {
    int low = random.nextInt(100);
    return pick(Query.term("tag", word()), Query.between("n", low, low + pick(0, 9, 70)));
  }

  private Query bool(Supplier<Query> clause) {
    Supplier<List<Query>> some = () -> Stream.generate(clause).limit(pick(0, 0, 1, 2)).toList();
    return new Query.Bool(some.get(), some.get(), some.get(), some.get(), null);
  }

  private String words(int fewest, int most) {
    return Stream.generate(this::word)
        .limit(random.nextInt(fewest, most + 1))
        .collect(Collectors.joining(" "));
  }

  private String word() {
    return "w" + (int) Math.pow(vocabulary, random.nextDouble());
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
