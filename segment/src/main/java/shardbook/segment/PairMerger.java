package shardbook.segment;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lays the sources' lists for a pair end to end.
///
/// A term that is common in the merged segment may not have been so in every source. There, the
/// pair is found from the two terms' positions.
final class PairMerger implements Pairs.Lists {
  private record Source(int index, Pairs pairs, @Nullable Postings[] commonTerms) {}

  private final List<Source> sources = new ArrayList<>();
  private final List<byte[]> common;
  private final PostingsMerger lists;
  private final int[] docs = new int[512];
  private final Occurrences firsts = new Occurrences(docs.length);
  private final Occurrences seconds = new Occurrences(docs.length);
  private int[] places = new int[16];

  PairMerger(List<LiveSegment> segments, DocMap docMap, String field, List<byte[]> common) {
    this.common = common;
    this.lists = new PostingsMerger(docMap);
    for (int i = 0; i < segments.size(); i++) {
      InvertedField inverted = segments.get(i).segment().inverted(field);
      if (inverted != null) {
        @Nullable Postings[] terms = new Postings[common.size()];
        for (int term = 0; term < terms.length; term++) {
          terms[term] = inverted.postings(common.get(term));
        }
        sources.add(new Source(i, inverted.pairs(), terms));
      }
    }
  }

  @Override
  public PostingList get(int first, int second) {
    lists.reset(0);
    for (Source source : sources) {
      if (source.pairs.postings(common.get(first), common.get(second)) instanceof Postings stored) {
        lists.append(source.index, stored);
      } else if (source.commonTerms[first] instanceof Postings a
          && source.commonTerms[second] instanceof Postings b) {
        find(source.index, a, b);
      }
    }
    return lists.merged();
  }

  private void find(int source, Postings first, Postings second) {
    Postings shorter = first.size() < second.size() ? first : second;
    Postings longer = first.size() < second.size() ? second : first;
    for (int rank = 0; rank < shorter.size(); rank += docs.length) {
      int n = longer.retain(docs, shorter.list(rank, docs));
      firsts.locate(first, docs, n);
      seconds.locate(second, docs, n);
      for (int i = 0; i < n; i++) {
        int count = firsts.counts[i];
        places = count > places.length ? new int[2 * count] : places;
        first.positions().read(firsts.starts[i], count, places, 0);
        int frequency =
            second.positions().keep(seconds.starts[i], seconds.counts[i], places, count, 1);
        if (frequency > 0) {
          lists.add(source, docs[i], frequency);
        }
      }
    }
  }

  /// Where one term's positions lie, for each document of a batch.
  private record Occurrences(int[] ranks, long[] starts, int[] counts) {
    Occurrences(int batch) {
      this(new int[batch], new long[batch], new int[batch]);
    }

    void locate(Postings postings, int[] docs, int n) {
      postings.match(docs, n, ranks);
      postings.locate(ranks, n, starts, counts);
    }
  }
}
