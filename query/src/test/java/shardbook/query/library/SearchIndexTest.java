package shardbook.query.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import shardbook.index.mapping.InvalidDocumentException;
import shardbook.index.mapping.Mapping;
import shardbook.query.Aggregate.Bucket;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;
import shardbook.query.Bucketing;
import shardbook.query.Collapse;
import shardbook.query.Interval;
import shardbook.query.Query;
import shardbook.query.SearchRequest;
import shardbook.query.library.SearchIndex.Options;
import shardbook.query.library.SearchIndex.Source;
import shardbook.translog.disk.LockHeldException;
import shardbook.translog.disk.RealDisk;

class SearchIndexTest {
  @TempDir Path directory;

  @Test
  void theMappingAndSettingsOutliveTheProgram() throws IOException {
    var options = Options.DEFAULT.withSettings("{\"analysis.analyzer.default.type\": \"english\"}");
    try (var index = SearchIndex.open(directory, options)) {
      index.index("1", "{\"title\": \"Whales\", \"year\": 1851}");
    }
    for (Options again : List.of(Options.DEFAULT, options)) {
      try (var index = SearchIndex.open(directory, again)) {
        assertThat(index.search(Query.match("title", "whale")).ids()).containsExactly("1");
        assertThat(index.mapping()).contains("\"year\":{\"type\":\"long\"}");
        assertThatThrownBy(() -> index.index("2", "{\"year\": \"soon\"}"))
            .isInstanceOf(InvalidDocumentException.class);
      }
    }
  }

  @Test
  void optionsThatCannotBeMetAreRefusedAndLeaveTheIndexAsItWas() throws IOException {
    try (var index = SearchIndex.open(directory)) {
      index.index("1", "{\"year\": 1851}");
    }
    for (Options bad :
        List.of(
            Options.DEFAULT.withMapping("{\"dynamic\": false, \"dynamic\": true}"),
            Options.DEFAULT.withMapping("{\"properties\": {\"year\": {\"type\": \"text\"}}}"),
            Options.DEFAULT.withMapping("{"),
            Options.DEFAULT.withSettings("{\"refresh_intervall\": \"1s\"}"),
            Options.DEFAULT.withSettings("{\"number_of_shards\": 2}"),
            Options.DEFAULT.withSettings("{\"number_of_replicas\": 1}"))) {
      assertThatIllegalArgumentException().isThrownBy(() -> SearchIndex.open(directory, bad));
    }
    try (var index = SearchIndex.open(directory)) {
      assertThat(index.count(Query.term("year", 1851))).isEqualTo(1);
    }
  }

  @Test
  void anOpenSearcherGivesNoAnswerFromAFileThatHasBeenCut() throws Exception {
    try (var index = SearchIndex.open(directory)) {
      index.index("1", "{\"title\": \"whale\"}");
      index.refresh();
      try (Searcher searcher = index.searcher();
          var all = Files.find(directory, 3, (path, _) -> path.toString().endsWith(".seg"))) {
        assertThat(searcher.count(Query.term("title", "whale"))).isOne();
        Files.write(all.findFirst().orElseThrow(), new byte[0]);
        // The last look at the file holds good for less than this.
        Thread.sleep(3);
        assertThatThrownBy(() -> searcher.count(Query.term("title", "whale")))
            .hasMessageContaining("_0.seg is corrupt");
      }
    }
  }

  @Test
  void innerHitsShowNothingThatTheirSearchMayNotSee() throws IOException {
    try (var index = SearchIndex.open(directory)) {
      index.index("shown", "{\"shelf\": 1, \"open\": true}");
      index.index("hidden", "{\"shelf\": 1, \"open\": false}");
      index.refresh();
      var all = SearchRequest.of(Query.matchAll());
      var byShelf = new Collapse("shelf", false, List.of(new Collapse.InnerHits("rest", all)));
      Results found = index.search(all.collapsedBy(byShelf).seeingOnly(Query.term("open", true)));
      assertThat(found.hits().getFirst().innerHits().get("rest").ids()).containsExactly("shown");
    }
  }

  @Test
  void theFactoriesMakeTheAggregationsThatTheyName() throws IOException {
    try (var index = SearchIndex.open(directory, Options.DEFAULT.withFilterCacheBytes(1 << 20))) {
      index.index("1", "{\"pages\": 100, \"sold\": \"2020-01-31T23:30:00Z\"}");
      index.index("2", "{\"pages\": 300, \"sold\": \"2020-02-01T12:00:00Z\"}");
      index.refresh();
      Map<String, Aggregation> asked =
          Map.of(
              "months", Aggregation.dateHistogram("sold", Interval.Unit.MONTH, ZoneId.of("+01:00")),
              "days", Aggregation.dateHistogram("sold", Duration.ofDays(1)),
              "sizes", Aggregation.ranges("pages", 0, 100, 301),
              "long", Aggregation.filter(Query.term("pages", 300)),
              "min", Aggregation.min("pages"),
              "max", Aggregation.max("pages"),
              "count", Aggregation.valueCount("pages"));
      Aggregates found =
          index.search(SearchRequest.count(Query.matchAll()).aggregating(asked)).aggregations();
      assertThat(found.buckets("months")).map(Bucket::count).containsExactly(2L);
      assertThat(found.buckets("days")).map(Bucket::count).containsExactly(1L, 1L);
      assertThat(found.buckets("sizes")).map(Bucket::count).containsExactly(0L, 2L);
      assertThat(found.buckets("long")).map(Bucket::count).containsExactly(1L);
      assertThat(found.stats("min").min()).isEqualTo(100);
      assertThat(found.stats("max").max()).isEqualTo(300);
      assertThat(found.stats("count").count()).isEqualTo(2);
    }
  }

  @Test
  void aDateFormatThatIsOlderThanItsLimitStillServesItsField() throws IOException {
    String format = "yyyy||".repeat(200) + "yyyy";
    String mapping =
        "{\"properties\": {\"sold\": {\"type\": \"date\", \"format\": \"%s\"}}}".formatted(format);
    try (var file = SchemaFile.lock(new RealDisk(), directory)) {
      Mapping unchecked = Mapping.fromJson(new ObjectMapper().readTree(mapping));
      file.save(file.load(Options.DEFAULT).with(unchecked));
    }
    try (var index = SearchIndex.open(directory, Options.DEFAULT.withMapping(mapping))) {
      index.index("1", "{\"sold\": \"1851\"}");
      index.refresh();
      var request = SearchRequest.count(Query.term("sold", "1851"));
      Results found = index.search(request.aggregating(Map.of("max", Aggregation.max("sold"))));
      var latest = found.aggregations().stats("max");
      assertThat(latest.format().printer().apply(latest.max())).isEqualTo("1851");

      var source = new Aggregation.Source("sold", null, format, ZoneOffset.UTC, null);
      var years = Bucketing.Histogram.of(source, new Interval.Width(1e10, 0));
      Map<String, Aggregation> asked = Map.of("years", new Aggregation.Buckets(years));
      assertThatThrownBy(() -> index.search(request.aggregating(asked)))
          .hasMessageContaining("limit of 1000 characters");
    }
  }

  @Test
  void aDirectoryHasOneWriter() throws IOException {
    try (var _ = SearchIndex.open(directory)) {
      assertThatThrownBy(() -> SearchIndex.open(directory)).isInstanceOf(LockHeldException.class);
    }
  }

  @Test
  void aShardThatHasLostItsSchemaIsNotOpened() throws IOException {
    SearchIndex.open(directory).close();
    Files.delete(directory.resolve("schema"));
    assertThatThrownBy(() -> SearchIndex.open(directory)).isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void aBadDocumentFailsAloneInItsBatch() throws IOException {
    try (var index = SearchIndex.open(directory)) {
      var batch = List.of(new Source("a", "{}"), new Source("b", "{"), new Source("c", "{}"));
      assertThatThrownBy(() -> index.indexAll(batch))
          .hasMessageStartingWith("1 of 3 documents were refused; the first, [b]")
          .isInstanceOfSatisfying(
              RefusedDocumentsException.class, e -> assertThat(e.causes()).containsOnlyKeys(1));
      assertThatIllegalArgumentException().isThrownBy(() -> index.index("", "{}"));
      assertThatIllegalArgumentException().isThrownBy(() -> index.index("x".repeat(513), "{}"));
      assertThatThrownBy(() -> index.update("b", "{}")).isInstanceOf(NoSuchElementException.class);
      index.refresh();
      assertThat(index.search(Query.matchAll()).ids()).containsExactly("a", "c");
    }
  }

  @Test
  void aSearcherKeepsItsViewThroughDeletesMergesAndClosing() throws IOException {
    Searcher searcher;
    try (var index = SearchIndex.open(directory)) {
      index.index("1", "{\"n\": 1}");
      index.refresh();
      searcher = index.searcher();
      index.delete("1");
      index.index("2", "{\"n\": 2}");
      index.forceMerge(1);
      index.refresh();
    }
    try (searcher) {
      int doc = searcher.top(SearchRequest.of(Query.matchAll())).hits().getFirst().doc();
      assertThat(searcher.fetch(doc).document().id()).isEqualTo("1");
    }
  }

  @Test
  @Timeout(60)
  void writesFromManyThreadsBecomeSearchableUnasked() throws Exception {
    var options = Options.DEFAULT.withSettings("{\"refresh_interval\": \"50ms\"}");
    try (var index = SearchIndex.open(directory, options)) {
      IntStream.range(0, 40)
          .parallel()
          .forEach(i -> index.index("id" + i, "{\"field%d\": true}".formatted(i % 10)));
      while (index.count(Query.matchAll()) < 40) {
        Thread.sleep(10);
      }
      assertThat(index.count(Query.term("field7", true))).isEqualTo(4);
    }
  }

  @Test
  void aPagePastTheResultWindowIsRefused() throws IOException {
    try (var index = SearchIndex.open(directory)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> index.search(SearchRequest.of(Query.matchAll()).page(9_991, 10)))
          .withMessageContaining("index.max_result_window");
    }
  }
}
