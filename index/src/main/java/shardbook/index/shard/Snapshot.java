package shardbook.index.shard;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import shardbook.index.mapping.Schema;
import shardbook.segment.LiveSegment;

/// A shard's documents as of one refresh. It never changes, and its files stay until it is closed.
public final class Snapshot implements AutoCloseable {
  private final SegmentSet set;
  private final Schema schema;
  private final AtomicBoolean closed = new AtomicBoolean();

  /// Takes over one pin on `set`.
  Snapshot(SegmentSet set, Schema schema) {
    this.set = set;
    this.schema = schema;
  }

  /// The segments, oldest first, so that documents come in sequence-number order.
  public List<LiveSegment> segments() {
    return set.segments();
  }

  /// The names of the [#segments], in the same order.
  public List<String> segmentNames() {
    return set.sizes().stream().map(size -> "_" + size.generation()).toList();
  }

  /// The last operation that it shows.
  public long seqNo() {
    return set.seqNo();
  }

  /// The shard's schema when the snapshot was taken. It covers every document in it.
  public Schema schema() {
    return schema;
  }

  /// Another handle on the same documents, to be closed separately.
  public Snapshot retain() {
    return new Snapshot(set.pin(), schema);
  }

  /// Makes sure that no other program has damaged its files. A reader calls this before it trusts
  /// what it reads. As a rule it costs one look at the clock.
  ///
  /// @throws ShardFailedException if one has
  public void ensureIntact() {
    set.ensureIntact();
  }

  public Optional<FoundDocument> get(String id) {
    set.ensureIntact();
    return set.document(id);
  }

  /// A document by its segment's place in [#segments] and its id there.
  public FoundDocument document(int segmentIndex, int doc) {
    return set.document(new SegmentSet.Address(segmentIndex, doc));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      set.close();
    }
  }
}
