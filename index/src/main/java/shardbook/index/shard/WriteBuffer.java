package shardbook.index.shard;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import shardbook.index.mapping.Mapping;
import shardbook.index.memory.Overdraft;
import shardbook.segment.Deletions;
import shardbook.segment.Document;
import shardbook.segment.SegmentBuilder;

/// The operations since the last write-out: a segment in the making, and the ids that it touches.
///
/// It does not delete anything from older segments. It only notes the ids, and they are deleted in
/// the same step that adds the new segment, so no search sees both versions of a document or
/// neither.
///
/// One thread adds at a time; any number may look up.
final class WriteBuffer {
  /// The heap taken by an id's entry, but for its characters.
  private static final int ENTRY_BYTES = 144;

  private static final int DELETE = -1;

  /// What inverting a document takes at worst, for each byte of it: every word is a new term.
  private static final int INVERSION_GROWTH = 8;

  /// The last operation on an id, and the document that it added unless it was a delete.
  record Entry(Version version, int doc) {
    boolean isDelete() {
      return doc == DELETE;
    }
  }

  private final SegmentBuilder builder = new SegmentBuilder();
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final RoaringBitmap deleted = new RoaringBitmap();
  private final List<String> replacedIds = new ArrayList<>();
  private final AtomicLong idBytes = new AtomicLong();
  private long seqNo;
  private Mapping mapping;
  private volatile long builderBytes;

  /// An empty buffer that carries on from an operation, and from the last mapping used by then.
  WriteBuffer(long seqNo, Mapping mapping) {
    this.seqNo = seqNo;
    this.mapping = mapping;
  }

  void addAll(List<Operation> operations) {
    long newIdBytes = 0;
    for (Operation operation : operations) {
      Content content = operation.content();
      int doc = content == null ? DELETE : add(content, operation.version());
      Entry earlier = entries.put(operation.id(), new Entry(operation.version(), doc));
      if (earlier == null) {
        newIdBytes += ENTRY_BYTES + operation.id().length();
        if (operation.replaces()) {
          replacedIds.add(operation.id());
        }
      } else if (!earlier.isDelete()) {
        deleted.add(earlier.doc());
      }
      seqNo = operation.seqNo();
    }
    idBytes.addAndGet(newIdBytes);
    builderBytes = builder.bytesUsed();
  }

  private synchronized int add(Content content, Version version) {
    mapping = content.mapping();
    try (var memory = new Overdraft()) {
      memory.charge((long) INVERSION_GROWTH * content.source().length);
      Document document = content.take(memory::charge);
      VersionFields.addTo(document, version);
      return builder.add(document);
    }
  }

  @Nullable Entry entry(String id) {
    return entries.get(id);
  }

  synchronized byte[] stored(int doc) {
    return builder.stored(doc);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  long bytes() {
    return builderBytes + idBytes.get();
  }

  long builderBytes() {
    return builderBytes;
  }

  long idBytes() {
    return idBytes.get();
  }

  // The rest is for the thread that writes the buffer out, when no more can be added.

  long seqNo() {
    return seqNo;
  }

  Mapping mapping() {
    return mapping;
  }

  int docCount() {
    return builder.docCount();
  }

  /// Documents of this buffer that a later operation in it replaced or deleted.
  Deletions deletions() {
    return Deletions.NONE.with(deleted);
  }

  /// Ids whose live document is in an older segment, and must now be deleted there.
  List<String> replacedIds() {
    return replacedIds;
  }

  void writeTo(OutputStream out) throws IOException {
    builder.writeTo(out);
  }
}
