package shardbook.query.prune;

import java.util.ArrayList;
import java.util.List;
import shardbook.query.match.Scratch;
import shardbook.query.match.TermMatcher;
import shardbook.query.plan.Bm25;
import shardbook.segment.Impacts;
import shardbook.segment.InvertedField;
import shardbook.segment.Postings;

/// One scoring term in one segment, read from its best postings down.
///
/// It starts at its smallest tier and works out to its whole list. After each, the postings not yet
/// read are known to be worse, and its [#bound] falls; after the whole list it is zero.
final class BoundedTerm {
  /// Wider than any error of rounding, and too narrow to cost any pruning.
  static final float MARGIN = 1e-5f;

  /// A list to lead with, and the term's bound once it has been read.
  record Step(TermMatcher list, float boundAfter) {}

  private final TermMatcher whole;
  private final Bm25 bm25;
  private final Impacts impacts;
  private final float lengthRatio;
  private final List<Step> steps = new ArrayList<>(3);
  private float bound;

  BoundedTerm(Postings postings, InvertedField field, Bm25 bm25, Scratch scratch) {
    this.whole = new TermMatcher(postings, field.norms(), bm25, scratch);
    this.bm25 = bm25;
    this.impacts = postings.impacts();
    // Seeds were stored under the segment's average length, and the shard's may be another.
    this.lengthRatio = bm25.averageLength() / field.stats().averageLength();
    this.bound = field.hasPositions() ? bm25.best(impacts.best()) : bm25.score(1, 1);
    steps.add(new Step(whole, 0));
    for (Impacts outer = impacts; outer.tier() != null; outer = outer.tier().impacts()) {
      var tier = new TermMatcher(outer.tier(), field.norms(), bm25, scratch);
      steps.add(new Step(tier, bm25.best(outer.rest())));
    }
  }

  /// A score that this term alone gives to at least `count` documents, deleted or not.
  float reachedBy(int count) {
    return bm25.score(impacts.reachedBy(count) * Math.min(1, lengthRatio) * (1 - MARGIN));
  }

  TermMatcher whole() {
    return whole;
  }

  /// The most it adds to the score of a document that it has not led to yet.
  float bound() {
    return bound;
  }

  boolean isExhausted() {
    return steps.isEmpty();
  }

  boolean hasTierLeft() {
    return steps.size() > 1;
  }

  TermMatcher nextList() {
    return steps.getLast().list();
  }

  /// How much reading [#nextList] would lower the bound, for each posting read.
  double gainPerPosting() {
    return (bound - steps.getLast().boundAfter()) / (double) nextList().cost();
  }

  /// Notes that [#nextList] has been read.
  void advance() {
    bound = steps.removeLast().boundAfter();
  }
}
