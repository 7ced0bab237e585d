package shardbook.cluster.shard;

import static shardbook.cluster.state.ClusterException.unavailable;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Loop;
import shardbook.cluster.loop.Watch;
import shardbook.cluster.net.Network;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterSettings;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.Loss;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.index.merge.Throttle;
import shardbook.index.shard.Shard;
import shardbook.index.shard.ShardClosedException;
import shardbook.index.shard.ShardServices;

/// Makes this node's shards agree with each committed cluster state: it runs exactly the copies
/// that the state gives to this run of the node, and has the files of the rest removed.
///
/// Starting a node is nothing special. A state is applied to a node with no open shards.
///
/// Owned by the master's loop. Coordinators on any thread may read it and wait on it.
public final class LocalShards implements Master.Applier {
  private static final Duration OPENING_PATIENCE = Duration.ofSeconds(30);
  private static final Duration SETTLING_PATIENCE = Duration.ofSeconds(10);
  private static final Duration DISK_CHECK_INTERVAL = Duration.ofMillis(250);

  private final Host host;
  private final ShardServices services;
  private final Watch watch;
  private final Sweeper sweeper;
  private final Switchboard switchboard;
  private final Map<ShardId, Copy> copies = new ConcurrentSkipListMap<>(ShardId.ORDER);
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile ClusterState state;

  public LocalShards(
      Environment environment,
      Loop loop,
      Network network,
      Master master,
      List<Path> data,
      ShardServices services) {
    var folders = new Folders(data, services);
    var throttle = new Throttle(environment.clock()::nanos);
    this.watch = new Watch(loop, environment.clock());
    this.host =
        new Host(
            environment,
            loop,
            network,
            master,
            folders,
            new DiskFloor(folders),
            throttle,
            watch::changed);
    this.services = services;
    this.sweeper = new Sweeper(host);
    this.switchboard = new Switchboard(copies::get);
    this.state = master.state();
    switchboard.listen(network);
  }

  /// Starts to follow the master, and to look after the shards.
  public void start() {
    host.master().subscribe(this);
    repeat(Shard.UPKEEP_INTERVAL, this::upkeep);
    repeat(DISK_CHECK_INTERVAL, diskFloor()::measure);
  }

  /// The last state that was applied.
  public ClusterState state() {
    return state;
  }

  public DiskFloor diskFloor() {
    return host.diskFloor();
  }

  public CopyStatus status(ShardId id) {
    Copy copy = copies.get(id);
    return copy == null ? new CopyStatus.Gone(whyAbsent(id, state)) : copy.status();
  }

  private ClusterException whyAbsent(ShardId id, ClusterState in) {
    if (in.graveyard().contains(id.uuid())) {
      return ClusterException.noSuchIndex(id.index());
    }
    Loss loss = in.routing(id).map(routing -> routing.lossOn(host.master().self())).orElse(null);
    return loss != null && loss.reason() == Loss.Reason.FAILED
        ? unavailable(id, "has failed: " + loss.detail())
        : unavailable(id, "has no copy on this node");
  }

  /// The copy, ready for use; or else throws the reason why it is not.
  public CopyStatus.Active active(ShardId id) {
    return switch (status(id)) {
      case CopyStatus.Active active -> active;
      case CopyStatus.Gone(ClusterException why) -> throw why;
      case CopyStatus.Initializing _ -> throw unavailable(id, "is still opening");
    };
  }

  /// The primary of a term; or else throws `STALE_PRIMARY`.
  public Primary primary(ShardId id, long term) {
    return switchboard.primary(id, term);
  }

  /// Completes when this node's copy has indexed every write that has been acknowledged, or with
  /// false if it cannot. A primary has at all times, but for a moment after its promotion.
  public CompletableFuture<Boolean> whenCurrent(ShardId id) {
    Copy copy = copies.get(id);
    CopyRole role = copy == null ? null : copy.role();
    if (role == null) {
      return CompletableFuture.completedFuture(false);
    }
    CompletableFuture<Boolean> current = role.whenCurrent().exceptionally(_ -> false);
    if (!current.isDone()) {
      var timer =
          host.environment().clock().after(SETTLING_PATIENCE, () -> current.complete(false));
      var _ = current.thenRun(timer::cancel);
    }
    return current;
  }

  /// The copies that are open, whether or not they serve.
  public List<LocalCopy> copies() {
    var open = new ArrayList<LocalCopy>();
    for (Copy copy : copies.values()) {
      if (copy.shard() instanceof Shard shard) {
        long term = copy.role() instanceof Primary primary ? primary.term() : 0;
        Path directory = host.folders().of(copy.id);
        open.add(
            new LocalCopy(copy.id, copy.allocationId, directory, shard, term, copy.recovery()));
      }
    }
    return open;
  }

  /// One for each copy on this node, whether it has started or not.
  public List<Recovery> recoveries() {
    return copies.values().stream().map(Copy::recovery).toList();
  }

  /// The cause of an error from this shard. If it only says "closed", we know why.
  public Throwable explain(ShardId id, Throwable error) {
    Throwable cause = Futures.cause(error);
    return cause instanceof ShardClosedException && status(id) instanceof CopyStatus.Gone gone
        ? gone.why()
        : cause;
  }

  /// Waits for a condition on the state and the copies. Completes with false if time runs out.
  public CompletableFuture<Boolean> await(BooleanSupplier condition, Duration timeout) {
    return watch.await(condition, timeout);
  }

  /// Waits for those of these primaries that are opening here: an index is in the state a moment
  /// before its shards can serve, and a request that arrives then should not fail for it.
  public CompletableFuture<Boolean> whenOpen(List<ShardId> shards) {
    ClusterException stopped = host.master().stopped();
    return stopped != null
        ? CompletableFuture.failedFuture(stopped)
        : await(() -> areOpen(shards), OPENING_PATIENCE);
  }

  public boolean areOpen(List<ShardId> shards) {
    return shards.stream()
        .map(copies::get)
        .noneMatch(copy -> copy != null && copy.status() instanceof CopyStatus.Initializing);
  }

  /// Completes when the files of the indices deleted so far are gone, or have refused to go.
  public CompletableFuture<Boolean> whenRemoved() {
    return sweeper.whenIndicesRemoved().thenApply(_ -> true);
  }

  /// Completes when the master has stopped and every copy has closed.
  public CompletableFuture<Boolean> closed() {
    return closed;
  }

  @Override
  public void apply(ClusterState committed) {
    List<Copy> ended = copies.values().stream().filter(copy -> !runs(copy, committed)).toList();
    ended.forEach(copy -> sweeper.closing(copy.id, copy.retire(whyAbsent(copy.id, committed))));
    for (IndexMetadata index : committed.indices().values()) {
      for (int number = 0; number < index.shards(); number++) {
        run(index, number, committed.version());
      }
    }
    follow(committed.settings());
    sweeper.sweep(committed);
    // Only now, so that whoever sees the state finds the shards ready for it.
    state = committed;
    ended.forEach(copy -> copies.remove(copy.id, copy));
    watch.changed();
  }

  private boolean runs(Copy copy, ClusterState in) {
    return in.routing(copy.id)
        .map(routing -> routing.copy(copy.allocationId))
        .filter(assigned -> assigned.runsOn(host.master().self()))
        .isPresent();
  }

  private void run(IndexMetadata index, int number, long version) {
    ShardCopy assigned = index.routing(number).on(host.master().self());
    if (assigned != null && assigned.runsOn(host.master().self())) {
      ShardId id = index.shard(number);
      Copy copy = copies.get(id);
      if (copy != null && copy.allocationId.equals(assigned.allocationId())) {
        copy.follow(index, version);
      } else {
        copies.put(id, new Copy(host, index, number, assigned, version, sweeper.vacate(id)));
      }
    }
  }

  @Override
  public void stop(ClusterException why) {
    copies.values().forEach(copy -> sweeper.closing(copy.id, copy.retire(why)));
    host.loop().when(sweeper.whenIdle(), _ -> closed.complete(true), closed::completeExceptionally);
    watch.stop(why);
  }

  private void follow(ClusterSettings settings) {
    services
        .throttle()
        .set(
            settings.get(ClusterSettings.THROTTLE_TYPE),
            settings.get(ClusterSettings.THROTTLE_RATE));
    host.recoveryThrottle().set(Throttle.Type.ALL, settings.get(ClusterSettings.RECOVERY_RATE));
    diskFloor().follow(settings);
  }

  private void upkeep() {
    for (Copy copy : copies.values()) {
      if (copy.shard() instanceof Shard shard) {
        shard.upkeep();
      }
    }
  }

  private void repeat(Duration interval, Runnable task) {
    if (!closed.isDone()) {
      host.environment().clock().after(interval, () -> repeat(interval, task));
      task.run();
    }
  }
}
