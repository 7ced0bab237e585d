package shardbook.query.match;

import org.roaringbitmap.RoaringBitmap;
import shardbook.query.plan.Bm25;
import shardbook.segment.Norms;
import shardbook.segment.Postings;

/// The documents in one postings list.
public final class TermMatcher extends Matcher {
  private final Postings postings;
  private final Norms norms;
  private final Bm25 bm25;
  private int nextRank;

  public TermMatcher(Postings postings, Norms norms, Bm25 bm25, Scratch scratch) {
    super(scratch);
    this.postings = postings;
    this.norms = norms;
    this.bm25 = bm25;
  }

  @Override
  public long cost() {
    return postings.size();
  }

  @Override
  public int next(int[] docs) {
    int n = postings.list(nextRank, docs);
    nextRank += n;
    return n;
  }

  @Override
  public int retain(int[] docs, int n) {
    return postings.retain(docs, n);
  }

  @Override
  int remove(int[] docs, int n) {
    return postings.remove(docs, n);
  }

  @Override
  void addTo(Union union) {
    union.add(postings);
  }

  @Override
  public void addScoresOfMatches(int[] docs, int n, double[] sums) {
    addScores(docs, n, sums);
  }

  @Override
  public void addScores(int[] docs, int n, double[] sums) {
    int[] ranks = scratch.borrowInts();
    int matches = postings.match(docs, n, ranks);
    if (matches == n) {
      postings.toFrequencies(ranks, n);
      addScores(docs, ranks, n, sums);
    } else if (matches > 0) {
      // Gathering the matches first leaves the scoring loop with no branch to guess.
      int[] places = scratch.borrowInts();
      for (int i = 0, found = 0; i < n; i++) {
        int rank = ranks[i];
        places[found] = i;
        ranks[found] = rank;
        found += ~rank >>> 31;
      }
      postings.toFrequencies(ranks, matches);
      int[] lengths = scratch.borrowInts();
      for (int i = 0; i < matches; i++) {
        lengths[i] = docs[places[i]];
      }
      norms.gather(lengths, matches, lengths);
      for (int i = 0; i < matches; i++) {
        sums[places[i]] += bm25.score(ranks[i], lengths[i]);
      }
      scratch.giveBack(lengths);
      scratch.giveBack(places);
    }
    scratch.giveBack(ranks);
  }

  /// Scores the batch that [#next] has just listed, whose ranks need no looking up.
  public void addScoresOfListed(int[] docs, int n, double[] sums) {
    int[] frequencies = scratch.borrowInts();
    postings.frequencies(nextRank - n, n, frequencies);
    addScores(docs, frequencies, n, sums);
    scratch.giveBack(frequencies);
  }

  private void addScores(int[] docs, int[] frequencies, int n, double[] sums) {
    int[] lengths = scratch.borrowInts();
    norms.gather(docs, n, lengths);
    for (int i = 0; i < n; i++) {
      sums[i] += bm25.score(frequencies[i], lengths[i]);
    }
    scratch.giveBack(lengths);
  }

  Postings postings() {
    return postings;
  }

  float score(int rank, int doc) {
    return bm25.score(postings.frequency(rank), norms.get(doc));
  }

  @Override
  public RoaringBitmap toBitmap() {
    return postings.toBitmap();
  }
}
