package shardbook.segment;

/// The ids of a [MappedBitmap] that share their upper 16 bits, read in place.
///
/// Roaring keeps the lower 16 bits as a sorted array while there are at most 4,096 of them, and as
/// 65,536 bits after that: whichever is smaller. Beside either we keep a *rank table*, which cuts
/// the container into equal windows and says how many ids come before each. It finds the part of an
/// array to search, and spares a bitmap from counting all its bits from the start.
sealed interface Container extends BatchLookup.Ids {
  int IDS = 1 << 16;
  int LOW_BITS = IDS - 1;
  int WORDS = IDS / Long.SIZE;
  int LARGEST_ARRAY = 4096;

  /// The rank of `doc` in the whole list, or -1. The doc must have this container's upper bits.
  int rank(int doc);

  /// Fills `docs[from..to)` with this container's ids, leaving out the first `skipped`.
  void list(int skipped, int[] docs, int from, int to);

  /// Sets this container's bits among 1,024 words.
  void addTo(long[] words);

  /// Where the ids that share a container with `docs[from]` end.
  static int endOfRun(int[] docs, int from, int count) {
    int last = docs[from] | LOW_BITS;
    return docs[count - 1] <= last ? count : Search.lastWhere(count, i -> docs[i] <= last) + 1;
  }

  /// The rank of `doc`, or -1, given the word that has its bit and the rank of that word's first.
  static int rankInWord(int firstRank, long word, int doc) {
    int rank = firstRank + Long.bitCount(word & ((1L << doc) - 1));
    return rank | (((int) (word >>> doc) & 1) - 1);
  }

  /// Sorted 16-bit numbers. A window of the rank table is `1 << shift` ids wide.
  record Array(Bytes bytes, long address, long table, int shift, int firstId, int base, int size)
      implements Container {
    private static final long LANES = 0x0001_0001_0001_0001L;
    private static final int PROBED = 16;

    int low(int place) {
      return bytes.getChar(address + 2L * place);
    }

    @Override
    public int rank(int doc) {
      int low = doc & LOW_BITS;
      int bounds = bytes.getInt(table + 2L * (low >>> shift));
      int from = bounds & LOW_BITS;
      int to = bounds >>> 16;
      while (to - from > PROBED) {
        int middle = (from + to) >>> 1;
        if (low(middle) <= low) {
          from = middle;
        } else {
          to = middle;
        }
      }
      int index = from + probe(address + 2L * from, low * LANES);
      return index < to ? base + index : -1;
    }

    /// Which of 16 numbers is the first to equal the target; 16 if none is.
    ///
    /// A binary search would guess wrong at half of its branches. This compares four numbers in
    /// each `long` and has no branch at all.
    private int probe(long at, long target) {
      int first = equalLane(bytes.getLong(at) ^ target);
      int second = equalLane(bytes.getLong(at + 8) ^ target);
      int third = equalLane(bytes.getLong(at + 16) ^ target);
      int fourth = equalLane(bytes.getLong(at + 24) ^ target);
      // A word without the target says 4, and only then does the next word count.
      return first + (first >> 2) * (second + (second >> 2) * (third + (third >> 2) * fourth));
    }

    /// Subtracting one from a lane of zeros is the only way to newly set its top bit.
    private static int equalLane(long difference) {
      return Long.numberOfTrailingZeros((difference - LANES) & ~difference & (LANES << 15)) >>> 4;
    }

    @Override
    public int match(int[] docs, int from, int to, int[] ranks) {
      int found = 0;
      for (int i = from; i < to; i++) {
        ranks[i] = rank(docs[i]);
        found += ~ranks[i] >>> 31;
      }
      return found;
    }

    @Override
    public int keep(int[] docs, int from, int to, int kept, int flip) {
      for (int i = from; i < to; i++) {
        int doc = docs[i];
        docs[kept] = doc;
        kept += (~rank(doc) >>> 31) ^ flip;
      }
      return kept;
    }

    @Override
    public void list(int skipped, int[] docs, int from, int to) {
      long start = address + 2L * (skipped - from);
      for (int i = from; i < to; i++) {
        docs[i] = firstId | bytes.getChar(start + 2L * i);
      }
    }

    @Override
    public void addTo(long[] words) {
      for (int i = 0; i < size; i++) {
        int low = low(i);
        words[low >>> 6] |= 1L << low;
      }
    }
  }

  /// One bit for each id. A window of the rank table is two words.
  record Bitmap(Bytes bytes, long address, long table, int firstId, int base) implements Container {
    static final int SHIFT = 7;

    @Override
    public int rank(int doc) {
      int index = (doc & LOW_BITS) >>> 6;
      return rankInWord(base + countBefore(index), word(index), doc);
    }

    private long word(int index) {
      return bytes.getLong(address + 8L * index);
    }

    /// How many ids lie in earlier words: the table's count, and for an odd word its even
    /// neighbour.
    private int countBefore(int index) {
      return bytes.getChar(table + (index & ~1)) + Long.bitCount(word(index & ~1) & -(index & 1));
    }

    @Override
    public int match(int[] docs, int from, int to, int[] ranks) {
      int found = 0;
      for (int i = from; i < to; i++) {
        ranks[i] = rank(docs[i]);
        found += ~ranks[i] >>> 31;
      }
      return found;
    }

    @Override
    public int keep(int[] docs, int from, int to, int kept, int flip) {
      for (int i = from; i < to; i++) {
        int doc = docs[i];
        docs[kept] = doc;
        kept += ((int) (word((doc & LOW_BITS) >>> 6) >>> doc) & 1) ^ flip;
      }
      return kept;
    }

    @Override
    public void list(int skipped, int[] docs, int from, int to) {
      int index = Search.lastWhere(WORDS, i -> countBefore(i) <= skipped);
      long word = word(index);
      for (int i = countBefore(index); i < skipped; i++) {
        word &= word - 1;
      }
      int i = from;
      for (; i + Long.SIZE < to; word = word(++index)) {
        i = Bits.list(word, firstId + (index << 6), docs, i);
      }
      for (; i < to; i++) {
        while (word == 0) {
          word = word(++index);
        }
        docs[i] = firstId + (index << 6) + Long.numberOfTrailingZeros(word);
        word &= word - 1;
      }
    }

    @Override
    public void addTo(long[] words) {
      for (int i = 0; i < WORDS; i++) {
        words[i] |= word(i);
      }
    }
  }
}
