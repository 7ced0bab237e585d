package shardbook.cluster.shard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.cluster.Fixtures.mapping;
import static shardbook.cluster.Fixtures.put;
import static shardbook.cluster.Fixtures.settings;
import static shardbook.cluster.Fixtures.upsert;
import static shardbook.cluster.state.ClusterException.Kind.SHARD_UNAVAILABLE;
import static shardbook.cluster.state.ClusterException.Kind.STALE_PRIMARY;
import static shardbook.cluster.state.ClusterException.Kind.TOO_FEW_COPIES;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import shardbook.cluster.election.Message.Commit;
import shardbook.cluster.election.Submit;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.shard.Stepper.Station;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.Command;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardCopy.Stage;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.index.shard.Shard;
import shardbook.index.shard.Write;

/// What becomes of a write that is caught at one stage. The primary is on `a`, the replica on `b`.
class StagesTest {
  private static final String LARGE = "{'bulk':'" + "x".repeat(Batch.TARGET_BYTES) + "'}";

  private final Stepper nodes = new Stepper();
  private final Station m = nodes.start("m", "master");
  private final Station a = nodes.start("a", "data");
  private Station b;
  private ShardId id;

  @BeforeEach
  void startBothCopies() {
    var fields =
        mapping("{'properties':{'bulk':{'type':'keyword','ignore_above':1},'n':{'type':'long'}}}");
    nodes.done(
        m.node
            .metadata()
            .createIndex("books", settings("{'number_of_replicas':1}"), fields, Map.of()));
    id = m.node.state().readTarget("books").shard(0);
    b = nodes.start("b", "data");
    nodes.until(() -> routing().at(Stage.STARTED).size() == 2);
  }

  @Test
  void aPrimaryThatStopsRefusesOnlyWhatItHasNotSequenced() {
    silenceTheReplica();
    var sequenced = write(put("1", "{}"));
    a.hold(Intake.class);
    var preparing = write(put("2", "{}"));
    var waiting = write(put("3", "{}"));
    var _ = primary().stop(new ClusterException(SHARD_UNAVAILABLE, "closing", id));
    a.release();
    assertThat(kindOf(sequenced)).isEqualTo(SHARD_UNAVAILABLE);
    assertThat(List.of(preparing, waiting)).allMatch(write -> kindOf(write) == STALE_PRIMARY);
    assertThat(logged(a)).isOne();
  }

  @Test
  void aWriteThatIsRefusedAtItsTimeoutIsNeverSequenced() {
    silenceTheReplica();
    var sequenced = write(put("1", "{}"));
    a.hold(Intake.class);
    var preparing = write(put("2", "{}"));
    var waiting = write(put("3", "{}"));
    assertThat(nodes.until(waiting::isDone)).isBetween(ofSeconds(10), ofSeconds(11));
    assertThat(kindOf(sequenced)).isEqualTo(TOO_FEW_COPIES);
    assertThat(List.of(preparing, waiting)).allMatch(write -> kindOf(write) == STALE_PRIMARY);
    a.release();
    nodes.heal();
    nodes.done(write(put("4", "{}")));
    assertThat(List.of("1", "2", "3", "4"))
        .filteredOn(doc -> shard(a).get(doc).isPresent())
        .containsExactly("1", "4");
  }

  @Test
  void aPrimaryThatIsMovingHandsOverAsSoonAsItsWritesAreAnswered() {
    var rest = moveThePrimaryDuringAWrite();
    assertThat(routing().primaryTerm()).isOne();
    assertThat(kindOf(write(put("2", "{}")))).isEqualTo(STALE_PRIMARY);
    rest.complete(true);
    assertThat(nodes.until(() -> routing().primaryTerm() == 2)).isZero();
  }

  @Test
  void itWaitsOnlySoLongForThem() {
    var _ = moveThePrimaryDuringAWrite();
    assertThat(nodes.until(() -> routing().primaryTerm() == 2)).isEqualTo(ofSeconds(5));
  }

  @Test
  void aPrimaryAnalysesOnlyALittleAheadOfItsCopies() {
    silenceTheReplica();
    var all = writeMany(n -> put("" + n, LARGE));
    assertThat(logged(a)).as("batches, on one core").isEqualTo(18);
    nodes.heal();
    nodes.done(all);
  }

  @Test
  void smallUpdatesCountAsTheLargeDocumentsThatTheyRead() {
    nodes.done(writeMany(n -> put("" + n, LARGE)));
    long before = logged(a);
    silenceTheReplica();
    var all = writeMany(n -> upsert("" + n, "{'n':1}"));
    assertThat(logged(a) - before).isEqualTo(18);
    nodes.heal();
    nodes.done(all);
  }

  @Test
  void aReplicaThatIndexesSlowlyStopsTakingShipments() {
    b.hold(Indexing.class);
    var all = writeMany(n -> put("" + n, LARGE));
    assertThat(shard(b).log().pendingBytes()).isBetween(2L << 20, 4L << 20);
    assertThat(all).isNotDone();
    b.release();
    assertThat(all).isCompleted();
  }

  @Test
  void aReplicaWaitsForTheMappingOfWhatItIsShipped() {
    var shipped = new AtomicBoolean();
    nodes.loss =
        (to, sent) -> {
          shipped.compareAndSet(
              false,
              sent instanceof Message.Append append && !append.shipment().entries().isEmpty());
          return to.equals("b") && sent instanceof Commit;
        };
    var written = write(put("1", "{'title':'Typee'}"));
    nodes.until(shipped::get);
    assertThat(logged(b)).isZero();
    nodes.heal();
    nodes.done(written);
    assertThat(logged(b)).isOne();
    assertThat(shard(b).schema().field("title")).isNotNull();
  }

  /// The allocator draws the id of a new copy, so dice that fail stand in for a bug in it.
  @Test
  void aChangeThatTheAllocatorCannotBearFailsAndIsNotMade() {
    var _ = nodes.start("c", "data");
    nodes.random =
        () -> {
          throw new IllegalStateException("on purpose");
        };
    var more =
        new Change.UpdateSettings(
            IndexSelector.of("books"), settings("{'index.number_of_replicas':2}"), false);
    var change = a.node.master().submit(more);
    nodes.settle();
    assertThat(change.exceptionNow()).hasMessageContaining("on purpose");
    nodes.random = new Random(2);
    assertThat(m.node.state().readTarget("books").copies()).isEqualTo(2);
    assertThat(nodes.done(a.node.master().submit(more)).readTarget("books").copies()).isEqualTo(3);
  }

  /// Returns what the write still waits for, once the primary has been told to leave.
  private CompletableFuture<Boolean> moveThePrimaryDuringAWrite() {
    var rest = new CompletableFuture<Boolean>();
    var _ = primary().write(List.of(put("1", "{}")), Duration.ofMinutes(1), _ -> rest);
    var _ = nodes.start("c", "data");
    var move = new Command.Move("books", 0, "a", "c");
    var _ = m.node.master().submit(new Change.Reroute(List.of(move), false));
    nodes.until(() -> !routing().at(Stage.LEAVING).isEmpty());
    return rest;
  }

  /// It gets no shipment, and the master cannot be asked to drop it.
  private void silenceTheReplica() {
    nodes.loss = (_, sent) -> sent instanceof Message || sent instanceof Submit;
  }

  private CompletableFuture<?> write(Write write) {
    var answer = primary().write(List.of(write), ofSeconds(10), CompletableFuture::completedFuture);
    nodes.settle();
    return answer;
  }

  private CompletableFuture<?> writeMany(IntFunction<Write> writes) {
    return CompletableFuture.allOf(
        IntStream.range(0, 80)
            .mapToObj(writes)
            .map(this::write)
            .toArray(CompletableFuture<?>[]::new));
  }

  private ShardRouting routing() {
    return m.node.state().routing(id).orElseThrow();
  }

  private Primary primary() {
    return a.node.shards().primary(id, 1);
  }

  private Shard shard(Station station) {
    return station.node.shards().active(id).shard();
  }

  private long logged(Station station) {
    return shard(station).log().lastSeqNo() + 1;
  }

  private static ClusterException.Kind kindOf(CompletableFuture<?> failed) {
    return ((ClusterException) Futures.cause(failed.exceptionNow())).kind();
  }
}
