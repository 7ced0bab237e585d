package shardbook.index.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.index.shard.Rig.delete;
import static shardbook.index.shard.Rig.index;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import shardbook.index.merge.Throttle;

class MaintenanceTest {
  private static List<Write> documents(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> index("" + n, "{'t':'word" + n + "'}")).toList();
  }

  private static void addSegments(Rig rig, int count) {
    for (int n = 0; n < count; n++) {
      rig.write(documents(n, n + 1));
      rig.shard.refresh();
    }
  }

  @Test
  void theTimerRefreshesAndWakesThoseWaiting() {
    var rig = new Rig().open();
    rig.write(index("1", "{}"));
    var searchable = rig.shard.whenSearchable(0);
    rig.pass(Duration.ofMillis(999));
    assertThat(searchable).isNotDone();
    rig.pass(Duration.ofMillis(1));
    assertThat(searchable).isCompletedWithValue(false);
    assertThat(rig.searchableIds()).containsExactly("1");
  }

  @Test
  void aJobThatHasThrownRunsAgain() {
    var job =
        new Job(
            Runnable::run,
            () -> {
              throw new IllegalStateException("a bug");
            });
    assertThatThrownBy(job::request).hasMessage("a bug");
    assertThatThrownBy(job::request).hasMessage("a bug");
  }

  @Test
  void withRefreshOffOnlyTooManyWaitersForceOne() {
    var rig = new Rig("refresh_interval=-1").open();
    rig.write(index("1", "{}"));
    var waiting =
        Stream.generate(() -> rig.shard.whenSearchable(0)).limit(RefreshListeners.MAX).toList();
    rig.pass(Duration.ofHours(1));
    assertThat(rig.searchableIds()).isEmpty();
    assertThat(rig.shard.stats().translog().operations()).isZero();

    var oneMore = rig.shard.whenSearchable(0);
    rig.runBackground();
    assertThat(oneMore).isCompletedWithValue(true);
    assertThat(waiting).allMatch(CompletableFuture::isDone);
  }

  @Test
  void anAsyncLogIsSyncedByTheTimerAlone() {
    var rig = new Rig("translog.durability=async", "translog.sync_interval=200ms").open();
    long before = rig.disk.syncs();
    rig.write(index("1", "{}"));
    rig.pass(Duration.ofMillis(199));
    assertThat(rig.disk.syncs()).isEqualTo(before);
    rig.pass(Duration.ofMillis(1));
    assertThat(rig.disk.syncs()).isEqualTo(before + 1);
  }

  @Test
  void anIdleLogSyncsItsMarkOnce() {
    var rig = new Rig().open();
    rig.write(index("1", "{}"));
    long before = rig.disk.syncs();
    rig.pass(Duration.ofSeconds(1));
    rig.pass(Duration.ofSeconds(10));
    assertThat(rig.disk.syncs()).isEqualTo(before + 1);
  }

  @Test
  void aLogOverTheThresholdIsFlushed() {
    var rig = new Rig("translog.flush_threshold_size=2kb").open();
    rig.write(documents(0, 3));
    rig.runBackground();
    assertThat(rig.shard.stats().translog().uncommittedOperations()).isEqualTo(3);
    rig.write(documents(3, 100));
    rig.runBackground();
    assertThat(rig.shard.stats().translog().operations()).isZero();
    assertThat(rig.shard.stats().periodicFlushes()).isEqualTo(1);
    assertThat(rig.shard.stats().lastCommit().docs()).isEqualTo(100);
  }

  @Test
  void writersWaitForAFullBufferWhichIsWrittenOutUnseen() {
    var rig = new Rig(0, 100_000).open();
    rig.write(documents(0, 1_000));
    var ready = rig.shard.whenReady();
    assertThat(ready).isNotDone();
    rig.runBackground();
    assertThat(ready).isCompleted();
    assertThat(rig.shard.segments()).singleElement().matches(segment -> !segment.searchable());
    assertThat(rig.searchableIds()).isEmpty();
  }

  @Test
  void theLargestBufferOfTheNodeIsWrittenOut() {
    var rig = new Rig(0, 1_000_000).open();
    var other = Shard.open(Path.of("/other"), rig.schema, rig.services);
    for (int n = 0; rig.services.memory().usedBytes() < 400_000; n++) {
      rig.write(documents(n, n + 1));
    }
    for (int n = 0; rig.background.isEmpty(); n++) {
      other.write(List.of(index("" + n, "{}")), rig::commitFields);
    }
    rig.runBackground();
    assertThat(rig.shard.segments()).hasSize(1);
    assertThat(other.segments()).isEmpty();
  }

  @Test
  void tooManyTombstonesAreFoldedAndNoOldWriteUndoesADelete() {
    var rig = new Rig(0, 1_000_000).open();
    rig.write(new Write.Delete("first", new Condition.External(7, false)));
    String padding = "x".repeat(500);
    rig.write(IntStream.range(0, 26_000).mapToObj(n -> delete(n + padding)).toList());
    Write late = index("first", "{}", new Condition.External(6, false));

    // As it is, then from the log, and then from a commit.
    for (int life = 0; life < 3; life++) {

      assertThat(((WriteResult.Refused) rig.write(late)).cause())
          .isInstanceOf(RejectedExecutionException.class);
      assertThat(rig.write(delete("1"))).isInstanceOf(WriteResult.Done.class);
      assertThat(rig.write(index("new" + life, "{}", new Condition.External(8, false))))
          .isInstanceOf(WriteResult.Done.class);
      if (life == 1) {
        rig.shard.flush();
      }
      rig.crash(true);
      rig.open();
    }
    assertThat(rig.shard.stats().versionMapBytes()).isLessThan(16 << 20);
    rig.pass(Duration.ofSeconds(61));
    assertThat(rig.write(late)).isInstanceOf(WriteResult.Done.class);
  }

  @Test
  void replayStaysWithinTheBudget() {
    var rig = new Rig(0, 1_000_000).open();
    rig.write(documents(0, 20_000));
    rig.crash(true);
    assertThat(rig.open().shard.segments()).hasSizeGreaterThan(5);
    assertThat(rig.searchableIds()).hasSize(20_000);
  }

  @Test
  void aForcedMergeLeavesOneCommittedSegment() {
    var rig = new Rig().open();
    addSegments(rig, 3);
    rig.write(delete("0"));
    rig.shard.refresh();
    assertThat(rig.shard.segments()).map(SegmentInfo::name).containsExactly("_1", "_2");

    rig.finish(rig.shard.forceMerge(1));
    assertThat(rig.shard.segments()).singleElement().matches(s -> s.committed() && s.searchable());
    ShardStats stats = rig.shard.stats();
    assertThat(List.of(stats.docs(), stats.indexing().count(), stats.deletes().count()))
        .containsExactly(2L, 3L, 1L);
    assertThat(stats.merges().totalDocs()).isEqualTo(2);
  }

  @Test
  void writersWaitForOneSmallMergeWhenMergingFallsBehind() {
    var rig = new Rig().open();
    addSegments(rig, 40);
    assertThat(rig.merges).hasSize(1);
    assertThat(rig.shard.whenReady()).isDone();

    Runnable stuck = rig.merges.remove();
    addSegments(rig, 20);
    var ready = rig.shard.whenReady();
    assertThat(ready).isNotDone();
    rig.runBackground();
    assertThat(ready).isCompleted();
    stuck.run();
    rig.runBackground();
    assertThat(rig.shard.segments()).hasSizeLessThanOrEqualTo(10);
  }

  @Test
  @Timeout(20)
  void closingAbortsAThrottledMergeAndLeavesNoFileOfIt() throws Exception {
    var rig = new Rig().open();
    Throttle throttle = rig.services.throttle();
    throttle.set(Throttle.Type.MERGE, 1);
    throttle.pause(1, true, () -> false);
    addSegments(rig, 2);
    var merged = rig.shard.forceMerge(1);
    var merging = new Thread(rig::runBackground);
    merging.start();
    while (merging.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    rig.shard.close();
    merging.join();

    assertThatThrownBy(merged::join).hasCauseInstanceOf(ShardClosedException.class);
    assertThat(rig.dataFiles()).containsExactly("_0.seg", "_1.seg");
  }
}
