package shardbook.query.phase;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import shardbook.query.Deadline;
import shardbook.query.match.Matcher;
import shardbook.query.rank.Collector;
import shardbook.query.rank.Matches;
import shardbook.segment.LiveSegment;

/// The options that rule matches out for a reason that is not in the query.
///
/// Each makes a view of the segments in which those documents are deleted. Every evaluator, counter
/// and aggregation heeds deletions already, so none needs to know of these options. Scores do not
/// change, since queries are planned on the segments as they really are.
///
/// If the deadline stops `min_score` or `terminate_after` half way, the documents that it has not
/// reached are ruled out too. What is left is right, and can still be ranked.
final class Narrowing {
  private Narrowing() {}

  /// The segments with nothing in them but the matches.
  static List<LiveSegment> only(Matches matches) {
    var narrowed = new ArrayList<LiveSegment>();
    for (LiveSegment segment : matches.segments()) {
      Matcher matcher = matches.in(narrowed.size());
      RoaringBitmap kept = matcher == null ? new RoaringBitmap() : matcher.toBitmap();
      narrowed.add(without(segment, RoaringBitmap.flip(kept, 0L, segment.segment().docCount())));
    }
    return narrowed;
  }

  /// The segments without the matches that score less than `minScore`.
  static List<LiveSegment> scoringAtLeast(float minScore, Matches matches) {
    var low = new LowScores(minScore, matches);
    boolean whole = true;
    try {
      matches.sweep(low);
    } catch (Deadline.Expired _) {
      whole = false;
    }
    var narrowed = new ArrayList<LiveSegment>();
    for (LiveSegment segment : matches.segments()) {
      narrowed.add(without(segment, low.bySegment.get(narrowed.size())));
    }
    return whole ? narrowed : before(narrowed, low.segment, low.nextDoc);
  }

  /// Notes the matches that score too little, and how far it has come.
  private static final class LowScores implements Collector {
    private final float minScore;
    private final Matches matches;
    final List<RoaringBitmap> bySegment;
    int segment;
    int nextDoc;

    LowScores(float minScore, Matches matches) {
      this.minScore = minScore;
      this.matches = matches;
      this.bySegment = matches.segments().stream().map(_ -> new RoaringBitmap()).toList();
    }

    @Override
    public boolean needsScores() {
      return true;
    }

    @Override
    public void enter(int index, LiveSegment live, int base) {
      segment = index;
      nextDoc = 0;
    }

    @Override
    public void collect(int[] docs, int n, double[] scores) {
      int[] low = matches.scratch().borrowInts();
      int count = 0;
      for (int i = 0; i < n; i++) {
        low[count] = docs[i];
        count += (float) scores[i] < minScore ? 1 : 0;
      }
      bySegment.get(segment).addN(low, 0, count);
      matches.scratch().giveBack(low);
      nextDoc = docs[n - 1] + 1;
    }
  }

  /// The segments up to where the first `count` matches end, or null if there are no more matches.
  static @Nullable List<LiveSegment> upToMatch(int count, Matches matches) {
    List<LiveSegment> segments = matches.segments();
    int[] docs = new int[Matcher.BATCH];
    for (int i = 0; i < segments.size(); i++) {
      int nextDoc = 0;
      try {
        Matcher matcher = matches.in(i);
        for (int listed; matcher != null && (listed = matcher.next(docs)) > 0; ) {
          nextDoc = docs[listed - 1] + 1;
          int n = segments.get(i).deletions().removeFrom(docs, listed);
          if (n > count) {
            return before(segments, i, docs[count]);
          }
          count -= n;
          matches.scratch().deadline().check();
        }
      } catch (Deadline.Expired _) {
        return before(segments, i, nextDoc);
      }
    }
    return null;
  }

  /// Everything that was written before one document.
  private static List<LiveSegment> before(List<LiveSegment> segments, int segment, int doc) {
    var kept = new ArrayList<>(segments.subList(0, segment));
    LiveSegment last = segments.get(segment);
    kept.add(without(last, RoaringBitmap.bitmapOfRange(doc, last.segment().docCount())));
    return kept;
  }

  private static LiveSegment without(LiveSegment segment, RoaringBitmap docs) {
    return docs.isEmpty()
        ? segment
        : new LiveSegment(segment.segment(), segment.deletions().with(docs));
  }
}
