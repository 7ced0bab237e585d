package shardbook.server.dialect;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import shardbook.cluster.net.Peer;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.server.json.Out;

/// Writes a cluster state in Elasticsearch's shape. A node's id there is the id of its disk.
///
/// @param indices those to show
public record StateJson(ClusterState state, List<IndexMetadata> indices, boolean flat, Out out) {
  public static final List<String> METRICS =
      List.of(
          "version",
          "master_node",
          "blocks",
          "nodes",
          "metadata",
          "routing_table",
          "routing_nodes");

  public void write(List<String> metrics) {
    out.field("cluster_uuid", state.clusterUuid());
    if (metrics.contains("version")) {
      out.field("version", state.version());
      // No two committed states share these.
      out.field("state_uuid", state.term() + "-" + state.version());
    }
    if (metrics.contains("master_node")) {
      Peer master = state.master();
      out.field("master_node", master == null ? null : master.diskId());
    }
    section(metrics, "blocks", this::writeBlocks);
    section(metrics, "nodes", this::writeNodes);
    section(metrics, "metadata", this::writeMetadata);
    section(metrics, "routing_table", () -> eachIndex(indices, this::writeRouting));
    section(metrics, "routing_nodes", this::writeRoutingByNode);
  }

  private void section(List<String> metrics, String name, Runnable members) {
    if (metrics.contains(name)) {
      out.object(name, members);
    }
  }

  private void writeBlocks() {
    var blocked = indices.stream().filter(index -> !BlockNames.of(index).isEmpty()).toList();
    if (!blocked.isEmpty()) {
      eachIndex(blocked, index -> BlockNames.of(index).forEach(out::field));
    }
  }

  private void writeNodes() {
    state.nodes().values().forEach(node -> Shapes.writeNode(out, node));
  }

  private void writeMetadata() {
    out.field("cluster_uuid", state.clusterUuid());
    out.object(
        "cluster_coordination",
        () -> {
          out.field("term", state.term());
          out.field("last_committed_config", state.voters().keySet());
          out.field("last_accepted_config", state.voters().keySet());
          out.objects(
              "voting_config_exclusions",
              state.members().exclusions(),
              excluded -> {
                out.field("node_id", excluded.diskId());
                out.field("node_name", excluded.name());
              });
        });
    eachIndex(indices, this::writeIndex);
  }

  private void writeIndex(IndexMetadata index) {
    out.field("routing_num_shards", index.router().slots());
    out.field("state", Shapes.status(index));
    out.field("settings", Shapes.settings(Shapes.withIdentity(index), flat));
    out.object("mappings", () -> out.field("_doc", index.mapping().toJson()));
    out.field("aliases", index.aliases().keySet());
    eachShard("primary_terms", index, ShardRouting::primaryTerm);
    eachShard(
        "in_sync_allocations",
        index,
        shard -> shard.inSync().stream().map(ShardCopy::allocationId).toList());
  }

  private void writeRouting(IndexMetadata index) {
    out.object(
        "shards",
        () -> {
          for (ShardId id : index.shardIds()) {
            writeSeats(Integer.toString(id.number()), Seat.of(index, id.number()));
          }
        });
  }

  private void writeRoutingByNode() {
    List<Seat> seats = Seat.of(indices);
    writeSeats("unassigned", seats.stream().filter(seat -> seat.copy() == null).toList());
    out.object(
        "nodes",
        () -> {
          for (Peer node : state.members().dataNodes()) {
            writeSeats(node.diskId(), seats.stream().filter(s -> node.equals(s.node())).toList());
          }
        });
  }

  private void writeSeats(String name, List<Seat> seats) {
    out.objects(name, seats, seat -> seat.write(out));
  }

  private void eachIndex(List<IndexMetadata> shown, Consumer<IndexMetadata> members) {
    out.object("indices", () -> shown.forEach(i -> out.object(i.name(), () -> members.accept(i))));
  }

  private void eachShard(String name, IndexMetadata index, Function<ShardRouting, Object> value) {
    out.object(
        name,
        () -> {
          for (int number = 0; number < index.shards(); number++) {
            out.field(Integer.toString(number), value.apply(index.routing(number)));
          }
        });
  }
}
