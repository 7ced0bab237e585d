package shardbook.query.prune;

import java.util.ArrayList;
import java.util.List;
import shardbook.query.match.Matcher;
import shardbook.query.match.Scratch;
import shardbook.query.rank.Podium;
import shardbook.segment.Deletions;

/// Enters one segment's documents for the top hits, each at most once, and knows what they must
/// score to have a chance.
final class Contest {
  private final Podium top;
  private final Deletions deletions;
  private final int base;
  private final Scratch scratch;
  private float seed;

  // A document can be met through several lists. Those that ever got into the top are remembered
  // here, in an open hash table of ids plus one; the others would only lose again.
  private int[] entered = new int[64];
  private int enteredCount;

  // A document that comes back lacks the scores of the lists that have been read whole. Under a
  // ceiling, that could let in one that was too good, so the documents of those lists are refused.
  private final List<Matcher> retired = new ArrayList<>(0);

  /// @param base the number, in the shard, of the segment's first document
  Contest(Podium top, Deletions deletions, int base, Scratch scratch) {
    this.top = top;
    this.deletions = deletions;
    this.base = base;
    this.scratch = scratch;
  }

  /// Starts the threshold at a score that enough documents are known to reach.
  void seed(float score) {
    seed = Math.max(seed, score);
  }

  /// Notes that every document of a list has been met.
  void retire(Matcher list) {
    if (Float.isFinite(top.ceiling())) {
      retired.add(list);
    }
  }

  /// Drops the documents whose score so far already puts them before a cursor.
  int keepUnderCeiling(int[] docs, double[] sums, int n) {
    double most = top.ceiling() * (1.0 + BoundedTerm.MARGIN);
    if (!Double.isFinite(most)) {
      return n;
    }
    int kept = 0;
    for (int i = 0; i < n; i++) {
      double sum = sums[i];
      docs[kept] = docs[i];
      sums[kept] = sum;
      kept += Sieve.oneIfAtLeast(sum, most);
    }
    return kept;
  }

  /// A sum below this cannot get in. It is a shade under the threshold, to allow for rounding.
  double floor() {
    return Math.max(seed, top.threshold()) * (1.0 - BoundedTerm.MARGIN);
  }

  /// Whether documents from `doc` on, with exact scores of at most `most`, can no longer get in.
  /// Unlike [#floor], this knows that a later document loses a tie.
  boolean isClosedTo(double most, int doc) {
    return (float) most < seed || top.isClosedTo((float) most, base + doc);
  }

  void offer(int[] docs, double[] scores, int n) {
    scratch.countScored(n);
    float least = Math.max(seed, top.threshold());
    for (int i = 0; i < n; i++) {
      float score = (float) scores[i];
      if (score >= least && top.admits(score, base + docs[i]) && isLiveAndNew(docs[i])) {
        top.offer(score, base + docs[i]);
        least = Math.max(seed, top.threshold());
      }
    }
  }

  private boolean isLiveAndNew(int doc) {
    if (deletions.contains(doc) || isRetired(doc) || !insert(entered, doc + 1)) {
      return false;
    }
    if (++enteredCount > entered.length / 2) {
      int[] larger = new int[4 * entered.length];
      for (int key : entered) {
        if (key != 0) {
          insert(larger, key);
        }
      }
      entered = larger;
    }
    return true;
  }

  private boolean isRetired(int doc) {
    for (int i = 0; i < retired.size(); i++) {
      if (retired.get(i).retain(new int[] {doc}, 1) > 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean insert(int[] table, int key) {
    int mask = table.length - 1;
    int slot = (key * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    for (; table[slot] != 0; slot = (slot + 1) & mask) {
      if (table[slot] == key) {
        return false;
      }
    }
    table[slot] = key;
    return true;
  }
}
