package shardbook.translog.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// A look into a [SimulatedDisk] from outside, for judging what it holds. Looking counts as no
/// call, meets no fault and copies nothing, so it is safe only while nobody writes.
public final class DiskView implements Disk {
  private record InPlace(MemorySegment bytes) implements Mapped {
    @Override
    public void close() {}
  }

  private final Inode.Directory root;
  private final boolean syncedOnly;

  DiskView(Inode.Directory root, boolean syncedOnly) {
    this.root = root;
    this.syncedOnly = syncedOnly;
  }

  /// A number that differs after any change at or below a path. Empty if nothing is there.
  public OptionalLong fingerprint(Path path) {
    Inode found = root.find(path, syncedOnly);
    return found == null ? OptionalLong.empty() : OptionalLong.of(found.fingerprint(syncedOnly));
  }

  @Override
  public Mapped map(Path file) throws IOException {
    if (root.find(file, syncedOnly) instanceof Inode.Data data) {
      return new InPlace(data.view(syncedOnly));
    }
    throw new NoSuchFileException(file.toString());
  }

  @Override
  public byte[] read(Path file) throws IOException {
    return map(file).bytes().toArray(JAVA_BYTE);
  }

  @Override
  public long size(Path file) throws IOException {
    return map(file).bytes().byteSize();
  }

  @Override
  public boolean exists(Path path) {
    return root.find(path, syncedOnly) != null;
  }

  @Override
  public Optional<Stamp> stamp(Path file) {
    return root.find(file, syncedOnly) instanceof Inode.Data data
        ? Optional.of(data.stamp())
        : Optional.empty();
  }

  @Override
  public Duration age(Path file) {
    return Duration.ZERO;
  }

  @Override
  public boolean isDirectory(Path path) {
    return root.find(path, syncedOnly) instanceof Inode.Directory;
  }

  @Override
  public List<String> list(Path directory) throws IOException {
    if (root.find(directory, syncedOnly) instanceof Inode.Directory found) {
      return List.copyOf(found.entries(syncedOnly).keySet());
    }
    throw new NoSuchFileException(directory.toString());
  }

  @Override
  public long freeBytes(Path directory) {
    return 0;
  }

  @Override
  public File create(Path file) throws IOException {
    throw readOnly();
  }

  @Override
  public File open(Path file) throws IOException {
    throw readOnly();
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    throw readOnly();
  }

  @Override
  public void delete(Path path) throws IOException {
    throw readOnly();
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    throw readOnly();
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    throw readOnly();
  }

  @Override
  public Closeable lock(Path file) throws IOException {
    throw readOnly();
  }

  private static IOException readOnly() {
    return new IOException("a view of a disk is read-only");
  }
}
