package shardbook.cluster.write;

import java.util.List;
import shardbook.cluster.net.Refusable;
import shardbook.cluster.net.Request;
import shardbook.cluster.net.Urgent;
import shardbook.cluster.shard.ShardCounts;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.Write;
import shardbook.index.shard.WriteResult;

/// One shard's part of a bulk, from the coordinator to the primary.
///
/// @param term that of the primary; no other takes it
/// @param runId the run of the node that it is for, as another would not remember having had it
/// @param number tells it from the others of its sender, so that it is taken at most once
/// @param oldestAwaited the lowest number for which the sender still waits
/// @param resent whether it may have been taken already, and its writes allow for that
public record Forward(
    ShardId shard,
    long term,
    String runId,
    long number,
    long oldestAwaited,
    boolean resent,
    List<Write> writes,
    WriteOptions options)
    implements Request<Forward.Written>, Refusable {

  public record Written(List<WriteResult> results, ShardCounts copies, boolean forcedRefresh) {}

  /// Asks whether the primary is still at work on one of the sender's forwards.
  public record Inquiry(long number) implements Request<Boolean>, Urgent {}
}
