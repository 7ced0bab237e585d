package shardbook.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import shardbook.query.Aggregation.Source;
import shardbook.query.aggregate.Merger;

/// Aggregations over any number of shards and segments, held to [AggregationModel].
@PropertyDefaults(tries = 60, edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
class AggregationProperties {
  /// The plain evaluator reads every value, and the other takes every shortcut that it can.
  @Property
  void anyTreeIsAnsweredLikeTheModel(
      @ForAll("corpora") List<Corpus> corpora,
      @ForAll("queries") List<Query> queries,
      @ForAll long seed) {
    try (var shards = new Shards(corpora)) {
      var random = new Random(seed);
      var trees = new AggregationTrees(random, queries);
      for (int i = 0; i < 12; i++) {
        Query query = i % 2 == 0 ? Query.matchAll() : queries.get(i % queries.size());
        var tree = trees.level(random.nextInt(shards.books.size() > 500 ? 3 : 4), true);
        shards.check(
            SearchRequest.count(query).using(i % 3 == 0 ? Evaluator.PLAIN : Evaluator.PRUNED),
            tree);
      }
    }
  }

  /// With no children and no query, a segment is taken whole and its deleted documents taken out.
  @Property(tries = 30)
  void deletedDocumentsAreTakenOutOfAWholeSegment(
      @ForAll @IntRange(min = 1, max = 2500) int writes, @ForAll long seed) {
    try (var shards = new Shards(List.of(new Corpus(seed, writes, 2, true)))) {
      var trees = new AggregationTrees(new Random(seed), List.of(Query.matchAll()));
      for (int i = 0; i < 40; i++) {
        shards.check(SearchRequest.count(Query.matchAll()), trees.level(1, true));
      }
    }
  }

  @Example
  void aDeadlineNeverLeavesADeletedDocumentCounted() {
    try (var shards = new Shards(List.of(new Corpus(1, 3000, 1, true)))) {
      var request =
          SearchRequest.count(Query.matchAll())
              .aggregating(
                  Map.of(
                      "a",
                      new Aggregation.Metric(
                          Source.of("copies"), Aggregation.Statistic.VALUE_COUNT)));
      ShardHits found;
      long looks = 0;
      do {
        var deadline = Deadline.after(Duration.ofNanos(looks++), new AtomicLong()::incrementAndGet);
        found = shards.all.getFirst().search(request, 0, deadline);
        if (found.aggregations().byName().get("a") instanceof Aggregate.Stats stats) {
          assertThat(stats.count()).isLessThanOrEqualTo(shards.books.size());
        }
      } while (found.timedOut());
    }
  }

  @Example
  void termsThatNoShortListCouldSettleTakeMoreRounds() {
    var corpora = IntStream.range(0, 3).mapToObj(i -> new Corpus(i, 2000, 2, true)).toList();
    try (var shards = new Shards(corpora)) {
      var everything = SearchRequest.count(Query.matchAll());
      var sum = Aggregation.sum("copies");
      // Two values stand far above the rest, which are all about as common.
      assertThat(shards.check(everything, Map.of("a", Aggregation.terms("isbn", 2).with("s", sum))))
          .isEqualTo(1);
      var byKey = List.of(new Bucketing.Order(Bucketing.Order.KEY, true));
      var rare = new Bucketing.Terms(Source.of("isbn"), 5, 0, 9, byKey, null, null, 0, 1);
      shards.check(everything, Map.of("a", new Aggregation.Buckets(rare).with("s", sum)));
      var inner = Aggregation.terms("copies", 9).with("s", sum);
      assertThat(
              shards.check(everything, Map.of("a", Aggregation.terms("isbn", 9).with("b", inner))))
          .isGreaterThan(1);
    }
  }

  @Property(tries = 15)
  void aShardSizeGivesCountsWithinTheStatedError(
      @ForAll("corpora") List<Corpus> corpora, @ForAll @IntRange(min = 3, max = 9) int shardSize) {
    try (var shards = new Shards(corpora)) {
      var terms =
          new Bucketing.Terms(Source.of("year"), 3, shardSize, 1, List.of(), null, null, 0, 1);
      Aggregate.Buckets rough = shards.buckets(terms);
      var truth = new HashMap<Object, Long>();
      shards.books.forEach(book -> book.values("year").forEach(y -> truth.merge(y, 1L, Long::sum)));
      long unreported = truth.values().stream().mapToLong(count -> count).sum();
      for (Aggregate.Bucket bucket : rough.buckets()) {
        assertThat(truth.remove(bucket.key()))
            .isBetween(bucket.count(), bucket.count() + bucket.error());
        unreported -= bucket.count();
      }
      assertThat(rough.otherCount()).isEqualTo(unreported);
      assertThat(truth.values())
          .allMatch(count -> count <= rough.buckets().getLast().count() + rough.error());
    }
  }

  @Property(tries = 10)
  void partitionsHoldEachTermOnce(@ForAll("corpora") List<Corpus> corpora) {
    try (var shards = new Shards(corpora)) {
      for (Source source : List.of(Source.of("isbn"), Source.of("copies"), Source.of("price"))) {
        var found = new ArrayList<Aggregate.Bucket>();
        for (int part = 0; part < 3; part++) {
          var terms = new Bucketing.Terms(source, 2000, 0, 1, List.of(), null, null, part, 3);
          found.addAll(shards.buckets(terms).buckets());
        }
        var whole = shards.buckets(Bucketing.Terms.of(source, 2000)).buckets();
        assertThat(found).hasSameSizeAs(whole);
        assertThat(Set.copyOf(found)).isEqualTo(Set.copyOf(whole));
      }
    }
  }

  /// The clock moves on at each look, so the deadline comes at every check in turn.
  @Example
  void aDeadlineLeavesWhatWasCountedSoFar() {
    try (var shards = new Shards(List.of(new Corpus(1, 3000, 2, false)))) {
      var tree =
          Map.<String, Aggregation>of(
              "a", Aggregation.terms("isbn", 1).with("n", Aggregation.sum("year")));
      for (Query query : List.of(Query.matchAll(), Query.between("copies", 0, 900))) {
        var request = SearchRequest.count(query).countingTo(-1).aggregating(tree);
        var counted = new ArrayList<Long>();
        for (boolean timedOut = true; timedOut; ) {
          var deadline =
              Deadline.after(Duration.ofNanos(counted.size()), new AtomicLong()::incrementAndGet);
          ShardHits found = shards.all.getFirst().search(request, 0, deadline);
          var merged =
              Merger.merge(request.aggregations(), List.of(found.aggregations()), deadline);
          var terms = merged.aggregates().get("a", Aggregate.Buckets.class);
          counted.add(
              terms.otherCount() + terms.buckets().stream().mapToLong(b -> b.count()).sum());
          timedOut = found.timedOut();
        }
        assertThat(counted)
            .isSorted()
            .startsWith(0L)
            .endsWith((long) shards.matching(query).size());
        assertThat(Set.copyOf(counted)).hasSizeGreaterThan(4);
      }
    }
  }

  @Provide
  Arbitrary<List<Corpus>> corpora() {
    return Corpus.any().list().ofMinSize(1).ofMaxSize(3);
  }

  @Provide
  Arbitrary<List<Query>> queries() {
    return Queries.trees(1).list().ofSize(3);
  }

  /// Some shards, and the little that a coordinator does with them.
  private static final class Shards implements AutoCloseable {
    final List<TestShard> all = new ArrayList<>();
    final List<Book> books = new ArrayList<>();
    private final List<Model> models = new ArrayList<>();
    private final Map<Query, Set<String>> matches = new HashMap<>();
    private int rounds;

    Shards(List<Corpus> corpora) {
      for (Corpus corpus : corpora) {
        String prefix = all.size() + "/";
        all.add(new TestShard(Book.SETTINGS, Book.MAPPING));
        List<Book> own = corpus.writeTo(all.getLast());
        models.add(new Model(own));
        own.forEach(book -> books.add(new Book(prefix + book.id(), book.fields())));
      }
    }

    Set<String> matching(Query query) {
      return matches.computeIfAbsent(
          query,
          _ -> {
            var ids = new ArrayList<String>();
            for (int shard = 0; shard < models.size(); shard++) {
              for (String id : models.get(shard).search(query).keySet()) {
                ids.add(shard + "/" + id);
              }
            }
            return Set.copyOf(ids);
          });
    }

    /// Holds the answer to the model's, and says how many rounds it took.
    int check(SearchRequest request, Map<String, Aggregation> tree) {
      Set<String> ids = matching(request.query());
      List<Book> matched = books.stream().filter(book -> ids.contains(book.id())).toList();
      assertThat(plain(tree, run(request, tree)))
          .as("%s of %s", tree, request.query())
          .isEqualTo(new AggregationModel(books, this::matching).answer(tree, matched));
      return rounds;
    }

    Aggregate.Buckets buckets(Bucketing by) {
      var tree = Map.<String, Aggregation>of("a", new Aggregation.Buckets(by));
      return run(SearchRequest.count(Query.matchAll()), tree).get("a", Aggregate.Buckets.class);
    }

    private Aggregates run(SearchRequest request, Map<String, Aggregation> tree) {
      Aggregations asked = Aggregations.of(tree).over(all.size(), Integer.MAX_VALUE);
      for (rounds = 1; ; rounds++) {
        var parts = new ArrayList<Aggregates>();
        for (TestShard shard : all) {
          parts.add(
              shard
                  .search(request.aggregating(asked), parts.size(), Deadline.none())
                  .aggregations());
        }
        Merger.Merged merged = Merger.merge(asked, parts, Deadline.none());
        if (merged.again() == null) {
          return merged.aggregates();
        }
        assertThat(merged.again()).as("the next round asks for more").isNotEqualTo(asked);
        asked = merged.again();
      }
    }

    private Map<String, Object> plain(Map<String, Aggregation> level, Aggregates answers) {
      var plain = new TreeMap<String, Object>();
      level.forEach((name, asked) -> plain.put(name, plain(asked, answers.byName().get(name))));
      return plain;
    }

    private Object plain(Aggregation asked, Aggregate answer) {
      return switch (answer) {
        case Aggregate.Stats stats ->
            AggregationModel.show(((Aggregation.Metric) asked).statistic(), stats);
        case Aggregate.Distinct(long count) -> (double) count;
        case Aggregate.Percentiles(var byPercent, _) -> List.copyOf(byPercent.values());
        case Aggregate.Hits hits ->
            List.of((double) hits.total(), hits.hits().stream().map(this::id).toList());
        case Aggregate.Buckets(var buckets, _, long others, long error, _) -> {
          assertThat(error).isZero();
          var children = ((Aggregation.Buckets) asked).children();
          yield List.of(
              (double) others,
              buckets.stream()
                  .map(b ->
                      List.of(
                          AggregationModel.plain(b.key()),
                          (double) b.count(),
                          plain(children, b.children())))
                  .toList());
        }
        default -> throw new AssertionError("not merged: " + answer);
      };
    }

    private String id(Aggregate.Found found) {
      return found.shard() + "/" + all.get(found.shard()).ids(List.of(found.hit())).getFirst();
    }

    @Override
    public void close() {
      all.forEach(TestShard::close);
    }
  }
}
