package shardbook.segment;

import org.jspecify.annotations.Nullable;

/// Writes lists as [Postings] reads them, choosing each one's form and picking out its tiers.
final class PostingsWriter {
  private static final int LONG_LIST_SIZE = 128;

  /// Below this, a Roaring container's headers cost more than the ids in it.
  private static final int LONG_LIST_IDS_PER_CONTAINER = 8;

  static final int LONGEST_SHORT_LIST =
      Segment.MAX_DOCS / Container.IDS * LONG_LIST_IDS_PER_CONTAINER;

  private static final int TIER_FRACTION = 32;
  private static final int SMALLEST_TIER = 16;

  /// What it takes to score a text field's postings: each document's norm, and [Norms#inverses].
  record Scoring(byte[] norms, float[] inverses) {
    int norm(int doc) {
      return norms[doc] & 0xFF;
    }

    int level(int frequency, int norm) {
      return Impacts.level(frequency * inverses[norm]);
    }
  }

  private final Output out;
  private final int docCount;
  private final @Nullable Scoring scoring;

  /// With no `scoring`, lists have neither frequencies nor impacts.
  PostingsWriter(Output out, int docCount, @Nullable Scoring scoring) {
    this.out = out;
    this.docCount = docCount;
    this.scoring = scoring;
  }

  void write(PostingList list) {
    int containers = docCount / Container.IDS;
    boolean isLong =
        list.size() >= Math.max(LONG_LIST_SIZE, containers * LONG_LIST_IDS_PER_CONTAINER);
    out.writeVarLong(((long) list.size() << 1) | (isLong ? 1 : 0));
    if (!isLong) {
      ShortPostings.write(out, list, scoring != null);
      return;
    }
    MappedBitmapWriter.write(out, list.docs(), docCount);
    if (scoring != null) {
      Frequencies.write(out, list);
      writeImpacts(list, scoring);
    }
  }

  private void writeImpacts(PostingList list, Scoring scoring) {
    // Counting postings by level finds the best of them without a sort.
    int[] counts = new int[Impacts.LEVELS];
    var best = new Frontier.Builder();
    for (int rank = 0; rank < list.size(); rank++) {
      int norm = scoring.norm(list.doc(rank));
      counts[scoring.level(list.frequency(rank), norm)]++;
      best.add(list.frequency(rank), norm);
    }
    best.write(out);
    for (int count : Impacts.SEED_COUNTS) {
      out.writeByte(levelReachedBy(count, counts));
    }
    int tierSize = list.size() / TIER_FRACTION;
    int restLevel = levelReachedBy(tierSize + 1, counts);
    // Equal impacts cannot be parted: if too many share the top level, there is no tier.
    boolean hasTier = tierSize >= SMALLEST_TIER && restLevel < levelReachedBy(1, counts);
    out.writeByte(hasTier ? 1 : 0);
    if (hasTier) {
      writeTier(list, scoring, restLevel);
    }
  }

  private void writeTier(PostingList list, Scoring scoring, int restLevel) {
    var tier = new PostingList();
    var rest = new Frontier.Builder();
    for (int rank = 0; rank < list.size(); rank++) {
      int frequency = list.frequency(rank);
      int norm = scoring.norm(list.doc(rank));
      if (scoring.level(frequency, norm) > restLevel) {
        tier.add(list.doc(rank), frequency);
      } else {
        rest.add(frequency, norm);
      }
    }
    rest.write(out);
    write(tier);
  }

  /// The highest level that `count` postings reach, or 0 if there are not that many.
  private static int levelReachedBy(int count, int[] counts) {
    int level = Impacts.LEVELS - 1;
    for (int reached = counts[level]; reached < count && level > 0; ) {
      reached += counts[--level];
    }
    return level;
  }
}
