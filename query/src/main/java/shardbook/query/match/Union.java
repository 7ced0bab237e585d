package shardbook.query.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;
import shardbook.segment.Postings;

/// Gathers documents of one segment in any order, to be listed in ascending order.
///
/// While they are few it keeps their ids, to sort at the end. Once that would cost more than
/// clearing and reading one bit for every document of the segment, it changes to those bits. Adding
/// to a RoaringBitmap out of order is some twenty times slower than either.
///
/// Long lists are only noted. [BitsMatcher] reads them a block at a time as it gets there, so a
/// search that has hits enough never reads their ends.
final class Union {
  private static final int DOCS_PER_SORTED_ID = 1024;

  /// Each noted list is an object on the heap, and a pattern may match a million terms.
  private static final int MOST_NOTED = 1024;

  private final int docCount;
  private final Scratch scratch;
  private final List<Postings> noted = new ArrayList<>(0);
  private int[] ids = {};
  private long[] words = {};
  private long added;

  Union(int docCount, Scratch scratch) {
    this.docCount = docCount;
    this.scratch = scratch;
  }

  private boolean keepsIdsWith(int more) {
    return words.length == 0 && added + more <= docCount / DOCS_PER_SORTED_ID;
  }

  void add(int[] docs, int n) {
    if (keepsIdsWith(n)) {
      if (added + n > ids.length) {
        ids = Arrays.copyOf(ids, 2 * (int) (added + n));
      }
      System.arraycopy(docs, 0, ids, (int) added, n);
    } else {
      useBits();
      setBits(words, docs, n);
    }
    added += n;
  }

  void add(Postings postings) {
    if (postings.isLong() && !keepsIdsWith(postings.size()) && noted.size() < MOST_NOTED) {
      useBits();
      noted.add(postings);
      added += postings.size();
      return;
    }
    int[] docs = scratch.borrowInts();
    for (int rank = 0; rank < postings.size(); rank += docs.length) {
      scratch.deadline().check();
      add(docs, postings.list(rank, docs));
    }
    scratch.giveBack(docs);
  }

  private void useBits() {
    if (words.length == 0) {
      words = new long[Math.ceilDiv(docCount, Long.SIZE)];
      setBits(words, ids, (int) added);
    }
  }

  private static void setBits(long[] words, int[] docs, int n) {
    for (int i = 0; i < n; i++) {
      words[docs[i] >>> 6] |= 1L << docs[i];
    }
  }

  boolean isEmpty() {
    return added == 0;
  }

  /// The documents gathered, each with this score. Nothing may be added afterwards.
  Matcher finish(float score) {
    if (words.length > 0) {
      return new BitsMatcher(words, noted, Math.min(added, docCount), score, scratch);
    }
    Arrays.sort(ids, 0, (int) added);
    var bitmap = new RoaringBitmap();
    bitmap.addN(ids, 0, (int) added);
    return new BitmapMatcher(bitmap, score, scratch);
  }
}
