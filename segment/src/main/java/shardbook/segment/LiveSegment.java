package shardbook.segment;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.IntConsumer;

/// A segment less its deleted documents, with statistics that leave them out.
///
/// Lucene counts a deleted document until a merge removes it, so two copies of a shard can score
/// the same search differently. Counting only live documents makes a score the same whenever and
/// wherever merges happen. The subtraction is done on first use and remembered, so keep an instance
/// for as long as its deletions stand.
public final class LiveSegment {
  private static final int BATCH = 512;

  /// Shorter lists are counted again each time, which keeps the remembered ones few.
  private static final int REMEMBERED_LIST_SIZE = 256;

  private static final int MOST_REMEMBERED_LISTS = 16_384;

  private final Segment segment;
  private final Deletions deletions;
  private final Map<String, FieldStats> stats = new ConcurrentHashMap<>();
  private final Map<Long, Integer> docFreqs = new ConcurrentHashMap<>();

  public LiveSegment(Segment segment, Deletions deletions) {
    this.segment = segment;
    this.deletions = deletions;
  }

  public Segment segment() {
    return segment;
  }

  public Deletions deletions() {
    return deletions;
  }

  public int liveDocs() {
    return segment.docCount() - deletions.count();
  }

  public FieldStats stats(String field) {
    var inverted = segment.inverted(field);
    if (inverted == null) {
      return FieldStats.EMPTY;
    }
    if (deletions.count() == 0) {
      return inverted.stats();
    }
    return stats.computeIfAbsent(field, _ -> inverted.stats().minus(deleted(inverted.lengths())));
  }

  private FieldStats deleted(NumberColumn lengths) {
    var sum = new FieldStats.Sum();
    IntConsumer addLength =
        doc -> {
          if (lengths.start(doc) < lengths.end(doc)) {
            sum.add(lengths.value(lengths.start(doc)));
          }
        };
    deletions.toBitmap().forEach(addLength);
    return sum.stats();
  }

  /// How many live documents are in a list of this segment.
  public int docFreq(Postings postings) {
    if (deletions.count() == 0) {
      return postings.size();
    }
    if (postings.size() < REMEMBERED_LIST_SIZE) {
      return countLive(postings);
    }
    if (docFreqs.size() >= MOST_REMEMBERED_LISTS) {
      docFreqs.clear();
    }
    return docFreqs.computeIfAbsent(postings.address(), _ -> countLive(postings));
  }

  /// Walks the smaller of the list and the deletions, and looks it up in the other.
  private int countLive(Postings postings) {
    int[] docs = new int[Math.clamp(postings.size(), Long.SIZE, BATCH)];
    if (deletions.count() < postings.size()) {
      int live = postings.size();
      var deleted = deletions.batches();
      for (int n = deleted.next(docs); n > 0; n = deleted.next(docs)) {
        live -= postings.retain(docs, n);
      }
      return live;
    }
    int live = 0;
    for (int rank = 0; rank < postings.size(); rank += docs.length) {
      live += deletions.removeFrom(docs, postings.list(rank, docs));
    }
    return live;
  }
}
