package shardbook.cluster.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Received;
import shardbook.cluster.shard.Message.Append;
import shardbook.cluster.shard.Message.Position;
import shardbook.cluster.state.ClusterException;

/// Follows a primary: logs what it ships, confirms that, and indexes it once it is settled. It
/// decides nothing and starts nothing, so it needs no timer.
///
/// One worker logs, and one fsync covers all the shipments that came during the last. Documents are
/// analysed meanwhile, on other workers; the confirmation does not wait for that.
///
/// Invariant: a shipment is confirmed only when it is safe in this log, after all that is before it
/// in the primary's, and no later term had been stored when it was taken.
final class Replica implements CopyRole {
  /// With more than this waiting to be indexed, shipments wait too, and so slow the primary down.
  private static final long MAX_PENDING_BYTES = 2 << 20;

  private record Queued(Append append, CompletableFuture<Boolean> reply) {}

  private final Post post;
  private final Indexing indexing;
  private final Progress progress;
  private final Runnable filesFetched;
  private final Deque<Queued> queue = new ArrayDeque<>();
  private long stateVersion;
  private volatile boolean joining = true;
  private boolean storing;
  private boolean mayInstall;
  private boolean installing;

  /// @param mayInstall whether the copy is out of sync, and has had no files under this allocation
  /// @param filesFetched is run when a new shard is ready to take the place of this one
  Replica(Post post, Progress progress, boolean mayInstall, Runnable filesFetched) {
    this.post = post;
    this.indexing = new Indexing(post);
    this.progress = progress;
    this.mayInstall = mayInstall;
    this.filesFetched = filesFetched;
    post.afterEachEvent(this::advance);
  }

  /// Says that the shard has the mapping and settings of this version of the cluster state.
  void follow(long version, boolean inSync) {
    post.event(() -> {
      stateVersion = version;
      joining = !inSync;
    });
  }

  CompletableFuture<Optional<Position>> probe() {
    return post.serve(() -> {
      post.host.diskFloor().checkRoom();
      // The primary has given up on these, and is about to send them again.
      while (!queue.isEmpty()) {
        queue.removeFirst().reply().complete(false);
      }
      // Read first: if the history were, it could miss an operation that has settled since.
      long settled = post.log.settledSeqNo();
      var position = new Position(post.log.term(), post.log.history(), settled);
      return completedFuture(installing ? Optional.empty() : Optional.of(position));
    });
  }

  CompletableFuture<Boolean> append(Append append) {
    long bytes = append.shipment().entries().stream().mapToLong(e -> e.payload().length).sum();
    return Received.count(bytes, () -> enqueue(append));
  }

  private CompletableFuture<Boolean> enqueue(Append append) {
    return post.serve(() -> {
      post.host.diskFloor().checkRoom();
      if (installing) {
        return completedFuture(false);
      }
      mayInstall = false;
      queue.addLast(new Queued(append, new CompletableFuture<>()));
      return queue.getLast().reply();
    });
  }

  CompletableFuture<Boolean> refresh(Message.Refresh request) {
    return post.serve(() -> indexing.whenSearchable(request.seqNo(), request.now()));
  }

  /// R8: files replace the log, so they come at most once, and before any shipment. Otherwise a
  /// late message could wipe operations that this copy has confirmed.
  CompletableFuture<Boolean> install(Peer primary, Message.Install offer) {
    return post.serve(() -> {
      if (mayInstall) {
        mayInstall = false;
        installing = true;
        new Download(post, primary, offer, progress, filesFetched).start();
      }
      return completedFuture(installing);
    });
  }

  /// Whatever has been acknowledged is in this log already.
  @Override
  public CompletableFuture<Boolean> whenCurrent() {
    return post.serve(() -> indexing.whenIndexed(post.log.lastSeqNo()));
  }

  private void advance() {
    indexing.advance();
    if (!storing && isNextReady() && hasRoom()) {
      var taken = new ArrayList<Queued>();
      while (isNextReady()) {
        taken.add(queue.removeFirst());
      }
      storing = true;
      post.write(() -> store(taken), fits -> confirm(taken, fits));
    }
  }

  /// A document can outrun the mapping that it needs, which comes from the master. The log has what
  /// it takes to index the document, but searches here would not know its fields.
  private boolean isNextReady() {
    return !queue.isEmpty() && queue.getFirst().append().schemaVersion() <= stateVersion;
  }

  private boolean hasRoom() {
    boolean allIndexed = indexing.indexed() >= indexing.checkpoint();
    return (allIndexed || post.log.pendingBytes() < MAX_PENDING_BYTES) && post.hasRoom();
  }

  private List<Boolean> store(List<Queued> taken) {
    List<Boolean> fits = taken.stream().map(queued -> accept(queued.append())).toList();
    var _ = post.shard.persist();
    // T7: `async` risks the last few seconds. A copy that joined the in-sync set unsynced would
    // risk all that it had recovered, however old, and may soon be the only one.
    if (joining) {
      post.log.sync();
    }
    return fits;
  }

  /// R4: once a copy has heard from a new primary, the old one can get no write acknowledged.
  private boolean accept(Append append) {
    if (append.tie().term() < post.log.term()) {
      return false;
    }
    post.log.storeTerm(append.tie().term());
    return post.log.accept(append.shipment(), post.host.environment().writes());
  }

  private void confirm(List<Queued> taken, List<Boolean> fits) {
    storing = false;
    indexing.settle(post.log.settledSeqNo());
    for (int i = 0; i < taken.size(); i++) {
      if (fits.get(i)) {
        progress.received(taken.get(i).append().shipment());
      }
      taken.get(i).reply().complete(fits.get(i));
    }
  }

  @Override
  public CompletableFuture<?> stop(ClusterException why) {
    return post.stop(why, () -> {});
  }
}
