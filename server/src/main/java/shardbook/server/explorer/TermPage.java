package shardbook.server.explorer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import shardbook.segment.InvertedField;
import shardbook.segment.LiveSegment;
import shardbook.segment.Postings;
import shardbook.segment.TermCursor;

/// A stretch of one field's dictionary, and the postings of one term.
///
/// @param commonest among the first `scanned` terms
/// @param postings of the term that was asked for, or else of the commonest
record TermPage(
    long count,
    List<Term> page,
    long scanned,
    List<Term> commonest,
    @Nullable PostingsPage postings) {
  private static final int PAGE_TERMS = 16;
  private static final int COMMONEST_TERMS = 10;
  private static final int MOST_SCANNED = 200_000;

  record Term(String term, int docs) {}

  static TermPage of(LiveSegment live, InvertedField field, SegmentTour.Choice choice) {
    List<Term> commonest = commonest(field);
    String term = choice.term();
    if (term == null && !commonest.isEmpty()) {
      term = commonest.getFirst().term();
    }
    Postings postings = term == null ? null : field.postings(term.getBytes(UTF_8));
    return new TermPage(
        field.termCount(),
        page(field, choice.from()),
        Math.min(field.termCount(), MOST_SCANNED),
        commonest,
        term == null || postings == null
            ? null
            : PostingsPage.of(term, postings, field, live, choice.doc()));
  }

  private static List<Term> page(InvertedField field, String from) {
    var page = new ArrayList<Term>();
    TermCursor cursor = field.terms();
    boolean more = cursor.seekCeiling(from.getBytes(UTF_8));
    for (; more && page.size() < PAGE_TERMS; more = cursor.next()) {
      page.add(termAt(cursor));
    }
    return page;
  }

  private static List<Term> commonest(InvertedField field) {
    Comparator<Term> byDocs = Comparator.comparingInt(Term::docs);
    var best = new PriorityQueue<>(byDocs);
    for (TermCursor cursor = field.terms(); cursor.next() && cursor.ordinal() < MOST_SCANNED; ) {
      if (best.size() < COMMONEST_TERMS) {
        best.add(termAt(cursor));
      } else if (cursor.postings().size() > best.element().docs()) {
        best.remove();
        best.add(termAt(cursor));
      }
    }
    return best.stream().sorted(byDocs.reversed().thenComparing(Term::term)).toList();
  }

  private static Term termAt(TermCursor cursor) {
    return new Term(new String(cursor.term(), UTF_8), cursor.postings().size());
  }
}
