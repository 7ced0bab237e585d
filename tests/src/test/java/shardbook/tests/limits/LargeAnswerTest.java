package shardbook.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.tests.limits.Call.each;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shardbook.tests.limits.Call.Reply;
import shardbook.tests.processes.ProcessCluster;

/// Short requests whose answers are larger than the heap. The documents are all on node `a`, and
/// each request is sent both there and to a node that must fetch them.
@Tag("slow")
class LargeAnswerTest {
  private static final int DOCUMENTS = 150;

  private static ProcessCluster cluster;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    cluster = new ProcessCluster(folder, Call.SMALL_HEAP, null);
    cluster.start(ProcessCluster.FOUNDERS);
    cluster.awaitGreen();
    send(
        Call.of(
            "PUT /big",
            "{'settings':{'number_of_shards':20,'number_of_replicas':0,'routing.allocation.require._name':'a'},"
                + "'mappings':{'properties':{'k':{'type':'keyword'},'x':{'type':'text','index':false}}}}"));
    for (int i = 0; i < DOCUMENTS; i++) {
      send(Call.of("PUT /big/_doc/" + i, "{'k':'k" + i + "','x':'" + "a".repeat(1 << 20) + "'}"));
    }
    send(Call.of("POST /big/_refresh"));
  }

  private static void send(Call call) {
    call.to(cluster.node("a")).isWhole();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  static List<Call> requests() {
    String hits = "'aggs':{'h':{'top_hits':{'size':100}}}";
    return List.of(
        Call.of("GET /big/_search?size=150"),
        Call.of("GET /big/_search?size=150&scroll=1m"),
        Call.of("GET /big/_search?size=150", "{'_source':false,'fields':['x']}"),
        Call.of("GET /big/_search?size=0", "{" + hits + "}"),
        Call.of(
            "GET /big/_search?size=0",
            "{'aggs':{'k':{'terms':{'field':'k','size':150}," + hits + "}}}"),
        Call.of(
            "GET /big/_search?size=7",
            "{'collapse':{'field':'k','inner_hits':["
                + each(20, ",", i -> "{'name':'i" + i + "'}")
                + "]}}"),
        Call.of("GET /big/_msearch", "{}\n{'size':2}\n".repeat(DOCUMENTS)),
        Call.of("GET /big/_mget", "{'ids':[" + each(DOCUMENTS, ",", i -> "'" + i + "'") + "]}"),
        Call.of("GET /big/_mget", "{'ids':[" + each(DOCUMENTS, ",", _ -> "'0'") + "]}"));
  }

  @ParameterizedTest
  @MethodSource("requests")
  void isRefusedAndTheNodesCarryOn(Call call) throws Exception {
    for (String name : List.of("a", "b")) {
      Reply reply = call.to(cluster.node(name));
      assertThat(reply.status()).as("%s", reply).isLessThan(500);
      assertThat(reply.toString()).containsAnyOf("memory", "half of the heap");
      Call small = Call.of("GET /big/_search?size=5");
      ProcessCluster.await("room again", () -> !small.to(cluster.node(name)).hasFailures());
    }
  }
}
