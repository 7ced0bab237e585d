package shardbook.index.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.index.shard.Rig.DIRECTORY;
import static shardbook.index.shard.Rig.index;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shardbook.index.settings.Settings;
import shardbook.translog.LogEntry;

class ReplicatedLogTest {
  @Test
  void aCopyReopensWithItsUnsettledWritesPendingAndTheOnlyCopyWithAllIndexed() {
    Rig rig = new Rig().openCopy();
    rig.write(index("a", "{}"));
    rig.write(index("b", "{}"));
    rig.crash(/* powerCut= */ true);

    // The entry of "b" records that "a" was settled. Nothing records that of "b".
    assertThat(rig.openCopy().searchableIds()).containsExactly("a");
    assertThat(rig.shard.log().isPending("b")).isTrue();
    rig.shard.close();
    assertThat(rig.open().searchableIds()).containsExactly("a", "b");
  }

  @Test
  void whatIsSettledIsNeverCut() {
    Rig copy = new Rig().openCopy();
    assertThat(copy.shard.log().accept(shipmentOf(1, "a"), Runnable::run)).isTrue();
    assertThat(copy.shard.log().accept(shipmentOf(2, "b"), Runnable::run)).isFalse();
    copy.shard.index(copy.shard.persist());
    assertThat(copy.source("a")).isNotNull();
    assertThat(copy.shard.log().history().termAt(0)).isEqualTo(1);
  }

  @Test
  void aCopyUsesAnAnalyzerThatWasDefinedAfterItsFirstShipment() {
    Rig primary = new Rig().openCopy();
    Rig copy = new Rig().openCopy();
    primary.sequence(List.of(index("a", "{}")));
    var first = new Shipment(-1, 0, primary.shard.log().pendingAfter(-1, 1000), 0);
    assertThat(copy.shard.log().accept(first, Runnable::run)).isTrue();

    Settings added = Settings.EMPTY.with("index.analysis.analyzer.late.type", "keyword");
    for (Rig rig : List.of(primary, copy)) {
      rig.setSchema(rig.schema.defining(added));
      rig.map("{'properties': {'t': {'type': 'text', 'analyzer': 'late'}}}");
    }
    primary.sequence(List.of(index("b", "{'t': 'x'}")));
    var second = new Shipment(0, 1, primary.shard.log().pendingAfter(0, 1000), 1);
    assertThat(copy.shard.log().accept(second, Runnable::run)).isTrue();
    copy.shard.index(copy.shard.persist());
    assertThat(copy.source("b")).isNotNull();
  }

  private static Shipment shipmentOf(long term, String id) {
    Rig primary = new Rig().openCopy();
    primary.term = term;
    primary.sequence(List.of(index(id, "{}")));
    return new Shipment(-1, 0, primary.shard.log().pendingAfter(-1, 100), 0);
  }

  @Test
  void aResentIdIsCreatedOnceWhetherItIsPendingLiveOrDeleted() {
    Rig rig = new Rig().openCopy();
    Write resent = index("a", "{}", new Condition.ResentId());
    rig.sequence(List.of(resent));
    WriteBatch whilePending = rig.sequence(List.of(resent));
    assertThat(whilePending.awaitedSeqNo()).isZero();

    var results = rig.write(List.of(resent, Rig.delete("a"), resent));
    assertThat(List.of(whilePending.results().getFirst(), results.get(0), results.get(2)))
        .allMatch(it ->
            it instanceof WriteResult.Done done && done.outcome() == WriteResult.Outcome.CREATED);
    assertThat(rig.shard.log().lastSeqNo()).isEqualTo(1);
    assertThat(rig.source("a")).isNull();
  }

  @Test
  void theLogOutlivesAFlushOnlyWhileACopyIsAway() {
    Rig rig = new Rig().openCopy();
    writeAndFlush(rig, 1);
    assertThat(oldestKept(rig)).isEqualTo(1);

    rig.shard.log().retainForAbsentCopy(true);
    writeAndFlush(rig, 3);
    assertThat(oldestKept(rig)).isEqualTo(1);

    rig.shard.log().retainForAbsentCopy(false);
    rig.pass(Duration.ofSeconds(2));
    assertThat(oldestKept(rig)).isEqualTo(4);
  }

  @Test
  void retentionKeepsToItsSizeAndItsAge() {
    // A generation takes 12 KB besides its records, so two fit.
    Rig rig = new Rig("index.translog.retention.size=30kb", "index.translog.retention.age=1h");
    rig.openCopy().shard.log().retainForAbsentCopy(true);
    writeAndFlush(rig, 5);
    rig.pass(Duration.ofMinutes(59));
    assertThat(oldestKept(rig)).isEqualTo(3);
    rig.pass(Duration.ofMinutes(2));
    assertThat(oldestKept(rig)).isEqualTo(5);
  }

  @Test
  void aReaderHoldsTheLogAndFollowsItAsItGrows() {
    Rig rig = new Rig().openCopy();
    try (LogReader reader = rig.shard.log().reader(-1).orElseThrow()) {
      writeAndFlush(rig, 3);
      assertThat(reader.read(-1, 1)).map(LogEntry::seqNo).containsExactly(0L);
      assertThat(reader.read(0, 1000)).map(LogEntry::seqNo).containsExactly(1L, 2L);
      writeAndFlush(rig, 1);
      assertThat(reader.read(2, 1000)).map(LogEntry::seqNo).containsExactly(3L);
    }
    rig.pass(Duration.ofSeconds(2));
    assertThat(oldestKept(rig)).isEqualTo(4);
  }

  @Test
  void aPinnedCommitOutlivesMergesAndMakesAnEqualCopyThatKeepsItsTerm() throws IOException {
    Rig primary = new Rig().openCopy();
    primary.write(List.of(index("a", "{'n':1}"), index("b", "{'n':2}"), Rig.delete("a")));
    Rig copy = new Rig();
    try (CommitFiles files = primary.shard.log().pinCommit()) {
      primary.write(index("c", "{'n':3}"));
      primary.finish(primary.shard.forceMerge(1));
      fetch(files, copy, 7).install();
      try (LogReader reader = primary.shard.log().reader(2).orElseThrow()) {
        var shipment = new Shipment(2, 1, reader.read(2, 1000), 3);
        assertThat(copy.openCopy().shard.log().accept(shipment, Runnable::run)).isTrue();
      }
    }
    copy.shard.index(copy.shard.persist());
    copy.shard.refresh();
    assertThat(copy.searchableIds()).containsExactly("b", "c");
    assertThat(copy.shard.log().term()).isEqualTo(7);
    primary.shard.close();
    assertThat(primary.disk.openHandles()).isZero();
  }

  @Test
  void aCrashWhileFilesAreInstalledLeavesTheOldShardTheNewOneOrNoneThatOpens() throws IOException {
    Rig primary = new Rig().openCopy();
    primary.write(index("new", "{}"));
    CommitFiles files = primary.shard.log().pinCommit();
    boolean crashed = true;
    for (int calls = 0; crashed; calls++) {
      Rig copy = new Rig(calls, 1 << 26).open();
      copy.write(index("old", "{}"));
      copy.shard.close();
      copy.disk.crashAfter(calls);
      try {
        fetch(files, copy, 1).install();
      } catch (IOException | ShardFailedException _) {
        assertThat(copy.disk.hasCrashed()).isTrue();
      }
      crashed = copy.disk.hasCrashed();
      copy.disk.cutPower();
      List<String> found = idsOrNone(copy);
      assertThat(found).isIn(List.of("old"), List.of("new"), List.of());
      assertThat(crashed || found.equals(List.of("new"))).isTrue();
    }
  }

  private static List<String> idsOrNone(Rig copy) {
    try {
      return copy.openCopy().searchableIds();
    } catch (ShardFailedException _) {
      return List.of();
    }
  }

  @Test
  void damageIsFoundBeforeItIsCopiedAndBeforeItIsInstalled() throws IOException {
    Rig primary = new Rig().openCopy();
    primary.write(index("a", "{}"));
    Rig copy = new Rig();
    try (CommitFiles files = primary.shard.log().pinCommit()) {
      IncomingFiles incoming = receive(files, copy);
      copy.disk.flipByte(IncomingFiles.stagingOf(DIRECTORY).resolve("_0.seg"), 20);
      assertThatThrownBy(() -> incoming.complete(1, copy.schema)).hasMessageContaining("_0.seg");
      assertThatThrownBy(() -> incoming.write("../commit", 0, new byte[1], true))
          .isInstanceOf(IllegalArgumentException.class);
    }
    primary.disk.flipByte(DIRECTORY.resolve("_0.seg"), 20);
    assertThatThrownBy(primary.shard.log()::pinCommit).isInstanceOf(ShardFailedException.class);
  }

  private static IncomingFiles fetch(CommitFiles files, Rig to, long term) throws IOException {
    IncomingFiles incoming = receive(files, to);
    incoming.complete(term, to.schema);
    return incoming;
  }

  private static IncomingFiles receive(CommitFiles files, Rig to) throws IOException {
    var incoming = new IncomingFiles(to.services, DIRECTORY);
    incoming.begin();
    for (var file : files.lengths().entrySet()) {
      String name = file.getKey();
      incoming.write(name, 0, files.read(name, 0, 1), false);
      incoming.write(name, 1, files.read(name, 1, file.getValue().intValue() - 1), true);
    }
    return incoming;
  }

  private static void writeAndFlush(Rig rig, int times) {
    for (int i = 0; i < times; i++) {
      rig.write(index("a", "{}"));
      rig.shard.flush();
    }
  }

  /// The first operation that the log could still ship.
  private static int oldestKept(Rig rig) {
    return IntStream.range(0, 100)
        .filter(first -> {
          try (LogReader reader = rig.shard.log().reader(first - 1).orElse(null)) {
            return reader != null;
          }
        })
        .findFirst()
        .orElseThrow();
  }
}
