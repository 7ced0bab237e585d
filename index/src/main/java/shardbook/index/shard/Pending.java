package shardbook.index.shard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.translog.LogEntry;

/// The end of a shard's history: the operations that have a number and are not yet indexed (rule
/// R7). They are the same on a primary and on a replica, so a copy can change its role at any time.
///
/// Version checks and updates see them, because they come later in the same history and will be
/// lost with them or not at all. Gets and searches do not.
///
/// A logged operation must always replay, but a mapping can change so as to refuse a document that
/// it once accepted. So an entry carries the mapping too, each time that it changes, and a document
/// is read back under the very mapping that accepted it, on whichever copy.
///
/// Invariant: an operation leaves only after it is in the write buffer, or by a cut, which never
/// reaches a settled one.
final class Pending {
  private final List<Operation> inOrder = new ArrayList<>();
  private final Map<String, Operation> lastById = new HashMap<>();
  private final DocumentLimit limit;
  private List<LogEntry> unlogged = new ArrayList<>();
  private long bytes;
  private long settledSeqNo;

  // As they stand after the last operation that was indexed.
  private History indexed;
  private Mapping indexedMapping;

  // A cache: building a schema costs far more than analyzing a document.
  private @Nullable Schema lastSchema;

  Pending(CommitPoint commit, DocumentLimit limit) {
    this.limit = limit;
    indexed = commit.history();
    indexedMapping = commit.mapping();
    settledSeqNo = commit.seqNo();
  }

  synchronized long lastSeqNo() {
    return indexed.lastSeqNo() + inOrder.size();
  }

  /// Every in-sync copy is known to have had the operations up to here.
  synchronized long settledSeqNo() {
    return settledSeqNo;
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized @Nullable Operation last(String id) {
    return lastById.get(id);
  }

  synchronized History history() {
    return extend(indexed, inOrder);
  }

  synchronized long termAt(long seqNo) {
    if (seqNo <= indexed.lastSeqNo()) {
      return indexed.termAt(seqNo);
    }
    return seqNo > lastSeqNo() ? -1 : inOrder.get(placeOf(seqNo)).entry().term();
  }

  /// Makes the next operation, for a primary.
  synchronized Version create(
      String id, @Nullable Content content, long number, long term, boolean replaces) {
    Mapping mapping = content == null ? lastMapping() : content.mapping();
    byte[] changed = mapping.equals(lastMapping()) ? null : mapping.toBytes();
    LoggedWrite write =
        content == null
            ? new LoggedWrite(id, null, number, null, null)
            : new LoggedWrite(id, content.routing(), number, content.source(), changed);
    byte type = replaces ? LoggedWrite.REPLACING : LoggedWrite.FIRST;
    var version = new Version(number, lastSeqNo() + 1, term);
    var entry = new LogEntry(type, version.seqNo(), term, settledSeqNo, write.encode());
    add(new Operation(id, version, content, mapping, entry));
    unlogged.add(entry);
    return version;
  }

  /// Takes the next operation from a primary.
  synchronized Operation receive(LogEntry entry, Schema current) {
    unlogged.add(entry);
    return restore(entry, current);
  }

  /// Takes the next operation from this copy's own log.
  synchronized Operation restore(LogEntry entry, Schema current) {
    LoggedWrite write = LoggedWrite.decode(entry);
    Mapping mapping = write.mapping() == null ? lastMapping() : Mapping.fromBytes(write.mapping());
    if (lastSchema == null || !lastSchema.mapping().equals(mapping)) {
      lastSchema = current.with(mapping);
    }
    Content content = write.source() == null ? null : Content.of(write, lastSchema);
    var version = new Version(write.version(), entry.seqNo(), entry.term());
    var operation = new Operation(write.id(), version, content, lastSchema.mapping(), entry);
    add(operation);
    return operation;
  }

  private void add(Operation operation) {
    limit.add(operation.isDelete() ? 0 : 1);
    inOrder.add(operation);
    lastById.put(operation.id(), operation);
    bytes += operation.bytes();
  }

  /// Drops an operation and all after it.
  synchronized void cut(long seqNo) {
    while (lastSeqNo() >= seqNo) {
      Operation dropped = inOrder.removeLast();
      limit.add(dropped.isDelete() ? 0 : -1);
      bytes -= dropped.bytes();
    }
    lastById.clear();
    inOrder.forEach(operation -> lastById.put(operation.id(), operation));
  }

  synchronized List<LogEntry> takeUnlogged() {
    List<LogEntry> taken = unlogged;
    unlogged = new ArrayList<>();
    return taken;
  }

  /// About `maxBytes` of the entries after a number, or null if some of them are indexed already.
  synchronized @Nullable List<LogEntry> entriesAfter(long seqNo, int maxBytes) {
    if (seqNo < indexed.lastSeqNo()) {
      return null;
    }
    var entries = new ArrayList<LogEntry>();
    long taken = 0;
    for (int place = placeOf(seqNo + 1); place < inOrder.size() && taken < maxBytes; place++) {
      entries.add(inOrder.get(place).entry());
      taken += inOrder.get(place).bytes();
    }
    return entries;
  }

  synchronized void settle(long upToSeqNo) {
    settledSeqNo = Math.max(settledSeqNo, upToSeqNo);
  }

  /// Hands over settled operations to be indexed. They stay until they are passed to [#forget].
  synchronized List<Operation> upTo(long seqNo) {
    settle(seqNo);
    return List.copyOf(inOrder.subList(0, Math.max(0, placeOf(seqNo + 1))));
  }

  synchronized void forget(List<Operation> oldest) {
    for (Operation operation : oldest) {
      // A later operation on the same id may have taken its place.
      lastById.remove(operation.id(), operation);
      bytes -= operation.bytes();
    }
    inOrder.subList(0, oldest.size()).clear();
    indexed = extend(indexed, oldest);
    indexedMapping = oldest.getLast().mapping();
  }

  private int placeOf(long seqNo) {
    return Math.toIntExact(seqNo - indexed.lastSeqNo() - 1);
  }

  private Mapping lastMapping() {
    return inOrder.isEmpty() ? indexedMapping : inOrder.getLast().mapping();
  }

  private static History extend(History history, List<Operation> operations) {
    for (int i = 0; i < operations.size(); i++) {
      LogEntry entry = operations.get(i).entry();
      if (i + 1 == operations.size() || operations.get(i + 1).entry().term() != entry.term()) {
        history = history.then(entry.term(), entry.seqNo());
      }
    }
    return history;
  }
}
