package shardbook.cluster.shard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static shardbook.cluster.state.ClusterException.unavailable;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Logs;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.index.mapping.Schema;
import shardbook.index.shard.Shard;

/// The life of one allocation on this node: open the shard, give it whichever role the cluster
/// state names, perhaps replace its files, and close it. Owned by the master's loop; any thread may
/// read its status and its role.
///
/// Invariant: one shard at a time has the directory open, and one role at a time writes its log.
final class Copy {
  private static final Logger LOG = Logs.of(Copy.class);
  private static final Duration REPORT_PAUSE = Duration.ofSeconds(1);

  final ShardId id;
  final String allocationId;

  private final Host host;
  private final Progress progress;
  private volatile IndexMetadata index;
  private long stateVersion;

  /// The version of the state that brought the index's mapping and settings here.
  private long schemaVersion;

  private CompletableFuture<Shard> opening;
  private @Nullable CompletableFuture<?> closing;
  private boolean mayInstall;
  private boolean retired;
  private volatile @Nullable Shard shard;
  private volatile @Nullable CopyRole role;
  private volatile CopyStatus status;

  /// @param vacated completes when nothing else uses the shard's directory
  Copy(
      Host host,
      IndexMetadata index,
      int number,
      ShardCopy copy,
      long version,
      CompletableFuture<?> vacated) {
    this.host = host;
    this.index = index;
    id = index.shard(number);
    allocationId = copy.allocationId();
    stateVersion = version;
    schemaVersion = version;
    mayInstall = !copy.isInSync();
    status = statusOf(copy, null);
    ShardRouting routing = index.routing(number);
    progress = new Progress(host.environment().clock(), id, routing, copy);
    opening = open(vacated, () -> host.folders().open(id, index.schema(), routing, copy));
  }

  CopyStatus status() {
    return status;
  }

  @Nullable Shard shard() {
    return shard;
  }

  @Nullable CopyRole role() {
    return role;
  }

  Recovery recovery() {
    return progress.report(assignment().primary());
  }

  /// Takes a committed state in which this allocation runs here.
  void follow(IndexMetadata committed, long version) {
    if (!committed.schema().equals(index.schema())) {
      schemaVersion = version;
    }
    index = committed;
    stateVersion = version;
    update();
  }

  private ShardCopy assignment() {
    return requireNonNull(index.routing(id.number()).copy(allocationId));
  }

  private CompletableFuture<Shard> open(CompletableFuture<?> after, Callable<Shard> job) {
    var opened = after.thenCompose(_ -> Futures.call(host.environment().maintenance(), job));
    host.loop().when(opened, this::opened, this::fail);
    return opened;
  }

  private void opened(Shard open) {
    if (closing == null) {
      shard = open;
      host.loop().when(open.failure(), this::fail, this::fail);
      update();
      host.changed().run();
    }
  }

  private void update() {
    Shard open = shard;
    if (closing != null) {
      return;
    }
    if (open != null) {
      ShardRouting routing = index.routing(id.number());
      open.log().retainForAbsentCopy(misses(routing));
      if (assignment().primary()) {
        lead(open, routing);
      } else {
        replicate(open);
      }
    }
    status = statusOf(assignment(), open);
    if (status instanceof CopyStatus.Active) {
      progress.finish();
    }
  }

  /// Replicas keep their logs too, since any of them may be the primary when the copy returns.
  private boolean misses(ShardRouting routing) {
    return !routing.at(ShardCopy.Stage.RECOVERING).isEmpty()
        || (!routing.losses().isEmpty() && !routing.isComplete(index.copies()));
  }

  /// The primary learns the version first, so that no document is shipped under an older one.
  private void lead(Shard open, ShardRouting routing) {
    if (role instanceof Primary primary && primary.term() == routing.primaryTerm()) {
      primary.follow(routing, assignment(), schemaVersion);
      setSchema(open);
    } else {
      setSchema(open);
      role = new Primary(nextPost(open), routing, assignment(), schemaVersion);
    }
  }

  private void replicate(Shard open) {
    Replica replica =
        role instanceof Replica same
            ? same
            : new Replica(
                nextPost(open), progress, mayInstall, () -> host.loop().execute(this::install));
    mayInstall = false;
    setSchema(open);
    replica.follow(stateVersion, assignment().isInSync());
    role = replica;
  }

  private void setSchema(Shard open) {
    if (!open.schema().equals(index.schema())) {
      open.setSchema(index.schema());
    }
  }

  private Post nextPost(Shard open) {
    CompletableFuture<?> before =
        stopRole(unavailable(id, "changed its role here before it could answer"));
    return new Post(host, id, open, before, cause -> host.loop().execute(() -> fail(cause)));
  }

  private CompletableFuture<?> stopRole(ClusterException why) {
    CopyRole last = role;
    return last == null ? completedFuture(true) : last.stop(why);
  }

  private CopyStatus statusOf(ShardCopy copy, @Nullable Shard open) {
    if (open != null && copy.isActive()) {
      return new CopyStatus.Active(open, copy.primary());
    }
    return copy.primary()
        ? new CopyStatus.Initializing()
        : new CopyStatus.Gone(unavailable(id, "is still recovering"));
  }

  /// Swaps the shard for the one whose files have been fetched.
  private void install() {
    Shard old = shard;
    if (closing == null && old != null) {
      Schema schema = index.schema();
      CompletableFuture<?> stopped = stopRole(unavailable(id, "is being rebuilt"));
      shard = null;
      role = null;
      opening =
          open(
              stopped,
              () -> {
                old.close();
                host.folders().incoming(id).install();
                return host.folders().reopen(id, schema);
              });
    }
  }

  /// Ends the allocation. Completes when the copy will touch its files no more; searches under way
  /// keep their snapshots.
  CompletableFuture<?> retire(ClusterException why) {
    retired = true;
    return close(why);
  }

  private CompletableFuture<?> close(ClusterException why) {
    if (closing == null) {
      status = new CopyStatus.Gone(why);
      CompletableFuture<Shard> opened = opening;
      closing =
          stopRole(why)
              .thenCompose(_ -> opened)
              .thenAcceptAsync(Shard::close, host.environment().maintenance())
              .exceptionally(error -> closedBadly(opened, error));
      shard = null;
      role = null;
    }
    return closing;
  }

  /// The copy fails alone. Its files stay as they are until another copy is there to replace them.
  private void fail(Throwable cause) {
    if (closing == null) {
      LOG.error("Shard {}/{} has failed", id.uuid(), id.number(), cause);
      ClusterException why = unavailable(id, "has failed: " + cause.getMessage());
      why.initCause(cause);
      var _ = close(why);
      host.changed().run();
      report(new Change.CopyFailed(id, allocationId, String.valueOf(cause.getMessage())));
    }
  }

  private void report(Change failure) {
    if (!retired) {
      Runnable again = () -> host.loop().execute(() -> report(failure));
      host.loop()
          .when(
              host.master().submit(failure),
              _ -> {},
              _ -> host.environment().clock().after(REPORT_PAUSE, again));
    }
  }

  private @Nullable Void closedBadly(CompletableFuture<Shard> opened, Throwable error) {
    if (!opened.isCompletedExceptionally()) {
      LOG.warn("Shard {}/{} did not close cleanly", id.uuid(), id.number(), Futures.cause(error));
    }
    return null;
  }
}
