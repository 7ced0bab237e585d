package shardbook.server.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import shardbook.translog.disk.Disk;
import shardbook.translog.disk.RealDisk;

/// Files that only their owner may read or change.
final class SecretFiles {
  private SecretFiles() {}

  static byte[] read(Path file) throws IOException {
    if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")) {
      throw new IOException(file + " is open to others than its owner. Run: chmod 600 " + file);
    }
    return Files.readAllBytes(file);
  }

  /// Replaces the file in one step. A temporary file is its owner's alone from the moment it is
  /// made, so there is no instant at which another could open it.
  static void write(Path file, byte[] content) throws IOException {
    Path folder = Disk.parentOf(file);
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path draft = Files.createTempFile(folder, ".draft", "");
    Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    // Or a power cut could bring back a password that has been replaced.
    new RealDisk().syncDirectory(folder);
  }
}
