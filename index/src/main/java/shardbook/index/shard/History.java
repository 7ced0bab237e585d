package shardbook.index.shard;

import java.util.ArrayList;
import java.util.List;

/// Which primary wrote each operation of a log, from the first on. It takes one entry per term.
///
/// A term has one primary, which never gives out a number twice, and a copy takes an operation only
/// after the one before it. So two logs with the same term at some number are the same up to there,
/// and comparing histories is as good as comparing every operation.
///
/// @param reigns oldest first
public record History(List<Reign> reigns) {
  public static final History EMPTY = new History(List.of());

  /// The operations of one term: those after the reign before, up to `lastSeqNo`.
  public record Reign(long term, long lastSeqNo) {}

  public long lastSeqNo() {
    return reigns.isEmpty() ? -1 : reigns.getLast().lastSeqNo();
  }

  /// The term of an operation: 0 before the first, where all logs agree, and -1 after the last.
  public long termAt(long seqNo) {
    long term = -1;
    for (Reign reign : reigns.reversed()) {
      if (reign.lastSeqNo() < seqNo) {
        break;
      }
      term = reign.term();
    }
    return seqNo < 0 ? 0 : term;
  }

  /// The last operation that both logs hold, or -1.
  public long lastInCommon(History other) {
    for (Reign mine : reigns.reversed()) {
      for (Reign theirs : other.reigns) {
        if (mine.term() == theirs.term()) {
          return Math.min(mine.lastSeqNo(), theirs.lastSeqNo());
        }
      }
    }
    return -1;
  }

  /// This history, and then operations of one term up to `seqNo`.
  History then(long term, long seqNo) {
    var longer = new ArrayList<>(reigns);
    longer.removeIf(reign -> reign.term() == term);
    longer.add(new Reign(term, seqNo));
    return new History(List.copyOf(longer));
  }

  /// This history as it was when `seqNo` was its last operation.
  History upTo(long seqNo) {
    var earlier = new History(reigns.stream().filter(reign -> reign.lastSeqNo() < seqNo).toList());
    return seqNo < 0 ? EMPTY : earlier.then(termAt(seqNo), seqNo);
  }
}
