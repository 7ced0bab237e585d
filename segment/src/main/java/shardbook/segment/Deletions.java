package shardbook.segment;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/// The documents of a segment that no longer count.
///
/// ```text
/// deletions = length:varint roaring
/// ```
///
/// A segment never changes, so a delete is a note beside it. The note never changes either:
/// deleting more makes a new one, and a search that holds the old one keeps its view.
public final class Deletions {
  public static final Deletions NONE = new Deletions(new RoaringBitmap());

  private final RoaringBitmap bitmap;
  // The same set as plain bits, because a search tests every candidate against it.
  private final long[] words;
  private final int count;

  private Deletions(RoaringBitmap bitmap) {
    this.bitmap = bitmap;
    this.words = BitSetUtil.toLongArray(bitmap);
    this.count = bitmap.getCardinality();
  }

  public Deletions with(RoaringBitmap more) {
    return new Deletions(RoaringBitmap.or(bitmap, more));
  }

  public int count() {
    return count;
  }

  public boolean contains(int doc) {
    return ((word(doc >>> 6) >>> doc) & 1) != 0;
  }

  /// The bits of the 64 documents from `64 * index` on.
  public long word(int index) {
    return index < words.length ? words[index] : 0;
  }

  /// Keeps, in place, those of `docs` that are not deleted. Returns how many.
  public int removeFrom(int[] docs, int size) {
    if (count == 0) {
      return size;
    }
    int kept = 0;
    for (int i = 0; i < size; i++) {
      int doc = docs[i];
      docs[kept] = doc;
      kept += (int) (~word(doc >>> 6) >>> doc) & 1;
    }
    return kept;
  }

  /// Sets a bit for each deleted document from `firstDoc` on, which is a multiple of 64.
  public void addTo(int firstDoc, long[] block) {
    int first = firstDoc >>> 6;
    for (int i = 0, end = Math.min(block.length, words.length - first); i < end; i++) {
      block[i] |= words[first + i];
    }
  }

  /// A copy that the caller may change.
  public RoaringBitmap toBitmap() {
    return bitmap.clone();
  }

  boolean containsAny(int from, int to) {
    return bitmap.intersects((long) from, (long) to);
  }

  /// Lists the deleted documents in order.
  public interface Batches {
    /// Fills `docs`, which has room for at least 64, and returns how many: 0 at the end.
    int next(int[] docs);
  }

  /// Roaring is the quicker while most words are empty, since it need not read those.
  public Batches batches() {
    return count < words.length ? bitmap.getBatchIterator()::nextBatch : new WordBatches();
  }

  private final class WordBatches implements Batches {
    private int index;

    @Override
    public int next(int[] docs) {
      int n = 0;
      for (; index < words.length && n + Long.SIZE <= docs.length; index++) {
        n = Bits.list(words[index], index << 6, docs, n);
      }
      return n;
    }
  }

  public byte[] toBytes() {
    try {
      var file = new ByteArrayOutputStream();
      Envelope.DELETIONS.write(
          file,
          out -> {
            long root = out.address();
            out.writeByteArray(MappedBitmap.serialize(bitmap));
            return root;
          });
      return file.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Reads what [#toBytes] wrote.
  ///
  /// @throws CorruptSegmentException if any byte is not as it was written
  public static Deletions fromBytes(byte[] file) {
    var in = Envelope.DELETIONS.open(new Bytes(MemorySegment.ofArray(file)));
    return new Deletions(MappedBitmap.deserialize(ByteBuffer.wrap(in.readByteArray())));
  }
}
