package shardbook.cluster.state;

import org.jspecify.annotations.Nullable;

/// A request that the cluster cannot serve as things stand, with the index or shard it concerns.
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// What stands in the way.
  public enum Kind {
    INDEX_NOT_FOUND,
    INDEX_EXISTS,
    INDEX_CLOSED,
    /// A setting of the index forbids the request.
    BLOCKED,
    /// What a change was worked out from has changed since.
    OVERTAKEN,
    INVALID_INDEX_NAME,
    INVALID_ALIAS_NAME,
    ALIAS_NOT_FOUND,
    TOO_MANY_SHARDS,
    ROUTING_MISSING,
    /// A write did not find as many active copies as it needs.
    TOO_FEW_COPIES,
    /// No copy could serve. A write that fails so may have taken effect.
    SHARD_UNAVAILABLE,
    /// The primary that asked has been replaced.
    STALE_PRIMARY,
    DISK_FULL,
    /// A scroll or point in time has ended.
    CONTEXT_MISSING,
    TOO_MANY_CONTEXTS,
    /// A search ran out of time, and a partial answer was not allowed.
    TIMED_OUT,
    CANCELLED,
    /// No master answered in time. A change that was asked for may yet be made.
    NO_MASTER,
    NO_SUCH_REMOTE,
    REMOTE_UNREACHABLE,
    NODE_CLOSED;

    public boolean describes(Throwable error) {
      return error instanceof ClusterException known && known.kind == this;
    }
  }

  private final Kind kind;
  private final @Nullable String index;
  private final @Nullable String uuid;
  private final int shard;

  public ClusterException(Kind kind, String message) {
    this(kind, message, null, null, -1);
  }

  public ClusterException(Kind kind, String message, String index) {
    this(kind, message, index, null, -1);
  }

  public ClusterException(Kind kind, String message, ShardId shard) {
    this(kind, message, shard.index(), shard.uuid(), shard.number());
  }

  public ClusterException(
      Kind kind, String message, @Nullable String index, @Nullable String uuid, int shard) {
    super(message);
    this.kind = kind;
    this.index = index;
    this.uuid = uuid;
    this.shard = shard;
  }

  public static ClusterException noSuchIndex(String name) {
    return new ClusterException(Kind.INDEX_NOT_FOUND, "no such index [" + name + "]", name);
  }

  /// The message is the shard's name and then `why`, such as "has no primary".
  public static ClusterException unavailable(ShardId shard, String why) {
    return new ClusterException(Kind.SHARD_UNAVAILABLE, shard + " " + why, shard);
  }

  public Kind kind() {
    return kind;
  }

  public @Nullable String index() {
    return index;
  }

  public @Nullable String uuid() {
    return uuid;
  }

  /// The shard's number, or -1.
  public int shard() {
    return shard;
  }
}
