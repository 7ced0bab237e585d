package shardbook.index.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.MetadataFields;
import shardbook.index.merge.SegmentSize;
import shardbook.segment.Deletions;
import shardbook.segment.LiveSegment;
import shardbook.segment.Postings;
import shardbook.segment.Segment;

/// A shard's segments and their deletions at one moment, oldest first. It never changes.
///
/// A set pins its files, and its users pin the set. So a search takes one atomic increment to
/// start, however many segments there are.
///
/// Invariant: its live documents are exactly the result of the operations up to [#seqNo].
final class SegmentSet implements AutoCloseable {
  record Member(SegmentFile file, LiveSegment live) {
    Member(SegmentFile file, Deletions deletions) {
      this(file, new LiveSegment(file.segment(), deletions));
    }

    long generation() {
      return file.generation();
    }

    Member deleting(RoaringBitmap docs) {
      return docs.isEmpty() ? this : new Member(file, live.deletions().with(docs));
    }

    SegmentSize size() {
      Segment segment = file.segment();
      int deleted = live.deletions().count();
      return new SegmentSize(generation(), segment.sizeInBytes(), segment.docCount(), deleted);
    }
  }

  /// A document's place: the index of its segment, and its id there.
  record Address(int segment, int doc) {}

  /// How long a look at the seals holds good: a millisecond, or more if there are many. It keeps
  /// the looking to about one part in a hundred of a thread's time, however many searches there
  /// are.
  private static final long MIN_TRUST_NANOS = 1_000_000;

  private static final long TRUST_NANOS_PER_SEAL = 250_000;

  private final List<Member> members;
  private final List<LiveSegment> segments;
  private final long seqNo;
  private final Mapping mapping;
  private final Pins pins;
  private final LongSupplier nanoClock;
  private volatile long trustedUntilNanos;

  SegmentSet(List<Member> members, long seqNo, Mapping mapping, LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.trustedUntilNanos = nanoClock.getAsLong();
    this.members = List.copyOf(members);
    this.segments = members.stream().map(Member::live).toList();
    this.seqNo = seqNo;
    this.mapping = mapping;
    this.members.forEach(member -> member.file().pins().pin());
    this.pins = new Pins(() -> this.members.forEach(member -> member.file().close()));
  }

  /// Another set of the same shard.
  SegmentSet with(List<Member> members, long seqNo, Mapping mapping) {
    return new SegmentSet(members, seqNo, mapping, nanoClock);
  }

  /// Fails the shard, and throws that, if a file's [Seal] shows damage. The caller holds a pin.
  void ensureIntact() {
    long now = nanoClock.getAsLong();
    if (now - trustedUntilNanos >= 0) {
      members.forEach(member -> member.file().seal().inspect());
      trustedUntilNanos = now + Math.max(MIN_TRUST_NANOS, TRUST_NANOS_PER_SEAL * members.size());
    }
  }

  List<Member> members() {
    return members;
  }

  List<LiveSegment> segments() {
    return segments;
  }

  long seqNo() {
    return seqNo;
  }

  /// The mapping of the last document written, from which the log's next one carries on.
  Mapping mapping() {
    return mapping;
  }

  List<SegmentSize> sizes() {
    return members.stream().map(Member::size).toList();
  }

  @Nullable Member member(long generation) {
    return members.stream().filter(m -> m.generation() == generation).findAny().orElse(null);
  }

  /// Where the live document with this id is. Only the newest with the id can be live, and
  /// documents are in the order of their writing, so the search goes backwards and stops at it.
  @Nullable Address find(String id) {
    byte[] term = id.getBytes(UTF_8);
    for (int index = segments.size() - 1; index >= 0; index--) {
      LiveSegment live = segments.get(index);
      Postings postings = requireNonNull(live.segment().inverted(MetadataFields.ID)).postings(term);
      if (postings != null) {
        int[] last = new int[1];
        postings.list(postings.size() - 1, last);
        return live.deletions().contains(last[0]) ? null : new Address(index, last[0]);
      }
    }
    return null;
  }

  Version version(Address address) {
    return VersionFields.of(segments.get(address.segment()).segment()).read(address.doc());
  }

  FoundDocument document(Address address) {
    return new DocumentReader(segments.get(address.segment()).segment()).read(address.doc());
  }

  Optional<FoundDocument> document(String id) {
    return Optional.ofNullable(find(id)).map(this::document);
  }

  boolean tryPin() {
    return pins.tryPin();
  }

  SegmentSet pin() {
    pins.pin();
    return this;
  }

  @Override
  public void close() {
    pins.unpin();
  }
}
