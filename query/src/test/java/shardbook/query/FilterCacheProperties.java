package shardbook.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import shardbook.query.phase.QueryPhase;
import shardbook.query.plan.FilterCache;
import shardbook.query.plan.QueryContext;

class FilterCacheProperties {
  private static final Query FILTERED =
      Query.match("text", "a").where(Query.wildcard("text", "*b*"));

  private FilterCache.Shard cache = new FilterCache(1 << 20).newShard();

  @Property(tries = 25, edgeCases = EdgeCasesMode.NONE)
  void noWriteMakesACachedFilterWrong(@ForAll long seed, @ForAll("filtered") List<Query> queries) {
    try (var shard = new TestShard(Book.SETTINGS, Book.MAPPING)) {
      // Each round replaces and deletes documents of the one before.
      for (int round = 0; round < 3; round++) {
        new Corpus(seed + round, 900 >> (2 * round), 2, true).writeTo(shard);
        for (Query query : queries) {
          for (SearchRequest request :
              List.of(SearchRequest.of(query), SearchRequest.count(query))) {
            assertThat(cached(shard, request)).as("%s", query).isEqualTo(shard.search(request));
          }
        }
      }
    }
  }

  @Example
  void aFilterGetsInWhenItIsUsedAgainAndGoesWithItsSegment() {
    try (var shard = filled("{}")) {
      cached(shard, FILTERED);
      assertThat(cache.stats()).isEqualTo(new FilterCache.Stats(0, 0, 2, 0, 0));
      cached(shard, FILTERED);
      cached(shard, FILTERED);
      assertThat(cache.stats().hits()).isEqualTo(2);
      assertThat(cache.stats().entries()).isEqualTo(2);
      assertThat(cache.stats().bytes()).isPositive();

      cache.keepOnly(shard.ask((_, view) -> view.segments().subList(0, 1)));
      assertThat(cache.stats().entries()).isEqualTo(1);
      cache.clear();
      assertThat(cache.stats()).isEqualTo(new FilterCache.Stats(0, 2, 4, 2, 2));
    }
  }

  @Example
  void itStaysWithinItsBytes() {
    cache = new FilterCache(5_000).newShard();
    try (var shard = filled("{}")) {
      for (int i = 0; i < 200; i++) {
        cached(shard, Query.matchAll().where(Query.between("number", -i / 2, 2)));
        assertThat(cache.stats().bytes()).isBetween(0L, 5_000L);
      }
      assertThat(cache.stats().dropped()).isPositive();
    }
  }

  @Example
  void itHoldsNothingThatMovesWithTheClockOrThatItsIndexForbids() {
    try (var shard = filled("{}");
        var without = filled("{\"queries.cache.enabled\": false}")) {
      for (int i = 0; i < 3; i++) {
        cached(shard, Query.matchAll().where(Query.between("date", 1, "now+1d/d")));
        cached(without, FILTERED);
      }
      assertThat(cache.stats().added()).isZero();
    }
  }

  @Example
  void aSearchThatAggregatesCountsAsOneSightOfItsFilter() {
    try (var shard = filled("{}")) {
      var request =
          SearchRequest.count(FILTERED).aggregating(Map.of("least", Aggregation.min("number")));
      cached(shard, request);
      assertThat(cache.stats().added()).isZero();
      cached(shard, request);
      assertThat(cache.stats().added()).isPositive();
    }
  }

  @Example
  void aSearchThatTimesOutLeavesNoHalfFilterBehind() {
    try (var shard = filled("{}")) {
      var request = SearchRequest.of(FILTERED);
      cached(shard, request);
      boolean timedOut = true;
      for (int checks = 1; timedOut; checks++) {
        cache.clear();
        var deadline = Deadline.after(Duration.ofNanos(checks), new AtomicLong()::incrementAndGet);
        timedOut = cached(shard, request, deadline).timedOut();
        assertThat(timedOut || checks > 5).isTrue();
        assertThat(cached(shard, request)).isEqualTo(shard.search(request));
      }
    }
  }

  private static TestShard filled(String settings) {
    var shard =
        new TestShard(
            settings,
            "{\"properties\": {\"date\": {\"type\": \"date\", \"format\": \"epoch_millis\"}}}");
    for (int first : List.of(0, 1500)) {
      shard.write(
          IntStream.range(first, first + 1500)
              .mapToObj(i -> {
                String json =
                    "{\"text\": \"a %s\", \"number\": %d, \"date\": %d}"
                        .formatted(Integer.toHexString(i), i % 9 - 4, i);
                return TestShard.index("" + i, null, json);
              })
              .toList());
    }
    return shard;
  }

  private void cached(TestShard shard, Query query) {
    cached(shard, SearchRequest.of(query));
  }

  private ShardHits cached(TestShard shard, SearchRequest request) {
    return cached(shard, request, Deadline.none());
  }

  private ShardHits cached(TestShard shard, SearchRequest request, Deadline deadline) {
    return shard.ask((_, view) -> {
      var context = new QueryContext("books", view.schema(), 0, deadline);
      return QueryPhase.run(context.withFilters(cache), view, 0, request);
    });
  }

  @Provide
  Arbitrary<List<Query>> filtered() {
    return Combinators.combine(Queries.trees(1), Queries.trees(1))
        .as(Query::where)
        .list()
        .ofSize(15);
  }
}
