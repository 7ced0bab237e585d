package shardbook.cluster.election;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.cluster.Fixtures.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import shardbook.cluster.election.Rig.Actor;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexSelector;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.index.settings.Settings;

/// Changes that a follower, `c`, asks of its master, `a`.
class SubmitTest {
  private static final Change DELETE = new Change.DeleteIndices(IndexSelector.of("books"));

  private final Rig rig = new Rig();
  private final List<Actor> all = rig.found("a", "b", "c");
  private final Actor a = all.get(0);
  private final Actor b = all.get(1);
  private final Actor c = all.get(2);

  @Test
  void aReplyWaitsForEveryMemberButNotForEver() {
    b.stickDisk(true);
    var created = c.master.submit(create("books"));
    assertThat(rig.until(created::isDone)).isEqualTo(ofSeconds(5));
    assertThat(created.join().indices()).containsKey("books");
  }

  @Test
  void aReplyComesAsSoonAsEveryMemberHasApplied() {
    b.stickDisk(true);
    var created = c.master.submit(create("books"));
    rig.settle();
    assertThat(created).isNotDone();
    b.stickDisk(false);
    assertThat(created).isCompleted();
  }

  @Test
  void changesThatAreNotCommittedAreListedWithTheirWait() {
    rig.loss = (_, _, sent) -> sent instanceof Message.Ack;
    var _ = c.master.submit(create("books"));
    rig.run(ofSeconds(1));
    var _ = c.master.submit(DELETE);
    rig.settle();
    assertThat(a.master.pending().join())
        .containsExactly(
            new Master.Pending("CreateIndex", 1000, true),
            new Master.Pending("DeleteIndices", 0, false));
  }

  @Test
  void aMasterThatStepsDownKeepsNoChange() {
    rig.loss = (_, _, sent) -> sent instanceof Message.Ack;
    var request = new Submit(0, 0, create("books"));
    var publishing = c.network.ask("a", request, ofSeconds(10));
    rig.settle();
    var queued = b.network.ask("a", request, ofSeconds(10));
    rig.settle();
    rig.loss = (_, _, sent) -> sent instanceof Message.Answer;
    c.network.tell("a", new Message.Alive(a.term() + 1));
    rig.settle();
    assertThat(kindOf(publishing)).isEqualTo(ClusterException.Kind.NO_MASTER);
    assertThat(kindOf(queued)).isEqualTo(ClusterException.Kind.NO_MASTER);
  }

  @Test
  void aNodeThatIsNotAMemberChangesNothing() {
    var asked = rig.puppet("p").network.ask("a", new Submit(0, 0, create("books")), ofSeconds(10));
    rig.settle();
    assertThat(kindOf(asked)).isEqualTo(ClusterException.Kind.NO_MASTER);
    assertThat(a.state().indices()).isEmpty();
  }

  @Test
  void aNodeThatCannotApplyAStateStopsAndLeavesNobodyWaiting() {
    var told = new ArrayList<ClusterException>();
    c.master.subscribe(
        new Master.Applier() {
          @Override
          public void apply(ClusterState committed) {
            throw new IllegalStateException("on purpose");
          }

          @Override
          public void stop(ClusterException why) {
            told.add(why);
          }
        });
    var created = c.master.submit(create("books"));
    rig.settle();
    assertThat(told).containsExactly(c.master.stopped());
    assertThat(c.state().indices()).isEmpty();
    assertThat(kindOf(created)).isEqualTo(ClusterException.Kind.NODE_CLOSED);
    assertThat(kindOf(c.master.whenElected(ofSeconds(1))))
        .isEqualTo(ClusterException.Kind.NODE_CLOSED);
  }

  @Test
  void aChangeWhoseReplyIsLostIsNotMadeAgain() {
    done(c.master.submit(create("books")));
    rig.loss = (_, to, sent) -> to.equals("c") && !(sent instanceof Message);
    var deleted = c.master.submit(DELETE);
    rig.until(() -> b.state().indices().isEmpty());
    done(b.master.submit(create("books")));
    rig.heal();
    assertThat(done(deleted).indices()).containsKey("books");
  }

  @Test
  void aChangeThatTheNextMasterInheritsIsNotRefusedAsARepeat() {
    rig.loss = (_, to, sent) -> to.equals("a") && sent instanceof Message.Ack;
    var created = c.master.submit(create("books"));
    rig.settle();
    a.kill();
    assertThat(done(created).indices()).containsKey("books");
  }

  @Test
  void aChangeThatAMasterTookWithItIsMadeByTheNext() {
    rig.isolate("a");
    assertThat(done(c.master.submit(create("books"))).master()).isEqualTo(b.peer);
    assertThat(c.state().indices()).containsKey("books");
  }

  @Test
  void aRefusalArrivesWithTheStateThatCausedIt() {
    c.stickDisk(true);
    var _ = b.master.submit(create("books"));
    var second = c.master.submit(create("books"));
    rig.run(ofSeconds(8));
    assertThat(second).isNotDone();
    c.stickDisk(false);
    assertThat(kindOf(second)).isEqualTo(ClusterException.Kind.INDEX_EXISTS);
    assertThat(c.state().indices()).containsKey("books");
  }

  @Test
  void withNoMasterAChangeFailsWhenItsTimeIsUp() {
    a.kill();
    b.kill();
    var created = c.master.submit(create("books"), ofSeconds(7));
    assertThat(rig.until(created::isDone)).isEqualTo(ofSeconds(7));
    assertThat(kindOf(created)).isEqualTo(ClusterException.Kind.NO_MASTER);
  }

  @Test
  void changesThatWaitShareAStateAndTheirReceiptsDoNotPileUp() {
    long before = c.state().version();
    var many = IntStream.range(0, 50).mapToObj(i -> c.master.submit(create("i" + i))).toList();
    many.forEach(this::done);
    assertThat(c.state().version()).isEqualTo(before + 2);
    ClusterState after = done(c.master.submit(create("books")));
    assertThat(after.members().receipts().get("c").tickets()).containsExactly(50L);
  }

  @Test
  void onlyASchemaThatChangedIsParsedAgain() {
    done(c.master.submit(create("books")));
    Schema kept = done(c.master.submit(create("films"))).readTarget("films").schema();
    Mapping more = mapping("{'properties':{'title':{'type':'text'}}}");
    ClusterState after =
        done(c.master.submit(new Change.PutMapping(IndexSelector.of("books"), more)));
    assertThat(after.readTarget("films").schema()).isSameAs(kept);
    assertThat(after.readTarget("books").schema().field("title")).isNotNull();
  }

  private static Change create(String name) {
    return new Change.CreateIndex(name, Settings.EMPTY, Mapping.EMPTY, new TreeMap<>());
  }

  private ClusterState done(CompletableFuture<ClusterState> change) {
    rig.until(change::isDone);
    return change.join();
  }

  private static ClusterException.Kind kindOf(CompletableFuture<?> failed) {
    return ((ClusterException) failed.exceptionNow()).kind();
  }
}
