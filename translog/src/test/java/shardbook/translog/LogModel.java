package shardbook.translog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;
import shardbook.translog.Logs.Entry;

/// A log as a list in memory, stepped side by side with a real one.
final class LogModel {
  sealed interface Step {
    /// Appends one entry of each size, having first gone `back` that many places.
    record Append(int back, List<Integer> sizes) implements Step {}

    record Sync() implements Step {}

    record SyncMark() implements Step {}

    record Roll(int termRise) implements Step {}

    /// Commits all but the last few synced entries, and trims.
    record Commit(int leave) implements Step {}
  }

  static Arbitrary<List<Step>> steps() {
    Arbitrary<Integer> few = Arbitraries.integers().between(0, 3);
    Arbitrary<Step> append =
        Combinators.combine(
                Arbitraries.of(0, 0, 0, 0, 1, 2, 5),
                Arbitraries.of(0, 7, 900, 5000).list().ofMinSize(1).ofMaxSize(4))
            .as(Step.Append::new);
    return Arbitraries.<Step>frequencyOf(
            Tuple.of(8, append),
            Tuple.of(3, Arbitraries.<Step>just(new Step.Sync())),
            Tuple.of(1, Arbitraries.<Step>just(new Step.SyncMark())),
            Tuple.of(2, few.<Step>map(Step.Roll::new)),
            Tuple.of(2, few.<Step>map(Step.Commit::new)))
        .list()
        .ofMaxSize(15);
  }

  /// Every list that a crash may leave: the last one synced, and each since.
  private final List<List<Entry>> allowed = new ArrayList<>(List.of(List.of()));

  private int written;
  long committedSeqNo = -1;
  long term = 1;

  List<Entry> entries() {
    return allowed.getLast();
  }

  void run(Step step, Translog log) throws IOException {
    switch (step) {
      case Step.Append(int back, var sizes) -> Logs.append(log, append(back, sizes));
      case Step.Sync _ -> {
        log.sync();
        settle(entries());
      }
      case Step.SyncMark _ -> log.syncMark();
      case Step.Roll(int rise) -> {
        log.roll(term + rise);
        term += rise;
        settle(entries());
      }
      case Step.Commit(int leave) -> {
        log.sync();
        settle(entries());
        committedSeqNo = Math.max(committedSeqNo, entries().size() - 1L - leave);
        log.trim(committedSeqNo, 0);
      }
    }
    // The log may have synced more than we know of, but what it calls synced must be settled.
    assertThat(log.syncedSeqNo()).isBetween(settledSeqNo(), log.lastSeqNo());
    while (!allowed.stream().allMatch(list -> sameUpTo(log.syncedSeqNo(), list))) {
      allowed.removeFirst();
    }
  }

  private List<Entry> append(int back, List<Integer> sizes) {
    var batch = new ArrayList<Entry>();
    int seqNo = (int) Math.max(committedSeqNo + 1, entries().size() - back);
    for (int size : sizes) {
      String text = size == 0 ? "" : written + "x".repeat(size);
      var entry = new Entry((byte) written++, seqNo, term, committedSeqNo, text);
      var next = new ArrayList<>(entries().subList(0, seqNo++));
      next.add(entry);
      allowed.add(next);
      batch.add(entry);
    }
    return batch;
  }

  private long settledSeqNo() {
    long seqNo = -1;
    for (long next = 0; isSettled(next); next++) {
      seqNo = next;
    }
    return seqNo;
  }

  private boolean isSettled(long seqNo) {
    return seqNo < entries().size() && allowed.stream().allMatch(list -> sameUpTo(seqNo, list));
  }

  private boolean sameUpTo(long seqNo, List<Entry> list) {
    int size = (int) seqNo + 1;
    return list.size() >= size && list.subList(0, size).equals(entries().subList(0, size));
  }

  /// Checks that a reopened log is one of those allowed, which from now on it must remain.
  void checkReopened(Translog log) throws IOException {
    List<Entry> replayed = Logs.replay(log, committedSeqNo);
    var matches = allowed.stream().filter(list -> after(committedSeqNo, list).equals(replayed));
    settle(matches.findFirst().orElseThrow(() -> new AssertionError("replayed " + replayed)));
    assertThat(log.lastSeqNo()).isEqualTo(entries().size() - 1).isEqualTo(log.syncedSeqNo());
    assertThat(log.term()).isGreaterThanOrEqualTo(term);
    term = log.term();
  }

  /// Rules out any loss, as when the process dies between calls and the cache survives.
  void expectNoLoss() {
    settle(entries());
  }

  static List<Entry> after(long seqNo, List<Entry> entries) {
    return entries.stream().filter(entry -> entry.seqNo() > seqNo).toList();
  }

  private void settle(List<Entry> entries) {
    allowed.clear();
    allowed.add(entries);
  }
}
