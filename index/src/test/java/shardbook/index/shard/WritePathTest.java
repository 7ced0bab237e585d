package shardbook.index.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.index.shard.Rig.delete;
import static shardbook.index.shard.Rig.index;
import static shardbook.index.shard.Rig.update;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import shardbook.index.mapping.Mapping;

class WritePathTest {
  private final Rig rig = new Rig();

  private static String outcome(WriteResult result) {
    var done = (WriteResult.Done) result;
    return done.outcome() + " v" + done.version().number();
  }

  @Test
  void aWriteIsHiddenUntilItIsBothPersistedHereAndUnderTheCheckpoint() {
    rig.open().sequence(List.of(index("1", "{}"), index("2", "{}")));
    rig.shard.index(1);
    assertThat(rig.source("1")).isNull();

    assertThat(rig.shard.persist()).isEqualTo(1);
    rig.shard.index(0);
    rig.shard.refresh();
    assertThat(rig.source("1")).isEqualTo("{}");
    assertThat(rig.source("2")).isNull();
    assertThat(rig.searchableIds()).containsExactly("1");
  }

  @Test
  void conflictsAndNoOpsWaitForThePendingOperationsThatTheySaw() {
    rig.open().sequence(List.of(index("1", "{'n':1}"), index("2", "{}"), delete("3")));
    assertThat(rig.sequence(List.of(update("1", "{'n':1}", 0))).awaitedSeqNo()).isEqualTo(0);
    assertThat(rig.sequence(List.of(index("2", "{}", Condition.ABSENT))).awaitedSeqNo())
        .isEqualTo(1);
    assertThat(rig.sequence(List.of(update("3", "{}", 0))).awaitedSeqNo()).isEqualTo(2);
    assertThat(rig.sequence(List.of(update("4", "{}", 0))).awaitedSeqNo()).isEqualTo(-1);
  }

  @Test
  void aFlushKeepsTheLogOfOperationsThatAreNotYetSettled() {
    rig.open().sequence(List.of(index("1", "{}"), index("2", "{}")));
    rig.shard.persist();
    rig.shard.index(0);
    rig.shard.flush();
    rig.crash(true);
    assertThat(rig.open().searchableIds()).containsExactly("1", "2");
  }

  /// Past its twelfth byte Jackson hashes a key by adding up groups of four, in whatever order.
  @Test
  void documentsThatWereAcceptedOneByOneAreReplayedThoughTheirKeysShareAHash() {
    rig.open().map("{'dynamic':false}");
    var random = new Random(1);
    var groups =
        new ArrayList<>(Stream.of("abcdefghijkl".split("")).map(s -> s.repeat(4)).toList());
    for (int id = 0; id < 8; id++) {
      var source = new StringJoiner(",", "{", "}");
      for (int key = 0; key < 300; key++) {
        Collections.shuffle(groups, random);
        source.add("'measurements" + String.join("", groups) + "':1");
      }
      System.gc(); // The parsers forget the keys that they have read.
      assertThat(rig.write(index("" + id, source.toString()))).isInstanceOf(WriteResult.Done.class);
    }
    rig.crash(true);
    assertThat(rig.open().searchableIds()).hasSize(8);
  }

  @Test
  void batchesShareOneSync() {
    rig.open().sequence(List.of(index("1", "{}")));
    rig.sequence(List.of(index("2", "{}")));
    long before = rig.disk.syncs();
    assertThat(rig.shard.persist()).isEqualTo(1);
    assertThat(rig.shard.persist()).isEqualTo(1);
    assertThat(rig.disk.syncs()).isEqualTo(before + 1);
  }

  @Test
  void anUpdateThatLosesARaceRetriesAsOftenAsItMay() {
    rig.open().write(index("1", "{'a':0,'b':0}"));
    var patient = new WriteBatch(List.of(update("1", "{'a':1}", 1)));
    var impatient = new WriteBatch(List.of(update("1", "{'a':2}", 0)));
    rig.shard.prepare(patient);
    rig.shard.prepare(impatient);
    rig.write(update("1", "{'b':1}", 0));

    rig.shard.sequence(impatient, 1);
    assertThat(impatient.results().getFirst()).isInstanceOf(WriteResult.Conflict.class);
    rig.shard.sequence(patient, 1);
    assertThat(patient.isSequenced()).isFalse();
    rig.shard.prepare(patient);
    rig.shard.sequence(patient, 1);
    rig.shard.index(rig.shard.persist());
    assertThat(rig.source("1")).isEqualTo("{'a':1,'b':1}");
  }

  @Test
  void anUpdateMergesDeeplyAndLeavesNumbersAsTheyWereWritten() {
    String numbers = "'n':[1.10,1e3,-0.0,0.12345678901234567890123],'s':'🐳'";
    rig.open()
        .write(
            List.of(
                index("1", "{" + numbers + ",'o':{'a':1,'l':[1,2]}}"),
                update("1", "{'o':{'l':[3],'b':2.50,'c':null}}", 0)));
    assertThat(rig.source("1"))
        .isEqualTo("{" + numbers + ",'o':{'a':1,'l':[3],'b':2.50,'c':null}}");
    assertThat(outcome(rig.write(update("1", "{'o':{'b':2.50,'c':null}}", 0))))
        .isEqualTo("NOOP v2");
  }

  @Test
  void anUpdateKeepsTheRoutingAndRefusesWhatIsNotOneObject() {
    rig.open().write(new Write.Index("1", "shelf", Rig.bytes("{}"), Condition.NONE));
    for (String bad : List.of("", "[]", "{'a':[1", "{}{}", "{'a':1,'a':2}")) {
      assertThat(rig.write(update("1", bad, 0))).isInstanceOf(WriteResult.Refused.class);
    }
    rig.write(update("1", "{'a':1}", 0));
    assertThat(rig.shard.get("1").orElseThrow().document().routing()).isEqualTo("shelf");
  }

  @Test
  void anUpdateWithoutASourceIsRefused() {
    rig.open().map("{'_source':{'enabled':false}}");
    List<WriteResult> results =
        rig.write(List.of(index("1", "{'a':1}"), update("1", "{'b':1}", 0)));
    assertThat(results.getLast()).isInstanceOf(WriteResult.Refused.class);
  }

  @Test
  void aDeleteIsRememberedAcrossARestartUntilItsTimeIsUp() {
    var stale = index("1", "{}", new Condition.External(3, false));
    rig.open().write(new Write.Delete("1", new Condition.External(5, false)));
    rig.shard.close();
    rig.open().pass(Duration.ofSeconds(60));
    assertThat(rig.write(stale)).isInstanceOf(WriteResult.Conflict.class);
    rig.pass(Duration.ofSeconds(1));
    assertThat(rig.shard.stats().versionMapBytes()).isZero();
    assertThat(outcome(rig.write(stale))).isEqualTo("CREATED v3");
  }

  @Test
  void anIdIsOneTo512BytesOfValidUnicode() {
    var ids = Stream.of("", "é".repeat(257), "\ud83d", "é".repeat(256), "🐳");
    assertThat(rig.open().write(ids.map(id -> index(id, "{}")).toList()))
        .map(WriteResult.Refused.class::isInstance)
        .containsExactly(true, true, true, false, false);
  }

  @Test
  void theHighestVersionDoesNotWrapAround() {
    rig.open().write(index("1", "{}", new Condition.External(Long.MAX_VALUE, false)));
    assertThat(rig.write(index("1", "{}"))).isInstanceOf(WriteResult.Refused.class);
  }

  @Test
  void theDocumentPastTheLimitIsRefusedUntilAMergeMakesRoom() {
    rig.maxDocs = 3;
    var results =
        rig.open().write(Stream.of("1", "2", "3", "4").map(id -> index(id, "{}")).toList());
    assertThat(((WriteResult.Refused) results.getLast()).cause())
        .hasMessageContaining("exceed [3]");
    assertThat(outcome(rig.write(delete("1")))).isEqualTo("DELETED v2");
    rig.crash(true);
    assertThat(rig.open().shard.stats().maxSeqNo()).isEqualTo(3);
    assertThat(rig.write(index("4", "{}"))).isInstanceOf(WriteResult.Refused.class);

    rig.finish(rig.shard.forceMerge(1));
    assertThat(outcome(rig.write(index("4", "{}")))).isEqualTo("CREATED v1");
    assertThat(rig.write(index("5", "{}"))).isInstanceOf(WriteResult.Refused.class);
  }

  @Test
  void aDocumentReplaysUnderTheMappingThatAcceptedIt() {
    rig.open().map("{'dynamic':false}");
    rig.write(index("1", "{'year':'unknown'}"));
    rig.shard.flush();
    rig.write(index("2", "{'year':'lost'}"));
    rig.map("{'dynamic':'strict','properties':{'year':{'type':'long'}}}");
    rig.write(index("3", "{'year':1851}"));
    rig.crash(true);

    assertThat(rig.open().searchableIds()).containsExactly("1", "2", "3");
    try (Snapshot snapshot = rig.shard.snapshot()) {
      assertThat(snapshot.segments().getLast().segment().numbers("year").docs()).containsExactly(1);
    }
  }

  @Test
  void aDocumentWhoseFieldsCannotBeCommittedFailsAlone() {
    var writes = List.of(index("1", "{}"), index("2", "{'a':1}"), index("3", "{}"));
    List<WriteResult> results =
        rig.open()
            .shard
            .write(
                writes,
                _ -> {
                  throw new IllegalArgumentException("too many fields");
                });
    assertThat(results)
        .map(WriteResult.Refused.class::isInstance)
        .containsExactly(false, true, false);
  }

  @Test
  void aHigherTermIsLoggedAndReplayed() {
    var batch = new WriteBatch(List.of(index("1", "{}")));
    rig.open().shard.prepare(batch);
    rig.shard.sequence(batch, 7);
    rig.shard.persist();
    rig.crash(true);
    assertThat(rig.open().shard.get("1").orElseThrow().version()).isEqualTo(new Version(1, 0, 7));
  }

  @Test
  void automaticIdsAscendAndCanBeFound() {
    var maker = new AutoIds(new Random(1));
    List<String> ids = Stream.generate(maker::next).limit(5_000).toList();
    assertThat(ids).isSorted().doesNotHaveDuplicates().allMatch(id -> id.matches("[\\w-]{20}"));
    rig.open().write(index(ids.getFirst(), "{}", Condition.NEW_ID));
    assertThat(outcome(rig.write(delete(ids.getFirst())))).isEqualTo("DELETED v2");
  }

  @Test
  void theNewFieldsOfABatchAreAskedForTogetherAndABadDocumentAddsNone() {
    var rig = new Rig().open();
    var asked = new ArrayList<Mapping>();
    var results =
        rig.shard.write(
            List.of(index("1", "{'a':1}"), index("2", "{'bad':1,'a':'x'}"), index("3", "{'b':1}")),
            fields -> {
              asked.add(fields);
              rig.commitFields(fields);
            });
    assertThat(asked).hasSize(1);
    assertThat(results.get(1)).isInstanceOf(WriteResult.Refused.class);
    assertThat(rig.schema.fields()).map(field -> field.path()).containsExactly("a", "b");
  }

  @Test
  void whenThoseAreRefusedOnlyTheDocumentAtFaultFails() {
    var rig = new Rig().open();
    var results =
        rig.shard.write(
            List.of(index("1", "{'a':1}"), index("2", "{'banned':1}"), index("3", "{'b':1}")),
            fields -> {
              if (fields.toString().contains("banned")) {
                throw new IllegalArgumentException("no");
              }
              rig.commitFields(fields);
            });
    assertThat(results).map(WriteResult.Done.class::isInstance).containsExactly(true, false, true);
  }

  @Test
  void smallUpdatesOfLargeDocumentsArePreparedAFewAtATimeAndKeepNoSource() {
    var rig = new Rig().open();
    var updates = new ArrayList<Write>();
    for (int id = 0; id < 20; id++) {
      rig.write(index("" + id, "{'n':0" + " ".repeat(200_000) + "}"));
      updates.add(
          new Write.Update(
              "" + id, null, Rig.bytes("{'n':1}"), null, true, false, 0, Condition.NONE));
    }
    var batch = new WriteBatch(updates);
    assertThat(rig.shard.prepare(batch)).isEmpty();
    assertThat(batch.takeRereadBytes()).isBetween(200_000L, 500_000L);

    assertThat(rig.shard.write(updates, rig::commitFields))
        .hasSize(20)
        .allSatisfy(result -> assertThat(((WriteResult.Done) result).source()).isNull());
    assertThat(rig.source("19")).isEqualTo("{'n':1}");
  }

  @Test
  void aDocumentTooLargeForTheHeapIsRefusedBeforeItIsLogged() {
    var rig = new Rig(0, 20 << 20).open();
    var refused = (WriteResult.Refused) rig.write(index("1", "{}" + " ".repeat(5 << 20)));
    assertThat(refused.cause()).hasMessageContaining("over the limit of [" + (5 << 20) + "]");
    assertThat(rig.shard.stats().maxSeqNo()).isEqualTo(-1);
  }
}
