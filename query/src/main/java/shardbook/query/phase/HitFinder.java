package shardbook.query.phase;

import java.util.List;
import shardbook.query.Evaluator;
import shardbook.query.SearchRequest;
import shardbook.query.match.Matcher;
import shardbook.query.match.Scratch;
import shardbook.query.prune.Counter;
import shardbook.query.prune.PrunedEvaluator;
import shardbook.query.rank.Collector;
import shardbook.query.rank.Matches;
import shardbook.query.rank.PlainEvaluator;
import shardbook.query.rank.Podium;
import shardbook.query.rank.SortedHits;
import shardbook.query.rank.TopHits;
import shardbook.segment.LiveSegment;

/// Ranks and counts the matches of a shard, choosing for each segment the quickest way to do so.
///
/// Counting is kept apart from ranking, because each has shortcuts that the other would spoil.
final class HitFinder {
  private final Matches matches;
  private final List<LiveSegment> segments;
  private final SearchRequest request;
  private final Scratch scratch;
  private long counted;
  private float maxScore = Float.NaN;

  HitFinder(Matches matches, SearchRequest request) {
    this.matches = matches;
    this.segments = matches.segments();
    this.request = request;
    this.scratch = matches.scratch();
  }

  /// How many matches were counted. It is all of them, or more than the request wants to know of.
  long counted() {
    return counted;
  }

  /// The best score of any match, if the request has a sort and tracks scores.
  float maxScore() {
    return maxScore;
  }

  void count() {
    for (int i = 0; i < segments.size(); i++) {
      count(i);
    }
  }

  /// The usual search: the best scores, from the first on.
  void rank(TopHits top) {
    for (int i = 0, base = 0; i < segments.size(); base += docCount(i++)) {
      Matcher matcher = matches.in(i);
      if (matcher != null && request.evaluator() == Evaluator.PLAIN) {
        counted += PlainEvaluator.rank(matcher, segments.get(i).deletions(), base, top, scratch);
      } else if (matcher != null) {
        counted += pruned(matcher, i, base, top).run(stillToCount());
      }
    }
  }

  /// Any other search.
  ///
  /// @param byScore whether the first key is the score, best first
  void rank(SortedHits hits, boolean byScore) {
    if (request.evaluator() == Evaluator.PLAIN
        || (request.trackScores() && !request.sort().isEmpty())) {
      matches.sweep(new Counting(hits));
      return;
    }
    for (int i = 0, base = 0; i < segments.size(); base += docCount(i++)) {
      Matcher matcher = matches.in(i);
      if (matcher == null) {
        continue;
      }
      hits.enter(i, segments.get(i), base);
      if (byScore && !PrunedEvaluator.scoresAllAlike(matches.plan(), i, scratch)) {
        counted += pruned(matcher, i, base, hits.podium()).run(stillToCount());
        continue;
      }
      long known = countQuickly(i);
      if (known == Counter.NO_SHORTCUT && matcher.cost() <= 2 * stillToCount()) {
        // Counting would list most of the matches, so they may as well be ranked on the way.
        matches.sweep(matcher, segments.get(i), new Counting(hits));
      } else {
        counted += known == Counter.NO_SHORTCUT ? countOneByOne(i) : known;
        hits.seek(matcher, segments.get(i), byScore ? anyScore(i) : Float.NaN, scratch);
      }
    }
  }

  private PrunedEvaluator pruned(Matcher matcher, int index, int base, Podium podium) {
    return new PrunedEvaluator(
        matches.plan(), matcher, index, segments.get(index), base, podium, scratch);
  }

  /// The score of a segment's first match.
  private float anyScore(int index) {
    Matcher matcher = matches.in(index);
    int[] docs = scratch.borrowInts();
    double[] scores = scratch.borrowSums(1);
    if (matcher != null && matcher.next(docs) > 0) {
      matcher.addScoresOfMatches(docs, 1, scores);
    }
    float score = (float) scores[0];
    scratch.giveBack(scores);
    scratch.giveBack(docs);
    return score;
  }

  private void count(int index) {
    long known = countQuickly(index);
    counted += known == Counter.NO_SHORTCUT ? countOneByOne(index) : known;
  }

  private long countQuickly(int index) {
    if (stillToCount() < 0) {
      return 0;
    }
    return request.evaluator() == Evaluator.PLAIN
        ? Counter.NO_SHORTCUT
        : new Counter(index, segments.get(index), scratch).count(matches.plan(), stillToCount());
  }

  private long countOneByOne(int index) {
    Matcher matcher = matches.in(index);
    return matcher == null ? 0 : matcher.countRest(segments.get(index).deletions(), stillToCount());
  }

  private long stillToCount() {
    return request.countTo() - counted;
  }

  private int docCount(int index) {
    return segments.get(index).segment().docCount();
  }

  /// Counts what it passes on, and notes the best score.
  private final class Counting implements Collector {
    private final Collector hits;

    Counting(Collector hits) {
      this.hits = hits;
    }

    @Override
    public boolean needsScores() {
      return hits.needsScores();
    }

    @Override
    public void enter(int index, LiveSegment segment, int base) {
      hits.enter(index, segment, base);
    }

    @Override
    public void collect(int[] docs, int n, double[] scores) {
      counted += n;
      for (int i = 0; i < n && request.trackScores(); i++) {
        maxScore = maxScore >= scores[i] ? maxScore : (float) scores[i];
      }
      hits.collect(docs, n, scores);
    }
  }
}
