package shardbook.cluster.read;

import java.util.List;
import shardbook.cluster.shard.ShardCounts;
import shardbook.cluster.shard.ShardFailure;

/// A search with no answer: every shard failed, or some did and a partial answer was not allowed.
/// The cause is that of the first failure.
public final class SearchFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// How it crosses the wire, from the holder of a scroll.
  record Form(String phase, boolean allFailed, List<ShardFailure> failures) {
    SearchFailedException exception() {
      return new SearchFailedException(phase, allFailed, failures);
    }
  }

  private final String phase;
  private final boolean allFailed;
  private final transient List<ShardFailure> failures;

  public SearchFailedException(String phase, boolean allFailed, List<ShardFailure> failures) {
    super(allFailed ? "all shards failed" : "Partial shards failure", failures.getFirst().cause());
    this.phase = phase;
    this.allFailed = allFailed;
    this.failures = failures;
  }

  Form form() {
    return new Form(phase, allFailed, failures);
  }

  /// Throws if too few shards have succeeded.
  static void check(String phase, ShardCounts shards, boolean allowPartial) {
    boolean allFailed = shards.successful() == 0;
    if (!shards.failures().isEmpty() && (allFailed || !allowPartial)) {
      throw new SearchFailedException(phase, allFailed, shards.failures());
    }
  }

  /// Such as `dfs`, `query` or `fetch`.
  public String phase() {
    return phase;
  }

  public List<ShardFailure> failures() {
    return failures;
  }
}
