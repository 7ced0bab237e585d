package shardbook.query.rank;

/// Keeps the best of the hits that it is offered, in whatever order they come, and knows what a hit
/// must score to have a chance. That is all the pruned evaluator needs to know of it.
public sealed interface Podium permits TopHits, SegmentHits {
  /// No hit that scores less can get in, and one that scores this only if it wins the tie.
  float threshold();

  /// Whether a hit can get in only by pushing another out.
  boolean isFull();

  /// How many of the best-scoring matches are sure to fill it, if any number is.
  int capacity();

  /// No hit that scores more can get in, because it lies before a cursor.
  default float ceiling() {
    return Float.POSITIVE_INFINITY;
  }

  /// Whether [#offer] would keep this hit.
  boolean admits(float score, int doc);

  /// Whether no document from this one on can get in, if none scores more than `most`.
  boolean isClosedTo(float most, int doc);

  /// Offers the document with this number in the shard, at most once.
  void offer(float score, int doc);
}
