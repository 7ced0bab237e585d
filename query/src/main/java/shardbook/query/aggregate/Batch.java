package shardbook.query.aggregate;

import java.util.Arrays;

/// Pairs of a document and a bucket that it is in, as two arrays. Whoever is handed one may read it
/// until they return, and must not change it.
///
/// Invariant: the documents ascend, and at most `Matcher.BATCH` of them are distinct. One that is
/// in several buckets is there once for each.
final class Batch {
  private static final int[] NONE = {};

  int[] docs = NONE;
  int[] buckets = NONE;
  int size;

  /// Every bucket's number is below this.
  int bound = 1;

  /// Whether a document may be there more than once.
  boolean repeats;

  /// What a pair counts for. It is -1 for deleted documents that [Aggregator#collectAll] took in.
  int weight = 1;

  /// Empties it, to be filled with some of the pairs of another.
  void clearFor(Batch source) {
    size = 0;
    bound = source.bound;
    repeats = source.repeats;
    weight = source.weight;
    reserve(source.size);
  }

  /// Makes room for so many pairs in all.
  void reserve(int pairs) {
    if (pairs > docs.length) {
      docs = Arrays.copyOf(docs, Math.max(pairs, 2 * docs.length));
      buckets = Arrays.copyOf(buckets, docs.length);
    }
  }

  void add(int doc, int bucket) {
    docs[size] = doc;
    buckets[size++] = bucket;
  }
}
