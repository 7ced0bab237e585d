package shardbook.query.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import shardbook.query.Hit;

/// The `k` best of the hits that are offered to it, in whatever order they come.
///
/// A hit is packed into one long, its score above the complement of its id. The bits of a float
/// that is not negative sort as its value does, so a larger long is a better hit: a higher score
/// or, on a tie, an earlier document. They are kept in a heap with the worst at the root, which
/// most offers lose to in one comparison.
public final class TopHits implements Podium {
  private final int k;
  private long[] heap;
  private int size;

  /// @param k at least 1. Memory follows the hits that are found, not this.
  public TopHits(int k) {
    this.k = k;
    this.heap = new long[Math.min(k, 128)];
  }

  @Override
  public float threshold() {
    return size < k ? 0 : score(heap[0]);
  }

  @Override
  public boolean isFull() {
    return size == k;
  }

  @Override
  public int capacity() {
    return k;
  }

  @Override
  public boolean admits(float score, int doc) {
    return size < k || pack(score, doc) > heap[0];
  }

  @Override
  public boolean isClosedTo(float most, int doc) {
    return !admits(most, doc);
  }

  @Override
  public void offer(float score, int doc) {
    long hit = pack(score, doc);
    if (size < k) {
      add(hit);
    } else if (hit > heap[0]) {
      replaceWorst(hit);
    }
  }

  private void add(long hit) {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, (int) Math.min(k, 2L * size));
    }
    int at = size++;
    for (; at > 0 && hit < heap[(at - 1) / 2]; at = (at - 1) / 2) {
      heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = hit;
  }

  private void replaceWorst(long hit) {
    int at = 0;
    while (at < size / 2) {
      int child = 2 * at + 1;
      if (child + 1 < size && heap[child + 1] < heap[child]) {
        child++;
      }
      if (hit <= heap[child]) {
        break;
      }
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = hit;
  }

  /// The hits, best first. Nothing may be offered after this.
  public List<Hit> finish() {
    Arrays.sort(heap, 0, size);
    var hits = new ArrayList<Hit>(size);
    for (int i = size - 1; i >= 0; i--) {
      hits.add(new Hit(~(int) heap[i], score(heap[i]), List.of()));
    }
    return hits;
  }

  private static long pack(float score, int doc) {
    return ((long) Float.floatToRawIntBits(score) << 32) | Integer.toUnsignedLong(~doc);
  }

  private static float score(long hit) {
    return Float.intBitsToFloat((int) (hit >>> 32));
  }
}
