package shardbook.segment;

import java.util.Arrays;
import org.roaringbitmap.RoaringBitmap;

/// A list of a few documents, decoded whole.
///
/// ```text
/// short = gapWidth:5bits frequencyWidth:5bits? gap* frequencyLessOne*
/// ```
///
/// Nearly all terms are rare, and a Roaring bitmap's headers would outweigh their ids. So these
/// keep only the gaps between ids, bit-packed.
final class ShortPostings extends Postings {
  private static final int WIDTH_BITS = 5;
  private static final int[] NOT_DECODED = {};

  private final boolean hasFrequencies;
  // Ends with one id above all others, so that a scan needs no second test.
  private int[] docs = NOT_DECODED;
  private int[] frequencies = NOT_DECODED;
  private long[] starts = {};

  ShortPostings(Input in, int size, boolean hasFrequencies) {
    super(in, size);
    this.hasFrequencies = hasFrequencies;
  }

  static void write(Output out, PostingList list, boolean hasFrequencies) {
    int gapBits = 0;
    int frequencyBits = 0;
    for (int rank = 0; rank < list.size(); rank++) {
      gapBits |= list.gap(rank);
      frequencyBits |= hasFrequencies ? list.frequency(rank) - 1 : 0;
    }
    int gapWidth = Packed.widthFor(gapBits);
    int frequencyWidth = Packed.widthFor(frequencyBits);
    out.writeBits(gapWidth, WIDTH_BITS);
    out.writeBits(frequencyWidth, hasFrequencies ? WIDTH_BITS : 0);
    for (int rank = 0; rank < list.size(); rank++) {
      out.writeBits(list.gap(rank), gapWidth);
    }
    for (int rank = 0; frequencyWidth > 0 && rank < list.size(); rank++) {
      out.writeBits(list.frequency(rank) - 1, frequencyWidth);
    }
    out.endBits();
  }

  private int[] docs() {
    if (docs.length == 0) {
      docs = unpack(firstGapBit(), width(0));
      for (int rank = 1; rank < size(); rank++) {
        docs[rank] += docs[rank - 1] + 1;
      }
      docs[size()] = Integer.MAX_VALUE;
    }
    return docs;
  }

  @Override
  public int frequency(int rank) {
    if (frequencies.length == 0) {
      frequencies = unpack(firstGapBit() + (long) size() * width(0), hasFrequencies ? width(1) : 0);
    }
    return frequencies[rank] + 1;
  }

  @Override
  public void toFrequencies(int[] ranks, int count) {
    for (int i = 0; i < count; i++) {
      ranks[i] = frequency(ranks[i]);
    }
  }

  private int width(int which) {
    return (int) (bytes().getLong(address()) >>> (which * WIDTH_BITS)) & 31;
  }

  private long firstGapBit() {
    return address() * Byte.SIZE + (hasFrequencies ? 2 * WIDTH_BITS : WIDTH_BITS);
  }

  private int[] unpack(long firstBit, int width) {
    var bytes = bytes();
    int[] values = new int[size() + 1];
    int mask = (1 << width) - 1;
    for (int i = 0; i < size(); i++) {
      values[i] = (int) bytes.getBits(firstBit + (long) i * width) & mask;
    }
    return values;
  }

  @Override
  void list(int fromRank, int[] into, int count) {
    System.arraycopy(docs(), fromRank, into, 0, count);
  }

  @Override
  public int match(int[] targets, int count, int[] ranks) {
    int[] ids = docs();
    int found = 0;
    for (int i = 0, rank = count == 0 ? 0 : ceiling(targets[0]); i < count; i++) {
      while (ids[rank] < targets[i]) {
        rank++;
      }
      ranks[i] = ids[rank] == targets[i] ? rank : -1;
      found += ~ranks[i] >>> 31;
    }
    return found;
  }

  @Override
  int keep(int[] targets, int count, int flip) {
    int[] ids = docs();
    int kept = 0;
    for (int i = 0, rank = count == 0 ? 0 : ceiling(targets[0]); i < count; i++) {
      int target = targets[i];
      while (ids[rank] < target) {
        rank++;
      }
      targets[kept] = target;
      kept += ((target - ids[rank]) >>> 31) ^ 1 ^ flip;
    }
    return kept;
  }

  @Override
  public void addTo(int firstDoc, long[] words) {
    int[] ids = docs();
    for (int rank = ceiling(firstDoc); rank < size() && ids[rank] - firstDoc < BLOCK_DOCS; rank++) {
      words[(ids[rank] - firstDoc) >>> 6] |= 1L << ids[rank];
    }
  }

  /// The rank of the first id at or above `doc`.
  private int ceiling(int doc) {
    int found = Arrays.binarySearch(docs(), doc);
    return found < 0 ? ~found : found;
  }

  @Override
  public RoaringBitmap toBitmap() {
    var bitmap = new RoaringBitmap();
    bitmap.addN(docs(), 0, size());
    return bitmap;
  }

  @Override
  public Impacts impacts() {
    return Impacts.UNKNOWN;
  }

  @Override
  long occurrences() {
    return starts()[size()];
  }

  @Override
  public void locate(int[] ranks, int count, long[] firsts, int[] counts) {
    long[] sums = starts();
    for (int i = 0; i < count; i++) {
      firsts[i] = sums[Math.max(0, ranks[i])];
      counts[i] = (int) (sums[ranks[i] + 1] - firsts[i]);
    }
  }

  /// For each rank, the sum of the frequencies before it.
  private long[] starts() {
    if (starts.length == 0) {
      starts = new long[size() + 1];
      for (int i = 0; i < size(); i++) {
        starts[i + 1] = starts[i] + frequency(i);
      }
    }
    return starts;
  }
}
