package shardbook.query.phase;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import shardbook.query.Hit;
import shardbook.query.Rescore;
import shardbook.query.aggregate.Rescoring;
import shardbook.query.match.Matcher;
import shardbook.query.plan.QueryContext;
import shardbook.query.rank.HitOrder;
import shardbook.query.rank.Matches;
import shardbook.segment.LiveSegment;

/// Scores the best hits of a shard again, by a query too dear to ask about every match.
final class Rescorer {
  private Rescorer() {}

  /// Several rescores, one after another. Each query is planned once, when it is first needed.
  static Rescoring of(List<Rescore> rescores, QueryContext context, List<LiveSegment> segments) {
    if (rescores.isEmpty()) {
      return Rescoring.NONE;
    }
    var planned = new ArrayList<Matches>();
    return new Rescoring(
        rescores.stream().mapToInt(Rescore::window).max().orElseThrow(),
        hits -> {
          List<Hit> rescored = hits;
          for (int i = 0; i < rescores.size(); i++) {
            if (i == planned.size()) {
              planned.add(new Matches(rescores.get(i).query(), context, segments, true));
            }
            rescored = rescore(rescored, rescores.get(i), planned.get(i));
          }
          return rescored;
        });
  }

  /// The same hits with their new scores, in their new order.
  ///
  /// @param second the matches of the rescore's query
  private static List<Hit> rescore(List<Hit> hits, Rescore rescore, Matches second) {
    int[] window = hits.stream().limit(rescore.window()).mapToInt(Hit::doc).sorted().toArray();
    Map<Integer, Float> scores = scores(window, second);
    var rescored = new ArrayList<Hit>(hits.size());
    for (Hit hit : hits) {
      float score = hit.score() * rescore.queryWeight();
      Float again = scores.get(hit.doc());
      if (again != null) {
        score = rescore.mode().combine(score, again * rescore.rescoreWeight());
      }
      rescored.add(new Hit(hit.doc(), score, hit.sortValues(), hit.group()));
    }
    rescored.sort(new HitOrder(List.of()).thenComparingInt(Hit::doc));
    return rescored;
  }

  /// The scores of those of some ascending documents that match.
  private static Map<Integer, Float> scores(int[] window, Matches second) {
    var found = new HashMap<Integer, Float>();
    int[] docs = new int[Matcher.BATCH];
    for (int i = 0, base = 0, at = 0; at < window.length; i++) {
      int end = base + second.segments().get(i).segment().docCount();
      Matcher matcher = window[at] < end ? second.in(i) : null;
      while (at < window.length && window[at] < end) {
        int n = 0;
        while (n < docs.length && at < window.length && window[at] < end) {
          docs[n++] = window[at++] - base;
        }
        n = matcher == null ? 0 : matcher.retain(docs, n);
        double[] scores = new double[Matcher.BATCH];
        if (matcher != null && n > 0) {
          matcher.addScoresOfMatches(docs, n, scores);
        }
        for (int j = 0; j < n; j++) {
          found.put(base + docs[j], (float) scores[j]);
        }
        second.scratch().deadline().check();
      }
      base = end;
    }
    return found;
  }
}
