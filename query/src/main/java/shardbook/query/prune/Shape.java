package shardbook.query.prune;

import java.util.List;
import org.jspecify.annotations.Nullable;
import shardbook.query.plan.Plan;

/// How much a plan's terms tell about its matches. The more they tell, the less need there is to
/// ask its matcher.
enum Shape {
  /// Any document that has one of the terms matches, and its score is their sum.
  UNION,

  /// The same, but only for the documents that some filters allow.
  FILTERED_UNION,

  /// A match's score is the sum over the terms, but only the matcher knows what matches.
  SUM,

  /// The sum only bounds the score.
  BOUND;

  static Shape of(Plan plan) {
    if (!isOneSum(plan)) {
      return BOUND;
    }
    if (matchesByAnyTerm(plan)) {
      return UNION;
    }
    return matchesByAnyTermIfAllowed(plan) ? FILTERED_UNION : SUM;
  }

  boolean isExact() {
    return this != BOUND;
  }

  /// Whether a document from one of the lists matches, once the filters have allowed it.
  boolean isUnion() {
    return this == UNION || this == FILTERED_UNION;
  }

  /// The `a` of `+a b c`, which alone decides what matches. Null if the plan has no such term.
  static Plan.@Nullable Term decidingTerm(Plan plan) {
    return plan instanceof Plan.Bool bool
            && bool.minimum() == 0
            && isUnfiltered(bool)
            && bool.must().size() == 1
            && bool.must().getFirst() instanceof Plan.Term term
        ? term
        : null;
  }

  private static boolean isUnfiltered(Plan.Bool bool) {
    return bool.filter().isEmpty() && bool.mustNot().isEmpty();
  }

  /// Whether every match has one of the plan's scoring terms, so that some list leads to it.
  static boolean needsATerm(Plan plan) {
    return switch (plan) {
      case Plan.Term _ -> true;
      case Plan.Phrase phrase -> phrase.slop() == 0;
      case Plan.Bool bool ->
          bool.must().stream().anyMatch(Shape::needsATerm)
              || (bool.minimum() > 0 && bool.should().stream().allMatch(Shape::needsATerm));
      default -> false;
    };
  }

  private static boolean isOneSum(Plan plan) {
    if (plan instanceof Plan.Bool bool) {
      return (bool.must().isEmpty() && areTerms(bool.should()))
          || (bool.should().isEmpty() && areTerms(bool.must()))
          || (bool.should().isEmpty()
              && bool.must().size() == 1
              && isOneSum(bool.must().getFirst()));
    }
    return plan instanceof Plan.Term;
  }

  private static boolean areTerms(List<Plan> plans) {
    for (Plan plan : plans) {
      if (!(plan instanceof Plan.Term)) {
        return false;
      }
    }
    return true;
  }

  private static boolean matchesByAnyTerm(Plan plan) {
    return !(plan instanceof Plan.Bool bool) || (bool.minimum() == 1 && isUnfiltered(bool));
  }

  private static boolean matchesByAnyTermIfAllowed(Plan plan) {
    return plan instanceof Plan.Bool bool
        && (bool.must().isEmpty()
            ? bool.minimum() == 1
            : bool.must().size() == 1 && matchesByAnyTerm(bool.must().getFirst()));
  }

  static boolean isOrOfTerms(Plan plan) {
    return plan instanceof Plan.Bool bool
        && bool.must().isEmpty()
        && matchesByAnyTerm(bool)
        && areTerms(bool.should());
  }
}
