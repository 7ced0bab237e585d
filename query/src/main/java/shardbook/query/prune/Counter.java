package shardbook.query.prune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;
import shardbook.query.match.Matchers;
import shardbook.query.match.Scratch;
import shardbook.query.plan.DocSet;
import shardbook.query.plan.Plan;
import shardbook.segment.LiveSegment;
import shardbook.segment.Postings;

/// Counts the matches of terms in one segment without visiting them one by one, where that pays.
///
/// A term's count is stored. Common terms are combined as bitmaps, 64 documents to an instruction.
/// Rare ones are looked up in the longer lists, so that the longest is never read at all.
///
/// @param index the segment's place in the snapshot that the plan was bound to
public record Counter(int index, LiveSegment segment, Scratch scratch) {
  /// The answer when listing the matches is the quickest way, or the only one.
  public static final long NO_SHORTCUT = -1;

  // Prices, in the time it takes to set one posting's bit.
  private static final int LOOKUP_COST = 3;
  private static final int BLOCK_COST = 300;
  private static final int BITMAP_POSTINGS = 4096;

  private static final Comparator<Postings> LONGEST_FIRST = (a, b) -> b.size() - a.size();

  /// The number of live matches, or any number above `limit` if there are more than that.
  public long count(Plan plan, long limit) {
    return switch (plan) {
      case Plan.Term term -> {
        Postings postings = term.term().postings(index);
        yield postings == null ? 0 : segment.docFreq(postings);
      }
      case Plan.Constant(DocSet.Everything _, float _) -> segment.liveDocs();
      case Plan.Constant(DocSet.Numbers numbers, float _) ->
          new RangeCounter(index, segment, scratch).count(numbers, limit);
      case Plan.Bool bool -> count(bool, limit);
      case Plan.ConstantScore constant -> count(constant.filter(), limit);
      case Plan.Cached cached -> inBitmap(cached);
      case Plan.Boosting boosting -> count(boosting.positive(), limit);
      case Plan.Phrase phrase ->
          phrase.asPair(index) instanceof Postings pair ? segment.docFreq(pair) : NO_SHORTCUT;
      case Plan.DisMax best -> anyOf(best.clauses(), limit);
      case Plan.Constant _, Plan.Synonyms _, Plan.Join _ -> NO_SHORTCUT;
    };
  }

  private long inBitmap(Plan.Cached cached) {
    RoaringBitmap docs = new Matchers(index, segment.segment(), scratch).bitmap(cached);
    return RoaringBitmap.andNotCardinality(docs, segment.deletions().toBitmap());
  }

  private long count(Plan.Bool bool, long limit) {
    int required = bool.must().size() + bool.filter().size();
    if (bool.minimum() == 1 && required == 0 && bool.mustNot().isEmpty()) {
      return anyOf(bool.should(), limit);
    }
    if (bool.minimum() == 0 && required == 1 && bool.mustNot().isEmpty()) {
      return count(
          bool.must().isEmpty() ? bool.filter().getFirst() : bool.must().getFirst(), limit);
    }
    return bool.minimum() == 0 ? conjunction(bool, limit) : NO_SHORTCUT;
  }

  /// Terms, and ORs of terms.
  private long anyOf(List<Plan> clauses, long limit) {
    var lists = new ArrayList<Postings>();
    for (Plan clause : clauses) {
      boolean isOr = Shape.isOrOfTerms(clause);
      if (!addLists(isOr ? ((Plan.Bool) clause).should() : List.of(clause), lists)) {
        return NO_SHORTCUT;
      }
    }
    return union(lists, limit);
  }

  /// Required terms and excluded ones, with at most one OR of terms among the required.
  private long conjunction(Plan.Bool bool, long limit) {
    var terms = new ArrayList<>(bool.must());
    terms.addAll(bool.filter());
    var any = new ArrayList<Postings>();
    int or = terms.size() - 1;
    while (or >= 0 && !Shape.isOrOfTerms(terms.get(or))) {
      or--;
    }
    if (or >= 0 && terms.remove(or) instanceof Plan.Bool inner) {
      addLists(inner.should(), any);
    }
    var all = new ArrayList<Postings>();
    var none = new ArrayList<Postings>();
    if (!addLists(terms, all) || !addLists(bool.mustNot(), none)) {
      return NO_SHORTCUT;
    }
    if (all.size() < terms.size() || (or >= 0 && any.isEmpty())) {
      return 0;
    }
    all.sort(LONGEST_FIRST);
    return intersection(or >= 0 ? any : List.of(all.removeFirst()), all, none, limit);
  }

  /// Adds the lists of the terms that this segment has. False if a clause is not a term.
  private boolean addLists(List<Plan> clauses, List<Postings> lists) {
    for (Plan clause : clauses) {
      if (!(clause instanceof Plan.Term term)) {
        return false;
      }
      Postings postings = term.term().postings(index);
      if (postings != null) {
        lists.add(postings);
      }
    }
    return true;
  }

  private long union(List<Postings> lists, long limit) {
    if (lists.isEmpty()) {
      return 0;
    }
    lists.sort(LONGEST_FIRST);
    long count = segment.docFreq(lists.getFirst());
    long lookups = 0;
    for (int i = 1; i < lists.size(); i++) {
      lookups += (long) i * lists.get(i).size();
    }
    if (count <= limit && lookups * LOOKUP_COST > blocksCost(lists) + blocks() * BLOCK_COST) {
      return countInBlocks(lists, List.of(), List.of(), limit);
    }
    for (int i = 1; i < lists.size() && count <= limit; i++) {
      count += countInNoneOf(lists.subList(0, i), lists.get(i));
    }
    return count;
  }

  private int countInNoneOf(List<Postings> others, Postings list) {
    int[] docs = scratch.borrowInts();
    int count = 0;
    for (int rank = 0; rank < list.size(); rank += docs.length) {
      int n = segment.deletions().removeFrom(docs, list.list(rank, docs));
      for (int i = 0; i < others.size(); i++) {
        n = others.get(i).remove(docs, n);
      }
      count += n;
      scratch.deadline().check();
    }
    scratch.giveBack(docs);
    return count;
  }

  private long intersection(
      List<Postings> any, List<Postings> all, List<Postings> none, long limit) {
    long lookups = 0;
    for (Postings list : any) {
      lookups += list.size();
    }
    if (!all.isEmpty()) {
      lookups = Math.min(lookups, (long) all.getLast().size() * any.size());
    }
    long blocksCost = blocksCost(any) + blocksCost(all) + blocksCost(none);
    return lookups * LOOKUP_COST > blocksCost + blocks() * BLOCK_COST * (1 + all.size())
        ? countInBlocks(any, all, none, limit)
        : NO_SHORTCUT;
  }

  private long blocks() {
    return Math.ceilDiv(segment.segment().docCount(), Postings.BLOCK_DOCS);
  }

  /// A sparse list sets its bits one by one. A dense one is stored as bits already.
  private long blocksCost(List<Postings> lists) {
    long cost = 0;
    for (Postings list : lists) {
      cost += list.size() > blocks() * BITMAP_POSTINGS ? blocks() * BLOCK_COST : list.size();
    }
    return cost;
  }

  private long countInBlocks(
      List<Postings> any, List<Postings> all, List<Postings> none, long limit) {
    long[] words = scratch.borrowBlock();
    long[] other = scratch.borrowBlock();
    long count = 0;
    for (int block = 0; block < blocks() && count <= limit; block++) {
      int firstDoc = block * Postings.BLOCK_DOCS;
      fill(words, any, firstDoc);
      for (int i = 0; i < all.size(); i++) {
        and(words, fill(other, all.subList(i, i + 1), firstDoc), 0);
      }
      if (!none.isEmpty() || segment.deletions().count() > 0) {
        fill(other, none, firstDoc);
        segment.deletions().addTo(firstDoc, other);
        and(words, other, -1L);
      }
      count += countBits(words);
      scratch.deadline().check();
    }
    scratch.giveBack(other);
    scratch.giveBack(words);
    return count;
  }

  private static long[] fill(long[] words, List<Postings> lists, int firstDoc) {
    Arrays.fill(words, 0);
    for (Postings list : lists) {
      list.addTo(firstDoc, words);
    }
    return words;
  }

  /// Keeps the bits that `other` has once `flip` is applied to it.
  private static void and(long[] words, long[] other, long flip) {
    for (int i = 0; i < words.length; i++) {
      words[i] &= other[i] ^ flip;
    }
  }

  private static int countBits(long[] words) {
    int count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return count;
  }
}
