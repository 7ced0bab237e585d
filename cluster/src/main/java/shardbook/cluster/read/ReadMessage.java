package shardbook.cluster.read;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.net.CrossCluster;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Refusable;
import shardbook.cluster.net.Request;
import shardbook.cluster.net.Urgent;
import shardbook.cluster.routing.Preference;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardId;

/// What a coordinator sends to other nodes in order to read. A node of another cluster may send
/// these, and nothing else.
///
/// `call` is the number of a [Call] among those of its sender.
sealed interface ReadMessage extends CrossCluster {
  /// A question to a copy on the receiving node.
  ///
  /// @param visit null to begin one, and from then on what the first answer called it
  /// @param timeLeft negative for no limit. Two nodes' clocks cannot be compared, but spans can
  record Ask(
      long call, @Nullable Long visit, Errand errand, Duration timeLeft, Question<?> question)
      implements ReadMessage, Request<Reply>, Refusable.Read {}

  record Reply(long visit, Finding finding) {}

  /// Asks the holder of a scroll for a page.
  ///
  /// @param start for the first page, what the scroll is to read
  /// @param waited how long ago the client's request arrived
  record Turn(
      long call, ContextId id, Duration keepAlive, Scroll.@Nullable Start start, Duration waited)
      implements ReadMessage, Request<ScrollPage>, Refusable {}

  /// Says that the caller is still there, and asks whether an answer is being worked on.
  record Ping(long call) implements ReadMessage, Urgent, Request<Boolean> {}

  /// Cancels the call's work, and frees its snapshot.
  record HangUp(long call) implements ReadMessage {}

  /// Acts on the receiver's part of a context. The answer is how many shards that was opened on.
  record Tend(ContextUse context, Contexts.Care care) implements ReadMessage, Request<Integer> {}

  /// Asks a remote cluster where a search is to go.
  record Locate(IndexSelector indices, List<String> routing, Preference preference)
      implements ReadMessage, Request<Located>, Refusable {}

  /// What another cluster needs to know to search some shards of this one.
  ///
  /// @param filters of aliases, as JSON, by index
  /// @param nodes every node of the cluster
  record Located(
      long stateVersion,
      List<Placed> shards,
      Map<String, List<String>> filters,
      List<Peer> nodes) {}

  /// A shard and the nodes with its copies.
  ///
  /// @param holders in the order in which to try them
  record Placed(ShardId shard, List<Peer> holders) {}
}
