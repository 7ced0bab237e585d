package shardbook.query.plan;

import shardbook.query.QueryException;
import shardbook.segment.FieldStats;
import shardbook.segment.Frontier;
import shardbook.segment.Norms;

/// How well a document matches one term or phrase.
///
/// The score rises with the term's frequency in the document, ever more slowly, towards a ceiling:
/// the `weight`, which is higher for rarer terms. A long document needs more occurrences to get as
/// near. The arithmetic is arranged as Lucene's is, so that scores agree in every bit, and so that
/// rounding can never make a higher frequency or a shorter document score less.
public final class Bm25 {
  /// For a search that needs no scores, and so never gathers the statistics behind them.
  static final Bm25 UNSCORED = new Bm25(0, 0, FieldStats.EMPTY);

  private final float boost;
  private final float idf;
  private final FieldStats field;
  private final float weight;
  private final float[] lengthFactors;

  private Bm25(float boost, float idf, FieldStats field) {
    this.boost = boost;
    this.idf = idf;
    this.field = field;
    // Lucene has dropped the textbook's factor of k1 + 1, which changes no ranking. Elasticsearch
    // puts it back.
    this.weight = boost * (Norms.K1 + 1) * idf;
    this.lengthFactors = LengthFactors.around(field.averageLength()).byNorm();
  }

  static Bm25 of(float boost, float idf, FieldStats field) {
    var bm25 = new Bm25(boost, idf, field);
    if (!Float.isFinite(bm25.weight)) {
      throw new QueryException("the query's boosts are too large to score with");
    }
    return bm25;
  }

  /// The inverse document frequency of a term found in `docFreq` out of `docCount` documents.
  public static float idf(long docFreq, long docCount) {
    return (float) Math.log(1 + (docCount - docFreq + 0.5) / (docFreq + 0.5));
  }

  public float idf() {
    return idf;
  }

  /// The score of a document whose length [Norms] encodes as `norm`.
  public float score(float frequency, int norm) {
    return score(frequency * lengthFactors[norm]);
  }

  /// The score for a frequency that has been adjusted for length already: an impact.
  public float score(float impact) {
    return weight - weight / (1f + impact);
  }

  /// The best score of the postings that have this frontier.
  public float best(Frontier frontier) {
    return score(frontier.highestImpact(lengthFactors));
  }

  /// What no score exceeds.
  public float weight() {
    return weight;
  }

  /// The average length of the field, over the live documents that have it.
  public float averageLength() {
    return field.averageLength();
  }

  /// The product of the query's boosts on the way to this term or phrase.
  public float boost() {
    return boost;
  }

  /// How many live documents have the field.
  public long docCount() {
    return field.docCount();
  }

  /// What one occurrence is worth, for each of the 256 lengths that a norm can stand for.
  ///
  /// A table takes longer to fill than many queries take to run, and a field's average length
  /// changes only at a refresh, so recent tables are kept. Threads share them without a lock: each
  /// is immutable, and the worst a race can do is build one twice.
  private record LengthFactors(float averageLength, float[] byNorm) {
    private static final LengthFactors[] RECENT = new LengthFactors[509];

    static LengthFactors around(float averageLength) {
      int slot = Math.floorMod(Float.floatToIntBits(averageLength), RECENT.length);
      LengthFactors factors = RECENT[slot];
      if (factors == null || factors.averageLength != averageLength) {
        factors = new LengthFactors(averageLength, Norms.inverses(averageLength));
        RECENT[slot] = factors;
      }
      return factors;
    }
  }
}
