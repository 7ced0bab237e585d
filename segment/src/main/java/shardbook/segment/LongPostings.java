package shardbook.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A list of many documents, never decoded whole: any posting is a few reads away.
///
/// ```text
/// long = bitmap (frequencies impacts)?
/// ```
///
/// See [MappedBitmap], [Frequencies] and [Impacts]. Each is opened when it is first needed, since
/// its header is a wait for memory that a count can do without.
final class LongPostings extends Postings {
  private final boolean hasFrequencies;
  private final Input unopened;
  private @Nullable BatchLookup docs;
  private @Nullable Frequencies frequencies;

  LongPostings(Input in, int size, boolean hasFrequencies) {
    super(in, size);
    this.hasFrequencies = hasFrequencies;
    this.unopened = in;
  }

  private BatchLookup docs() {
    if (docs == null) {
      docs = new BatchLookup(new MappedBitmap(unopened));
    }
    return docs;
  }

  private Frequencies frequencies() {
    if (frequencies == null) {
      if (!hasFrequencies) {
        throw new IllegalStateException("keywords have no frequencies or positions");
      }
      docs();
      frequencies = new Frequencies(unopened, size());
    }
    return frequencies;
  }

  @Override
  void list(int fromRank, int[] into, int count) {
    docs().bitmap().list(fromRank, into, count);
  }

  @Override
  public int match(int[] targets, int count, int[] ranks) {
    return docs().match(targets, count, ranks);
  }

  @Override
  int keep(int[] targets, int count, int flip) {
    return docs().keep(targets, count, flip);
  }

  @Override
  public void addTo(int firstDoc, long[] words) {
    docs().bitmap().addTo(firstDoc, words);
  }

  @Override
  public RoaringBitmap toBitmap() {
    return docs().bitmap().toBitmap();
  }

  @Override
  public int frequency(int rank) {
    if (frequencies != null) {
      return frequencies.get(rank);
    }
    return hasFrequencies ? frequencies().get(rank) : 1;
  }

  @Override
  public void frequencies(int fromRank, int count, int[] into) {
    if (hasFrequencies) {
      frequencies().list(fromRank, count, into);
    } else {
      super.frequencies(fromRank, count, into);
    }
  }

  @Override
  public void toFrequencies(int[] ranks, int count) {
    if (hasFrequencies) {
      frequencies().gather(ranks, count);
    } else {
      Arrays.fill(ranks, 0, count, 1);
    }
  }

  @Override
  public Impacts impacts() {
    if (!hasFrequencies) {
      return Impacts.UNKNOWN;
    }
    frequencies();
    return Impacts.read(bytes().at(unopened.address()));
  }

  @Override
  long occurrences() {
    return frequencies().total();
  }

  @Override
  public void locate(int[] ranks, int count, long[] firsts, int[] counts) {
    frequencies().locate(ranks, count, firsts, counts);
  }
}
