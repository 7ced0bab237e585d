package shardbook.index.shard;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import shardbook.index.merge.NoRoomToMergeException;
import shardbook.index.merge.Throttle;
import shardbook.segment.CorruptSegmentException;
import shardbook.segment.Deletions;
import shardbook.translog.disk.AtomicFile;
import shardbook.translog.disk.CorruptFileException;
import shardbook.translog.disk.Disk;

/// Makes, opens and deletes the segment files in a shard's directory.
///
/// A new file is not synced. Until a commit names it the log can rebuild it, and most small
/// segments are merged away before then, so they may never reach the disk at all.
final class SegmentStore {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentStore.class);

  /// A merge leaves the disk as much again as it writes, up to this much.
  private static final long MAX_SPARE_BYTES = 256 << 20;

  private final Disk disk;
  private final Path directory;
  private final Throttle throttle;
  private final LongSupplier nanoClock;
  private final Lifecycle lifecycle;
  private final AtomicLong nextGeneration;
  private boolean keepFiles = true;

  SegmentStore(Path directory, long nextGeneration, ShardServices services, Lifecycle lifecycle) {
    this.disk = services.disk();
    this.directory = directory;
    this.throttle = services.throttle();
    this.nanoClock = services.nanoClock();
    this.lifecycle = lifecycle;
    this.nextGeneration = new AtomicLong(nextGeneration);
  }

  Path directory() {
    return directory;
  }

  long nextGeneration() {
    return nextGeneration.get();
  }

  /// Opens and verifies all that a commit names. Only if it is whole are the left-overs deleted.
  SegmentSet load(CommitPoint commit) throws IOException {
    var members = new ArrayList<SegmentSet.Member>();
    var opened = new ArrayList<SegmentFile>();
    try {
      for (CommitPoint.Entry entry : commit.segments()) {
        opened.add(open(entry.generation()));
        members.add(verify(entry, opened.getLast()));
      }
      deleteLeftOvers(commit);
      return new SegmentSet(members, commit.seqNo(), commit.mapping(), nanoClock);
    } catch (IOException e) {
      throw CorruptFileException.ifMissing(e);
    } finally {
      opened.forEach(SegmentFile::close);
    }
  }

  private SegmentSet.Member verify(CommitPoint.Entry entry, SegmentFile file) throws IOException {
    Deletions deletions = Deletions.NONE;
    if (entry.deletionsFileName().isPresent()) {
      Path path = directory.resolve(entry.deletionsFileName().get());
      try {
        deletions = Deletions.fromBytes(disk.read(path));
      } catch (CorruptSegmentException e) {
        throw damaged(path, e);
      }
    }
    if (!entry.equals(CommitPoint.Entry.of(file.generation(), file.segment(), deletions))) {
      throw new CorruptFileException(path(file.generation()), "it is not what was committed");
    }
    return new SegmentSet.Member(file, deletions);
  }

  private synchronized void deleteLeftOvers(CommitPoint commit) throws IOException {
    var names = new TreeSet<>(disk.list(directory));
    commit.segmentFiles().forEach(names::remove);
    commit.deletionsFiles().forEach(names::remove);
    for (String name : names) {
      if (CommitPoint.isDataFile(name)
          || (name.startsWith(CommitPoint.FILE) && AtomicFile.isTemporary(name))) {
        disk.delete(directory.resolve(name));
      }
    }
    keepFiles = false;
  }

  /// Writes a new segment file and opens it.
  SegmentFile write(Disk.Content content) throws IOException {
    return write(content, (_, length) -> pause(length, /* merging= */ false));
  }

  /// The same for a merge, which nothing depends on. So it gives up as soon as the shard stops, or
  /// the rest of it would take the room that the logs of all the shards on this disk need.
  SegmentFile writeMerged(Disk.Content content, long expectedBytes) throws IOException {
    long spareBytes = Math.min(expectedBytes, MAX_SPARE_BYTES);
    ensureRoom(expectedBytes + spareBytes);
    return write(
        content,
        (position, length) -> {
          pause(length, /* merging= */ true);
          lifecycle.ensureOpen();
          ensureRoom(Math.max(length, expectedBytes - position) + spareBytes);
        });
  }

  private SegmentFile write(Disk.Content content, PacedFile.Pacer pacer) throws IOException {
    long generation = nextGeneration.getAndIncrement();
    try (var file = new PacedFile(disk.create(path(generation)), pacer)) {
      OutputStream out = file.stream();
      content.writeTo(out);
      out.flush();
    } catch (ShardClosedException | NoRoomToMergeException e) {
      discard(path(generation));
      throw e;
    }
    return open(generation);
  }

  private void pause(int bytes, boolean merging) {
    throttle.pause(bytes, merging, () -> !lifecycle.isOpen());
  }

  private void ensureRoom(long neededBytes) throws IOException {
    long freeBytes = disk.freeBytes(directory);
    if (freeBytes < neededBytes) {
      throw new NoRoomToMergeException(neededBytes, freeBytes);
    }
  }

  private SegmentFile open(long generation) throws IOException {
    Path path = path(generation);
    var seal = new Seal(disk, path, lifecycle);
    Runnable free =
        () -> {
          seal.unmap();
          discard(path);
        };
    return new SegmentFile(generation, seal, new Pins(free));
  }

  static CorruptFileException damaged(Path file, CorruptSegmentException cause) {
    return new CorruptFileException(file, String.valueOf(cause.getMessage()));
  }

  /// Deletes a file that nothing needs. It may be a search that let go last, so an error is only
  /// logged: the next start will find the file left over.
  synchronized void discard(Path file) {
    try {
      if (!keepFiles && !lifecycle.hasFailed()) {
        disk.delete(file);
      }
    } catch (IOException e) {
      LOG.warn("could not delete {}", file, e);
    }
  }

  /// From now on, files stay when their pins go. A snapshot can outlive its shard, and by then the
  /// name of its file may belong to the next shard that was opened here.
  synchronized void keepFiles() {
    keepFiles = true;
  }

  private Path path(long generation) {
    return directory.resolve(CommitPoint.segmentFileName(generation));
  }
}
