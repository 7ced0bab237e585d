package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Year;
import java.time.ZoneOffset;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shardbook.server.json.Json;

/// Scrolls, points in time, `_msearch`, and the options that say where and how a search runs.
class ContextsTest {
  @RegisterExtension static final TestNode node = new TestNode();

  @BeforeEach
  void load() {
    node.send("PUT /books", "{'settings':{'number_of_shards':2}}").is(200);
    String books =
        """
        {'index':{'_id':'moby'}}
        {'year':1851,'see':[{'ids':['wolf']},{'ids':'fang'}]}
        {'index':{'_id':'wolf'}}
        {'year':1904}
        {'index':{'_id':'fang'}}
        {'year':1906}
        """;
    node.send("POST /books/_bulk?refresh", books).has("/errors", "false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /_search/scroll/ID           | ``
          /_search/scroll?scroll_id=ID | ``
          /_search/scroll              | {'scroll_id':'ID'}
          /_search/scroll/other        | {'scroll_id':['ID']}
          """)
  void aScrollIdMayStandInAnyPlace(String path, String body) {
    String id =
        node.send("GET /books/_search?scroll=1m&size=1&sort=year").at("/_scroll_id").asText();
    String url = path.replace("ID", id);
    String json = body.replace("ID", id);
    assertThat(node.send("POST " + url, json).has("/hits/total/value", "3").ids())
        .containsExactly("wolf");
    node.send("DELETE " + url, json).is(200).has("/num_freed", "2");
    node.send("POST " + url, json).fails(404, "search_phase_execution", "it was closed");
  }

  @Test
  void aggregationsComeWithTheFirstPageAlone() {
    String body = "{'size':2,'aggs':{'first':{'min':{'field':'year'}}}}";
    var first =
        node.send("POST /books/_search?scroll=1m", body).has("/aggregations/first/value", "1851.0");
    node.send("GET /_search/scroll/" + first.at("/_scroll_id").asText())
        .is(200)
        .lacks("/aggregations");
  }

  @Test
  void contextsAreListedAndClosedByKind() {
    node.send("GET /books/_search?scroll=2m&size=1").is(200);
    String pit = node.send("POST /books/_pit?keep_alive=1m").at("/id").asText();
    var listed =
        node.send("GET /_search/contexts")
            .has("/contexts/0/type", "'scroll'")
            .has("/contexts/0/keep_alive_in_millis", "120000")
            .has("/contexts/1/id", "'" + pit + "'")
            .has("/contexts/1/indices", "['books']");
    assertThat(listed.at("/contexts/1/size_in_bytes").asLong()).isPositive();
    node.send("GET /books/_stats/search").has("/_all/total/search/open_contexts", "4");

    node.send("DELETE /_pit/_all").has("/num_freed", "2");
    node.send("GET /_search/contexts").has("/contexts/0/type", "'scroll'").lacks("/contexts/1");
    node.send("DELETE /_search/scroll/_all").has("/num_freed", "2");
    node.send("GET /_search/contexts").has("/contexts", "[]");
  }

  @Test
  void aPointInTimeBreaksTiesInScoreToo() {
    String pit = node.send("POST /books/_pit?keep_alive=1m").at("/id").asText();
    node.send("POST /_search", "{'pit':{'id':'" + pit + "'},'sort':'_score'}")
        .has("/hits/hits/0/sort", "[1.0,0]");
  }

  @Test
  void aMultiSearchTakesAFileAsWindowsSavesIt() {
    String body =
        "\uFEFF{'index':['books']}\r\n{'size':0}\r\n\r\n{'size':1}\r\n{'index':'none'}\r\n{}";
    node.send("POST /_msearch?max_concurrent_searches=1", body)
        .has("/responses/0/hits/total/value", "3")
        .has("/responses/1/status", "200")
        .has("/responses/2/error/type", "'index_not_found_exception'");
    node.send("POST /_msearch", "{}\n{}\n{}\n{'size':").fails(400, "x_content_parse", "line [4]");
    node.send("POST /_msearch", "{}\n{}\n{}\n").fails(400, "illegal_argument", "line [3]");
    node.send("POST /_msearch", "{'size':1}\n{}\n").fails(400, "illegal_argument", "[size]");
  }

  @Test
  void aLongMultiSearchDoesNotOverflowTheQueue() {
    node.send("POST /books/_msearch", "{}\n{'size':0}\n".repeat(1500))
        .has("/responses/1499/status", "200");
  }

  @Test
  void aScrollGoesOnFromARequestAsDeepAsAllowed() {
    String meta = "{'a':".repeat(997) + "1" + "}".repeat(997);
    String body = "{'aggs':{'last':{'max':{'field':'year'},'meta':" + meta + "}}}";
    JsonNode id =
        node.send("POST /books/_search?scroll=1m&size=1&filter_path=_scroll_id", body)
            .at("/_scroll_id");
    assertThat(node.send("POST /_search/scroll", "{'scroll_id':" + id + "}").is(200).ids())
        .hasSize(1);
    node.send("DELETE /_search/scroll/_all").is(200);
  }

  @Test
  void eachSearchOfManyIsChargedForTheUrl() {
    String url = "POST /books/_msearch?docvalue_fields=" + "a,".repeat(8000);
    long searches = Runtime.getRuntime().maxMemory() / Json.treeBytes(16_000);
    node.send(url, "{}\n{}\n".repeat((int) searches)).is(413);
  }

  @Test
  void aSearchOutOfTimeSaysSoOrFails() {
    node.send("GET /books/_search?timeout=0").is(200).has("/timed_out", "true");
    node.send("GET /books/_search?timeout=0&allow_partial_search_results=false")
        .fails(504, "search_phase_execution", "Time exceeded");
    node.send("POST /books/_search?timeout=-1", "{'timeout':'0s'}").has("/timed_out", "false");
    node.send("GET /books/_search?timeout=999999999d").has("/timed_out", "false");
  }

  @Test
  void termsAreLookedUpInADocument() {
    String query = "{'query':{'terms':{'_id':{'index':'books','id':'%s','path':'see.ids'}}}}";
    assertThat(node.send("POST /books/_search?sort=year", query.formatted("moby")).ids())
        .containsExactly("wolf", "fang");
    node.send("POST /books/_count", query.formatted("moby")).has("/count", "2");
    node.send("POST /books/_count", query.formatted("none")).has("/count", "0");
    node.send("POST /books/_explain/wolf", query.formatted("moby")).has("/matched", "true");
    node.send("POST /books/_explain/moby", query.formatted("moby")).has("/matched", "false");
  }

  @Test
  void anIndexNameMayHoldADate() {
    int next = Year.now(ZoneOffset.UTC).getValue() + 1;
    node.send("GET /%3Clog-%7Bnow%2B1y%7Byyyy%7D%7D%3E/_search")
        .fails(404, "index_not_found", "[log-" + next + "]");
  }

  @Test
  void aClosedIndexIsNeitherReadNorWrittenUntilItIsOpened() throws Exception {
    node.send("POST /books/_close").has("/indices/books/closed", "true");
    node.restart();
    node.send("GET /books/_search").fails(400, "index_closed", "closed");
    node.send("PUT /books/_doc/1", "{}").fails(400, "index_closed", "closed");
    node.send("GET /b*/_count").has("/count", "0");
    node.send("POST /books/_open").is(200);
    node.send("GET /b*/_count").has("/count", "3");
  }

  @Test
  void theRequestCacheCanBeCleared() {
    String bytes = "/_all/total/request_cache/memory_size_in_bytes";
    node.send("GET /books/_count").is(200);
    node.send("POST /books/_cache/clear?query=true").is(200);
    assertThat(node.send("GET /books/_stats").at(bytes).asLong()).isPositive();
    node.send("POST /books/_cache/clear").has("/_shards/successful", "2");
    node.send("GET /books/_stats").has(bytes, "0");
  }
}
