package shardbook.query.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import shardbook.query.Aggregate;
import shardbook.query.Aggregation;
import shardbook.query.Bucketing;
import shardbook.query.Query;
import shardbook.query.match.Matcher;
import shardbook.query.rank.Matches;
import shardbook.segment.NumberColumn;

/// A fixed list of buckets, each with a test for its documents. The key is the place in that list.
final class FilterAggregator implements Aggregator {
  /// A test in one segment: drops from some ids those that fail, and says how many are left.
  private interface Test {
    int retain(int[] docs, int n);
  }

  private final Workplace place;
  private final List<String> names = new ArrayList<>();
  private final List<IntFunction<Test>> testsBySegment = new ArrayList<>();
  private final List<Test> tests = new ArrayList<>();
  private final Tally tally;
  private final Batch passed = new Batch();
  private final int[] docs = new int[Matcher.BATCH];
  private long[] keys = {};

  /// Which pairs of the batch in hand have passed any test.
  private boolean[] taken = {};

  FilterAggregator(Workplace place, Bucketing by, Map<String, Aggregation> children, int owners) {
    this.place = place;
    switch (by) {
      case Bucketing.Filters(var filters, var otherName) -> {
        filters.forEach(filter -> add(filter.name(), matching(filter.query())));
        if (otherName != null) {
          names.add(otherName);
        }
      }
      case Bucketing.Filter(Query query) -> add("", matching(query));
      case Bucketing.Missing(var source) -> add("", lacking(Column.of(place, source)));
      default -> add("", _ -> (_, n) -> n);
    }
    tally = new Tally(place, children, owners, 0, names.size() - 1L);
  }

  private void add(String name, IntFunction<Test> bySegment) {
    names.add(name);
    testsBySegment.add(bySegment);
  }

  private IntFunction<Test> matching(Query query) {
    place.deadline.check();
    // Words are read in place, but a matcher for anything else may hold a bit for each document.
    boolean words = query instanceof Query.Term || query instanceof Query.Match;
    place.memory.charge(1024 + (words ? 0 : Workplace.docCount(place.segments) / Byte.SIZE));
    var matches = new Matches(query, place.context, place.segments, false);
    return segment -> {
      Matcher matcher = matches.in(segment);
      return matcher == null ? (_, _) -> 0 : matcher::retain;
    };
  }

  private static IntFunction<Test> lacking(Column column) {
    return segment ->
        (docs, n) -> {
          NumberColumn values = column.segments[segment];
          int kept = 0;
          for (int i = 0; i < n && column.missing == null; i++) {
            docs[kept] = docs[i];
            kept += values == null || values.start(docs[i]) == values.end(docs[i]) ? 1 : 0;
          }
          return kept;
        };
  }

  @Override
  public void enter(int segment) {
    tests.clear();
    testsBySegment.forEach(bySegment -> tests.add(bySegment.apply(segment)));
    tally.enter(segment);
  }

  @Override
  public void collect(Batch batch) {
    taken = taken.length < batch.size ? new boolean[batch.size] : taken;
    Arrays.fill(taken, 0, batch.size, false);
    for (int key = 0; key < tests.size(); key++, place.tick()) {
      pass(batch, tests.get(key).retain(docs, distinctDocs(batch)));
      addPassed(key);
    }
    if (names.size() > tests.size()) {
      passUntaken(batch);
      addPassed(tests.size());
    }
  }

  /// Fills [#passed] with the pairs whose documents are among the first `n` of [#docs].
  private void pass(Batch batch, int n) {
    passed.clearFor(batch);
    for (int match = 0, i = 0; match < n; match++) {
      for (; i < batch.size && batch.docs[i] <= docs[match]; i++) {
        if (batch.docs[i] == docs[match]) {
          passed.add(docs[match], batch.buckets[i]);
          taken[i] = true;
        }
      }
    }
  }

  private void passUntaken(Batch batch) {
    passed.clearFor(batch);
    for (int i = 0; i < batch.size; i++) {
      if (!taken[i]) {
        passed.add(batch.docs[i], batch.buckets[i]);
      }
    }
  }

  /// Copies the documents of a batch to [#docs], each once, and returns how many they are.
  private int distinctDocs(Batch batch) {
    int n = 0;
    for (int i = 0; i < batch.size; i++) {
      if (i == 0 || batch.docs[i] != batch.docs[i - 1]) {
        docs[n++] = batch.docs[i];
      }
    }
    return n;
  }

  private void addPassed(int key) {
    if (passed.size > 0) {
      keys = place.memory.grow(keys, passed.size);
      Arrays.fill(keys, 0, passed.size, key);
      tally.add(passed, keys);
    }
  }

  @Override
  public Aggregate answer(int owner) {
    var buckets = new ArrayList<Aggregate.Bucket>(names.size());
    for (int key = 0; key < names.size(); key++) {
      buckets.add(tally.answer(names.get(key), tally.numbering.find(owner, key)));
    }
    return new Aggregate.Buckets(buckets, List.of());
  }
}
