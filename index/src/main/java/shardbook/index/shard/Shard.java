package shardbook.index.shard;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.index.merge.TieredPolicy;
import shardbook.segment.Segment;
import shardbook.translog.Durability;
import shardbook.translog.LogEntry;
import shardbook.translog.Replay;
import shardbook.translog.disk.Disk;

/// One copy of one shard: the front of this package. Every method may be called from any thread.
///
/// A write goes through [#prepare], [#sequence], [#persist] and [#index]. They are separate so that
/// a primary can run each on the right thread, and wait for its replicas before the last; [#write]
/// does all four. On a replica, [ReplicatedLog#accept] stands in for the first two.
///
/// Invariant: gets and searches show only settled operations, so nothing that they show is undone.
/// Methods throw [ShardFailedException] after a disk error, and [ShardClosedException] once closed.
public final class Shard implements AutoCloseable {
  /// How often [#upkeep] should be called.
  public static final Duration UPKEEP_INTERVAL = Duration.ofMillis(50);

  /// A replay indexes operations in batches of about this size.
  private static final int REPLAY_BATCH_BYTES = 64 * 1024;

  private final ShardParts parts;
  private final Lifecycle lifecycle;
  private final Sequencer sequencer;
  private final OperationLog log;
  private final Indexer indexer;
  private final Maintenance maintenance;
  private final ReplicatedLog replicated;
  private volatile Schema schema;

  private Shard(ShardParts parts, Maintenance maintenance, Schema schema) {
    this.parts = parts;
    this.lifecycle = parts.lifecycle();
    this.sequencer = parts.sequencer();
    this.log = parts.log();
    this.indexer = parts.indexer();
    this.maintenance = maintenance;
    this.schema = schema;
    this.replicated = new ReplicatedLog(parts, this::schema);
  }

  /// Opens the only copy of a shard, or creates one if the directory has none. All that its log
  /// holds is searchable on return.
  ///
  /// @throws ShardFailedException if another writer has it open or any file is damaged
  public static Shard open(Path directory, Schema schema, ShardServices services) {
    return open(directory, schema, services, Segment.MAX_DOCS);
  }

  static Shard open(Path directory, Schema schema, ShardServices services, int maxDocs) {
    return open(directory, schema, services, maxDocs, /* alone= */ true);
  }

  /// Opens one copy of several. What its log does not show to be settled stays pending, for the
  /// other copies may never have had it.
  public static Shard openCopy(Path directory, Schema schema, ShardServices services) {
    return open(directory, schema, services, Segment.MAX_DOCS, /* alone= */ false);
  }

  private static Shard open(
      Path directory, Schema schema, ShardServices services, int maxDocs, boolean alone) {
    var settings = ShardSettings.of(schema.settings());
    ShardParts parts;
    try {
      parts = ShardParts.open(directory, settings, services, new DocumentLimit(maxDocs));
    } catch (IOException | InternalError e) {
      throw new ShardFailedException(directory, e);
    }
    var shard = new Shard(parts, new Maintenance(parts, settings, services), schema);
    try {
      shard.lifecycle.guard(() -> shard.recover(alone));
    } catch (RuntimeException e) {
      try (shard) {
        throw e;
      }
    }
    return shard;
  }

  private void recover(boolean alone) throws IOException {
    indexer.indexUpTo(replay(alone));
    if (alone) {
      // Opening starts a generation, and a shard that is never written would keep them all.
      parts.flusher().trimLog();
    }
    refresh();
  }

  /// Makes pending all that followed the commit, and returns how far that is settled.
  private long replay(boolean alone) throws IOException {
    long checkpoint = -1;
    long bytes = 0;
    try (Replay replay = parts.files().translog().replay(indexer.indexedSeqNo())) {
      for (LogEntry entry; (entry = replay.next()) != null; ) {
        bytes += parts.pending().restore(entry, schema).bytes();
        checkpoint = Math.max(checkpoint, alone ? entry.seqNo() : entry.checkpoint());
        if (bytes >= REPLAY_BATCH_BYTES) {
          indexer.indexUpTo(checkpoint);
          maintenance.writeOutIfFull();
          bytes = 0;
        }
      }
    }
    return checkpoint;
  }

  public static boolean exists(Disk disk, Path directory) {
    try {
      return disk.exists(directory.resolve(CommitPoint.FILE));
    } catch (IOException e) {
      throw new ShardFailedException(directory, e);
    }
  }

  public Schema schema() {
    return schema;
  }

  /// Takes a new mapping or new settings, which the caller has already stored. It does not block.
  public synchronized void setSchema(Schema committed) {
    maintenance.configure(ShardSettings.of(committed.settings()));
    schema = committed;
  }

  /// Writes, and returns when the writes are as durable as the settings ask and can be got.
  ///
  /// @param commitFields is given the documents' new fields. It must store a schema that has them
  ///   and pass it to [#setSchema], or refuse them by [IllegalArgumentException].
  public List<WriteResult> write(List<? extends Write> writes, Consumer<Mapping> commitFields) {
    return new BlockingWriter(this, commitFields).write(writes);
  }

  /// Completes when more may be written: at once, unless write-outs or merges have fallen behind.
  /// It never fails; if the shard has stopped, the next step says why.
  public CompletableFuture<Void> whenReady() {
    return maintenance.whenReady();
  }

  /// Step one: parses and analyzes. If documents have new fields, it stops and returns them; commit
  /// them, call [#setSchema] or [WriteBatch#refuseUnmapped], and prepare again.
  public Optional<Mapping> prepare(WriteBatch batch) {
    lifecycle.ensureOpen();
    var preparer = new Preparer(schema, this::readForUpdate, maintenance.maxDocumentBytes());
    Optional<Mapping> newFields = preparer.prepare(batch);
    // Step two reads versions from the segments, and must not wait for one to be verified.
    try (SegmentSet written = parts.segments().pinWritten()) {
      written.ensureIntact();
    }
    return newFields;
  }

  /// Step two: checks versions and numbers the operations. It writes no file and waits for none.
  /// Unless the batch is then [sequenced][WriteBatch#isSequenced], go back to step one.
  public void sequence(WriteBatch batch, long primaryTerm) {
    lifecycle.guard(() -> sequencer.sequence(batch, primaryTerm, indexer::lookup));
  }

  /// Step three: logs all that is sequenced, and returns the last number that may be acknowledged.
  public long persist() {
    Durability durability = maintenance.settings().durability();
    lifecycle.guard(() -> log.persist(parts.pending(), durability));
    return log.persistedSeqNo();
  }

  /// Step four: indexes what is settled: up to the checkpoint, and no further than this copy's log.
  public void index(long checkpoint) {
    lifecycle.guard(() -> indexer.indexUpTo(Math.min(checkpoint, log.persistedSeqNo())));
    maintenance.afterIndexing();
  }

  /// The last operation that gets can see.
  public long indexedSeqNo() {
    return indexer.indexedSeqNo();
  }

  /// The last operation that has left the write buffer for a segment.
  public long writtenSeqNo() {
    return parts.segments().written().seqNo();
  }

  /// The log, as other copies share it.
  public ReplicatedLog log() {
    return replicated;
  }

  /// The document as the last settled write left it, refreshed or not.
  public Optional<FoundDocument> get(String id) {
    lifecycle.ensureOpen();
    long startNanos = parts.counters().now();
    Optional<FoundDocument> found = readIndexed(id);
    parts.counters().got(found.isPresent(), startNanos);
    return found;
  }

  private Optional<FoundDocument> readForUpdate(String id) {
    Operation pending = parts.pending().last(id);
    return pending == null ? readIndexed(id) : pending.document();
  }

  private Optional<FoundDocument> readIndexed(String id) {
    try (Lookup lookup = indexer.lookup()) {
      lookup.segments().ensureIntact();
      return lookup.document(id);
    } catch (RuntimeException | InternalError e) {
      readFailed(e);
      throw e;
    }
  }

  /// Reports the error of a read. If damage would explain it, the shard checks its segments soon.
  public void readFailed(Throwable error) {
    maintenance.suspect(error);
  }

  /// The documents as of the last refresh. Close it, or its files are never deleted.
  public Snapshot snapshot() {
    lifecycle.ensureOpen();
    return new Snapshot(parts.segments().pinSearchable(), schema);
  }

  /// Makes all that has been indexed searchable. It does not make it any more durable.
  public void refresh() {
    maintenance.refresh();
  }

  /// Completes when an indexed operation is searchable; with true if so many were waiting that this
  /// call had to force a refresh.
  public CompletableFuture<Boolean> whenSearchable(long seqNo) {
    return maintenance.whenSearchable(seqNo);
  }

  /// Commits all that has been indexed and cuts the log. It does not make it searchable.
  public void flush() {
    maintenance.flush();
  }

  /// Merges down to at most `maxSegments` segments with no deleted documents, and flushes. With 0,
  /// it does just the merges that the policy wants.
  public CompletableFuture<Void> forceMerge(int maxSegments) {
    TieredPolicy policy = maintenance.settings().mergePolicy();
    return maintenance.mergeAndFlush(
        sizes -> maxSegments > 0 ? policy.force(sizes, maxSegments) : policy.wanted(sizes));
  }

  /// Rewrites the segments that hold many deleted documents, and flushes.
  public CompletableFuture<Void> expungeDeletes() {
    return maintenance.mergeAndFlush(maintenance.settings().mergePolicy()::expungeDeletes);
  }

  /// Starts the periodic work that is due, in the background. It never blocks or throws.
  public void upkeep() {
    if (lifecycle.isOpen()) {
      maintenance.tick();
    }
  }

  /// Completes with the cause if the shard fails. It must still be closed.
  public CompletableFuture<Throwable> failure() {
    return lifecycle.failure().copy();
  }

  public ShardStats stats() {
    return maintenance.stats();
  }

  /// The segments that are written, searchable or committed, in the order of their making.
  public List<SegmentInfo> segments() {
    SegmentList list = parts.segments();
    return SegmentInfo.list(list.written(), list.searchable(), parts.flusher().committed());
  }

  /// Aborts merges, flushes unless the shard has failed, and frees the directory for another
  /// writer. Snapshots that are open stay readable.
  @Override
  public void close() {
    try {
      lifecycle.close(parts::close);
    } finally {
      maintenance.stop();
    }
  }
}
