package shardbook.translog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.translog.Logs.DIRECTORY;
import static shardbook.translog.Logs.ID;
import static shardbook.translog.Logs.append;
import static shardbook.translog.Logs.entries;
import static shardbook.translog.Logs.replay;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.translog.Logs.Entry;
import shardbook.translog.disk.CorruptFileException;
import shardbook.translog.disk.FileFormat;
import shardbook.translog.disk.NewerFormatException;
import shardbook.translog.disk.RealDisk;
import shardbook.translog.disk.SimulatedDisk;

class TranslogTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void survivesARestartOnRealFiles(@TempDir Path folder) throws IOException {
    var real = new RealDisk();
    try (Translog log = Translog.create(real, folder.resolve("log"), ID, 1, -1)) {
      append(log, entries(0, 1));
      log.roll(2);
      append(log, entries(2));
    }
    try (Translog log = Translog.open(real, folder.resolve("log"), ID, 0)) {
      assertThat(replay(log, 0)).isEqualTo(entries(1, 2));
      assertThat(log.term()).isEqualTo(2);
    }
  }

  /// The worked example of the reference. Stored data must stay readable, so these bytes are fixed.
  @Test
  void aRecordHasTheDocumentedBytes() throws IOException {
    try (Translog log = Logs.create(disk)) {
      append(log, List.of(new Entry((byte) 1, 0, 1, -1, "whale")));
    }
    byte[] file = disk.read(Logs.file(1));
    assertThat(HexFormat.of().formatHex(file, Header.RECORDS_START, file.length))
        .isEqualTo(
            "00000026"
                + "01"
                + "0000000000000000"
                + "0000000000000001"
                + "ffffffffffffffff"
                + "7768616c65"
                + "ae32c2d4");
  }

  @Test
  void aBatchCostsOneWriteAndOneSync() throws IOException {
    Translog log = Logs.create(disk);
    long calls = disk.calls();
    long position = append(log, entries(0, 1, 2));
    assertThat(disk.calls() - calls).isEqualTo(1);

    long syncs = disk.syncs();
    Durability.ASYNC.beforeAcknowledging(log, position);
    assertThat(log.syncedSeqNo()).isEqualTo(-1);
    Durability.REQUEST.beforeAcknowledging(log, position);
    assertThat(log.syncedSeqNo()).isEqualTo(2);
    log.sync(position);
    assertThat(disk.syncs() - syncs).isEqualTo(1);
  }

  @Test
  void anIdleLogSyncsItsMarkOnceAndThenProtectsItsLastBatch() throws IOException {
    Translog log = Logs.create(disk);
    log.sync(append(log, entries(0)));
    long syncs = disk.syncs();
    log.syncMark();
    log.syncMark();
    assertThat(disk.syncs() - syncs).isEqualTo(1);

    disk.cutPower();
    disk.flipByte(Logs.file(1), Header.RECORDS_START + 7);
    assertThatThrownBy(() -> Logs.open(disk)).isInstanceOf(CorruptFileException.class);
  }

  @Test
  void withEitherMarkDamagedTheOtherProtectsAllButTheLastBatch() throws IOException {
    try (Translog log = Logs.create(disk)) {
      log.sync(append(log, entries(0)));
      log.sync(append(log, entries(1)));
    }
    disk.flipByte(Logs.file(1), Header.RECORDS_START + 7);
    for (long mark : new long[] {Header.BLOCK_BYTES, 2 * Header.BLOCK_BYTES}) {
      disk.flipByte(Logs.file(1), mark);
      assertThatThrownBy(() -> Logs.open(disk)).hasMessageContaining("record at byte 12288");
      disk.flipByte(Logs.file(1), mark);
    }
  }

  @Test
  void damagePastTheMarkIsATornTail() throws IOException {
    Translog log = Logs.create(disk);
    log.sync(append(log, entries(0)));
    append(log, entries(1, 2));
    disk.restartProcess();
    disk.flipByte(Logs.file(1), disk.size(Logs.file(1)) - 1);

    assertThat(Survey.ofDirectory(disk, DIRECTORY).tail()).isEqualTo(new Survey.Tail(37, 1, 37));
    try (Replay found = Survey.ofDirectory(disk, DIRECTORY).replay(disk)) {
      assertThat(Logs.drain(found)).isEqualTo(entries(0, 1));
    }
    assertThat(replay(Logs.open(disk), -1)).isEqualTo(entries(0, 1));
  }

  @Test
  void aLongUnsyncedTailIsCarriedIntoTheNextGeneration() throws IOException {
    List<Entry> tail = entries(LongStream.range(0, 4000).toArray());
    append(Logs.create(disk), tail);
    disk.restartProcess();
    Logs.open(disk);
    disk.cutPower();
    assertThat(replay(Logs.open(disk), -1)).isEqualTo(tail);
  }

  @Test
  void losingTheGenerationThatOpeningBeganIsNoticed() throws IOException {
    Logs.create(disk).close();
    try (Translog log = Logs.open(disk)) {
      append(log, entries(0));
    }
    disk.delete(Logs.file(2));
    assertThatThrownBy(() -> Logs.open(disk)).hasMessageContainingAll("translog-2.log", "missing");
  }

  @Test
  void closingSyncsTheLastBatchAndThenItsMarkAndEndsAllWork() throws IOException {
    Translog log = Logs.create(disk);
    append(log, entries(0));
    long syncs = disk.syncs();
    log.close();
    assertThat(disk.syncs() - syncs).isEqualTo(2);
    assertThatThrownBy(log::sync).hasMessageContaining("is closed");
    assertThatThrownBy(() -> log.trim(0, 0)).hasMessageContaining("is closed");
    assertThatThrownBy(() -> log.replay(-1)).hasMessageContaining("is closed");
  }

  @Test
  void aFaultWhileOpeningOrReplayingLeavesNoFileOpen() throws IOException {
    for (int goodCalls = 0; goodCalls < 40; goodCalls++) {
      var faulty = new SimulatedDisk(goodCalls);
      try (Translog log = Logs.create(faulty)) {
        append(log, entries(0));
      }
      faulty.failAfter(goodCalls);
      try (Translog log = Logs.open(faulty)) {
        log.replay(-1).close();
      } catch (IOException e) {
        assertThat(e).hasMessageStartingWith("simulated");
      }
      assertThat(faulty.openHandles()).as("after %d good calls", goodCalls).isZero();
    }
  }

  @Test
  void trimmingSparesTheNewestGenerationsThatFit() throws IOException {
    Translog log = Logs.create(disk);
    for (int seqNo = 0; seqNo < 3; seqNo++) {
      append(log, entries(seqNo));
      log.roll(1);
    }
    long two = 2 * disk.size(Logs.file(1));
    log.trim(2, two);
    assertThat(replay(log, 0)).isEqualTo(entries(1, 2));
    assertThat(log.reaches(-1)).isFalse();
    log.trim(2, two - 1);
    assertThat(disk.list(DIRECTORY)).containsExactly("translog-3.log", "translog-4.log");
  }

  @Test
  void aFileCutShortAtARecordsEdgeIsCorrupt() throws IOException {
    try (Translog log = Logs.create(disk)) {
      append(log, entries(0, 1));
    }
    byte[] whole = disk.read(Logs.file(1));
    for (int length : new int[] {0, 100, Header.BLOCK_BYTES, whole.length - 37}) {
      disk.writeFile(Logs.file(1), out -> out.write(Arrays.copyOf(whole, length)));
      assertThatThrownBy(() -> Logs.open(disk)).isInstanceOf(CorruptFileException.class);
    }
  }

  @Test
  void aCutReplacesLaterEntriesEvenInOlderGenerations() throws IOException {
    Translog log = Logs.create(disk);
    append(log, entries(0, 1, 2, 3));
    log.roll(2);
    var replacement = new Entry((byte) 1, 2, 2, -1, "from the new primary");
    append(log, List.of(replacement));

    assertThat(log.syncedSeqNo()).isEqualTo(1);
    assertThat(replay(log, 0)).containsExactly(entries(1).getFirst(), replacement);
  }

  @Test
  void gapsAndUnknownTermsAreRefusedAndHarmNothing() throws IOException {
    Translog log = Logs.create(disk);
    assertThatThrownBy(() -> append(log, entries(0, 2))).hasMessageContaining("cannot follow");
    assertThatThrownBy(() -> append(log, List.of(new Entry((byte) 1, 0, 2, -1, ""))))
        .hasMessageContaining("at term 1");
    assertThatThrownBy(() -> log.roll(0)).hasMessageContaining("below term 1");
    append(log, entries(0));
    assertThat(replay(log, -1)).isEqualTo(entries(0));
  }

  @Test
  void trimmingDeletesOnlyWhollyCoveredGenerationsAndSparesAReplay() throws IOException {
    Translog log = Logs.create(disk);
    append(log, entries(0, 1));
    log.roll(1);
    append(log, entries(2, 3));
    log.roll(1);
    assertThat(log.stats(2)).isEqualTo(new TranslogStats(4, 3 * 12288 + 4 * 37, 1, 2 * 37, 3, 2));

    try (Replay replay = log.replay(-1)) {
      log.trim(2, 0);
      assertThat(disk.list(DIRECTORY)).containsExactly("translog-2.log", "translog-3.log");
      assertThat(replay.next().seqNo()).isZero();
    }
    assertThatThrownBy(() -> log.replay(0)).hasMessageContaining("no longer reaches back to 1");
    log.trim(3, 0);
    assertThat(log.stats(3)).isEqualTo(new TranslogStats(0, 12288, 0, 0, 1, 2));
  }

  @Test
  void aFullDiskFailsTheLogAndLosesNothingSynced() throws IOException {
    Translog log = Logs.create(disk);
    log.sync(append(log, entries(0)));
    disk.setCapacity(Header.RECORDS_START + 50);
    assertThatThrownBy(() -> append(log, entries(1))).hasMessageContaining("No space");
    disk.setCapacity(Long.MAX_VALUE);
    assertThatThrownBy(() -> append(log, entries(1))).hasMessageContaining("has failed");
    assertThat(replay(Logs.open(disk), -1)).isEqualTo(entries(0));
  }

  @Test
  void theWrongLogIsRefused() throws IOException {
    Logs.create(disk).close();
    assertThatThrownBy(() -> Translog.open(disk, DIRECTORY, new UUID(3, 4), -1))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("holds log " + ID);
    assertThatThrownBy(() -> Translog.open(disk, DIRECTORY, ID, 5))
        .hasMessageContaining("the commit ends at operation 5, but the log runs from 0 to -1");
    assertThatThrownBy(() -> Logs.create(disk)).isInstanceOf(FileAlreadyExistsException.class);
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    Logs.create(disk).close();
    byte[] body = new byte[Header.BLOCK_BYTES - FileFormat.ENVELOPE_BYTES];
    new FileFormat("future", "SBTL", 2).write(disk, Logs.file(1), body);
    assertThatThrownBy(() -> Logs.open(disk))
        .isInstanceOf(NewerFormatException.class)
        .hasMessageContaining("translog header format 2");
  }
}
