package shardbook.translog.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/// The operating system's file system.
///
/// Files are written with [RandomAccessFile] because [FileChannel] has two traps. An interrupt
/// closes a channel for every thread, so one cancelled request would fail a whole shard. And a
/// channel copies each array into a native buffer of the same size, which its thread then keeps.
///
/// Files are synced through an [AsynchronousFileChannel], which does that on the calling thread and
/// ignores interrupts. The file's own descriptor will not do: on macOS its `sync` leaves the bytes
/// in the drive's cache. The system syncs a file, whichever descriptor wrote to it.
public final class RealDisk implements Disk {
  /// The most that goes to the system at once, which bounds the JDK's native copy of it.
  private static final int CHUNK_BYTES = 1 << 20;

  /// The lock files that this process holds. Asking the system is no option: closing any descriptor
  /// of a file drops the process's POSIX lock on it, so a refused attempt would free the lock.
  private static final Set<Path> LOCKED = ConcurrentHashMap.newKeySet();

  private record RealFile(RandomAccessFile file, AsynchronousFileChannel syncer) implements File {
    @Override
    public synchronized void write(long position, byte[] bytes, int offset, int length)
        throws IOException {
      file.seek(position);
      for (long done = 0; done < length; done += CHUNK_BYTES) {
        file.write(bytes, offset + (int) done, (int) Math.min(CHUNK_BYTES, length - done));
      }
    }

    @Override
    public void sync() throws IOException {
      syncer.force(true);
    }

    @Override
    public void close() throws IOException {
      try (syncer) {
        file.close();
      }
    }
  }

  private record RealMapped(Arena arena, MemorySegment bytes) implements Mapped {
    @Override
    public synchronized void close() {
      if (arena.scope().isAlive()) {
        arena.close();
      }
    }
  }

  @Override
  public File create(Path file) throws IOException {
    // Cutting the old file short instead would pull its pages from under anyone who has it mapped.
    Files.deleteIfExists(file);
    return open(Files.createFile(file));
  }

  @Override
  public File open(Path file) throws IOException {
    // This comes first, for it fails if the file is missing, where the other would create it.
    var syncer = AsynchronousFileChannel.open(file, WRITE);
    try {
      return new RealFile(new RandomAccessFile(file.toFile(), "rw"), syncer);
    } catch (IOException e) {
      syncer.close();
      throw e;
    }
  }

  @Override
  public byte[] read(Path file) throws IOException {
    if (!exists(file)) {
      throw new NoSuchFileException(file.toString());
    }
    try (var in = new FileInputStream(file.toFile())) {
      return in.readAllBytes();
    }
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena, and closes it.
  public Mapped map(Path file) throws IOException {
    try (var channel = FileChannel.open(file, READ)) {
      var arena = Arena.ofShared();
      return new RealMapped(
          arena, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
    } catch (ClosedByInterruptException _) {
      // Only a channel can map. This one was ours alone, so set the interrupt aside and go again.
      var _ = Thread.interrupted();
      try {
        return map(file);
      } finally {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public long size(Path file) throws IOException {
    return Files.size(file);
  }

  @Override
  public Optional<Stamp> stamp(Path file) {
    try {
      var found = Files.readAttributes(file, BasicFileAttributes.class);
      long modified = found.lastModifiedTime().to(TimeUnit.NANOSECONDS);
      return Optional.of(new Stamp(found.size(), modified, found.fileKey()));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  @Override
  public Duration age(Path file) {
    long modified = file.toFile().lastModified();
    return Duration.ofMillis(
        modified == 0 ? 0 : Math.max(0, System.currentTimeMillis() - modified));
  }

  @Override
  public boolean exists(Path path) {
    // "Cannot tell" counts as there: callers start afresh where they find nothing.
    return !Files.notExists(path);
  }

  @Override
  public boolean isDirectory(Path path) {
    return Files.isDirectory(path);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    // Java leaves it to the system whether this replaces a file. POSIX says that it does.
    Files.move(from, to, ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    Files.deleteIfExists(path);
  }

  @Override
  public List<String> list(Path directory) throws IOException {
    try (var entries = Files.list(directory)) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void createDirectory(Path directory) throws IOException {
    try {
      Files.createDirectory(directory);
    } catch (FileAlreadyExistsException e) {
      if (!isDirectory(directory)) {
        throw e;
      }
    }
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    try (var channel = AsynchronousFileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  @Override
  public Closeable lock(Path file) throws IOException {
    Path key = Disk.parentOf(file).toRealPath().resolve(file.getFileName());
    if (!LOCKED.add(key)) {
      throw new LockHeldException(file);
    }
    try {
      FileChannel channel = lockedChannel(file);
      var released = new AtomicBoolean();
      return () -> {
        if (!released.getAndSet(true)) {
          channel.close();
          LOCKED.remove(key);
        }
      };
    } catch (IOException | RuntimeException e) {
      LOCKED.remove(key);
      throw e;
    }
  }

  private static FileChannel lockedChannel(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    try {
      if (channel.tryLock() == null) {
        throw new LockHeldException(file);
      }
      return channel;
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public long freeBytes(Path directory) {
    return directory.toFile().getUsableSpace();
  }
}
