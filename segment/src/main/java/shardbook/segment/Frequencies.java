package shardbook.segment;

/// A long list's frequencies, addressed by rank, and their running sum, which locates positions.
///
/// ```text
/// frequencies = width:byte escapeCount:varint total:varint word:int64* sums escapesBefore excess
/// ```
///
/// Nearly all frequencies are tiny, so each is a *code* of 2, 4 or 8 bits, one width for the whole
/// list, holding the frequency less one. The code of all ones is an *escape*: the rest of that
/// frequency is in `excess`, a running total with one entry for each escape. For each word of
/// codes, `sums` and `escapesBefore` say how much came before it; the remainder is counted inside
/// the word.
final class Frequencies {
  /// What an escape is worth in bits when choosing a width. It costs time as well as space.
  private static final int ESCAPE_COST = 48;

  private final Bytes bytes;
  private final int width;
  private final int escape;
  private final long total;
  private final long words;
  private final Packed sums;
  private final Packed escapesBefore;
  private final Packed excess;

  Frequencies(Input in, int size) {
    bytes = in.bytes();
    width = in.readByte();
    escape = (1 << width) - 1;
    int escapeCount = in.readVarInt();
    total = in.readVarLong();
    long wordCount = Math.ceilDiv((long) size * width, Long.SIZE);
    words = in.skip(wordCount * Long.BYTES);
    sums = in.readPacked(wordCount, Packed.widthFor(total));
    escapesBefore = in.readPacked(wordCount, Packed.widthFor(escapeCount));
    excess = in.readPacked(escapeCount + 1L, Packed.widthFor(total));
  }

  long total() {
    return total;
  }

  int get(int rank) {
    long bit = (long) rank * width;
    int code = (bytes.getByte(words + (bit >>> 3)) >>> (bit & 7)) & escape;
    return code == escape ? escaped(bit) : code + 1;
  }

  /// Replaces each rank by its frequency.
  void gather(int[] ranks, int count) {
    for (int i = 0; i < count; i++) {
      ranks[i] = get(ranks[i]);
    }
  }

  /// [#get] for `count` ranks in a row. A word's codes are read at once, and its escapes, which
  /// follow one another in `excess`, are found by their bits and not by a test of every code.
  void list(int fromRank, int count, int[] into) {
    int shift = Integer.numberOfTrailingZeros(width);
    for (int i = 0; i < count; ) {
      long bit = (long) (fromRank + i) << shift;
      long codes = bytes.getLong(words + (bit >>> 6) * Long.BYTES) >>> bit;
      int n = Math.min(count - i, (Long.SIZE - (int) (bit & 63)) >>> shift);
      for (int j = 0; j < n; j++) {
        into[i + j] = ((int) (codes >>> (j << shift)) & escape) + 1;
      }
      long escapes = escapes(codes) & (-1L >>> -(n << shift));
      if (escapes != 0) {
        long index = escapesBefore.get(bit >>> 6) + countEscapes(codesBefore(bit));
        for (long before = excess.get(index); escapes != 0; escapes &= escapes - 1) {
          long upTo = excess.get(++index);
          into[i + (Long.numberOfTrailingZeros(escapes) >>> shift)] += (int) (upTo - before);
          before = upTo;
        }
      }
      i += n;
    }
  }

  private int escaped(long bit) {
    long index = escapesBefore.get(bit >>> 6) + countEscapes(codesBefore(bit));
    return escape + 1 + (int) (excess.get(index + 1) - excess.get(index));
  }

  /// See [Postings#locate].
  void locate(int[] ranks, int count, long[] firsts, int[] frequencies) {
    for (int i = 0; i < count; i++) {
      int rank = ranks[i];
      firsts[i] = sumBefore(Math.max(0, rank));
      frequencies[i] = rank < 0 ? 0 : get(rank);
    }
  }

  long sumBefore(int rank) {
    long bit = (long) rank * width;
    long codes = codesBefore(bit);
    int codeCount = (int) (bit & 63) >>> Integer.numberOfTrailingZeros(width);
    long sum = sums.get(bit >>> 6) + codeCount + sumOfCodes(codes);
    int escapes = countEscapes(codes);
    if (escapes > 0) {
      long first = escapesBefore.get(bit >>> 6);
      sum += excess.get(first + escapes) - excess.get(first);
    }
    return sum;
  }

  /// The codes that share a word with the given bit and come before it.
  private long codesBefore(long bit) {
    return bytes.getLong(words + (bit >>> 6) * Long.BYTES) & ((1L << bit) - 1);
  }

  /// Adds neighbouring codes in pairs until they are 16 bits wide; a multiplication adds those.
  private int sumOfCodes(long codes) {
    if (width == 2) {
      codes = (codes & 0x3333333333333333L) + ((codes >>> 2) & 0x3333333333333333L);
    }
    if (width <= 4) {
      codes = (codes & 0x0F0F0F0F0F0F0F0FL) + ((codes >>> 4) & 0x0F0F0F0F0F0F0F0FL);
    }
    codes = (codes & 0x00FF00FF00FF00FFL) + ((codes >>> 8) & 0x00FF00FF00FF00FFL);
    return (int) ((codes * 0x0001000100010001L) >>> 48);
  }

  private int countEscapes(long codes) {
    return Long.bitCount(escapes(codes));
  }

  /// Folds each code onto its lowest bit, which survives only if all its bits were set.
  private long escapes(long codes) {
    codes &= (codes >>> 1) & 0x5555555555555555L;
    if (width >= 4) {
      codes &= (codes >>> 2) & 0x1111111111111111L;
    }
    if (width == 8) {
      codes &= (codes >>> 4) & 0x0101010101010101L;
    }
    return codes;
  }

  static void write(Output out, PostingList list) {
    int width = cheapestWidth(list);
    int escape = (1 << width) - 1;
    var words = new LongList();
    var sums = new LongList();
    var escapesBefore = new LongList();
    var excess = new LongList();
    excess.add(0);
    long total = 0;
    for (int rank = 0; rank < list.size(); ) {
      sums.add(total);
      escapesBefore.add(excess.size() - 1);
      long word = 0;
      for (int bit = 0; bit < Long.SIZE && rank < list.size(); bit += width, rank++) {
        int code = list.frequency(rank) - 1;
        total += code + 1;
        word |= (long) Math.min(code, escape) << bit;
        if (code >= escape) {
          excess.add(excess.get(excess.size() - 1) + code - escape);
        }
      }
      words.add(word);
    }
    out.writeByte(width);
    out.writeVarLong(excess.size() - 1);
    out.writeVarLong(total);
    out.writePacked(words, Long.SIZE);
    out.writePacked(sums, Packed.widthFor(total));
    out.writePacked(escapesBefore, Packed.widthFor(excess.size() - 1));
    out.writePacked(excess, Packed.widthFor(total));
  }

  private static int cheapestWidth(PostingList list) {
    long two = bitsAt(list, 2);
    long four = bitsAt(list, 4);
    long eight = bitsAt(list, 8);
    return two <= Math.min(four, eight) ? 2 : four <= eight ? 4 : 8;
  }

  private static long bitsAt(PostingList list, int width) {
    int escapes = 0;
    for (int rank = 0; rank < list.size(); rank++) {
      escapes += ((1 << width) - 1 - list.frequency(rank)) >>> 31;
    }
    return (long) list.size() * width + (long) escapes * ESCAPE_COST;
  }
}
