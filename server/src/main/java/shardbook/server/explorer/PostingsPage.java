package shardbook.server.explorer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;
import shardbook.index.shard.DocumentReader;
import shardbook.segment.InvertedField;
import shardbook.segment.LiveSegment;
import shardbook.segment.Norms;
import shardbook.segment.Postings;

/// One term's list: how it is stored, and a few of its postings.
///
/// @param containers none for a short list, which is stored as gaps
/// @param tiers the whole list, then its best postings, then the best of those
record PostingsPage(String term, List<Container> containers, List<Tier> tiers, List<Posting> page) {
  private static final int PAGE_POSTINGS = 10;
  private static final int MOST_POSITIONS = 12;

  record Container(int firstDoc, int size, boolean bitmap, int bytes) {}

  /// @param rest no posting that the next tier leaves out has a higher impact; 0 if unknown
  record Tier(DocStrip docs, float rest) {}

  record Posting(int doc, String id, boolean deleted, int frequency, List<Integer> positions) {}

  static PostingsPage of(
      String term, Postings postings, InvertedField field, LiveSegment live, int fromDoc) {
    RoaringBitmap docs = postings.toBitmap();
    int firstRank = (int) docs.rangeCardinality(0, fromDoc);
    int[] listed = new int[PAGE_POSTINGS];
    var reader = new DocumentReader(live.segment());
    var page = new ArrayList<Posting>();
    for (int i = 0, count = postings.list(firstRank, listed); i < count; i++) {
      int doc = listed[i];
      page.add(
          new Posting(
              doc,
              reader.read(doc).document().id(),
              live.deletions().contains(doc),
              postings.frequency(firstRank + i),
              field.hasPositions() ? positions(postings, firstRank + i) : List.of()));
    }
    return new PostingsPage(
        term,
        postings.isLong() ? containers(docs) : List.of(),
        tiers(postings, field.stats().averageLength(), live.segment().docCount()),
        page);
  }

  private static List<Container> containers(RoaringBitmap docs) {
    var all = new ArrayList<Container>();
    for (ContainerPointer at = docs.getContainerPointer();
        at.getContainer() != null;
        at.advance()) {
      all.add(
          new Container(
              at.key() * Postings.BLOCK_DOCS,
              at.getCardinality(),
              at.isBitmapContainer(),
              at.getContainer().getArraySizeInBytes()));
    }
    return all;
  }

  private static List<Tier> tiers(Postings whole, float averageLength, int docCount) {
    var tiers = new ArrayList<Tier>();
    for (Postings list = whole; list != null; list = list.impacts().tier()) {
      float rest = list.impacts().rest().highestImpact(Norms.inverses(averageLength));
      tiers.add(new Tier(DocStrip.of(list.toBitmap(), docCount), Float.isFinite(rest) ? rest : 0));
    }
    return tiers;
  }

  private static List<Integer> positions(Postings postings, int rank) {
    long[] first = new long[1];
    int[] frequency = new int[1];
    postings.locate(new int[] {rank}, 1, first, frequency);
    int[] positions = new int[frequency[0]];
    postings.positions().read(first[0], frequency[0], positions, 0);
    return Arrays.stream(positions).limit(MOST_POSITIONS).boxed().toList();
  }
}
