package shardbook.segment;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The documents that hold one term, in ascending order, with how often and where.
///
/// ```text
/// term = list positions?
/// list = (size << 1 | isLong):varint (short | long)
/// ```
///
/// Everything about a posting is addressed by its *rank*, its place in the list. Calls take a batch
/// of ids, so that choosing between representations costs nothing beside the loops themselves. Ids
/// passed in must be ascending, and below the segment's document count.
///
/// An instance decodes lazily and belongs to one thread.
public abstract sealed class Postings permits ShortPostings, LongPostings {
  /// How many ids [#addTo] covers at a time: one Roaring container.
  public static final int BLOCK_DOCS = Container.IDS;

  private static final long NO_POSITIONS = -1;

  private final Bytes bytes;
  private final long address;
  private final int size;
  private long end = NO_POSITIONS;
  private @Nullable Positions positions;

  Postings(Input in, int size) {
    this.bytes = in.bytes();
    this.address = in.address();
    this.size = size;
  }

  /// Reads a list that has no positions: a keyword's, or a tier.
  static Postings read(Input in, boolean hasFrequencies) {
    long header = in.readVarLong();
    long size = header >>> 1;
    // A size that was damaged after opening must not become a huge array.
    return (header & 1) == 0
        ? new ShortPostings(in, bounded(size, PostingsWriter.LONGEST_SHORT_LIST), hasFrequencies)
        : new LongPostings(in, bounded(size, Byte.SIZE * in.remaining()), hasFrequencies);
  }

  private static int bounded(long size, long most) {
    return (int) Objects.checkIndex(size, 1 + Math.min(most, Segment.MAX_DOCS));
  }

  static int readSize(Input in) {
    return (int) (in.readVarLong() >>> 1);
  }

  /// Reads a text term's list, whose positions run up to `end`.
  static Postings readWithPositions(Input in, long end) {
    var postings = read(in, true);
    postings.end = end;
    return postings;
  }

  /// How many documents hold the term, deleted ones included.
  public final int size() {
    return size;
  }

  /// Whether it is stored as a Roaring bitmap. A short list is stored as gaps.
  public final boolean isLong() {
    return this instanceof LongPostings;
  }

  /// Fills `docs` with ids from the given rank on, and returns how many: 0 at the end.
  public final int list(int fromRank, int[] docs) {
    int count = Math.min(docs.length, size - fromRank);
    if (count <= 0) {
      return 0;
    }
    list(fromRank, docs, count);
    return count;
  }

  abstract void list(int fromRank, int[] docs, int count);

  /// Sets `ranks[i]` to the rank of `docs[i]`, or to -1. Returns how many were found.
  public abstract int match(int[] docs, int count, int[] ranks);

  /// Keeps, in place, those of `docs` that are in the list. Returns how many.
  public final int retain(int[] docs, int count) {
    return keep(docs, count, 0);
  }

  /// Keeps, in place, those of `docs` that are not in the list. Returns how many.
  public final int remove(int[] docs, int count) {
    return keep(docs, count, 1);
  }

  /// Retains if `flip` is 0, and removes if it is 1.
  abstract int keep(int[] docs, int count, int flip);

  /// Sets a bit for each id in the block of [#BLOCK_DOCS] that starts at `firstDoc`.
  public abstract void addTo(int firstDoc, long[] words);

  public abstract RoaringBitmap toBitmap();

  /// How often the term occurs in the document at this rank. Always 1 for a keyword.
  public abstract int frequency(int rank);

  /// The frequencies of the `count` postings from a rank on.
  public void frequencies(int fromRank, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = frequency(fromRank + i);
    }
  }

  /// Replaces each of `count` ranks by its frequency.
  public abstract void toFrequencies(int[] ranks, int count);

  /// Bounds on this list's scores, and its best postings as a list of their own.
  public abstract Impacts impacts();

  /// For each rank, finds the frequency and where in [#positions] that many begin. A rank of -1 has
  /// a frequency of 0.
  public abstract void locate(int[] ranks, int count, long[] firsts, int[] frequencies);

  /// The term's positions in all its documents. Only text has them.
  public final Positions positions() {
    if (positions == null) {
      if (end == NO_POSITIONS) {
        throw new IllegalStateException("this list has no positions");
      }
      positions = new Positions(bytes, end, occurrences());
    }
    return positions;
  }

  /// The sum of all frequencies.
  abstract long occurrences();

  /// Where the list's own bytes begin. It tells the lists of one segment apart.
  final long address() {
    return address;
  }

  final Bytes bytes() {
    return bytes;
  }
}
