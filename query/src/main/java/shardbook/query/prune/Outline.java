package shardbook.query.prune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.query.match.Families;
import shardbook.query.match.Scratch;
import shardbook.query.plan.Bm25;
import shardbook.query.plan.BoundTerm;
import shardbook.query.plan.Plan;
import shardbook.segment.Postings;

/// A plan with its logic left out: only what can add to a score, in one segment.
///
/// Whatever its shape, a plan's score is at most a sum over some of its leaves. So no document
/// scores more than what [#terms] give it plus the [#slack], and one way of pruning serves every
/// query.
final class Outline {
  private final int segment;
  private final Scratch scratch;
  private final List<BoundedTerm> terms = new ArrayList<>();
  private final List<BoundedTerm> carriers;
  private final Shape shape;
  private final boolean isRival;
  private double slack;
  private int leaves;
  private int uniformLeaves;

  Outline(Plan plan, int segment, Scratch scratch) {
    this(plan, segment, scratch, false);
  }

  private Outline(Plan plan, int segment, Scratch scratch, boolean isRival) {
    this.segment = segment;
    this.scratch = scratch;
    this.isRival = isRival;
    add(plan);
    Shape own = Shape.of(plan);
    shape = isRival ? Shape.BOUND : own;
    if (Shape.decidingTerm(plan) instanceof Plan.Term deciding && size(deciding.term()) > 0) {
      carriers = List.of(terms.getFirst());
    } else {
      carriers = own == Shape.UNION ? terms : List.of();
    }
  }

  /// An outline for each clause of a `dis_max`, or none if the plan is something else.
  ///
  /// The sum over all clauses is far above the best of them, and would prune little. But every hit
  /// has some best clause, so it is enough to find the documents that one clause alone could carry
  /// into the top, with the tie breaker's share of the others as slack.
  static List<Outline> ofRivals(Plan plan, int segment, Scratch scratch) {
    if (plan instanceof Plan.Bool bool && bool.must().size() == 1 && bool.should().isEmpty()) {
      return ofRivals(bool.must().getFirst(), segment, scratch);
    }
    if (!(plan instanceof Plan.DisMax(List<Plan> clauses, float tieBreaker))) {
      return List.of();
    }
    var rivals = new ArrayList<Outline>();
    double allBounds = 0;
    for (Plan clause : clauses) {
      var rival = new Outline(clause, segment, scratch, true);
      if (!Shape.needsATerm(clause) || rival.slack > 0) {
        return List.of();
      }
      allBounds += Sieve.sumOfBounds(rival.terms);
      rivals.add(rival);
    }
    for (Outline rival : rivals) {
      rival.slack = tieBreaker * (allBounds - Sieve.sumOfBounds(rival.terms));
    }
    rivals.sort(Comparator.comparingDouble(rival -> -Sieve.sumOfBounds(rival.terms)));
    return rivals;
  }

  private void add(Plan plan) {
    switch (plan) {
      case Plan.Term(BoundTerm term, Bm25 bm25) -> addTerm(term, bm25);
      case Plan.Phrase phrase -> addPhrase(phrase);
      case Plan.Synonyms synonyms -> addSlack(synonyms.bm25().weight());
      case Plan.Constant constant -> addConstant(constant.score());
      case Plan.ConstantScore constant -> addConstant(constant.score());
      case Plan.Cached _ -> addConstant(0);
      case Plan.DisMax best -> {
        best.clauses().forEach(this::add);
        leaves++;
      }
      case Plan.Boosting boosting -> addBoosting(boosting);
      case Plan.Join join -> addSlack(Families.bestScore(join, scratch));
      case Plan.Bool bool -> {
        bool.must().forEach(this::add);
        bool.should().forEach(this::add);
        // An optional clause makes scores differ, even if its own never does.
        leaves += bool.should().isEmpty() ? 0 : 1;
      }
    }
  }

  private void addConstant(float score) {
    addSlack(score);
    uniformLeaves++;
  }

  /// Lowering scores breaks no bound. Where they are raised, only their ceiling is kept.
  private void addBoosting(Plan.Boosting boosting) {
    double factor = (double) boosting.boost() * Math.max(1, boosting.negativeBoost());
    if (factor <= 1) {
      add(boosting.positive());
      leaves++;
    } else {
      var positive = new Outline(boosting.positive(), segment, scratch);
      addSlack(factor * (Sieve.sumOfBounds(positive.terms) + positive.slack));
    }
  }

  private void addTerm(BoundTerm term, Bm25 bm25) {
    addList(term.postings(segment), term, bm25);
  }

  private void addList(@Nullable Postings postings, BoundTerm term, Bm25 bm25) {
    if (postings != null && postings.size() > 0) {
      terms.add(new BoundedTerm(postings, term.field(segment), bm25, scratch));
      leaves++;
      uniformLeaves += term.field(segment).hasPositions() ? 0 : 1;
    }
  }

  /// A phrase occurs no more often than any of its terms, so the rarest stands in for it. Where a
  /// term can stand twice on one position, that is true only of the first. With slop it is true of
  /// none: "b a b" holds "a b" once exactly and once more out of order.
  private void addPhrase(Plan.Phrase phrase) {
    if (phrase.asPair(segment) instanceof Postings pair) {
      addList(pair, phrase.slots().getFirst().terms().getFirst(), phrase.bm25());
      return;
    }
    BoundTerm rarest = null;
    for (Plan.Slot slot : phrase.slots()) {
      BoundTerm term = slot.terms().getFirst();
      if (slot.terms().size() == 1 && (rarest == null || size(term) < size(rarest))) {
        rarest = term;
      }
      if (term.hasStackedTerms(segment)) {
        break;
      }
    }
    if (rarest == null || phrase.slop() > 0) {
      addSlack(phrase.bm25().weight());
    } else {
      addTerm(rarest, phrase.bm25());
    }
  }

  private int size(BoundTerm term) {
    Postings postings = term.postings(segment);
    return postings == null ? 0 : postings.size();
  }

  private void addSlack(double most) {
    slack += most;
    leaves++;
  }

  List<BoundedTerm> terms() {
    return terms;
  }

  /// The most that the leaves other than [#terms] can add.
  double slack() {
    return slack;
  }

  Shape shape() {
    return shape;
  }

  /// Whether it is one of [#ofRivals], and so bounds only the documents whose best clause it is.
  boolean isRival() {
    return isRival;
  }

  /// The terms that each make a document match, with at least the score that they give it.
  List<BoundedTerm> carriers() {
    return carriers;
  }

  /// Whether every match scores the same, so that the first ones are the best.
  boolean isUniform() {
    return leaves == uniformLeaves;
  }
}
