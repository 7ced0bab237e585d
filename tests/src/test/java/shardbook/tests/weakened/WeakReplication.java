package shardbook.tests.weakened;

import static shardbook.tests.weakened.Weakening.weakening;

import java.util.List;

/// The rules of `book/reference/replication.md`, and those of the translog that they rest on, each
/// broken in turn.
final class WeakReplication {
  /// A master with no data, so that a fault hits one job at a time.
  private static final String APART =
      "founders m1; start m1,d2,d3,d4; await green; set index.write.wait_for_active_shards 1; ";

  private static final String ONE_COPY =
      APART + "set index.number_of_replicas 0; create; await green; ";
  private static final String TWO_COPIES = APART + "create; await green; ";
  private static final String THREE_COPIES =
      APART + "set index.number_of_replicas 2; create; await green; ";
  private static final String WRITES = "load 10; wait 100; load 0; wait 50; ";

  /// The old primary is left with operations that nobody else has.
  private static final String DIVERGENCE =
      THREE_COPIES
          + WRITES
          + "let old primary; isolate old; write old; write old; await Submit; wait 4000; write !old; wait 100; ";

  static final List<Weakening> ALL =
      List.of(
          weakening("R1 A shipment may leave a gap")
              .in(
                  "ReplicatedLog#accept",
                  "pending.termAt(shipment.previousSeqNo()) != shipment.previousTerm()",
                  "false")
              .under(TWO_COPIES + "lose Append all all; write primary; wait 20; heal; " + WRITES),
          weakening("R2 The primary does not wait for its replicas")
              .in("Primary#settle", "Math.min(persisted, followers.ceiling())", "persisted")
              .under(TWO_COPIES + "stall replica; " + WRITES),
          weakening("R2 The primary does not wait for its own disk")
              .in(
                  "Primary#settle",
                  "Math.min(persisted, followers.ceiling())",
                  "Math.min(post.log.lastSeqNo(), followers.ceiling())")
              .under(TWO_COPIES + "slow 25; load 10; wait 500"),
          weakening("R3 Asking the master is enough to drop a copy")
              .in(
                  "shard.Follower#review",
                  "drop.make(new Change.DropCopy(post.id, copy.allocationId(), link.term(), why));",
                  "drop.make(new Change.DropCopy(post.id, copy.allocationId(), link.term(), why)); lead = UNLIMITED;")
              .under(TWO_COPIES + "isolate primary; write primary; wait 9000"),
          weakening("R3 A replaced primary may have a copy dropped")
              .in("Reports#drop", "checkLeads(shard, request.shard(), request.primaryTerm());", "")
              .under(
                  TWO_COPIES
                      + "let old primary; isolate old; write old; wait 6000; write !old; wait 100; kill primary; heal; wait 2000"),
          weakening("R3 A replaced primary may vouch for a copy")
              .in("Reports#checkLeads", "term != shard.primaryTerm()", "false")
              .in("ShardRouting#ledBy", "inSync().stream()", "copies.stream()")
              .under(
                  TWO_COPIES
                      + """
                      let old primary; hold Submit old m1; replicas 2; await Refresh; wait 100
                      lose Append all target; isolate old; wait 4500; write !old; wait 100
                      let late target; heal; lose Append all late; wait 2000
                      """),
          weakening("R4 A stale copy is promoted")
              .in(
                  "Failover#heir",
                  "return null;",
                  "return shard.losses().stream().map(loss -> reopened(new ShardCopy(\"\", loss.node(), false, Stage.AWAY, null))).filter(copy -> copy != null).findFirst().orElse(null);")
              .under(
                  TWO_COPIES
                      + WRITES
                      + "let stale replica; kill stale; "
                      + WRITES
                      + "kill !m1; start stale; wait 1000"),
          weakening("R4 A new primary logs no no-op")
              .in("Primary#markTerm", "term > 1", "false")
              .under(THREE_COPIES + WRITES + "kill primary; wait 100; start all"),
          weakening("R4 A replica takes a lower term")
              .in("Replica#accept", "append.tie().term() < post.log.term()", "false")
              .under(
                  THREE_COPIES
                      + "hold Append primary all; write primary; wait 20; kill primary; await Append; await AppendReply; heal; wait 100"),
          weakening("R5 A restarted primary leads its term again")
              .in("ShardRouting#ledBy", "primaryTerm + 1", "Math.max(1, primaryTerm)")
              .in("Primary#claimTerm", "term <= post.log.term()", "false")
              .under(ONE_COPY + WRITES + "kill primary; start all"),
          weakening("R6 A replica never cuts its log")
              .in(
                  "ReplicatedLog#accept",
                  "pending.termAt(entry.seqNo()) == entry.term()",
                  "entry.seqNo() <= pending.lastSeqNo()")
              .under(DIVERGENCE),
          weakening("R6 A replica cuts its log back to the checkpoint")
              .in(
                  "ReplicatedLog#accept",
                  "pending.termAt(entry.seqNo()) == entry.term()",
                  "entry.seqNo() <= pending.settledSeqNo()")
              .under(THREE_COPIES + "noise 10; slow 10; load 10; wait 2000"),
          weakening("R7 A replica indexes what is not settled")
              .in("Replica#confirm", "post.log.settledSeqNo()", "post.log.lastSeqNo()")
              .under(THREE_COPIES + "stall replica; " + WRITES),
          weakening("R7 An answer does not wait for the operations that it saw")
              .in("Primary#isSafe", "batch.writes.awaitedSeqNo() <= indexing.indexed()", "true")
              .under(ONE_COPY + WRITES),
          weakening("R7 A replaced primary still answers with a conflict")
              .in("Primary#isSafe", "batch.round <= followers.confirmedRound()", "true")
              .under(
                  TWO_COPIES
                      + WRITES
                      + "let old primary; isolate old; wait 4500; "
                      + "write m1; ".repeat(10)
                      + "wait 100; write old; write old; wait 100"),
          weakening("R7 A replica answers a get of a pending id")
              .in("CopyStatus.Active#isPending", "!primary", "false")
              .under(THREE_COPIES + "slow 25; load 5; wait 1000"),
          weakening("R8 Files are installed whenever they are offered")
              .in("Replica#install", "if (mayInstall) {", "if (!installing) {")
              .in("Link#unpin", "pinned != null", "false")
              .under(
                  APART
                      + """
                      set index.translog.retention.size 0b; set index.number_of_replicas 0; create; await green
                      write primary; wait 50; flush; wait 50; replicas 1
                      await Probe; noise 30; await Install; noise 0   # the offer may come again, late
                      load 30; wait 2000
                      """),
          weakening("R8 Clean-up removes an in-sync copy")
              .in(
                  "Sweeper#isNeedless",
                  "routing.on(host.master().self()) == null && routing.isComplete(copies)",
                  "routing.on(host.master().self()) == null || !routing.on(host.master().self()).isRunning()")
              .under(ONE_COPY + WRITES + "fail-sync primary; " + WRITES),
          weakening("R9 The primary asks before it waits")
              .in("shard.Follower#ceiling", "lead", "(copy.isInSync() ? lead : UNLIMITED)")
              .under(
                  ONE_COPY
                      + "load 2; replicas 1; await Refresh; hold Commit all primary; lose Append all all; wait 100"),
          weakening("R10 The target of a move is in sync from the start")
              .in(
                  "allocation.Layout.Sheet#recover",
                  "Stage.RECOVERING",
                  "source == null ? Stage.RECOVERING : Stage.STARTED")
              .under(ONE_COPY + WRITES + "exclude primary; wait 100"),
          weakening("R11 Any write is sent again")
              .in("ShardWrites#recover", "NetworkException.notSent(error)", "mayPass(error)")
              .under(
                  TWO_COPIES
                      + "lose ForwardReply all all; "
                      + WRITES
                      + "kill primary; heal; wait 500"),
          weakening("R11 A forward that the network repeats is taken twice")
              .in("PrimaryWrites#takeOnce", "arrivals.isFirst(forward)", "true")
              .under(ONE_COPY + "noise 20; load 10; wait 1000"),
          weakening("R11 A resent automatic id is a new one")
              .in("ShardWrites#keepRepeatable", "new Condition.ResentId()", "Condition.NEW_ID")
              .under(
                  TWO_COPIES
                      + "lose ForwardReply all all; "
                      + WRITES
                      + "kill primary; heal; wait 500"),
          weakening("T1 A record's checksum is not checked")
              .in(
                  "translog.Frame#at",
                  "bytes.getInt(checked) == checksumOfCopy(bytes.slice(0, checked))",
                  "true")
              .under(
                  "set index.translog.durability async; "
                      + ONE_COPY
                      + "load 2; wait 400; load 0; unplug primary"),
          weakening("T1 A mark is written over the last")
              .in("translog.Mark#positionOf", "1L + slot", "1L")
              .under(ONE_COPY + (WRITES + "unplug primary; start all; await green; ").repeat(4)),
          weakening("T1 A replay brings back what was cut")
              .in("translog.Replay#findCuts", "seqNo <= previous", "false")
              .under(DIVERGENCE),
          weakening("T2 A write is acknowledged before the fsync")
              .in("Durability#beforeAcknowledging", "this == REQUEST", "false")
              .under(ONE_COPY + WRITES),
          weakening("T3 Damage is taken for a torn tail")
              .in("GenerationReader#next", "offset < promisedBytes", "false")
              .under(TWO_COPIES + WRITES + "wait 1500; damage primary; start all"),
          weakening("T3 A torn tail is taken for damage")
              .in("GenerationReader#next", "offset < promisedBytes", "offset < bytes().byteSize()")
              .under(ONE_COPY + "load 2; wait 50; unplug-in primary 1; wait 50; start all"),
          weakening("T4 A failed fsync is tried again")
              .in(
                  "GenerationWriter#sync",
                  "file.sync();",
                  "try { file.sync(); } catch (IOException e) { file.sync(); }")
              .under(ONE_COPY + "fail-sync primary; " + WRITES),
          weakening("T5 Records past the mark are left where they are")
              .in(
                  "Translog#open",
                  "Generation newest = survey.newest();",
                  """
                  var all = new ArrayList<>(survey.generations());
                  var last = all.removeLast();
                  long length = last.length() + survey.tail().intactBytes();
                  var newest = new Generation(last.file(), last.header(), length, survey.tail().lastSeqNo());
                  all.add(newest);
                  survey = new Survey(all, new Survey.Tail(0, newest.lastSeqNo(), 0));
                  """)
              .under(ONE_COPY + "fail-sync primary; " + WRITES + "wait 2000"),
          weakening("T6 A rename is not synced")
              .in("AtomicFile#write", "disk.syncDirectory(Disk.parentOf(file));", "{}")
              .under(ONE_COPY + WRITES + "flush; wait 50"),
          weakening("T6 A commit names segments that are not synced")
              .in("Flusher#makeDurable", "file.sync();", "{}")
              .under(ONE_COPY + WRITES + "flush; wait 50"),
          weakening("T6 The log is trimmed before the commit")
              .in(
                  "Flusher#flushAlone",
                  "indexer.writeOut();",
                  "indexer.writeOut(); retention.trim(translog.lastSeqNo());")
              .under(ONE_COPY + WRITES + "unplug-in primary 16; flush; wait 50"),
          weakening("T7 A copy joins the in-sync set unsynced")
              .in("Replica#store", "joining", "false")
              .under(
                  "set index.translog.durability async; "
                      + ONE_COPY
                      + WRITES
                      + "wait 6000; replicas 1; wait 200"),
          weakening("T7 A copy that indexed a lost operation is not rebuilt")
              .in("Link#located", "shared < position.settledSeqNo()", "false")
              .under(
                  "set index.translog.durability async; "
                      + TWO_COPIES
                      + WRITES
                      + "let lost primary; kill replica; unplug lost; start lost; wait 500; "
                      + WRITES));

  private WeakReplication() {}
}
