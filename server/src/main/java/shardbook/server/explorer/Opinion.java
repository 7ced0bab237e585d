package shardbook.server.explorer;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.election.Consensus;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Request;
import shardbook.cluster.net.Role;
import shardbook.cluster.shard.LocalCopy;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.ShardCopy;

/// What one node believes. A cluster has no other truth, and during a failure the beliefs differ.
///
/// @param version of the last cluster state that it applied
/// @param members the nodes in that state
public record Opinion(
    List<Role> roles,
    Consensus.Standing standing,
    long term,
    @Nullable String master,
    long version,
    List<String> members,
    List<Copy> copies) {
  private static final int MOST_COPIES = 200;

  record Ask() implements Request<Opinion> {}

  /// @param stage null if the node's state no longer lists this copy
  /// @param lastSeqNo the last operation in its log
  /// @param checkpoint the last that it knows every in-sync copy to have, and has indexed
  record Copy(
      String index,
      int shard,
      boolean primary,
      ShardCopy.@Nullable Stage stage,
      long primaryTerm,
      long lastSeqNo,
      long checkpoint) {}

  public static Opinion of(Node node) {
    Consensus.Status status = node.master().consensus().status();
    ClusterState state = node.state();
    Peer master = status.master();
    return new Opinion(
        List.copyOf(node.self().roles()),
        status.standing(),
        status.term(),
        master == null ? null : master.name(),
        state.version(),
        List.copyOf(state.nodes().keySet()),
        node.shards().copies().stream().limit(MOST_COPIES).map(c -> copy(c, state)).toList());
  }

  private static Copy copy(LocalCopy local, ClusterState state) {
    return new Copy(
        local.id().index(),
        local.id().number(),
        local.leadsTerm() > 0,
        state
            .routing(local.id())
            .map(routing -> routing.copy(local.allocationId()))
            .map(ShardCopy::stage)
            .orElse(null),
        local.shard().log().term(),
        local.shard().log().lastSeqNo(),
        local.shard().indexedSeqNo());
  }
}
