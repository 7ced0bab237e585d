package shardbook.tests.limits;

import static shardbook.tests.limits.Call.each;
import static shardbook.tests.limits.Call.nested;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shardbook.tests.processes.NodeProcess;

/// Goes past each limit of `limits.md` on a node with a small heap. The answer names the limit, and
/// the node carries on. [TrafficLimitsTest] has the limits that no single request can reach.
@Tag("slow")
class LimitsTest {
  private static final String WORKING = "working memory";
  private static final String REQUESTS = "memory that requests may use";

  private static NodeProcess node;

  record Limit(int status, String named, Call call) {}

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String[] serve = {"serve", "-Epath.data=" + folder, "-Ehttp.port=0"};
    node = new NodeProcess(NodeProcess.command(Call.SMALL_HEAP, folder, serve));
    String copies = each(500, ",", i -> "'c" + i + "':{'type':'keyword'}");
    List.of(
            Call.of(
                "PUT /b",
                "{'settings':{'max_ngram_diff':50,'translog.durability':'async','analysis':{"
                    + "'tokenizer':{'g':{'type':'ngram','max_gram':50}},'analyzer':{'g':{'tokenizer':'g'}}}},"
                    + "'mappings':{'dynamic':false,'properties':{'t':{'type':'text'},'k':{'type':'keyword'},"
                    + "'n':{'type':'long'},'g':{'type':'text','analyzer':'g'},"
                    + ("'o':{'type':'text','index_options':'offsets'},'m':{'type':'keyword','fields':{"
                        + copies
                        + "}}}}}")),
            Call.of(
                "POST /b/_bulk",
                each(
                    5000,
                    "",
                    i -> "{'index':{}}\n{'n':%d,'k':'k%1$d','t':'w%1$d'}\n".formatted(i))),
            Call.of("PUT /b/_doc/long", "{'t':'" + "a ".repeat(550_000) + "'}"),
            Call.of("PUT /b/_doc/offsets", "{'o':'" + "a ".repeat(700_000) + "'}"),
            Call.of(
                "PUT /b/_doc/deep",
                "{'x':" + nested(990, "[", "1,".repeat(100_000) + "1", "]") + "}"),
            Call.of("PUT /b/_doc/tree?refresh", "{'x':[" + "1,".repeat(1_500_000) + "1]}"))
        .forEach(call -> call.to(node).isWhole());
  }

  @AfterEach
  void theNodeCarriesOn() {
    Call.of("PUT /b/_doc/1", "{'t':'whale'}").to(node).isWhole();
    Call.of("GET /b/_search?q=n:1").to(node).isWhole();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  static List<Limit> ofRequests() {
    Call huge = Call.of("POST /b/_doc", " ".repeat(40 << 20));
    return List.of(
        new Limit(413, "http.max_content_length", huge),
        new Limit(413, "http.max_content_length", huge.gzipped()),
        new Limit(413, REQUESTS, Call.of("GET /b/_search", "[" + "{},".repeat(2_000_000) + "{}]")),
        new Limit(
            413, REQUESTS, Call.of("POST /b/_bulk", "{'delete':{'_id':0}}\n".repeat(400_000))),
        new Limit(413, REQUESTS, Call.of("GET /b/_msearch", "{}\n{}\n".repeat(1_000_000))),
        new Limit(413, REQUESTS, Call.of("GET /b/_doc/deep?pretty")),
        new Limit(400, "16384", Call.of("GET /b/_search?q=" + "a".repeat(17_000))),
        new Limit(400, "1000", Call.of("GET /b/_search", nested(100_000, "[", "", "]"))),
        new Limit(400, "1000", Call.of("GET /b/_search", "{'size':" + "1".repeat(100_000) + "}")),
        new Limit(400, "50000", Call.of("GET /b/_search", "{'" + "a".repeat(100_000) + "':1}")),
        new Limit(
            400,
            "65536",
            Call.of("POST /b/_bulk", "{'index':{'_id':'" + "a".repeat(70_000) + "'}}\n{}\n")));
  }

  static List<Limit> ofDocumentsAndIndices() {
    String steps = each(65, ",", _ -> "'lowercase'");
    return List.of(
        new Limit(400, "512", Call.of("PUT /b/_doc/" + "a".repeat(513), "{}")),
        document("index_buffer_size", "{'t':'" + "a".repeat(5 << 20) + "'}"),
        document("32766", "{'k':'" + "a".repeat(32_767) + "'}"),
        document("1000", "{'x':" + nested(1000, "[", "", "]") + "}"),
        document(WORKING, "{'g':'" + "a".repeat(100_000) + "'}"),
        document(WORKING, "{'m':[" + "'a',".repeat(100_000) + "'a']}"),
        document(WORKING, "{'n':[" + "1,".repeat(1_900_000) + "1]}"),
        new Limit(400, WORKING, Call.of("POST /b/_update/tree", "{'doc':{'y':1}}")),
        new Limit(
            400,
            "total fields",
            Call.of("POST /c/_doc", "{" + each(100_000, ",", i -> "'f" + i + "':1") + "}")),
        new Limit(400, "mapping depth", Call.of("POST /c/_doc", nested(21, "{'a':", "1", "}"))),
        new Limit(400, "4096", Call.of("POST /c/_doc", "{'" + "a".repeat(4097) + "':1}")),
        new Limit(400, "255", Call.of("PUT /" + "a".repeat(256))),
        new Limit(400, "1000", Call.of("PUT /d", "{'settings':{'number_of_shards':1000}}")),
        new Limit(400, "64", Call.of("GET /_analyze", "{'text':'a','filter':[" + steps + "]}")),
        new Limit(
            400,
            "max_token_count",
            Call.of("GET /_analyze", "{'text':'" + "a ".repeat(10_001) + "'}")),
        new Limit(
            400,
            WORKING,
            Call.of("GET /b/_analyze", "{'field':'g','text':'" + "a".repeat(100_000) + "'}")),
        new Limit(
            400,
            "20000",
            Call.of(
                "PUT /_ingest/pipeline/p",
                "{'processors':[{'gsub':{'field':'a','pattern':'((a{999}){999}){999}','replacement':''}}]}")));
  }

  static List<Limit> ofSearches() {
    String histogram =
        "{'histogram':{'field':'n','interval':1,'extended_bounds':{'min':0,'max':1e12}}}";
    String sketches =
        "{'terms':{'field':'k','size':5000},'aggs':{"
            + each(200, ",", i -> "'a" + i + "':{'percentiles':{'field':'n'}}")
            + "}}";
    return List.of(
        query("30", nested(31, "{'bool':{'must':", "{'match_all':{}}", "}}")),
        query("nest", "{'query_string':{'query':'" + nested(100_000, "(", "a", ")") + "'}}"),
        query("4096", "{'match':{'t':'" + each(5000, " ", i -> "w" + i) + "'}}"),
        query("4096", "{'match_phrase_prefix':{'t':{'query':'w','max_expansions':1000000}}}"),
        query(WORKING, "{'match':{'g':'" + "a".repeat(100_000) + "'}}"),
        query("65536", "{'terms':{'n':[" + each(65_537, ",", String::valueOf) + "]}}"),
        query("max_regex_length", "{'regexp':{'k':'" + "a".repeat(1001) + "'}}"),
        query("max_determinized_states", "{'regexp':{'k':'[ab]*a[ab]{200}'}}"),
        query("states", "{'wildcard':{'k':'*a" + "?".repeat(200) + "'}}"),
        search("max_result_window", "{'from':10000}"),
        search("64", "{'sort':[" + each(65, ",", _ -> "'n'") + "]}"),
        search(
            "max_rescore_window",
            "{'rescore':{'window_size':10001,'query':{'rescore_query':{'match_all':{}}}}}"),
        search(
            "max_analyzed_offset", "{'query':{'match':{'t':'a'}},'highlight':{'fields':{'t':{}}}}"),
        search(WORKING, "{'query':{'match':{'o':'a'}},'highlight':{'fields':{'o':{}}}}"),
        search("max_buckets", "{'aggs':{'a':" + histogram + "}}"),
        search(WORKING, "{'aggs':{'a':" + sketches + "}}"),
        search(
            "100",
            "{'aggs':" + nested(101, "{'a':{'missing':{'field':'k'},'aggs':", "{}", "}}") + "}"),
        search("max_inner_result_window", "{'aggs':{'a':{'top_hits':{'size':101}}}}"),
        search(
            WORKING,
            "{'size':5000,'sort':[{'x':{'unmapped_type':'keyword','missing':'a'}},"
                + "{'m':{'missing':'"
                + "a".repeat(30_000)
                + "'}}]}"),
        new Limit(400, "max_keep_alive", Call.of("POST /b/_pit?keep_alive=25h")));
  }

  private static Limit document(String named, String json) {
    return new Limit(400, named, Call.of("POST /b/_doc", json));
  }

  private static Limit query(String named, String json) {
    return search(named, "{'query':" + json + "}");
  }

  private static Limit search(String named, String json) {
    return new Limit(400, named, Call.of("GET /b/_search", json));
  }

  @ParameterizedTest
  @MethodSource({"ofRequests", "ofDocumentsAndIndices", "ofSearches"})
  void oneRequestPastALimitIsRefusedByName(Limit limit) {
    limit.call().to(node).isRefused(limit.status(), limit.named());
  }

  @Test
  void contextsAreLimitedInNumberAndInSize() {
    Call large =
        Call.of(
            "GET /b/_search?scroll=5m&size=1&_source=false",
            "{'query':{'terms':{'n':[" + each(50_000, ",", String::valueOf) + "]}}}");
    untilRefused(_ -> large).isRefused(429, "tenth of the heap");
    untilRefused(_ -> Call.of("POST /b/_pit?keep_alive=5m")).isRefused(429, "max_open_pit_context");
    Call.of("DELETE /_search/scroll/_all").to(node).isWhole();
    Call.of("DELETE /_pit/_all").to(node).isWhole();
    large.to(node).isWhole();
    untilRefused(_ -> Call.of("GET /b/_search?scroll=5m&size=1&_source=false"))
        .isRefused(429, "max_open_scroll_context");
    Call.of("DELETE /_search/scroll/_all").to(node).isWhole();
  }

  @Test
  void theClusterStateCannotOutgrowTheHeap() {
    String meta = "{'mappings':{'_meta':{'a':[" + "{},".repeat(50_000) + "{}]}}}";
    untilRefused(i -> Call.of("PUT /m" + i, meta)).isRefused(400, "max_metadata_size");
    Call.of("PUT /_cluster/settings", "{'transient':{'action.destructive_requires_name':false}}")
        .to(node);
    Call.of("DELETE /m*").to(node).isWhole();
    untilRefused(i -> Call.of("PUT /_component_template/m" + i, "{'template':" + meta + "}"))
        .isRefused(400, "max_metadata_size");
    Call.of("DELETE /_component_template/m*").to(node).isWhole();
  }

  private static Call.Reply untilRefused(IntFunction<Call> calls) {
    Call.Reply reply = calls.apply(0).to(node).isWhole();
    for (int i = 1; reply.status() == 200 && i < 1000; i++) {
      reply = calls.apply(i).to(node);
    }
    return reply;
  }
}
