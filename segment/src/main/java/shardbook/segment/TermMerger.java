package shardbook.segment;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.PriorityQueue;

/// Merges one field's dictionaries and postings: always take the smallest term that is left.
///
/// A term that only deleted documents held is dropped. What became of each source's ordinals is
/// remembered, so that the field's column can be renumbered afterwards.
final class TermMerger {
  /// One segment's place in its dictionary. With no postings, `liveOrdinals` tells what is in use.
  private record Source(int index, TermCursor cursor, boolean indexed, BitSet liveOrdinals)
      implements Comparable<Source> {
    @Override
    public int compareTo(Source other) {
      int order = cursor.compareTerm(other.cursor);
      return order != 0 ? order : Integer.compare(index, other.index);
    }
  }

  private final PriorityQueue<Source> queue = new PriorityQueue<>();
  private final int[][] newOrdinals;
  private final PostingsMerger postings;

  TermMerger(List<LiveSegment> segments, DocMap docMap, String field) {
    postings = new PostingsMerger(docMap);
    newOrdinals = new int[segments.size()][];
    for (int i = 0; i < segments.size(); i++) {
      var inverted = segments.get(i).segment().inverted(field);
      var column = segments.get(i).segment().keywords(field);
      newOrdinals[i] = new int[column == null ? 0 : Math.toIntExact(column.termCount())];
      if (inverted != null) {
        advance(new Source(i, inverted.terms(), true, new BitSet()));
      } else if (column != null) {
        advance(new Source(i, column.terms(), false, liveOrdinals(column, segments.get(i))));
      }
    }
  }

  private static BitSet liveOrdinals(KeywordColumn column, LiveSegment segment) {
    var live = new BitSet();
    column
        .ordinals()
        .forEach((doc, ordinal) -> {
          if (!segment.deletions().contains(doc)) {
            live.set((int) ordinal);
          }
        });
    return live;
  }

  void merge(SegmentWriter.TermSink sink) {
    var holders = new ArrayList<Source>();
    for (int ordinal = 0; !queue.isEmpty(); holders.clear()) {
      do {
        holders.add(queue.remove());
      } while (!queue.isEmpty() && queue.element().cursor.compareTerm(holders.get(0).cursor) == 0);
      renumber(holders, ordinal);
      mergePostings(holders);
      if (postings.merged().size() > 0 || holders.stream().anyMatch(TermMerger::isInLiveColumn)) {
        sink.add(holders.get(0).cursor.term(), postings.merged(), postings::copyPositions);
        ordinal++;
      }
      holders.forEach(this::advance);
    }
  }

  long newOrdinal(int source, long oldOrdinal) {
    return newOrdinals[source][(int) oldOrdinal];
  }

  private void advance(Source source) {
    if (source.cursor.next()) {
      queue.add(source);
    }
  }

  private static boolean isInLiveColumn(Source source) {
    return !source.indexed && source.liveOrdinals.get((int) source.cursor.ordinal());
  }

  private void renumber(List<Source> holders, int ordinal) {
    for (var source : holders) {
      if (newOrdinals[source.index].length > 0) {
        newOrdinals[source.index][(int) source.cursor.ordinal()] = ordinal;
      }
    }
  }

  private void mergePostings(List<Source> holders) {
    long size = 0;
    for (var source : holders) {
      size += source.indexed ? source.cursor.postingsSize() : 0;
    }
    postings.reset(size);
    for (var source : holders) {
      if (source.indexed) {
        postings.append(source.index, source.cursor.postings());
      }
    }
  }
}
