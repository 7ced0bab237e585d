package shardbook.index.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/// Damage to an open segment that only reading it can show.
class PatrolTest extends OnRealFiles {
  private static final Duration SECOND = Duration.ofSeconds(1);

  @Test
  void damageThatNoReadMeetsIsFoundInTheNextRound() throws IOException {
    rig.pass(Duration.ofMinutes(1));
    rot("_1.seg", -60);
    rig.pass(Duration.ofSeconds(59));
    assertThat(rig.shard.failure()).as("during the rest").isNotDone();
    rig.pass(SECOND);
    assertThat(rig.shard.failure().getNow(null)).hasMessageContaining("_1.seg is corrupt");
  }

  @Test
  void aReadThatMeetsDamageHasItConfirmedAtOnce() throws IOException {
    rot("_0.seg", 30);
    assertThatThrownBy(() -> rig.shard.get("a0")).hasMessageContaining("damaged");
    rig.pass(SECOND);
    assertThat(rig.shard.failure().getNow(null)).hasMessageContaining("_0.seg is corrupt");
  }

  @Test
  void aSnapshotServesNoMoreOfASegmentThatWasFoundDamaged() throws IOException {
    try (Snapshot snapshot = rig.shard.snapshot()) {
      rot("_1.seg", -60);
      assertThat(snapshot.get("b0")).isPresent();
      rig.pass(Duration.ofMinutes(1));
      passAMillisecond();
      assertThatThrownBy(() -> snapshot.get("b0")).hasMessageContaining("_1.seg is corrupt");
      assertThatThrownBy(() -> snapshot.document(1, 0)).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aFalseAlarmFailsNothingAndIsNotFollowedUpTwiceInARow() throws IOException {
    rig.shard.readFailed(new IndexOutOfBoundsException());
    rig.pass(SECOND);
    rot("_0.seg", 30);
    rig.shard.readFailed(new IndexOutOfBoundsException());
    rig.pass(SECOND);
    assertThat(rig.shard.failure()).isNotDone();
    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.shard.failure()).isDone();
  }

  @Test
  void amongManyShardsARoundTakesManyStepsAndOutlivesAMerge() throws IOException {
    int others = 4000;
    services.patrols().addAndGet(others);
    rig.pass(Duration.ofMinutes(1));
    rig.finish(rig.shard.forceMerge(1));
    rot("_2.seg", -60);
    rig.pass(SECOND);
    rig.pass(Duration.ofMinutes(1));
    int steps = 1;
    for (; steps < 1000 && !rig.shard.failure().isDone(); steps++) {
      rig.pass(SECOND);
    }
    services.patrols().addAndGet(-others);
    assertThat(steps).isBetween(5, 999);
  }

  @Test
  void aFileThatNobodyReadsIsMissedInTheNextRound() throws IOException {
    Files.delete(directory.resolve("_0.seg"));
    rig.pass(Duration.ofMinutes(1));
    assertThat(rig.shard.failure().getNow(null)).hasMessageContaining("_0.seg is corrupt");
  }

  /// As a failing device would do it, with no change of the file's stamp.
  private void rot(String name, long offset) throws IOException {
    FileTime before = Files.getLastModifiedTime(directory.resolve(name));
    flip(name, offset);
    Files.setLastModifiedTime(directory.resolve(name), before);
  }
}
