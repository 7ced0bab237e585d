package shardbook.index.shard;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.StoredDocument;
import shardbook.translog.LogEntry;

/// A write that has its place in the shard's history.
///
/// @param content null for a delete
/// @param mapping that of the last document up to here, from which the log's next one carries on
/// @param entry the same bytes in every copy's log
record Operation(
    String id, Version version, @Nullable Content content, Mapping mapping, LogEntry entry) {
  /// A no-op deletes this id, which no document has.
  static final String NO_ID = "";

  boolean isDelete() {
    return content == null;
  }

  boolean isNoOp() {
    return id.equals(NO_ID);
  }

  /// Whether a live document had this id before; if not, none has to be looked for.
  boolean replaces() {
    return entry.type() == LoggedWrite.REPLACING;
  }

  long seqNo() {
    return version.seqNo();
  }

  int bytes() {
    return entry.payload().length;
  }

  /// The document that it leaves, if any.
  Optional<FoundDocument> document() {
    return Optional.ofNullable(content)
        .map(put ->
            new FoundDocument(StoredDocument.decode(put.document(_ -> {}).stored()), version));
  }
}
