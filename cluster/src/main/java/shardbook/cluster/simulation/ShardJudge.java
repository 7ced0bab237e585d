package shardbook.cluster.simulation;

import static shardbook.cluster.simulation.Invariant.ACKED_WRITES_ARE_ON_EVERY_IN_SYNC_DISK;
import static shardbook.cluster.simulation.Invariant.CRASH_ANYWHERE_REOPENS;
import static shardbook.cluster.simulation.Invariant.INDEXED_OPS_NEVER_CHANGE;
import static shardbook.cluster.simulation.Invariant.NO_EVENT_THROWS;
import static shardbook.cluster.simulation.Invariant.ONE_PRIMARY_PER_TERM;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.shard.Folders;
import shardbook.cluster.shard.LocalCopy;
import shardbook.cluster.shard.Recovery;
import shardbook.cluster.simulation.Tally.Feat;
import shardbook.cluster.state.Loss;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.index.shard.Shard;
import shardbook.index.shard.ShardClosedException;
import shardbook.index.shard.ShardFailedException;
import shardbook.translog.disk.SimulatedDisk;

/// Watches the copies of one shard: who leads, what each indexes, and what each disk would still
/// hold if the power went now.
final class ShardJudge {
  /// What has been seen of this shard on one disk.
  private final class Site {
    final Machine machine;
    final SimulatedDisk disk;
    final Shelf synced;

    /// What the index's durability vouches for: the synced bytes, or with `async`, the cache.
    final Shelf promised;

    long calls = -1;
    long storedTerm;
    List<Op> log = List.of();
    boolean damaged;
    @Nullable Shard open;
    @Nullable Life openedBy;
    int indexed;
    boolean recovered;

    Site(Life life) {
      machine = life.machine;
      disk = life.disk;
      synced = new Shelf(disk.synced(), Folders.of(Machine.DATA, id));
      promised = async ? new Shelf(disk.cached(), Folders.of(Machine.DATA, id)) : synced;
    }

    boolean refresh() {
      boolean cacheChanged = async && promised.refresh();
      return synced.refresh() || cacheChanged;
    }

    boolean isDestroyed() {
      return damaged || !disk.equals(machine.disk());
    }
  }

  final ShardId id;
  final History history = new History();
  private final World world;
  private final boolean async;
  private final WriteJudge writes;
  private final Map<String, Site> sites = new LinkedHashMap<>();
  private final Map<Long, String> leaders = new LinkedHashMap<>();
  private ShardRouting routing = ShardRouting.NEW;
  private boolean wasDamaged;

  ShardJudge(World world, ShardId id, boolean async, WriteJudge writes) {
    this.world = world;
    this.id = id;
    this.async = async;
    this.writes = writes;
  }

  /// Whether all that was indexed must stay. With `async`, a power cut ends that promise.
  boolean isStrict() {
    return !async || !world.powerWasCut;
  }

  /// Whether the disks of all in-sync copies are gone, which the rules assume will not happen.
  boolean isBeyondHope() {
    return !routing.isNew() && routing.inSync().stream().allMatch(copy -> site(copy).isDestroyed());
  }

  /// Takes the routing of the newest committed state.
  void route(ShardRouting next) {
    if (next.equals(routing)) {
      return;
    }
    world.tally.add(
        Feat.PROMOTIONS, routing.isNew() ? 0 : next.primaryTerm() - routing.primaryTerm());
    for (ShardCopy target : routing.copies()) {
      ShardCopy now = next.copy(target.allocationId());
      world.tally.add(
          Feat.RELOCATIONS, target.replaces() != null && now != null && now.isInSync() ? 1 : 0);
      boolean fails = target.isRunning() && now != null && now.stage() == ShardCopy.Stage.FAILED;
      world.tally.add(Feat.FAILED_COPIES, fails ? 1 : 0);
    }
    next.losses().stream()
        .filter(loss -> loss.reason() == Loss.Reason.FAILED)
        .forEach(this::checkFailure);
    routing = next;
    checkInSyncDisks();
  }

  /// A copy fails alone and is replaced, so a bug that fails one would otherwise go unseen.
  private void checkFailure(Loss loss) {
    NO_EVENT_THROWS.require(
        World.isInjected(loss.detail()) || wasDamaged || loss.detail().contains("no answer from"),
        () ->
            "%s failed on %s with a sound disk: %s"
                .formatted(id, loss.node().name(), loss.detail()));
  }

  void look(Life life, List<LocalCopy> copies) {
    Site site = sites.computeIfAbsent(life.node().self().diskId(), _ -> new Site(life));
    int settled = history.settled.size();
    boolean changed = site.calls != life.disk.calls() && site.refresh();
    site.calls = life.disk.calls();
    if (changed) {
      checkFiles(site);
    }
    for (LocalCopy copy : copies) {
      if (copy.id().equals(id)) {
        checkCopy(life, site, copy);
      }
    }
    // Not only while the node lists it: a copy that is closing may finish a job of indexing.
    if (life.equals(site.openedBy) && site.open instanceof Shard shard) {
      checkProgress(site, shard);
    }
    if (changed || history.settled.size() > settled) {
      checkInSyncDisks();
    }
  }

  /// Looks at the disks after something other than a process has changed them.
  void lookAtDisks() {
    sites.values().stream().filter(Site::refresh).forEach(this::checkFiles);
    checkInSyncDisks();
  }

  /// Spoils a record that the copy on a disk has synced, and from then on expects nothing of it.
  void damage(SimulatedDisk disk) {
    for (Site site : sites.values()) {
      if (site.disk.equals(disk) && !site.damaged) {
        site.damaged = StoredCopy.damage(disk, Folders.of(Machine.DATA, id));
        wasDamaged |= site.damaged;
      }
    }
  }

  /// Whether the active copies have indexed and synced the same operations, and show the same.
  boolean areCopiesEqual() {
    return routing.active().stream().map(this::site).map(this::likeness).distinct().count() == 1
        && routing.active().stream()
            .map(this::site)
            .allMatch(site -> site.synced.contents().lastSeqNo() + 1 == site.indexed);
  }

  private List<Optional<Op>> likeness(Site site) {
    Shard shard = Objects.requireNonNull(site.open);
    return writes.ids().stream().map(documentId -> shard.get(documentId).map(Op::of)).toList();
  }

  private void checkFiles(Site site) {
    StoredCopy files = site.synced.contents();
    if (files.damage() != null) {
      // The copy may have been deleted, and then its successor starts afresh.
      site.storedTerm = 0;
      site.log = List.of();
      return;
    }
    ONE_PRIMARY_PER_TERM.require(
        files.term() >= site.storedTerm || routing.isNew(),
        () -> "the stored term of %s on %s fell".formatted(id, site.machine.name));
    site.storedTerm = files.term();
    site.damaged = false;
    boolean cut =
        site.log.stream()
            .anyMatch(op -> !op.equals(Objects.requireNonNullElse(files.logged(op.seqNo()), op)));
    world.tally.add(Feat.LOG_CUTS, cut ? 1 : 0);
    site.log = files.log();
  }

  private void checkCopy(Life life, Site site, LocalCopy copy) {
    if (copy.leadsTerm() > 0) {
      String leader = leaders.computeIfAbsent(copy.leadsTerm(), _ -> life.node().self().runId());
      ONE_PRIMARY_PER_TERM.require(
          leader.equals(life.node().self().runId()),
          () ->
              "%s is the second to lead %s in term %d"
                  .formatted(life.name(), id, copy.leadsTerm()));
    }
    if (!copy.shard().equals(site.open)) {
      site.open = copy.shard();
      site.openedBy = life;
      site.indexed = 0;
      site.recovered = false;
    }
    count(site, copy.recovery());
  }

  private void checkProgress(Site site, Shard shard) {
    int indexed = Math.toIntExact(shard.indexedSeqNo() + 1);
    if (indexed != site.indexed && isStrict()) {
      checkIndexed(site, shard, indexed);
    }
    site.indexed = indexed;
  }

  private void count(Site site, Recovery recovery) {
    if (!site.recovered
        && recovery.kind() == Recovery.Kind.PEER
        && recovery.stage() == Recovery.Stage.DONE) {
      site.recovered = true;
      world.tally.count(
          recovery.files().total() > 0 ? Feat.RECOVERIES_BY_FILES : Feat.RECOVERIES_BY_OPERATIONS);
    }
  }

  private void checkIndexed(Site site, Shard shard, int indexed) {
    StoredCopy files = site.promised.contents();
    String where = id + " on " + site.machine.name;
    INDEXED_OPS_NEVER_CHANGE.require(indexed > site.indexed, () -> where + " has unindexed some");
    for (int seqNo = site.indexed; seqNo < indexed; seqNo++) {
      Op op = files.logged(seqNo);
      if (op != null && seqNo == history.settled.size()) {
        writes.checkNext(history, op);
        history.settled.add(op);
      } else if (op == null
          && (seqNo > files.committedSeqNo() || seqNo >= history.settled.size())) {
        throw INDEXED_OPS_NEVER_CHANGE.broken(
            where + " indexed #" + seqNo + ", which is not safe on its disk");
      } else if (op != null && !history.contains(op)) {
        throw INDEXED_OPS_NEVER_CHANGE.broken(
            "%s indexed %s in the place of %s".formatted(where, op, history.settled.get(seqNo)));
      }
    }
    history.settled.subList(site.indexed, indexed).stream()
        .map(Op::id)
        .filter(documentId -> !documentId.isEmpty())
        .distinct()
        .forEach(documentId ->
            checkDocument(where, shard, documentId, history.document(documentId, indexed)));
  }

  private static void checkDocument(String where, Shard shard, String id, @Nullable Op expected) {
    try {
      Op shown = shard.get(id).map(Op::of).orElse(null);
      INDEXED_OPS_NEVER_CHANGE.require(
          Objects.equals(shown, expected), () -> where + " shows " + shown + ", not " + expected);
    } catch (ShardClosedException | ShardFailedException _) {
      // It shows nothing any more.
    }
  }

  /// Whatever any copy has indexed may be acknowledged at any moment, so all of it must be safe.
  private void checkInSyncDisks() {
    if (routing.isNew()) {
      return;
    }
    // What follows would hold of no copies at all, and the calm would excuse the shard as lost.
    ACKED_WRITES_ARE_ON_EVERY_IN_SYNC_DISK.require(
        !routing.inSync().isEmpty(), () -> id + " has no copy in sync");
    int durable = history.settled.size();
    for (ShardCopy copy : routing.copies()) {
      Site site = sites.get(copy.node().diskId());
      if (async) {
        durable =
            Math.min(durable, site == null ? 0 : site.synced.contents().holds(history.settled));
      }
      if (copy.isInSync() && !site(copy).isDestroyed()) {
        if (isStrict()) {
          checkHolds(copy, site(copy).promised.contents(), history.settled.size());
        }
        checkHolds(copy, site(copy).synced.contents(), history.durable);
      }
    }
    // Once `async` has lost an operation, a commit may hold another under the same number.
    if (isStrict()) {
      history.durable = Math.max(history.durable, durable);
    }
  }

  private void checkHolds(ShardCopy copy, StoredCopy files, int count) {
    if (files.damage() != null) {
      throw CRASH_ANYWHERE_REOPENS.broken(
          "a power cut now would ruin %s on %s: %s"
              .formatted(id, copy.node().name(), files.damage()));
    }
    int held = files.holds(history.settled);
    if (held < count) {
      throw (held < history.acknowledged
              ? ACKED_WRITES_ARE_ON_EVERY_IN_SYNC_DISK
              : INDEXED_OPS_NEVER_CHANGE)
          .broken(
              "%s on %s is in sync, and lacks %s"
                  .formatted(id, copy.node().name(), history.settled.get(held)));
    }
  }

  private Site site(ShardCopy copy) {
    Site site = sites.get(copy.node().diskId());
    if (site == null) {
      throw ACKED_WRITES_ARE_ON_EVERY_IN_SYNC_DISK.broken(
          "%s is in sync on %s, which has never heard of it".formatted(id, copy.node().name()));
    }
    return site;
  }
}
