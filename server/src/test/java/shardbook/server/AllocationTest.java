package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import shardbook.server.TestNode.Reply;
import shardbook.server.embedded.Embedded;

/// An operator's view of three nodes. The requests go to `a` and `b` in turn, so every test also
/// checks that one node knows what the other has just answered.
class AllocationTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static Embedded cluster;
  private int turn;

  @BeforeAll
  static void start() throws IOException {
    cluster = Embedded.start(3);
  }

  @AfterEach
  void clear() {
    send("DELETE /books?ignore_unavailable").is(200);
    send("PUT /_cluster/settings", "{'persistent':{'cluster.routing.*':null}}").is(200);
  }

  @AfterAll
  static void stop() {
    cluster.close();
    HTTP.close();
  }

  @Test
  void copiesSpreadEvenlyAndEveryOneIsAsked() {
    create(3, "'number_of_replicas':1");
    assertThat(lines("allocation?h=shards,node")).containsExactly("2 a", "2 b", "2 c");
    send("PUT /books/_doc/1", "{}").is(201);
    for (String upkeep : List.of("refresh", "flush", "forcemerge")) {
      send("POST /books/_" + upkeep).has("/_shards", "{'total':6,'successful':6,'failed':0}");
    }
    send("GET /books/_stats")
        .has("/_all/primaries/docs/count", "1")
        .has("/_all/total/docs/count", "2");
    assertThat(lines("segments?h=prirep,docs.count")).containsExactly("p 1", "r 1");
    assertThat(lines("recovery?h=type,stage&s=type"))
        .hasSize(6)
        .containsOnly("empty_store done", "peer done");
    assertThat(lines("nodes?h=name,master,node.role"))
        .containsExactly("a * dim", "b - dim", "c - dim");
    assertThat(lines("nodes?h=http")).contains(cluster.node("c").uri().getAuthority());
  }

  @Test
  void anExcludedNodeIsEmptiedAndThenTakesItsShareAgain() {
    create(3, "'number_of_replicas':1");
    send("PUT /books/_doc/1?refresh", "{}").is(201);
    send(
            "PUT /_cluster/settings",
            "{'persistent':{'cluster.routing.allocation.exclude._name':'c'}}")
        .is(200);
    awaitShares("3 a", "3 b", "0 c");
    send(
            "PUT /_cluster/settings",
            "{'persistent':{'cluster.routing.allocation.exclude._name':null}}")
        .is(200);
    awaitShares("2 a", "2 b", "2 c");
    send("GET /books/_count").has("/count", "1");
  }

  @Test
  void aDryRunMovesNothingAndARealOneMovesTheDocuments() {
    create(1, "'number_of_replicas':0");
    send("PUT /books/_doc/1", "{}").is(201);
    String move =
        "{'commands':[{'move':{'index':'books','shard':0,'from_node':'a','to_node':'c'}}]}";
    send("POST /_cluster/reroute?dry_run", move)
        .has("/state/routing_table/indices/books/shards/0/0/state", "'RELOCATING'");
    assertThat(lines("shards?h=state,node")).containsExactly("STARTED a");
    send("POST /_cluster/reroute", move).is(200);
    awaitRest();
    assertThat(lines("shards?h=state,node")).containsExactly("STARTED c");
    send("GET /books/_doc/1").is(200);
    send("GET /_cluster/state/metadata/books").has("/metadata/indices/books/primary_terms/0", "2");
    send("POST /_cluster/reroute", move).fails(400, "illegal_argument", "has no copy");
    send("POST /_cluster/reroute?explain", move)
        .has("/explanations/0/decisions/0/decision", "'NO'");
  }

  @Test
  void aReplicaWithNowhereToGoIsExplained() {
    send("PUT /books?wait_for_active_shards=3", "{'settings':{'number_of_replicas':3}}")
        .has("/shards_acknowledged", "true");
    send("GET /_cluster/health").has("/status", "'yellow'").has("/unassigned_shards", "1");
    send("GET /_cluster/allocation/explain")
        .has("/can_allocate", "'no'")
        .has("/node_allocation_decisions/2/deciders/0/decider", "'same_shard'");
    send("PUT /books/_settings", "{'number_of_replicas':1}").is(200);
    awaitRest();
    assertThat(lines("shards?h=prirep")).containsExactly("p", "r");
    send("GET /_cluster/allocation/explain").fails(400, "illegal_argument", "no unassigned shards");
  }

  @Test
  void aLostShardStaysRedUntilAnOperatorAcceptsTheLoss() throws IOException {
    create(1, "'number_of_replicas':0,'routing.allocation.require._name':'c'");
    send("PUT /books/_doc/1", "{}").is(201);
    cluster.node("c").stop();
    send("GET /_cluster/health?wait_for_nodes=2").has("/status", "'red'");
    send("GET /_cluster/allocation/explain")
        .has("/can_allocate", "'no_valid_shard_copy'")
        .has("/unassigned_info/reason", "'NODE_LEFT'");
    String empty =
        "{'commands':[{'allocate_empty_primary':{'index':'books','shard':0,'node':'b'%s}}]}";
    send("POST /_cluster/reroute", empty.formatted(""))
        .fails(400, "illegal_argument", "accept_data_loss");
    send("POST /_cluster/reroute", empty.formatted(",'accept_data_loss':true")).is(200);
    cluster.node("c").start();
    send("GET /_cluster/health?wait_for_nodes=3&wait_for_status=green").is(200);
    awaitRest();
    assertThat(lines("shards?h=node")).containsExactly("c");
    send("GET /books/_doc/1").has("/found", "false");
  }

  @Test
  void aStaleCopyServesWhatItHasOnceAnOperatorSaysSo() throws IOException {
    create(1, "'number_of_replicas':1,'routing.allocation.include._name':'b,c'");
    send("PUT /books/_doc/old", "{}").is(201);
    // No rebuilding, so that the copy on b stays behind once it is cancelled.
    send("PUT /books/_settings", "{'routing.allocation.enable':'none'}").is(200);
    send("POST /books/_flush").is(200);
    send("POST /_cluster/reroute", command("cancel", ",'allow_primary':true")).is(200);
    send("PUT /books/_doc/new", "{}").is(201);
    cluster.node("c").stop();
    send("GET /_cluster/health?wait_for_nodes=2").has("/status", "'red'");
    send("POST /_cluster/reroute", command("allocate_stale_primary", ",'accept_data_loss':true"))
        .is(200);
    send("PUT /books/_settings", "{'routing.allocation.enable':null}").is(200);
    cluster.node("c").start();
    awaitRest();
    send("POST /books/_refresh").is(200);
    assertThat(lines("shards?h=docs,node")).containsExactly("1 b", "1 c");
    send("GET /books/_doc/old").is(200);
  }

  private static String command(String name, String more) {
    return "{'commands':[{'%s':{'index':'books','shard':0,'node':'b'%s}}]}".formatted(name, more);
  }

  private void create(int shards, String more) {
    send(
            "PUT /books?wait_for_active_shards=all",
            "{'settings':{'number_of_shards':%d,%s}}".formatted(shards, more))
        .has("/shards_acknowledged", "true");
  }

  /// No shard is moving in the pause before a move is tried again, so one rest may not be the last.
  private void awaitShares(String... shares) {
    long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    do {
      awaitRest();
    } while (!lines("allocation?h=shards,node").equals(List.of(shares)) && System.nanoTime() < end);
    assertThat(lines("allocation?h=shards,node")).containsExactly(shares);
  }

  private void awaitRest() {
    send("GET /_cluster/health?wait_for_status=green&wait_for_no_relocating_shards&timeout=50s")
        .is(200);
  }

  private List<String> lines(String table) {
    return send("GET /_cat/" + table)
        .is(200)
        .text()
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  private Reply send(String request) {
    return send(request, "");
  }

  private Reply send(String request, String body) {
    return TestNode.send(HTTP, cluster.nodes().get(turn++ % 2).uri(), request, body);
  }
}
