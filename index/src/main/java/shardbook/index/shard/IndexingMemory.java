package shardbook.index.shard;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import shardbook.index.memory.Heap;

/// One budget of heap for the write buffers of all the shards on a node.
///
/// Half is for buffers that are filling: past that, the largest is written out. The other half lets
/// writers carry on meanwhile. If the whole budget is in use, the disk is not keeping up, and
/// writers wait.
///
/// Each shard reports its own use, and the sums are kept running. To add them up at each report
/// would make a bulk over n shards cost n squared.
public final class IndexingMemory {
  /// A larger buffer would gain little, and make the next refresh slow.
  private static final long MAX_BUFFER_BYTES = 256 << 20;

  private static final long MIN_TOMBSTONE_BYTES = 16 << 20;
  private static final long MIN_DOCUMENT_BYTES = 4 << 20;

  /// In bytes. `buffered` counts the filling buffer and those that are being written out.
  private record Use(long filling, long buffered, long tombstones) {
    static final Use NONE = new Use(0, 0, 0);

    Use replacing(Use old, Use now) {
      return new Use(
          filling - old.filling + now.filling,
          buffered - old.buffered + now.buffered,
          tombstones - old.tombstones + now.tombstones);
    }
  }

  private final class Account {
    final Indexer indexer;
    final Tombstones tombstones;
    final Job writeOut;
    Use use = Use.NONE;

    Account(Indexer indexer, Tombstones tombstones, Job writeOut) {
      this.indexer = indexer;
      this.tombstones = tombstones;
      this.writeOut = writeOut;
    }

    void recount() {
      var buffers = indexer.buffers();
      long buffered = buffers.stream().mapToLong(WriteBuffer::bytes).sum();
      report(new Use(buffers.getFirst().bytes(), buffered, tombstones.bytes()));
    }

    void report(Use now) {
      long before = excessBytes();
      total = total.replacing(use, now);
      Heap.INDEXING.add(excessBytes() - before);
      use = now;
    }
  }

  private final long budgetBytes;
  private final Map<Indexer, Account> accounts = new LinkedHashMap<>();
  private Use total = Use.NONE;
  private volatile CompletableFuture<Void> room = CompletableFuture.completedFuture(null);

  public IndexingMemory(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  public synchronized long usedBytes() {
    return total.buffered;
  }

  /// Writers wait when the budget is used up, but what is logged by then must still be indexed.
  private long excessBytes() {
    return Math.max(0, total.buffered - Math.max(budgetBytes, MIN_DOCUMENT_BYTES));
  }

  synchronized void register(Indexer indexer, Tombstones tombstones, Job writeOut) {
    accounts.put(indexer, new Account(indexer, tombstones, writeOut));
  }

  void unregister(Indexer indexer) {
    synchronized (this) {
      Optional.ofNullable(accounts.remove(indexer)).ifPresent(gone -> gone.report(Use.NONE));
    }
    review(indexer);
  }

  /// What writers wait for. It is done already unless the budget is used up.
  CompletableFuture<Void> whenRoom() {
    return room;
  }

  /// A document is indexed whole, in ten or twenty times its size. One that exhausted the heap
  /// after it was logged would do so again at every start.
  long maxDocumentBytes() {
    return Math.max(budgetBytes / 4, MIN_DOCUMENT_BYTES);
  }

  synchronized boolean wantsWrittenOut(Indexer indexer) {
    return recount(indexer).filter(account -> account.indexer.equals(indexer)).isPresent();
  }

  /// Asks for a write-out, and stops or releases writers. To be called when a buffer of this
  /// indexer has changed.
  void review(Indexer indexer) {
    Optional<Account> overfull;
    CompletableFuture<Void> released = null;
    synchronized (this) {
      overfull = recount(indexer);
      limitTombstones();
      if (total.buffered <= budgetBytes) {
        released = room;
        room = CompletableFuture.completedFuture(null);
      } else if (room.isDone()) {
        room = new CompletableFuture<>();
      }
    }
    overfull.ifPresent(account -> account.writeOut.request());
    if (released != null) {
      released.complete(null);
    }
  }

  /// Returns the account that is then due to be written out, if any.
  private Optional<Account> recount(Indexer indexer) {
    Optional<Account> own = Optional.ofNullable(accounts.get(indexer));
    own.ifPresent(Account::recount);
    return total.filling > budgetBytes / 2
        ? largest(Use::filling)
        : own.filter(account -> account.use.filling > MAX_BUFFER_BYTES);
  }

  /// Tombstones cannot be written out, so they have a budget of their own, as large again.
  private void limitTombstones() {
    if (total.tombstones > Math.max(budgetBytes, MIN_TOMBSTONE_BYTES)) {
      Account largest = largest(Use::tombstones).orElseThrow();
      largest.tombstones.foldOlderHalf();
      largest.recount();
    }
  }

  private Optional<Account> largest(ToLongFunction<Use> by) {
    return accounts.values().stream()
        .max(Comparator.comparingLong(each -> by.applyAsLong(each.use)));
  }
}
