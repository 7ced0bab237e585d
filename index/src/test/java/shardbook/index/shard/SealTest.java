package shardbook.index.shard;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.index.shard.Rig.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What another program does to an open segment's file. No background work runs, so the patrol has
/// no part in it.
class SealTest extends OnRealFiles {
  private Path file;

  /// Makes the file old, since a write in the same tick as the last one leaves the same stamp.
  @BeforeEach
  void touchFile() throws IOException {
    file = directory.resolve("_1.seg");
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    passAMillisecond();
    assertThat(rig.shard.get("b0")).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"flip", "cut", "empty", "extend", "delete", "replace", "flip, restore"})
  void harmFailsTheNextReadEvenOfOtherBytes(String harm) throws IOException {
    byte[] sound = Files.readAllBytes(file);
    switch (harm) {
      case "flip" -> flip("_1.seg", -60);
      case "cut" -> resize(100);
      case "empty" -> resize(0);
      case "extend" -> resize(sound.length + 1);
      case "delete" -> Files.delete(file);
      case "replace" -> Files.copy(directory.resolve("_0.seg"), file, REPLACE_EXISTING);
      default -> {
        // The name leads to a sound file again, but the mapping does not.
        flip("_1.seg", -60);
        Files.delete(file);
        Files.write(file, sound);
      }
    }
    assertDamageStops(() -> rig.shard.get("a0"));
  }

  @Test
  void noVersionIsJudgedByADamagedFile() throws IOException {
    flip("_1.seg", -60);
    long before = rig.shard.log().lastSeqNo();
    assertDamageStops(() -> rig.write(index("b0", "{}")));
    assertThat(rig.shard.log().lastSeqNo()).isEqualTo(before);
  }

  @Test
  void noDocumentIsDeletedOnTheWordOfADamagedFile() throws IOException {
    rig.write(index("b0", "{}"));
    flip("_1.seg", -60);
    assertDamageStops(rig.shard::refresh);
  }

  @Test
  void aBackupOrAnEqualFileFailsNothing() throws IOException {
    Path link = Files.createLink(directory.resolve("link"), file);
    Files.copy(link, directory.resolve("copy"));
    Files.move(directory.resolve("copy"), file, REPLACE_EXISTING);
    passAMillisecond();
    assertThat(rig.source("b7")).isEqualTo("{'n':7}");
    assertThat(rig.shard.failure()).isNotDone();
  }

  @Test
  void aSnapshotOutlivesItsShardAndItsFilesButNotDamage() throws IOException {
    try (Snapshot snapshot = rig.shard.snapshot()) {
      rig.shard.close();
      Files.delete(directory.resolve("_0.seg"));
      passAMillisecond();
      assertThat(snapshot.get("a0")).isPresent();
      flip("_1.seg", -60);
      passAMillisecond();
      assertThatThrownBy(snapshot::ensureIntact).hasMessageContaining("_1.seg is corrupt");
    }
  }

  @Test
  void readsThatFollowEachOtherCloselyShareOneLook() throws IOException {
    Files.delete(file);
    assertThat(rig.shard.get("b0")).isPresent();
    assertDamageStops(() -> rig.shard.get("b0"));
  }

  private void assertDamageStops(ThrowingCallable call) {
    passAMillisecond();
    assertThatThrownBy(call)
        .hasMessageContaining("_1.seg is corrupt")
        .isInstanceOfSatisfying(ShardFailedException.class, e -> assertThat(e.isDamage()).isTrue());
    assertThat(rig.shard.failure()).isDone();
  }

  private void resize(long length) throws IOException {
    try (var open = open("_1.seg")) {
      open.setLength(length);
    }
  }
}
