package shardbook.query.match;

import java.util.List;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import shardbook.segment.Bits;
import shardbook.segment.Deletions;
import shardbook.segment.Postings;

/// The documents whose bits are set, in an array with a bit for each document of the segment.
final class BitsMatcher extends SetMatcher {
  private static final int BLOCK_WORDS = Postings.BLOCK_DOCS / Long.SIZE;

  private final long[] words;
  private final List<Postings> lists;
  private final long cost;
  private int nextWord;

  /// How many words have been given the bits of the lists.
  private int filled;

  /// @param lists their documents match too. Their bits are set only as far as they are needed.
  BitsMatcher(long[] words, List<Postings> lists, long cost, float score, Scratch scratch) {
    super(score, scratch);
    this.words = words;
    this.lists = lists;
    this.filled = lists.isEmpty() ? words.length : 0;
    this.cost = cost;
  }

  @Override
  public long cost() {
    return cost;
  }

  @Override
  public int next(int[] docs) {
    int n = 0;
    while (n == 0 && nextWord < words.length) {
      fillThrough(nextWord);
      n = listFilled(docs);
    }
    return n;
  }

  private void fillThrough(int word) {
    while (filled <= word) {
      int length = Math.min(BLOCK_WORDS, words.length - filled);
      long[] block = scratch.borrowBlock();
      System.arraycopy(words, filled, block, 0, length);
      for (Postings list : lists) {
        scratch.deadline().check();
        list.addTo(filled * Long.SIZE, block);
      }
      System.arraycopy(block, 0, words, filled, length);
      scratch.giveBack(block);
      filled += length;
    }
  }

  private int listFilled(int[] docs) {
    int n = 0;
    int at = nextWord;
    boolean mostlyEmpty = cost < words.length / 3;
    for (; at < filled && n + Long.SIZE <= docs.length; at++) {
      long word = words[at];
      if (!mostlyEmpty || word != 0) {
        n = Bits.list(word, at << 6, docs, n);
      }
    }
    nextWord = at;
    return n;
  }

  @Override
  public int countRest(Deletions deletions, long limit) {
    int matches = 0;
    for (; nextWord < words.length && matches <= limit; nextWord++) {
      fillThrough(nextWord);
      matches += Long.bitCount(words[nextWord] & ~deletions.word(nextWord));
    }
    return matches;
  }

  @Override
  public int retain(int[] docs, int n) {
    fillThrough(n == 0 ? -1 : docs[n - 1] >>> 6);
    int kept = 0;
    for (int i = 0; i < n; i++) {
      int doc = docs[i];
      docs[kept] = doc;
      kept += (int) (words[doc >>> 6] >>> doc) & 1;
    }
    return kept;
  }

  @Override
  public RoaringBitmap toBitmap() {
    fillThrough(words.length - 1);
    return BitSetUtil.bitmapOf(words);
  }
}
