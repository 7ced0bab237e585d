package shardbook.translog.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The simulated disk is worth something only if, short of a crash, it acts as the real one does.
class DiskTest {
  @TempDir Path folder;

  static List<Disk> disks() {
    return List.of(new RealDisk(), new SimulatedDisk(1));
  }

  private Path fileIn(Disk disk) throws IOException {
    disk.createDirectories(folder.resolve("a/b"));
    return folder.resolve("a/b/file");
  }

  @ParameterizedTest
  @MethodSource("disks")
  void writesLandWhereTheyAreAimed(Disk disk) throws IOException {
    Path path = fileIn(disk);
    try (Disk.File file = disk.create(path)) {
      file.write(3, new byte[] {7, 8, 9}, 1, 2);
    }
    try (Disk.File file = disk.open(path)) {
      file.write(0, new byte[] {1});
    }
    assertThat(disk.read(path)).containsExactly(1, 0, 0, 8, 9);
    assertThat(disk.size(path)).isEqualTo(5);
    assertThat(disk.freeBytes(folder)).isPositive();
  }

  @ParameterizedTest
  @MethodSource("disks")
  void aMappingOutlivesItsFile(Disk disk) throws IOException {
    Path path = fileIn(disk);
    byte[] bytes = new byte[3_000_000];
    new Random(1).nextBytes(bytes);
    disk.writeFile(
        path,
        out -> {
          out.write(bytes, 0, 100_000);
          out.write(bytes, 100_000, bytes.length - 100_000);
        });
    try (Disk.Mapped mapped = disk.map(path)) {
      disk.create(path).close();
      assertThat(disk.size(path)).isZero();
      disk.delete(path);
      assertThat(mapped.bytes().toArray(JAVA_BYTE)).isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @MethodSource("disks")
  void namesComeAndGo(Disk disk) throws IOException {
    Path path = fileIn(disk);
    for (String name : List.of("z", "file", "m")) {
      disk.writeFile(path.resolveSibling(name), out -> out.write(name.charAt(0)));
    }
    disk.rename(path.resolveSibling("m"), path);
    assertThat(disk.read(path)).containsExactly('m');
    assertThat(disk.list(path.getParent())).containsExactly("file", "z");
    assertThatThrownBy(() -> disk.delete(path.getParent()))
        .isInstanceOf(DirectoryNotEmptyException.class);

    disk.deleteTree(folder.resolve("a"));
    disk.delete(path);
    assertThat(disk.list(folder)).isEmpty();
    assertThatThrownBy(() -> disk.read(path)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> disk.open(path)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> disk.map(path)).isInstanceOf(NoSuchFileException.class);
  }

  @ParameterizedTest
  @MethodSource("disks")
  void aLockHasOneHolder(Disk disk) throws IOException {
    Path path = fileIn(disk);
    Closeable first = disk.lock(path);
    assertThatThrownBy(() -> disk.lock(path)).isInstanceOf(LockHeldException.class);
    first.close();
    try (var _ = disk.lock(path)) {
      first.close();
      assertThatThrownBy(() -> disk.lock(path)).isInstanceOf(LockHeldException.class);
    }
  }

  @ParameterizedTest
  @MethodSource("disks")
  void aStampMovesWithAWriteOrAReplacementAndNotWithARead(Disk disk) throws IOException {
    Path path = fileIn(disk);
    assertThat(disk.stamp(path)).isEmpty();
    try (Disk.File file = disk.create(path)) {
      var empty = disk.stamp(path);
      file.write(0, new byte[] {1});
      var written = disk.stamp(path);
      file.sync();
      disk.map(path).close();
      assertThat(disk.stamp(path)).isEqualTo(written).isNotEqualTo(empty);
      disk.writeFile(path, out -> out.write(1));
      assertThat(disk.stamp(path)).isNotEqualTo(written);
    }
  }

  @Test
  void closingLetsGoOfAFileAndOfAMapping() throws IOException {
    var disk = new RealDisk();
    Path path = fileIn(disk);
    Disk.File file = disk.create(path);
    file.write(0, new byte[] {1});
    file.close();
    assertThatThrownBy(() -> file.write(0, new byte[] {2})).isInstanceOf(IOException.class);
    Disk.Mapped mapped = disk.map(path);
    mapped.close();
    mapped.close();
    assertThat(mapped.bytes().scope().isAlive()).isFalse();
  }

  /// Only a power cut could show that a sync works. The JDK's flight recorder shows that it is
  /// made.
  @Test
  void anAtomicWriteReallySyncsTheFileAndThenItsDirectory() throws IOException {
    var disk = new RealDisk();
    Path path = fileIn(disk);
    Path events = folder.resolve("events.jfr");
    try (var recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      AtomicFile.write(disk, path, out -> out.write(42));
      recording.dump(events);
    }
    assertThat(RecordingFile.readAllEvents(events))
        .map(event -> event.getString("path"))
        .containsExactly(path + ".tmp", path.getParent().toString());
  }

  @Test
  void aLockKeepsOutOtherProcessesEvenAfterARefusalInThisOne() throws Exception {
    var disk = new RealDisk();
    Path path = fileIn(disk);
    try (var _ = disk.lock(path)) {
      assertThatThrownBy(() -> disk.lock(path)).isInstanceOf(LockHeldException.class);
      assertThat(Rival.tryLock(path)).contains("is in use");
    }
    assertThat(Rival.tryLock(path)).isEmpty();
  }

  static final class Rival {
    /// What another process has to say after it has tried the lock.
    static String tryLock(Path file) throws IOException {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classes = System.getProperty("java.class.path");
      var command = new ProcessBuilder(java, "-cp", classes, Rival.class.getName(), "" + file);
      return command.start().inputReader().readAllAsString();
    }

    public static void main(String[] arguments) {
      try {
        new RealDisk().lock(Path.of(arguments[0])).close();
      } catch (IOException e) {
        IO.println(e.getMessage());
      }
    }
  }

  @Test
  void aFilesAgeIsTheTimeSinceItWasWritten() throws IOException {
    var disk = new RealDisk();
    Path path = fileIn(disk);
    assertThat(disk.age(path)).isZero();
    Instant yesterday = Instant.now().minus(Duration.ofHours(25));
    Files.setLastModifiedTime(Files.createFile(path), FileTime.from(yesterday));
    assertThat(disk.age(path).toDays()).isOne();
  }

  @Test
  void aDeletedTreeStaysDeleted() throws IOException {
    var disk = new SimulatedDisk(1);
    Path tree = fileIn(disk).getParent();
    disk.deleteTree(tree);
    assertThat(disk.synced().exists(tree.getParent())).isTrue();
    assertThat(disk.synced().exists(tree)).isFalse();
  }

  @Test
  void deletingATreeDoesNotFollowLinks() throws IOException {
    var disk = new RealDisk();
    Path precious = Files.createFile(Files.createDirectory(folder.resolve("other")).resolve("x"));
    Files.createSymbolicLink(fileIn(disk), precious.getParent());
    disk.deleteTree(folder.resolve("a"));
    assertThat(disk.list(folder)).containsExactly("other");
    assertThat(precious).exists();
  }

  @Test
  void anInterruptDisturbsNothingAndIsKept() throws IOException {
    var disk = new RealDisk();
    Thread.currentThread().interrupt();
    try {
      Path path = fileIn(disk);
      AtomicFile.write(disk, path, out -> out.write(42));
      disk.lock(path.resolveSibling("lock")).close();
      try (Disk.Mapped mapped = disk.map(path)) {
        assertThat(mapped.bytes().toArray(JAVA_BYTE)).isEqualTo(disk.read(path)).contains(42);
      }
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aFileOverTwoGigabytesMaps() throws IOException {
    var disk = new RealDisk();
    Path path = fileIn(disk);
    try (Disk.File sparse = disk.create(path)) {
      sparse.write(5L << 30, new byte[] {42});
    }
    try (Disk.Mapped mapped = disk.map(path)) {
      assertThat(mapped.bytes().get(JAVA_BYTE, 5L << 30)).isEqualTo((byte) 42);
    }
  }
}
