package shardbook.query.prune;

import static shardbook.query.prune.Shape.FILTERED_UNION;
import static shardbook.query.prune.Shape.UNION;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.query.match.Matcher;
import shardbook.query.match.PhraseMatcher;
import shardbook.query.match.Scratch;
import shardbook.query.match.TermMatcher;
import shardbook.query.plan.Plan;
import shardbook.query.rank.Podium;
import shardbook.segment.LiveSegment;

/// Finds a segment's best hits while scoring as few documents as it can.
///
/// It has two moves. A *pass* leads with one term's best unread postings and looks those documents
/// up in the other terms, which lowers that term's bound. A *scan* goes through the matches in
/// order, as the plain evaluator does; it is for counting, and for when no pass is worth its price.
/// Either way, a batch goes through the [Sieve] and only what survives is scored in full.
///
/// Invariant: a document that has not been met scores at most the sum of the bounds. So the search
/// stops when that sum is below the threshold. Equal is enough only for the documents that come
/// after the worst hit, since the earlier one wins a tie.
public final class PrunedEvaluator {
  private static final Comparator<BoundedTerm> HIGHEST_BOUND_FIRST =
      (a, b) -> Float.compare(b.bound(), a.bound());

  private final Plan plan;
  private final Matcher matcher;
  private final int index;
  private final LiveSegment segment;
  private final Scratch scratch;
  private final Podium top;
  private final Contest contest;

  private Outline outline;

  /// The terms whose lists have not been read whole. The others can lead to nothing new.
  private final List<BoundedTerm> unread = new ArrayList<>();

  private final int[] docs;
  private final double[] sums;
  private int scanned;

  /// Every match before this document has been met by a scan.
  private int firstUnscanned;

  /// @param index the segment's place in the snapshot that the plan was bound to
  /// @param base the number, in the shard, of the segment's first document
  public PrunedEvaluator(
      Plan plan,
      Matcher matcher,
      int index,
      LiveSegment segment,
      int base,
      Podium top,
      Scratch scratch) {
    this.plan = plan;
    this.matcher = matcher;
    this.index = index;
    this.segment = segment;
    this.top = top;
    this.scratch = scratch;
    this.contest = new Contest(top, segment.deletions(), base, scratch);
    this.docs = scratch.borrowInts();
    this.sums = scratch.borrowSums(0);
    follow(new Outline(plan, index, scratch));
  }

  private void follow(Outline next) {
    outline = next;
    unread.clear();
    unread.addAll(outline.terms());
    unread.sort(HIGHEST_BOUND_FIRST);
  }

  /// Whether every match in a segment has the same score, which leaves nothing to prune by.
  public static boolean scoresAllAlike(Plan plan, int index, Scratch scratch) {
    return new Outline(plan, index, scratch).isUniform();
  }

  /// Offers the segment's hits, and counts its matches, but may stop counting above `limit`.
  public long run(long limit) {
    long matches = rankAndCount(limit);
    scratch.giveBack(sums);
    scratch.giveBack(docs);
    return matches;
  }

  private long rankAndCount(long limit) {
    long matches = limit < 0 ? 0 : new Counter(index, segment, scratch).count(plan, limit);
    if (outline.isUniform()) {
      scanPastTheFirstHits();
      return matches != Counter.NO_SHORTCUT
          ? matches
          : scanned + matcher.countRest(segment.deletions(), limit - scanned);
    }
    boolean isWide = isWide();
    List<Outline> rivals = isWide ? Outline.ofRivals(plan, index, scratch) : List.of();
    // Where passes can do all the ranking, the one scan that a matcher has in it is free to count.
    boolean needsNoScan = !rivals.isEmpty() || (isWide && outline.shape() == FILTERED_UNION);
    if (matches == Counter.NO_SHORTCUT && needsNoScan) {
      matches = matcher.countRest(segment.deletions(), limit);
    } else if (matches == Counter.NO_SHORTCUT) {
      while (scanned <= limit) {
        if (!scan()) {
          return scanned;
        }
      }
      matches = scanned;
    }
    if (rivals.isEmpty()) {
      rank();
    } else {
      rankEach(rivals);
    }
    return matches;
  }

  /// Whether no term's list is longer than a scan would be.
  private boolean isWide() {
    for (BoundedTerm term : unread) {
      if (term.whole().cost() > matcher.cost()) {
        return false;
      }
    }
    return true;
  }

  private void rankEach(List<Outline> rivals) {
    if (plan instanceof Plan.DisMax) {
      rivals.forEach(this::seedFrom);
    }
    for (Outline rival : rivals) {
      follow(rival);
      while (isHopeLeft() && bestLead() instanceof BoundedTerm lead) {
        pass(lead);
      }
    }
  }

  private void seedFrom(Outline source) {
    if (segment.deletions().count() == 0) {
      source.carriers().forEach(term -> contest.seed(term.reachedBy(top.capacity())));
    }
  }

  /// Later documents lose every tie, so when all score alike only the first few can get in.
  private void scanPastTheFirstHits() {
    boolean more = true;
    while (more && scanned < top.capacity()) {
      more = scan();
    }
  }

  private void rank() {
    seedFrom(outline);
    Shape shape = outline.shape();
    while (isHopeLeft()) {
      BoundedTerm lead = bestLead();
      if (lead == null) {
        if ((shape.isUnion() && unread.isEmpty()) || !scan()) {
          return;
        }
      } else if (shape == UNION && !lead.hasTierLeft() && Windows.suit(unread, contest)) {
        new Windows(unread, contest, scratch).run(docs, sums);
        return;
      } else {
        pass(lead);
      }
    }
  }

  private boolean isHopeLeft() {
    return couldGetIn(Sieve.sumOfBounds(unread), firstUnscanned);
  }

  /// Whether a document from `doc` on could get in, if its terms give it at most `most`.
  private boolean couldGetIn(double most, int doc) {
    return outline.shape().isExact()
        ? !contest.isClosedTo(most, doc)
        : most + outline.slack() >= contest.floor();
  }

  /// The term whose next list lowers the bounds most for its length, if that beats scanning.
  private @Nullable BoundedTerm bestLead() {
    // With a single term and a threshold, one pass can finish the search. Else it may take many.
    boolean decisive = outline.terms().size() == 1 && top.isFull();
    long longest =
        decisive || outline.shape() == FILTERED_UNION ? matcher.cost() : matcher.cost() / 4;
    BoundedTerm best = null;
    for (BoundedTerm term : unread) {
      boolean affordable =
          outline.shape() == UNION || outline.isRival() || term.nextList().cost() <= longest;
      if (affordable && (best == null || term.gainPerPosting() > best.gainPerPosting())) {
        best = term;
      }
    }
    return best;
  }

  private void pass(BoundedTerm lead) {
    TermMatcher list = lead.nextList();
    double most = Sieve.sumOfBounds(unread);
    unread.remove(lead);
    for (int n = list.next(docs); n > 0 && couldGetIn(most, docs[0]); n = list.next(docs)) {
      scratch.deadline().check();
      double needed = contest.floor() - outline.slack();
      int kept = outline.shape() == FILTERED_UNION ? matcher.retainAllowed(docs, n) : n;
      kept = dropThoseLackingANeededTerm(needed - lead.bound(), kept);
      Arrays.fill(sums, 0, kept, 0);
      if (kept == n) {
        list.addScoresOfListed(docs, n, sums);
      } else {
        list.addScores(docs, kept, sums);
      }
      kept = outline.shape().isExact() ? contest.keepUnderCeiling(docs, sums, kept) : kept;
      kept = Sieve.sift(unread, needed, docs, sums, kept);
      if (outline.shape().isUnion()) {
        contest.offer(docs, sums, kept);
      } else {
        scoreInFull(kept == 0 ? 0 : matcher.retain(docs, kept));
      }
    }
    lead.advance();
    if (!lead.isExhausted()) {
      unread.add(lead);
      unread.sort(HIGHEST_BOUND_FIRST);
    } else if (!outline.isRival()) {
      contest.retire(lead.whole());
    }
  }

  /// Asking whether a document has a term is much cheaper than scoring it. As the threshold rises,
  /// this turns an OR into an AND.
  private int dropThoseLackingANeededTerm(double needed, int n) {
    double spare = Sieve.sumOfBounds(unread) - needed;
    if (spare < 0) {
      return 0;
    }
    for (int i = 0; i < unread.size() && unread.get(i).bound() > spare && n > 0; i++) {
      n = unread.get(i).whole().retain(docs, n);
    }
    return n;
  }

  /// Takes the next batch of matches. False if there was none.
  private boolean scan() {
    scratch.deadline().check();
    int listed = matcher.next(docs);
    firstUnscanned = listed == 0 ? firstUnscanned : docs[listed - 1] + 1;
    if (matcher instanceof PhraseMatcher phrase) {
      // Finding a phrase is all the work of scoring it, so there is nothing left to sift out.
      Arrays.fill(sums, 0, listed, 0);
      phrase.addScoresOfListed(docs, listed, sums);
      contest.offer(docs, sums, listed);
      scanned += segment.deletions().removeFrom(docs, listed);
    } else {
      int live = segment.deletions().removeFrom(docs, listed);
      scanned += live;
      siftAndScore(live);
    }
    return listed > 0;
  }

  private void siftAndScore(int n) {
    double needed = contest.floor() - outline.slack();
    if (outline.shape().isExact() || needed > 0) {
      Arrays.fill(sums, 0, n, 0);
      n = Sieve.sift(unread, needed, docs, sums, n);
    }
    if (outline.shape().isExact()) {
      contest.offer(docs, sums, n);
    } else {
      scoreInFull(n);
    }
  }

  private void scoreInFull(int n) {
    if (n > 0) {
      Arrays.fill(sums, 0, n, 0);
      matcher.addScoresOfMatches(docs, n, sums);
      contest.offer(docs, sums, n);
    }
  }
}
