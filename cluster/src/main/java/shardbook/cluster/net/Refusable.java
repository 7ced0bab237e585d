package shardbook.cluster.net;

/// A request that is made for a client, who can be told to try again. Under load it is refused with
/// a `RejectedExecutionException`, which leaves room for the messages that keep the cluster whole.
public interface Refusable {
  /// One that changes nothing, so that even its reply may be dropped for want of memory.
  interface Read extends Refusable {}
}
