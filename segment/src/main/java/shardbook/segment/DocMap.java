package shardbook.segment;

import java.util.List;

/// Where a merge put each document: in the same order, with the gaps of deleted ones closed.
public final class DocMap {
  private final Deletions[] deletions;
  // For each segment and each 64 of its documents, the new id of the first live one from there on.
  private final int[][] firstNewDocs;
  private final int docCount;

  DocMap(List<LiveSegment> sources) {
    deletions = sources.stream().map(LiveSegment::deletions).toArray(Deletions[]::new);
    firstNewDocs = new int[sources.size()][];
    long base = 0;
    for (int source = 0; source < sources.size(); source++) {
      int[] firsts = new int[Math.ceilDiv(sources.get(source).segment().docCount(), Long.SIZE)];
      for (int word = 0, next = (int) base; word < firsts.length; word++) {
        firsts[word] = next;
        next += Long.bitCount(~deletions[source].word(word));
      }
      firstNewDocs[source] = firsts;
      base += sources.get(source).liveDocs();
    }
    if (base > Segment.MAX_DOCS) {
      throw new IllegalArgumentException("a segment cannot hold " + base + " documents");
    }
    docCount = (int) base;
  }

  /// The new id of a document of the merge's `source`th segment, or -1 if it was dropped.
  public int newDoc(int source, int oldDoc) {
    long live = ~deletions[source].word(oldDoc >>> 6);
    if (((live >>> oldDoc) & 1) == 0) {
      return -1;
    }
    return firstNewDocs[source][oldDoc >>> 6] + Long.bitCount(live & ((1L << oldDoc) - 1));
  }

  boolean dropsAny(int source) {
    return deletions[source].count() > 0;
  }

  int docCount() {
    return docCount;
  }
}
