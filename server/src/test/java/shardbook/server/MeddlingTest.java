package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import shardbook.server.TestNode.Reply;
import shardbook.server.embedded.Embedded;

/// What the simulator leaves out, on real threads and under writes: an operator's commands, clean
/// restarts, and closing and deleting indices.
@Tag("slow")
class MeddlingTest {
  private static final List<String> NODES = List.of("a", "b", "c");
  private static final int ROUNDS = 60;
  private static final int BULK = 50;

  private final Random random = new Random(Long.getLong("seed", 1851));
  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<Integer> refused = ConcurrentHashMap.newKeySet();
  private HttpClient http;
  private Embedded cluster;

  @Test
  void everyCopyEndsWithEachAcknowledgedWriteOnceAndNoRefusedOne() throws IOException {
    try (var client = HttpClient.newHttpClient();
        var nodes = Embedded.start(NODES.size())) {
      http = client;
      cluster = nodes;
      send("a", "PUT /books", "{'settings':{'number_of_shards':2,'translog.retention.size':'1kb'}}")
          .is(200);
      for (int round = 0; round < ROUNDS; round++) {
        int first = 3 * BULK * round;
        int victim = random.nextInt(NODES.size());
        String other = NODES.get((victim + 1 + random.nextInt(2)) % NODES.size());
        var writing =
            CompletableFuture.runAsync(
                () -> List.of(0, 1, 2).forEach(bulk -> write(other, first + bulk * BULK)));
        meddle(NODES.get(victim), other);
        writing.join();
      }
      send("a", "POST /books/_open", "").is(200);
      send("a", "PUT /books/_settings", "{'number_of_replicas':2}").is(200);
      send("a", "GET /_cluster/health?wait_for_status=green&timeout=50s", "").is(200);
      send("a", "POST /books/_refresh", "").has("/_shards/successful", "6");

      assertThat(acknowledged).hasSizeGreaterThan(ROUNDS * BULK);
      List<Integer> stored = numbersOn("a");
      assertThat(stored).doesNotHaveDuplicates().containsAll(acknowledged);
      assertThat(stored).noneMatch(refused::contains);
      assertThat(List.of(numbersOn("b"), numbersOn("c"))).containsOnly(stored);
    }
  }

  /// A command that does not fit the moment is refused, which is no fault.
  private void meddle(String node, String other) throws IOException {
    String command = "{'commands':[{'%s':{'index':'books','shard':" + random.nextInt(2) + ",%s}}]}";
    String cancel = command.formatted("cancel", "'allow_primary':true,'node':'" + node + "'");
    String move = command.formatted("move", "'from_node':'" + node + "','to_node':'" + other + "'");
    switch (random.nextInt(9)) {
      case 0, 1 -> send(node, "POST /_cluster/reroute", cancel);
      case 2, 3 -> send(node, "POST /_cluster/reroute", move);
      case 4 ->
          send(node, "PUT /books/_settings", "{'number_of_replicas':" + random.nextInt(3) + "}");
      case 5 -> send(node, "POST /books/_forcemerge?max_num_segments=1", "");
      case 6 -> {
        send(node, "POST /books/_close", "");
        send(node, "POST /books/_open", "");
      }
      case 7 -> {
        send(node, "PUT /loans/_doc/1", "{}");
        send(other, "DELETE /loans", "");
      }
      default -> {
        cluster.node(node).stop();
        cluster.node(node).start();
      }
    }
  }

  /// Only a write with an automatic id is sent again after a doubt, so half of them have one.
  private void write(String node, int first) {
    var body = new StringBuilder();
    for (int n = first; n < first + BULK; n++) {
      body.append(n % 2 == 0 ? "{'index':{}}" : "{'create':{'_id':'" + n + "'}}");
      body.append("\n{'n':").append(n).append("}\n");
    }
    JsonNode items = send(node, "POST /books/_bulk?timeout=3s", body.toString()).at("/items");
    for (int i = 0; i < items.size(); i++) {
      int status = items.get(i).elements().next().get("status").asInt();
      if (status != 503) {
        (status == 201 ? acknowledged : refused).add(first + i);
      }
    }
  }

  private List<Integer> numbersOn(String node) {
    var numbers = new ArrayList<Integer>();
    send(node, "GET /books/_search?preference=_only_local&size=10000&sort=n", "")
        .has("/_shards/failed", "0")
        .at("/hits/hits")
        .forEach(hit -> numbers.add(hit.at("/_source/n").asInt()));
    return numbers;
  }

  private Reply send(String node, String request, String body) {
    return TestNode.send(http, cluster.node(node).uri(), request, body);
  }
}
