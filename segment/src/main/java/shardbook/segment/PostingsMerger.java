package shardbook.segment;

import java.util.ArrayList;
import java.util.List;

/// Makes one list of a term's lists in several segments. The segments are in document order, so
/// their lists need only be laid end to end, less the deleted documents.
final class PostingsMerger {
  private record Appended(int source, Postings postings) {}

  private final DocMap docMap;
  private final List<Appended> appended = new ArrayList<>();
  private final PostingList merged = new PostingList();
  private final int[] docs = new int[512];
  private final int[] frequencies = new int[docs.length];

  PostingsMerger(DocMap docMap) {
    this.docMap = docMap;
  }

  /// Starts a list of up to so many postings.
  void reset(long size) {
    merged.reset((int) Math.min(size, docMap.docCount()));
    appended.clear();
  }

  void append(int source, Postings postings) {
    appended.add(new Appended(source, postings));
    for (int rank = 0, count; (count = read(postings, rank)) > 0; rank += count) {
      for (int i = 0; i < count; i++) {
        add(source, docs[i], frequencies[i]);
      }
    }
  }

  void add(int source, int oldDoc, int frequency) {
    int newDoc = docMap.newDoc(source, oldDoc);
    if (newDoc >= 0) {
      merged.add(newDoc, frequency);
    }
  }

  PostingList merged() {
    return merged;
  }

  /// Gaps start afresh in each document, so the runs between deleted ones are copied as they are.
  void copyPositions(Positions.Writer out) {
    for (var list : appended) {
      long lastRun = docMap.dropsAny(list.source) ? copyAllButLastRun(list, out) : 0;
      list.postings.positions().copy(lastRun, list.postings.occurrences(), out);
    }
  }

  /// Returns where the last run starts.
  private long copyAllButLastRun(Appended list, Positions.Writer out) {
    long runStart = 0;
    long next = 0;
    for (int rank = 0, count; (count = read(list.postings, rank)) > 0; rank += count) {
      for (int i = 0; i < count; next += frequencies[i++]) {
        if (docMap.newDoc(list.source, docs[i]) < 0) {
          list.postings.positions().copy(runStart, next, out);
          runStart = next + frequencies[i];
        }
      }
    }
    return runStart;
  }

  private int read(Postings postings, int fromRank) {
    int count = postings.list(fromRank, docs);
    if (count > 0) {
      postings.frequencies(fromRank, count, frequencies);
    }
    return count;
  }
}
