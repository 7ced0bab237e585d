package shardbook.query.rank;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.index.memory.WorkingMemory;
import shardbook.query.Hit;

/// The first `k` matches of one segment in the order of a sort, or of `k` groups the first of each.
///
/// Only rows from `start` up to `end` can get in: the first is the cursor, and the second the last
/// of the best `k` so far. Most documents lose on the first key, which is all that is read of them.
/// The others are put on a pile, and after every `k` of them it is sorted and cut back to `k`. That
/// costs what a heap would, and unlike a heap it lets a group's row be overwritten where it lies.
final class SegmentHits implements Podium {
  private final RowLayout layout;
  private final int k;
  private final @Nullable GroupTable groups;
  private final List<long[]> rows = new ArrayList<>();
  private final long[] start;
  private long[] end;
  private long[] spare;
  private long @Nullable [] rival;
  private int sinceLastCut;

  /// @param groups if not null, only the first hit of each group is kept
  SegmentHits(RowLayout layout, int k, @Nullable GroupColumn groups, long[] start, long[] end) {
    this.layout = layout;
    // When every group there is has a hit, the worst of those is a threshold too.
    this.k = groups == null ? k : (int) Math.min(k, groups.mostGroups());
    this.groups = groups == null ? null : new GroupTable(groups);
    this.start = start;
    this.end = end;
    this.spare = layout.newRow();
  }

  /// Offers a batch.
  ///
  /// @param firsts room for `n` keys
  void offer(int[] docs, double[] scores, int n, long[] firsts) {
    layout.firstKey().read(docs, scores, n, firsts);
    long flip = layout.firstFlip();
    long least = start[0];
    long most = end[0];
    // Newest first is the commonest sort and the worst case: every document beats all before it.
    // Taken from the better end, only the first few of a batch do.
    boolean backwards = (firsts[n - 1] ^ flip) < (firsts[0] ^ flip);
    for (int step = 0; step < n; step++) {
      int i = backwards ? n - 1 - step : step;
      long first = firsts[i] ^ flip;
      // One unsigned comparison asks both questions, and so is nearly always guessed right.
      if (Long.compareUnsigned(first - least, most - least) <= 0) {
        offer(first, docs[i], (float) scores[i]);
        most = end[0];
      }
    }
  }

  /// Whether a hit would get in. If so, its row is left in `spare`, and its group's in `rival`.
  private boolean wins(long first, int doc, float score) {
    rival = groups == null ? null : groups.rivalOf(doc, spare);
    if (rival != null && rival[0] < first) {
      return false;
    }
    layout.fill(spare, first, doc, score);
    return RowLayout.compare(spare, end) < 0
        && RowLayout.compare(spare, start) >= 0
        && (rival == null || RowLayout.compare(spare, rival) < 0);
  }

  private void offer(long first, int doc, float score) {
    if (!wins(first, doc, score)) {
      return;
    }
    if (rival != null) {
      System.arraycopy(spare, 0, rival, 0, spare.length);
    } else {
      rows.add(spare);
      if (groups != null) {
        groups.add(spare);
      }
      spare = layout.newRow();
    }
    if (++sinceLastCut >= k) {
      cut();
    }
  }

  /// Drops all but the best `k`, and moves the end up to the last of those.
  void cut() {
    if (sinceLastCut == 0 || rows.size() < k) {
      return;
    }
    sinceLastCut = 0;
    rows.sort(RowLayout::compare);
    rows.subList(k, rows.size()).clear();
    end = layout.successor(rows.getLast());
    if (groups != null) {
      groups.keepOnly(rows);
    }
  }

  /// Forgets the hits but not the end, so that every match can be offered again.
  void clear() {
    rows.clear();
    if (groups != null) {
      groups.keepOnly(rows);
    }
  }

  /// The hits in order. Nothing may be offered after this.
  List<Hit> finish(boolean scored) {
    rows.sort(RowLayout::compare);
    var hits = new ArrayList<Hit>();
    // A row holds a keyword as a number, and a hit holds the keyword itself.
    try (var memory = new WorkingMemory("the sort values of the hits")) {
      for (long[] row : rows.subList(0, Math.min(k, rows.size()))) {
        hits.add(layout.hit(row, scored, groups == null ? null : groups.valueOf(row)));
        memory.charge(2 * hits.getLast().bytes());
      }
    }
    return hits;
  }

  RowLayout layout() {
    return layout;
  }

  int size() {
    return k;
  }

  /// The least first key that can get in, as it stands in a row.
  long leastFirst() {
    return start[0];
  }

  long mostFirst() {
    return end[0];
  }

  /// Whether this document, if it has this first key, is sure to lie before the start.
  boolean startsAfter(long first, int doc) {
    return RowLayout.compare(layout.guess(first, doc, Long.MAX_VALUE), start) < 0;
  }

  /// Whether nothing can get in from this document on, if none has a first key less than this.
  boolean endsBefore(long first, int doc) {
    return RowLayout.compare(layout.guess(first, doc, Long.MIN_VALUE), end) >= 0;
  }

  // As a podium, for sorts whose first key is the score, descending.

  @Override
  public float threshold() {
    return isFull() ? scoreOf(end[0]) : 0;
  }

  @Override
  public boolean isFull() {
    return end[0] != Long.MAX_VALUE;
  }

  @Override
  public float ceiling() {
    return start[0] == Long.MIN_VALUE ? Float.POSITIVE_INFINITY : scoreOf(start[0]);
  }

  @Override
  public int capacity() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean admits(float score, int doc) {
    long first = firstOf(score);
    return first >= start[0] && wins(first, doc - layout.base(), score);
  }

  @Override
  public boolean isClosedTo(float most, int doc) {
    return endsBefore(firstOf(most), doc - layout.base());
  }

  @Override
  public void offer(float score, int doc) {
    offer(firstOf(score), doc - layout.base(), score);
  }

  private static float scoreOf(long first) {
    return Float.intBitsToFloat((int) ~first);
  }

  long firstOf(float score) {
    return layout.firstKey().of(0, score) ^ layout.firstFlip();
  }
}
