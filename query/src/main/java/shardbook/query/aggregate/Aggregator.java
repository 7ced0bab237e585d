package shardbook.query.aggregate;

import shardbook.query.Aggregate;

/// One node of a tree of aggregations at work on one shard, for all the buckets of its parent at
/// once. Those are its *owners*. At the top of the tree there is one owner, number 0.
interface Aggregator {
  /// An owner with no documents.
  int NOBODY = -1;

  /// Announces the segment that the next batches come from, by its place in the snapshot.
  void enter(int segment);

  /// Takes in some documents, each paired with an owner.
  void collect(Batch batch);

  /// Takes in every document of the segment for owner 0 without reading each, if it has a way to.
  /// The deleted ones then come in batches of negative weight, to be taken out again.
  default boolean collectAll() {
    return false;
  }

  Aggregate answer(int owner);
}
