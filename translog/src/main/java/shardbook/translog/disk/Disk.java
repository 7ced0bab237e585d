package shardbook.translog.disk;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A file system, cut down to the calls that a search engine makes.
///
/// The abstract methods are system calls, which [RealDisk] passes on and [SimulatedDisk] imitates.
/// The default methods are built from them, so a simulated crash can land inside those too. Every
/// method may be called from any thread, and none is disturbed by an interrupt.
public interface Disk {
  /// A file open for writing.
  interface File extends Closeable {
    void write(long position, byte[] bytes, int offset, int length) throws IOException;

    default void write(long position, byte[] bytes) throws IOException {
      write(position, bytes, 0, bytes.length);
    }

    /// Makes the bytes written so far durable, though not the file's name.
    ///
    /// A failure is final. Linux marks the unwritten pages clean, so a second call would succeed
    /// and write nothing.
    void sync() throws IOException;

    /// A buffered stream that writes from the start of the file. Closing it only flushes it.
    default OutputStream stream() {
      var unbuffered =
          new OutputStream() {
            private long position;

            @Override
            public void write(int b) throws IOException {
              write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              File.this.write(position, bytes, offset, length);
              position += length;
            }
          };
      return new BufferedOutputStream(unbuffered, 64 * 1024);
    }
  }

  /// A whole file as read-only memory. It stays readable until closed, even if the file is deleted.
  interface Mapped extends AutoCloseable {
    MemorySegment bytes();

    @Override
    void close();
  }

  /// What a write to a file moves, or its replacement by another. Only equality has a meaning.
  record Stamp(long size, long modified, @Nullable Object identity) {}

  /// What goes into a new file.
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /// Creates an empty file, in place of any file of that name.
  File create(Path file) throws IOException;

  /// Opens an existing file for writing.
  File open(Path file) throws IOException;

  /// Reads the whole of a small file.
  byte[] read(Path file) throws IOException;

  Mapped map(Path file) throws IOException;

  long size(Path file) throws IOException;

  /// Empty if the file is missing, or cannot be looked at.
  Optional<Stamp> stamp(Path file);

  /// How long ago a file was last written. It is for reports: nothing may be decided by it.
  Duration age(Path file);

  boolean exists(Path path) throws IOException;

  boolean isDirectory(Path path) throws IOException;

  /// Renames within one directory, in place of any file of the new name. A crash leaves the old
  /// state or the new one, never a mixture.
  void rename(Path from, Path to) throws IOException;

  /// Deletes a file or an empty directory, if it exists.
  void delete(Path path) throws IOException;

  /// The names in a directory, sorted.
  List<String> list(Path directory) throws IOException;

  /// Creates a directory whose parent exists, unless it is there already.
  void createDirectory(Path directory) throws IOException;

  /// Makes the creations, renames and deletions in a directory durable.
  void syncDirectory(Path directory) throws IOException;

  /// Locks a file, created if need be, until the result is closed or the process dies.
  ///
  /// @throws LockHeldException if this process or another holds the lock
  Closeable lock(Path file) throws IOException;

  long freeBytes(Path directory) throws IOException;

  /// Creates a file, fills it and syncs it. Its name is not yet durable.
  default void writeFile(Path file, Content content) throws IOException {
    try (File created = create(file)) {
      OutputStream out = created.stream();
      content.writeTo(out);
      out.flush();
      created.sync();
    }
  }

  /// Creates a directory and its missing ancestors, durably.
  default void createDirectories(Path directory) throws IOException {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent == null) {
      return;
    }
    if (!isDirectory(directory)) {
      createDirectories(parent);
      createDirectory(directory);
    }
    // An empty directory may be one that a killed process made and had no time to sync.
    if (list(directory).isEmpty()) {
      syncDirectory(parent);
    }
  }

  /// Deletes a directory and all that it holds, durably, if it exists.
  default void deleteTree(Path directory) throws IOException {
    if (exists(directory)) {
      deleteRecursively(directory);
      syncDirectory(parentOf(directory));
    }
  }

  private void deleteRecursively(Path path) throws IOException {
    try {
      // Trying this first removes a symbolic link itself, and spares what it points to.
      delete(path);
    } catch (DirectoryNotEmptyException _) {
      for (String name : list(path)) {
        deleteRecursively(path.resolve(name));
      }
      delete(path);
    }
  }

  /// The directory that holds a path, even a relative one of a single name.
  static Path parentOf(Path path) {
    return Objects.requireNonNull(path.toAbsolutePath().getParent());
  }
}
