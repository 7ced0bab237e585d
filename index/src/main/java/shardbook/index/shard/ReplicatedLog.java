package shardbook.index.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.Schema;
import shardbook.translog.LogEntry;

/// A shard's log as one copy of several: what a primary reads to ship it, and how a replica takes
/// what is shipped. A shard that has no other copies needs none of this.
///
/// Invariant: if two copies' logs have the same term at some number, they are equal up to there.
public final class ReplicatedLog {
  /// A task of analysis is given about a millisecond of work.
  private static final int ANALYSIS_BYTES = 64 * 1024;

  private final ShardParts parts;
  private final Pending pending;
  private final Supplier<Schema> schema;
  private volatile long term;

  ReplicatedLog(ShardParts parts, Supplier<Schema> schema) {
    this.parts = parts;
    this.pending = parts.pending();
    this.schema = schema;
    this.term = parts.files().translog().term();
  }

  /// The highest primary term that this copy has stored.
  public long term() {
    return term;
  }

  /// Returns when the term is synced, whatever the durability setting.
  public void storeTerm(long heard) {
    if (heard > term) {
      parts.lifecycle().guard(() -> parts.log().storeTerm(heard));
      term = heard;
    }
  }

  public History history() {
    return pending.history();
  }

  public long lastSeqNo() {
    return pending.lastSeqNo();
  }

  /// See [History#termAt].
  public long termAt(long seqNo) {
    return pending.termAt(seqNo);
  }

  /// The last operation that is known to be settled. The log is never cut at or below it.
  public long settledSeqNo() {
    return pending.settledSeqNo();
  }

  /// The size of the operations that are not yet indexed.
  public long pendingBytes() {
    return pending.bytes();
  }

  /// Whether an operation on the document is in the log, and [Shard#get] does not yet show it.
  public boolean isPending(String id) {
    return pending.last(id) != null;
  }

  // For a primary.

  /// Gives a number to an operation that changes no document.
  public void appendNoOp(long primaryTerm) {
    var _ = pending.create(Operation.NO_ID, null, 0, primaryTerm, /* replaces= */ false);
  }

  /// About `maxBytes` of the entries after a number, whether or not they are logged yet. Null if
  /// they have left memory and must be [read][#reader].
  public @Nullable List<LogEntry> pendingAfter(long seqNo, int maxBytes) {
    return pending.entriesAfter(seqNo, maxBytes);
  }

  /// Keeps the log after a number for reading; or nothing, if it no longer reaches back that far.
  public Optional<LogReader> reader(long afterSeqNo) {
    return parts.retention().hold(afterSeqNo).map(hold -> new LogReader(parts, hold));
  }

  /// Flushes, and keeps the commit's files and the log after it.
  public CommitFiles pinCommit() {
    var pinned = new ArrayList<CommitFiles>();
    parts
        .lifecycle()
        .guard(() -> {
          parts.flush();
          parts.flusher().withCommit(pinned::add);
          pinned.getFirst().verify();
        });
    return pinned.getFirst();
  }

  /// Says whether some copy is away, for which the log should be kept past a flush.
  public void retainForAbsentCopy(boolean absent) {
    parts.retention().setAbsent(absent);
  }

  // For a replica.

  /// Makes a shipment pending, to be logged by the next [Shard#persist]. One thread does both.
  ///
  /// @param analysts is given work that makes indexing these operations quicker
  /// @return false if it does not fit this log, which is then as it was
  public boolean accept(Shipment shipment, Executor analysts) {
    var received = new ArrayList<Operation>();
    synchronized (pending) {
      // R1: the operation before must be the primary's, so that the log has no gap.
      if (pending.termAt(shipment.previousSeqNo()) != shipment.previousTerm()) {
        return false;
      }
      // R6: only a different term proves an operation wrong. One that the shipment merely stops
      // short of may be acknowledged, for the shipment may be late.
      List<LogEntry> news =
          shipment.entries().stream()
              .dropWhile(entry -> pending.termAt(entry.seqNo()) == entry.term())
              .toList();
      if (!news.isEmpty() && !makeRoomFor(news.getFirst().seqNo())) {
        return false;
      }
      news.forEach(entry -> received.add(pending.receive(entry, schema.get())));
      // R7: past the end of the shipment, this log may still differ from the primary's.
      pending.settle(Math.min(shipment.checkpoint(), shipment.lastSeqNo()));
    }
    analyzeAhead(received, analysts);
    return true;
  }

  /// Syncs what has been logged, whatever the durability setting.
  public void sync() {
    parts.lifecycle().guard(parts.files().translog()::sync);
  }

  private boolean makeRoomFor(long seqNo) {
    // T7: an async primary has lost an operation that is in our segments, which cannot be undone.
    if (seqNo <= pending.settledSeqNo()) {
      return false;
    }
    if (seqNo <= pending.lastSeqNo()) {
      pending.cut(seqNo);
      parts.log().cut(seqNo);
    }
    return true;
  }

  /// What is too little to be worth a task is left to the thread that indexes it.
  private static void analyzeAhead(List<Operation> operations, Executor analysts) {
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < operations.size(); i++) {
      bytes += operations.get(i).bytes();
      if (bytes >= ANALYSIS_BYTES || (i == operations.size() - 1 && bytes >= ANALYSIS_BYTES / 8)) {
        var contents = operations.subList(from, i + 1).stream().map(Operation::content);
        analysts.execute(() -> contents.filter(Objects::nonNull).forEach(Content::analyzeAhead));
        from = i + 1;
        bytes = 0;
      }
    }
  }
}
