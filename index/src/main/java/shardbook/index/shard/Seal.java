package shardbook.index.shard;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shardbook.segment.CorruptSegmentException;
import shardbook.segment.Segment;
import shardbook.translog.disk.CorruptFileException;
import shardbook.translog.disk.Disk;

/// Shows whether another program has been at an open segment's file.
///
/// A mapping shows such a change at once, and searches trust what it shows. But the change also
/// moves the file's [Disk.Stamp], which takes one system call to see. A new stamp proves nothing,
/// for `touch` makes one too, so the checksum has the last word.
final class Seal {
  private final Disk disk;
  private final Path path;
  private final Lifecycle lifecycle;
  private final Disk.Mapped mapped;
  private final Segment segment;
  private final int checksum;

  /// What the stamp was before the file was last verified.
  private volatile Optional<Disk.Stamp> verified;

  private volatile @Nullable IOException broken;

  /// Maps and verifies a file.
  Seal(Disk disk, Path path, Lifecycle lifecycle) throws IOException {
    this.disk = disk;
    this.path = path;
    this.lifecycle = lifecycle;
    verified = disk.stamp(path);
    mapped = disk.map(path);
    try {
      segment = Segment.open(mapped.bytes());
    } catch (CorruptSegmentException e) {
      mapped.close();
      throw SegmentStore.damaged(path, e);
    }
    checksum = segment.checksum();
  }

  Segment segment() {
    return segment;
  }

  /// Fails the shard, and throws that, if the file has been changed for the worse.
  void inspect() {
    if (!disk.stamp(path).equals(verified)) {
      verifyAgain();
    }
    IOException damage = broken;
    if (damage != null) {
      throw lifecycle.failWith(damage);
    }
  }

  /// Other readers wait here for the verdict.
  private synchronized void verifyAgain() {
    Optional<Disk.Stamp> stamp = disk.stamp(path);
    try {
      if (broken == null && !stamp.equals(verified)) {
        verify(mapped);
        verifyByName();
      }
    } catch (IOException e) {
      condemn(e);
    }
    verified = stamp;
  }

  /// The name may lead to another file by now, or to none. That harms only the shard's next start,
  /// so it is no concern of a snapshot that has outlived the shard.
  private void verifyByName() throws IOException {
    try (Disk.Mapped named = disk.map(path)) {
      verify(named);
    } catch (IOException e) {
      if (lifecycle.isOpen()) {
        throw CorruptFileException.ifMissing(e);
      }
    }
  }

  private void verify(Disk.Mapped file) throws CorruptFileException {
    try {
      if (Segment.open(file.bytes()).checksum() != checksum) {
        throw new CorruptFileException(path, "it holds another segment now");
      }
    } catch (CorruptSegmentException e) {
      throw SegmentStore.damaged(path, e);
    } catch (InternalError _) {
      throw new CorruptFileException(path, "part of it cannot be read");
    }
  }

  /// Unmaps a damaged file from under its readers, whose next read then throws. Otherwise a scroll
  /// could go on serving it, and a search that it has sent in circles would never end.
  private void condemn(IOException damage) {
    broken = damage;
    unmap();
  }

  /// For damage that was found in another way. Returns what to throw.
  CorruptFileException condemn(CorruptSegmentException cause) {
    CorruptFileException damage = SegmentStore.damaged(path, cause);
    condemn(damage);
    return damage;
  }

  synchronized void unmap() {
    mapped.close();
  }
}
