package shardbook.index.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import shardbook.index.mapping.Mapping;
import shardbook.segment.Deletions;
import shardbook.segment.DocMap;
import shardbook.segment.LiveSegment;

/// The two sets of segments that a shard is using, and the ways in which they change.
///
/// The *written* set has everything that has left the write buffer. The *searchable* set is what
/// the written set was at the last refresh. Each change builds a new set and swaps it in, so
/// readers take no lock. Changes do no writing under the lock: their files are complete before they
/// start.
final class SegmentList {
  private final Lifecycle lifecycle;
  private final DocumentLimit limit;
  private volatile SegmentSet written;
  private volatile SegmentSet searchable;
  private volatile boolean closed;

  SegmentList(SegmentSet committed, Lifecycle lifecycle, DocumentLimit limit) {
    this.lifecycle = lifecycle;
    this.limit = limit;
    written = committed.pin();
    searchable = committed.pin();
    limit.add(docCount(committed.members()));
  }

  /// The written set with no pin, which is good for its sizes and numbers but not its files.
  SegmentSet written() {
    return written;
  }

  /// Like [#written], with no pin.
  SegmentSet searchable() {
    return searchable;
  }

  SegmentSet pinWritten() {
    return pin(() -> written);
  }

  SegmentSet pinSearchable() {
    return pin(() -> searchable);
  }

  private SegmentSet pin(Supplier<SegmentSet> current) {
    while (!closed) {
      SegmentSet set = current.get();
      // This fails only if the set was replaced and freed since the line above.
      if (set.tryPin()) {
        return set;
      }
    }
    throw lifecycle.whyStopped();
  }

  /// Adds the segment that a buffer was written to, if any, and deletes the documents it replaces.
  synchronized void add(WriteBuffer buffer, @Nullable SegmentFile file) {
    written.ensureIntact(); // A damaged file could name the wrong documents.
    var replaced = written.members().stream().map(_ -> new RoaringBitmap()).toList();
    for (String id : buffer.replacedIds()) {
      SegmentSet.Address address = written.find(id);
      // It is there unless a caller passed off a used id as new, which must not stop a replay.
      if (address != null) {
        replaced.get(address.segment()).add(address.doc());
      }
    }
    var members = new ArrayList<SegmentSet.Member>();
    for (int i = 0; i < replaced.size(); i++) {
      members.add(written.members().get(i).deleting(replaced.get(i)));
    }
    if (file != null) {
      members.add(new SegmentSet.Member(file, buffer.deletions()));
    }
    setWritten(members, buffer.seqNo(), buffer.mapping(), buffer.docCount());
  }

  /// Puts a merged segment in the place of its sources, as they were when the merge began.
  synchronized void replace(List<SegmentSet.Member> sources, SegmentFile merged, DocMap docMap) {
    var generations = sources.stream().map(SegmentSet.Member::generation).toList();
    var members = new ArrayList<SegmentSet.Member>();
    boolean placed = false;
    for (SegmentSet.Member member : written.members()) {
      if (!generations.contains(member.generation())) {
        members.add(member);
      } else if (!placed) {
        members.add(new SegmentSet.Member(merged, deletedSince(sources, docMap)));
        placed = true;
      }
    }
    setWritten(members, written.seqNo(), written.mapping(), 0);
    // Searches may have the result at once, unless that would show them writes before a refresh.
    if (searchable.seqNo() == written.seqNo()) {
      publish();
    }
  }

  /// The documents that were deleted while they were being merged, by their new ids.
  private Deletions deletedSince(List<SegmentSet.Member> sources, DocMap docMap) {
    var deleted = new RoaringBitmap();
    for (int index = 0; index < sources.size(); index++) {
      LiveSegment then = sources.get(index).live();
      SegmentSet.Member now = written.member(sources.get(index).generation());
      RoaringBitmap deletedNow =
          now == null
              ? RoaringBitmap.bitmapOfRange(0, then.segment().docCount())
              : now.live().deletions().toBitmap();
      for (int doc : RoaringBitmap.andNot(deletedNow, then.deletions().toBitmap())) {
        deleted.add(docMap.newDoc(index, doc));
      }
    }
    return Deletions.NONE.with(deleted);
  }

  /// Swaps in a new written set, without the segments that have no live document left.
  private void setWritten(
      List<SegmentSet.Member> members, long seqNo, Mapping mapping, int addedDocs) {
    var kept = members.stream().filter(member -> member.live().liveDocs() > 0).toList();
    try (SegmentSet old = written) {
      written = old.with(kept, seqNo, mapping);
      // The added documents have been counted since they were sequenced.
      limit.add(docCount(kept) - docCount(old.members()) - addedDocs);
    }
  }

  /// Makes the written set the searchable one.
  synchronized void publish() {
    try (var _ = searchable) {
      searchable = written.pin();
    }
  }

  synchronized void close() {
    closed = true;
    written.close();
    searchable.close();
  }

  private static long docCount(List<SegmentSet.Member> members) {
    return members.stream().mapToLong(member -> member.file().segment().docCount()).sum();
  }
}
