package shardbook.translog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import shardbook.translog.disk.Disk;

/// The write-ahead log of one copy of a shard. It is thread-safe and starts no threads.
///
/// An append is one write call, and costs microseconds. A sync costs up to milliseconds, so threads
/// share them: one runs at a time, and it covers all that was appended while the last one ran.
///
/// Invariant: after any crash the log reopens as it was after some append, or part of the way
/// through one, no earlier than the last that was synced. After a failed write or sync it refuses
/// all further work, because nobody can say what the file now holds.
public final class Translog implements Closeable {
  private final Disk disk;
  private final Path directory;
  private final List<Generation> older;
  private GenerationWriter writer;

  // Positions count the batches appended since opening, across generations.
  private long appendedPosition;
  private long syncedPosition;
  private long syncedSeqNo;
  private boolean markUnsynced;
  private long syncs;

  // While a sync runs: how far the log will be durable when it ends.
  private boolean syncing;
  private long syncingSeqNo;

  private @Nullable Throwable failure;
  private boolean closed;

  private Translog(Disk disk, Path directory, List<Generation> older, GenerationWriter writer) {
    this.disk = disk;
    this.directory = directory;
    this.older = new ArrayList<>(older);
    this.writer = writer;
    this.syncedSeqNo = writer.written().lastSeqNo();
  }

  /// Starts a log whose first entry will follow `lastSeqNo`, which is -1 for a new shard.
  public static Translog create(Disk disk, Path directory, UUID uuid, long term, long lastSeqNo)
      throws IOException {
    disk.createDirectories(directory);
    if (!Generation.numbersIn(disk, directory).isEmpty()) {
      throw new FileAlreadyExistsException(directory.toString(), null, "it holds a translog");
    }
    var header = new Header(uuid, 1, term, 0, lastSeqNo);
    var writer = GenerationWriter.startEmpty(disk, directory, header);
    return new Translog(disk, directory, List.of(), writer);
  }

  /// Verifies the log that a commit point names, drops a torn tail and starts a new generation. All
  /// that it then replays is durable. A corrupt log is left as it is.
  public static Translog open(Disk disk, Path directory, UUID uuid, long committedSeqNo)
      throws IOException {
    Survey survey = Survey.ofDirectory(disk, directory);
    survey.checkContinues(uuid, committedSeqNo);
    // The newest file's name may be only in the cache, and the next must not outlive it.
    disk.syncDirectory(directory);
    Generation newest = survey.newest();
    Mark mark = Survey.markOf(disk, newest.file());

    // Records past the mark may be only in the cache too, and after a failed sync no other sync
    // would store them. Writing them again is the one way to be sure.
    GenerationWriter writer;
    try (Disk.Mapped old = disk.map(newest.file())) {
      var tail = old.bytes().asSlice(newest.length(), survey.tail().intactBytes());
      Header header = newest.nextHeader(newest.header().term());
      writer = GenerationWriter.start(disk, directory, header, tail, survey.tail().lastSeqNo());
    }
    try {
      GenerationWriter.seal(disk, newest.file(), mark);
    } catch (IOException e) {
      writer.close();
      throw e;
    }
    return new Translog(disk, directory, survey.generations(), writer);
  }

  /// Appends a batch with one write call. An entry follows the one before it, or has a number that
  /// is taken, and then replaces that entry and all later ones.
  ///
  /// @return the position to pass to [#sync(long)]
  public long append(List<LogEntry> batch) throws IOException {
    byte[] records = Frame.encode(batch);
    synchronized (this) {
      checkUsable();
      if (batch.isEmpty()) {
        return appendedPosition;
      }
      long untouchedSeqNo = checkOrder(batch);
      failOnError(() -> writer.append(records, batch.getLast().seqNo()));
      syncedSeqNo = Math.min(syncedSeqNo, untouchedSeqNo);
      syncingSeqNo = Math.min(syncingSeqNo, untouchedSeqNo);
      return ++appendedPosition;
    }
  }

  /// Refuses a gap or an unknown term, and returns the last number that the batch leaves alone.
  private long checkOrder(List<LogEntry> batch) {
    long previous = lastSeqNo();
    long untouched = previous;
    for (LogEntry entry : batch) {
      if (entry.seqNo() < 0 || entry.seqNo() > previous + 1 || entry.term() > term()) {
        throw new IllegalArgumentException(
            "entry %d of term %d cannot follow entry %d in a log at term %d"
                .formatted(entry.seqNo(), entry.term(), previous, term()));
      }
      previous = entry.seqNo();
      untouched = Math.min(untouched, previous - 1);
    }
    return untouched;
  }

  /// Blocks until the append that returned this position is durable.
  public void sync(long position) throws IOException {
    SyncTarget target;
    synchronized (this) {
      // The running sync may cover us. If not, one of its waiters runs the next for all of them.
      awaitWhile(() -> syncing && syncedPosition < position);
      if (syncedPosition >= position) {
        return;
      }
      target = beginSync();
    }
    finishSync(target);
  }

  /// Blocks until all that has been appended is durable.
  public void sync() throws IOException {
    long position;
    synchronized (this) {
      checkUsable();
      position = appendedPosition;
    }
    sync(position);
  }

  /// Syncs the last mark if no later sync has. Until then, damage to the last batch would pass for
  /// a torn tail after a power cut, so the owner calls this once a second.
  public void syncMark() throws IOException {
    SyncTarget target;
    synchronized (this) {
      checkUsable();
      if (syncing || !markUnsynced) {
        return;
      }
      target = beginSync();
    }
    finishSync(target);
  }

  /// What had been appended when a sync began, which is all that it can vouch for.
  private record SyncTarget(GenerationWriter writer, long position, long length) {}

  private SyncTarget beginSync() throws IOException {
    checkUsable();
    syncing = true;
    syncingSeqNo = lastSeqNo();
    return new SyncTarget(writer, appendedPosition, writer.written().length());
  }

  /// The slow part runs without the lock, so appends carry on and queue for the next sync.
  private void finishSync(SyncTarget target) throws IOException {
    try {
      failOnError(target.writer::sync);
      synchronized (this) {
        checkUsable();
        failOnError(() -> markUnsynced = target.writer.markSynced(target.length));
        syncedPosition = target.position;
        syncedSeqNo = syncingSeqNo;
        syncs++;
      }
    } finally {
      synchronized (this) {
        syncing = false;
        notifyAll();
      }
    }
  }

  /// Syncs the log and starts a new generation, which stores the term.
  public synchronized void roll(long term) throws IOException {
    awaitWhile(() -> syncing);
    if (term < term()) {
      throw new IllegalArgumentException("term %d is below term %d".formatted(term, term()));
    }
    sync();
    failOnError(() -> {
      GenerationWriter old = writer;
      writer = GenerationWriter.startEmpty(disk, directory, old.written().nextHeader(term));
      older.add(old.written());
      markUnsynced = false;
      old.close();
      GenerationWriter.seal(disk, old.written().file(), old.mark());
    });
  }

  /// Deletes the generations that hold nothing above a sequence number. Only call this once a
  /// durable commit covers that number.
  ///
  /// @param sparedBytes the newest of those generations stay, as far as they fit in this
  public synchronized void trim(long seqNo, long sparedBytes) throws IOException {
    checkUsable();
    int needless = older.size() + 1 - Generation.neededAfter(seqNo, generations()).size();
    for (long room = sparedBytes; needless > 0 && older.get(needless - 1).length() <= room; ) {
      room -= older.get(--needless).length();
    }
    int kept = older.size() - needless;
    failOnError(() -> {
      // Oldest first, with a sync for each, so that a crash never leaves a hole in the chain.
      while (older.size() > kept) {
        disk.delete(older.removeFirst().file());
        disk.syncDirectory(directory);
      }
    });
  }

  /// Whether the log still holds all the entries above a sequence number.
  public synchronized boolean reaches(long afterSeqNo) {
    Generation oldest = Generation.neededAfter(afterSeqNo, generations()).getFirst();
    return oldest.header().previousSeqNo() <= afterSeqNo;
  }

  /// The entries above a sequence number that the log now holds, synced or not.
  public synchronized Replay replay(long afterSeqNo) throws IOException {
    checkUsable();
    if (!reaches(afterSeqNo)) {
      throw new IllegalArgumentException("the log no longer reaches back to " + (afterSeqNo + 1));
    }
    return new Replay(disk, Generation.neededAfter(afterSeqNo, generations()), afterSeqNo);
  }

  public synchronized UUID uuid() {
    return writer.written().header().log();
  }

  public synchronized long term() {
    return writer.written().header().term();
  }

  /// The size of the records in the newest generation.
  public synchronized long newestBytes() {
    return writer.written().recordBytes();
  }

  public synchronized long lastSeqNo() {
    return writer.written().lastSeqNo();
  }

  /// The sequence number up to which the log, as it now stands, is durable.
  public synchronized long syncedSeqNo() {
    return syncedSeqNo;
  }

  /// How long ago the oldest generation was last written.
  public synchronized Duration oldestFileAge() {
    return disk.age(generations().getFirst().file());
  }

  public synchronized TranslogStats stats(long committedSeqNo) {
    return TranslogStats.of(generations(), committedSeqNo, syncs);
  }

  /// Syncs the log and its mark, unless it has failed, and closes it.
  @Override
  public synchronized void close() throws IOException {
    awaitWhile(() -> syncing);
    try (var _ = writer) {
      if (failure == null && !closed) {
        sync();
        syncMark();
      }
    } finally {
      closed = true;
    }
  }

  private List<Generation> generations() {
    var all = new ArrayList<>(older);
    all.add(writer.written());
    return all;
  }

  private void checkUsable() throws IOException {
    if (failure != null) {
      throw new IOException("the translog in " + directory + " has failed: " + failure, failure);
    }
    if (closed) {
      throw new IOException("the translog in " + directory + " is closed");
    }
  }

  private interface DiskWork {
    void run() throws IOException;
  }

  private void failOnError(DiskWork work) throws IOException {
    try {
      work.run();
    } catch (IOException | RuntimeException | Error e) {
      synchronized (this) {
        failure = failure == null ? e : failure;
      }
      throw e;
    }
  }

  /// Waits through interrupts: a sync ends soon, and a caller must learn whether its write is safe.
  private synchronized void awaitWhile(BooleanSupplier condition) {
    boolean interrupted = false;
    while (condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
