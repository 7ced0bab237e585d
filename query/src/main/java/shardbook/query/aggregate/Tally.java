package shardbook.query.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import shardbook.query.Aggregate;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;

/// What every bucket aggregator does once it has a key for each pair: numbers the buckets, counts
/// their documents, and passes the pairs on to its children with those buckets as their owners.
final class Tally {
  /// About what a bucket of an answer takes, and each child's answer besides what it holds.
  private static final int BUCKET_BYTES = 96;

  private static final int CHILD_BYTES = 160;

  final Numbering numbering;
  private final Workplace place;
  private final Map<String, Aggregator> children;

  /// The pairs that [#addSome] keeps.
  private final Batch kept = new Batch();

  /// What the children are handed: the same documents, in their new buckets.
  private final Batch finer = new Batch();

  /// Prepares for keys from `minKey` to `maxKey`, under at most `owners` buckets of the parent.
  Tally(Workplace place, Map<String, Aggregation> children, int owners, long minKey, long maxKey) {
    this.place = place;
    long room = roomForGrid(place.expectedDocs, !children.isEmpty());
    numbering = Numbering.of(place.memory, owners, minKey, maxKey, room);
    int buckets = numbering instanceof Numbering.Grid ? numbering.bound() : Integer.MAX_VALUE;
    this.children = children.isEmpty() ? Map.of() : new LinkedHashMap<>();
    children.forEach((name, child) -> this.children.put(name, place.make(child, buckets)));
  }

  /// An empty place in a grid costs a fraction of a nanosecond, and a hash twenty times as much.
  /// But the children's arrays are as long as the grid, and have more in each place.
  private static long roomForGrid(long expectedDocs, boolean hasChildren) {
    return hasChildren
        ? Math.clamp(expectedDocs, 1 << 8, 1 << 18)
        : Math.clamp(32 * expectedDocs, 1 << 10, 1 << 22);
  }

  boolean hasChildren() {
    return !children.isEmpty();
  }

  Set<String> childNames() {
    return children.keySet();
  }

  void enter(int segment) {
    children.forEach((_, child) -> child.enter(segment));
  }

  /// Whether adding these pairs comes to no more than raising counts in the first row of a grid.
  boolean onlyCounts(Batch pairs) {
    return children.isEmpty() && pairs.bound == 1 && numbering instanceof Numbering.Grid;
  }

  /// Puts each pair's document in the bucket for its owner and key.
  void add(Batch pairs, long[] keys) {
    if (onlyCounts(pairs)) {
      ((Numbering.Grid) numbering).countInFirstRow(keys, pairs.size, pairs.weight);
      return;
    }
    finer.buckets = place.memory.grow(finer.buckets, pairs.size);
    numbering.count(pairs, keys, finer.buckets);
    finer.docs = pairs.docs;
    finer.size = pairs.size;
    finer.repeats = pairs.repeats;
    finer.bound = numbering.bound();
    for (Aggregator child : children.values()) {
      child.collect(finer);
      place.tick();
    }
  }

  /// The same for the keys that are wanted, and only once where a pair has a key several times.
  void addSome(Batch pairs, long[] keys, LongPredicate wanted) {
    kept.clearFor(pairs);
    long lastKey = 0;
    for (int i = 0; i < pairs.size; i++) {
      boolean again =
          i > 0
              && keys[i] == lastKey
              && pairs.docs[i] == pairs.docs[i - 1]
              && pairs.buckets[i] == pairs.buckets[i - 1];
      lastKey = keys[i];
      if (!again && wanted.test(lastKey)) {
        keys[kept.size] = lastKey;
        kept.add(pairs.docs[i], pairs.buckets[i]);
      }
    }
    if (kept.size > 0) {
      add(kept, keys);
    }
  }

  /// Counts documents for owner 0 without seeing them, which will not do if there are children.
  void addUnseen(long key, int docs) {
    if (docs > 0) {
      int bucket = numbering.bucket(0, key);
      numbering.counts[bucket] += docs;
    }
  }

  int count(int bucket) {
    return bucket == Numbering.NONE ? 0 : numbering.counts[bucket];
  }

  /// One child's answer for a bucket, to be looked at and not sent.
  List<Aggregate> peek(String child, int bucket) {
    return place.memory.briefly(() -> List.of(requireNonNull(children.get(child)).answer(bucket)));
  }

  /// One bucket of an answer, which is an empty one for [Numbering#NONE].
  Aggregate.Bucket answer(Object key, int bucket) {
    return answer(key, bucket, children.keySet());
  }

  /// The same with only some of its children.
  Aggregate.Bucket answer(Object key, int bucket, Set<String> names) {
    long keyBytes = key instanceof String text ? 2L * text.length() : 0;
    place.memory.chargeAnswer(BUCKET_BYTES + keyBytes + (long) CHILD_BYTES * names.size());
    place.tick();
    if (names.isEmpty()) {
      return new Aggregate.Bucket(key, count(bucket), 0, Aggregates.NONE);
    }
    Map<String, Aggregate> answers = HashMap.newHashMap(names.size());
    children.forEach((name, child) -> {
      if (names.contains(name)) {
        answers.put(name, child.answer(bucket));
      }
    });
    return new Aggregate.Bucket(key, count(bucket), 0, new Aggregates(answers));
  }
}
