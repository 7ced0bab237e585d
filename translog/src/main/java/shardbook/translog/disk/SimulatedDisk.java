package shardbook.translog.disk;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedChannelException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// A disk in memory that keeps the promises of a real one and no more.
///
/// A real disk rarely loses what it is allowed to lose, so a missing sync can pass tests for years.
/// This one can crash at any call, and a power cut keeps a random subset of the unsynced blocks and
/// directory changes. The same seed and the same calls give the same result.
public final class SimulatedDisk implements Disk {
  /// Stands in for the death of the process: every call throws it until a restart.
  public static final class Crash extends IOException {
    private static final long serialVersionUID = 1;

    private Crash() {
      super("simulated crash");
    }
  }

  public static final long UNLIMITED = Long.MAX_VALUE;

  private static final long NEVER = Long.MAX_VALUE;

  private final RandomGenerator random;
  private final Inode.Directory root = new Inode.Directory();
  private final List<Object> handles = new ArrayList<>();
  private long calls;
  private long syncs;
  private long crashingCall = NEVER;
  private long failingCall = NEVER;
  private @Nullable Path failNextSyncIn;
  private long capacityBytes = UNLIMITED;

  public SimulatedDisk(long seed) {
    random = new SplittableRandom(seed);
  }

  /// Lets that many more calls succeed, then crashes.
  public synchronized void crashAfter(long moreCalls) {
    crashingCall = calls + moreCalls;
  }

  /// Lets that many more calls succeed, fails one, and then works again.
  public synchronized void failAfter(long moreCalls) {
    failingCall = calls + moreCalls;
  }

  /// Fails the next sync of a file.
  public synchronized void failNextSync() {
    failNextSyncIn(Path.of("/"));
  }

  /// The same, for the files below one directory.
  public synchronized void failNextSyncIn(Path directory) {
    failNextSyncIn = directory;
  }

  /// What `kill -9` does: open files and locks go, and the cache stays. Planned faults are dropped.
  public synchronized void restartProcess() {
    handles.clear();
    dropPlannedFaults();
  }

  public synchronized void dropPlannedFaults() {
    crashingCall = NEVER;
    failingCall = NEVER;
    failNextSyncIn = null;
  }

  /// Restarts the process, and loses any part of what was not synced.
  public synchronized void cutPower() {
    restartProcess();
    root.cutPower(random);
  }

  /// As a failing device would, it leaves the file's stamp as it was.
  public synchronized void flipByte(Path file, long offset) throws IOException {
    Inode.Data data = data(file);
    data.flipByte((int) Objects.checkIndex(offset, data.usedBytes()));
  }

  public synchronized void setCapacity(long bytes) {
    capacityBytes = bytes;
  }

  public synchronized long calls() {
    return calls;
  }

  /// How many times a file has been synced, failures included.
  public synchronized long syncs() {
    return syncs;
  }

  /// Whether a call has thrown [Crash] since the last restart.
  public synchronized boolean hasCrashed() {
    return calls > crashingCall;
  }

  /// The files as a running program sees them.
  public DiskView cached() {
    return new DiskView(root, false);
  }

  /// What is sure to survive a power cut.
  public DiskView synced() {
    return new DiskView(root, true);
  }

  /// How many files, mappings and locks are open.
  public synchronized int openHandles() {
    return handles.size();
  }

  /// Counts a call, and throws the fault planned for it.
  private void call() throws IOException {
    long call = calls++;
    if (call >= crashingCall) {
      throw new Crash();
    }
    if (call == failingCall) {
      throw new IOException("simulated input/output error");
    }
  }

  private class Handle implements Closeable {
    Handle() {
      handles.add(this);
    }

    @Override
    public void close() {
      synchronized (SimulatedDisk.this) {
        handles.remove(this);
      }
    }
  }

  private final class Lock extends Handle {
    private final Inode file;

    Lock(Inode file) {
      this.file = file;
    }
  }

  private final class Copy extends Handle implements Mapped {
    private final MemorySegment bytes;

    Copy(Inode.Data data) {
      bytes = MemorySegment.ofArray(data.read()).asReadOnly();
    }

    @Override
    public MemorySegment bytes() {
      return bytes;
    }
  }

  private final class OpenFile extends Handle implements File {
    private final Path path;
    private final Inode.Data data;

    OpenFile(Path path, Inode.Data data) {
      this.path = path;
      this.data = data;
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) throws IOException {
      synchronized (SimulatedDisk.this) {
        checkOpen();
        boolean faultStrikes = calls == crashingCall || calls == failingCall;
        boolean fits = position + length - data.usedBytes() <= free();
        if (calls <= crashingCall && fits) {
          // A write that fails may have done part of its work.
          int landed = faultStrikes ? random.nextInt(length + 1) : length;
          data.write(Math.toIntExact(position), bytes, offset, landed);
        }
        call();
        if (!fits) {
          throw new IOException("No space left on device");
        }
      }
    }

    @Override
    public void sync() throws IOException {
      synchronized (SimulatedDisk.this) {
        checkOpen();
        syncs++;
        if (failNextSyncIn != null && path.toAbsolutePath().startsWith(failNextSyncIn)) {
          failNextSyncIn = null;
          failingCall = calls;
        }
        if (calls == failingCall) {
          data.failSync(random);
        }
        call();
        data.sync();
      }
    }

    private void checkOpen() throws ClosedChannelException {
      if (!handles.contains(this)) {
        throw new ClosedChannelException();
      }
    }
  }

  @Override
  public synchronized File create(Path file) throws IOException {
    call();
    return new OpenFile(file, put(file, new Inode.Data()));
  }

  @Override
  public synchronized File open(Path file) throws IOException {
    call();
    return new OpenFile(file, data(file));
  }

  @Override
  public synchronized byte[] read(Path file) throws IOException {
    call();
    return data(file).read();
  }

  @Override
  public synchronized Mapped map(Path file) throws IOException {
    call();
    return new Copy(data(file));
  }

  @Override
  public synchronized long size(Path file) throws IOException {
    call();
    return data(file).usedBytes();
  }

  @Override
  public synchronized boolean exists(Path path) throws IOException {
    call();
    return find(path) != null;
  }

  /// It counts as no call, so the place of a planned fault does not depend on the clock.
  @Override
  public synchronized Optional<Stamp> stamp(Path file) {
    return cached().stamp(file);
  }

  @Override
  public Duration age(Path file) {
    // No time passes on this disk.
    return Duration.ZERO;
  }

  @Override
  public synchronized boolean isDirectory(Path path) throws IOException {
    call();
    return find(path) instanceof Inode.Directory;
  }

  @Override
  public synchronized void rename(Path from, Path to) throws IOException {
    call();
    if (!Disk.parentOf(from).equals(Disk.parentOf(to))) {
      throw new IllegalArgumentException("not in one directory: " + from + ", " + to);
    }
    Inode moved = find(from);
    if (moved == null) {
      throw new NoSuchFileException(from.toString());
    }
    directory(Disk.parentOf(from))
        .change(entries -> {
          entries.remove(nameOf(from));
          entries.put(nameOf(to), moved);
        });
  }

  @Override
  public synchronized void delete(Path path) throws IOException {
    call();
    Inode found = find(path);
    if (found instanceof Inode.Directory directory && !directory.entries().isEmpty()) {
      throw new DirectoryNotEmptyException(path.toString());
    }
    if (found != null) {
      directory(Disk.parentOf(path)).change(entries -> entries.remove(nameOf(path)));
    }
  }

  @Override
  public synchronized List<String> list(Path directory) throws IOException {
    call();
    return List.copyOf(directory(directory).entries().keySet());
  }

  @Override
  public synchronized void createDirectory(Path directory) throws IOException {
    call();
    switch (find(directory)) {
      case null -> put(directory, new Inode.Directory());
      case Inode.Directory _ -> {}
      case Inode.Data _ -> throw new FileAlreadyExistsException(directory.toString());
    }
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    call();
    directory(directory).sync();
  }

  @Override
  public synchronized Closeable lock(Path file) throws IOException {
    call();
    Inode locked = find(file) == null ? put(file, new Inode.Data()) : data(file);
    if (handles.stream().anyMatch(h -> h instanceof Lock lock && lock.file.equals(locked))) {
      throw new LockHeldException(file);
    }
    return new Lock(locked);
  }

  @Override
  public synchronized long freeBytes(Path directory) throws IOException {
    call();
    return free();
  }

  private long free() {
    return capacityBytes == UNLIMITED ? UNLIMITED : Math.max(0, capacityBytes - root.usedBytes());
  }

  private <T extends Inode> T put(Path path, T inode) throws IOException {
    directory(Disk.parentOf(path)).change(entries -> entries.put(nameOf(path), inode));
    return inode;
  }

  private @Nullable Inode find(Path path) {
    return root.find(path, false);
  }

  private Inode.Data data(Path file) throws NoSuchFileException {
    if (find(file) instanceof Inode.Data data) {
      return data;
    }
    throw new NoSuchFileException(file.toString());
  }

  private Inode.Directory directory(Path path) throws NoSuchFileException {
    if (find(path) instanceof Inode.Directory directory) {
      return directory;
    }
    throw new NoSuchFileException(path.toString());
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
