package shardbook.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.tests.limits.Call.each;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.tests.limits.Call.Reply;
import shardbook.tests.processes.NodeProcess;
import shardbook.tests.processes.ProcessCluster;

/// Many clients send requests that each fit a small heap, and together are many times too much. The
/// only error is a 429, and once they stop, each request works again.
@Tag("slow")
class OverloadTest {
  private static final int CLIENTS = Integer.getInteger("clients", 48);
  private static final int REQUESTS_EACH = Integer.getInteger("requests", 3);
  private static final Pattern ERROR = Pattern.compile("\\b\\w+_(exception|error)(?=\")");

  /// On a starved machine a replica may be too slow and be dropped, which a write that succeeds
  /// reports. It must then be built again.
  private static final Pattern LOST_COPY = Pattern.compile("\\w+\",\"reason\":\"the copy on ");

  private static final Pattern CREATED = Pattern.compile("\"result\":\"created\"");
  private static final String REFUSED = "es_rejected_execution|search_phase_execution";

  private static final String PROSE = each(150, " ", i -> "w" + i);

  private static final String ANALYSIS =
      "'max_ngram_diff':50,'analysis':{'tokenizer':{'g':{'type':'ngram','max_gram':50}},'analyzer':{'g':{'tokenizer':'g'}}}";

  private static final String MAPPING =
      "'mappings':{'properties':{'t':{'type':'text'},'k':{'type':'keyword'},'n':{'type':'long'},'g':{'type':'text','analyzer':'g'}}}";

  private static final List<Call> HEAVY =
      List.of(
          Call.of("POST /w/_bulk", bulk(3000)),
          Call.of("POST /w/_doc", "{'t':'" + each(300_000, " ", i -> "w" + i) + "'}"),
          Call.of("POST /w/_doc", "{'n':[" + "1,".repeat(500_000) + "1]}"),
          Call.of("GET /r/_search?size=8000"),
          Call.of("GET /r/_search?size=10000&_source=false&sort=k,n&pretty"),
          Call.of(
              "GET /r/_search",
              "{'size':0,'query':{'range':{'n':{'lt':'9999'}}},'aggs':{'a':{'terms':{'field':'k','size':8000},'aggs':{'p':{'percentiles':{'field':'n'}}}}}}"),
          Call.of(
              "GET /r/_search", "{'query':{'match':{'t':'a'}},'highlight':{'fields':{'t':{}}}}"),
          Call.of(
              "GET /r/_search",
              "{'query':{'terms':{'k':[" + each(50_000, ",", i -> "'k" + i + "'") + "]}}}"),
          Call.of("GET /r/_mget", "{'ids':[" + each(20, ",", _ -> "'long'") + "]}"));

  private static String bulk(int count) {
    return each(
        count, "", i -> "{'index':{}}\n{'n':%d,'k':'k%1$d','t':'%s'}\n".formatted(i, PROSE));
  }

  private static final List<Call> BULKS =
      List.of(Call.of("POST /w/_bulk", bulk(3000)), Call.of("POST /w/_bulk", bulk(8000)));

  /// Each is many times its size once analyzed, and a replica cannot refuse it.
  private static final List<Call> DOCUMENTS =
      List.of(
          HEAVY.get(1),
          HEAVY.get(2),
          Call.of("POST /w/_doc", "{'g':'" + each(800, "", i -> "w" + i) + "'}"));

  private final LongAdder acknowledged = new LongAdder();

  @Test
  void aSmallNodeRefusesAndRecovers(@TempDir Path folder) throws Exception {
    String[] serve = {"serve", "-Epath.data=" + folder, "-Ehttp.port=0"};
    try (var node = new NodeProcess(NodeProcess.command(Call.SMALL_HEAP, folder, serve))) {
      stock(node);
      floodAndRecover(List.of(node), HEAVY);
      assertEveryWriteIsOn(List.of(node));
    }
  }

  @Test
  void soDoThreeWithReplicas(@TempDir Path folder) throws Exception {
    try (var cluster = new ProcessCluster(folder, Call.SMALL_HEAP, null)) {
      cluster.start(ProcessCluster.FOUNDERS);
      cluster.awaitGreen();
      stock(cluster.node("a"));
      cluster.awaitGreen();
      List<NodeProcess> nodes = cluster.names().stream().map(cluster::node).toList();
      floodAndRecover(nodes, HEAVY);
      floodAndRecover(nodes, BULKS);
      floodAndRecover(nodes, DOCUMENTS);
      cluster.awaitGreen();
      assertEveryWriteIsOn(nodes);
    }
  }

  /// Replicas may still be indexing when the last client has its answer, so room can take a moment.
  private void floodAndRecover(List<NodeProcess> nodes, List<Call> calls) throws Exception {
    assertThat(flood(nodes, calls)).as("requests that were refused").isPositive();
    for (Call call : calls) {
      ProcessCluster.await("room for " + call, () -> !isRefused(call, nodes.getFirst()));
    }
  }

  /// A node counts its own copies if it can, so each copy is counted once at least. The count is
  /// exact, because a write that was refused must not have been made.
  private void assertEveryWriteIsOn(List<NodeProcess> nodes) throws Exception {
    Call.of("POST /w/_refresh").to(nodes.getFirst()).isWhole();
    for (NodeProcess node : nodes) {
      assertThat(node.call("GET", "/w/_count?preference=_local", "").path("count").asLong())
          .isEqualTo(acknowledged.sum());
    }
    System.out.printf("%s writes were acknowledged%n", acknowledged);
  }

  private static void stock(NodeProcess node) {
    List.of(
            Call.of(
                "PUT /r",
                "{'settings':{'number_of_shards':3,'number_of_replicas':0,"
                    + ANALYSIS
                    + "},"
                    + MAPPING
                    + "}"),
            Call.of(
                "PUT /w", "{'settings':{'number_of_shards':6," + ANALYSIS + "}," + MAPPING + "}"),
            Call.of("POST /r/_bulk", bulk(8000)),
            Call.of("PUT /r/_doc/long?refresh", "{'t':'" + "a ".repeat(150_000) + "'}"))
        .forEach(call -> call.to(node).isWhole());
  }

  private int flood(List<NodeProcess> nodes, List<Call> calls) throws Exception {
    List<Callable<Integer>> clients =
        IntStream.range(0, CLIENTS)
            .<Callable<Integer>>mapToObj(
                i -> () -> refusalsOf(i, nodes.get(i % nodes.size()), calls))
            .toList();
    int refused = 0;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Integer> client : threads.invokeAll(clients)) {
        refused += client.get();
      }
    }
    System.out.printf(
        "%d of %d requests were refused in whole or in part%n", refused, CLIENTS * REQUESTS_EACH);
    return refused;
  }

  private int refusalsOf(int client, NodeProcess node, List<Call> calls) {
    int refused = 0;
    for (int i = 0; i < REQUESTS_EACH; i++) {
      refused += isRefused(calls.get((client + i) % calls.size()), node) ? 1 : 0;
    }
    return refused;
  }

  private boolean isRefused(Call call, NodeProcess node) {
    Reply reply = call.to(node);
    assertThat(reply.status()).as("%s: %s", call, reply).isIn(200, 201, 429);
    assertThat(
            ERROR
                .matcher(LOST_COPY.matcher(reply.text()).replaceAll(""))
                .results()
                .map(MatchResult::group)
                .distinct())
        .as("%s: %s", call, reply)
        .allMatch(error -> error.matches("(" + REFUSED + ")_exception"));
    acknowledged.add(CREATED.matcher(reply.text()).results().count());
    return reply.hasFailures();
  }
}
