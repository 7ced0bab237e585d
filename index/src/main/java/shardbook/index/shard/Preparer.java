package shardbook.index.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.DocumentParser;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Parsed;
import shardbook.index.mapping.Schema;
import shardbook.index.memory.WorkingMemory;
import shardbook.segment.Document;

/// Step one of a write: parsing and analysis. It is the costly step and it changes nothing, so any
/// number of threads can be at it. Whatever can be wrong with a document is found here.
final class Preparer {
  private static final int MAX_ID_BYTES = 512;

  /// A small update can stand for a large document. A round ends when it has read this much.
  private static final int ROUND_BYTES = 256 * 1024;

  /// It also ends when its documents take this much, and the next waits for them to be indexed.
  private static final long ROUND_MEMORY_BYTES = WorkingMemory.LIMIT / 8;

  private final WorkingMemory analyzed = new WorkingMemory("the document");
  private final Schema schema;
  private final Function<String, Optional<FoundDocument>> latestDocument;
  private final long maxDocumentBytes;
  private long rereadBytes;

  /// Prepares one round, under one schema.
  ///
  /// @param latestDocument reads a document for an update, unsettled writes included
  Preparer(
      Schema schema,
      Function<String, Optional<FoundDocument>> latestDocument,
      long maxDocumentBytes) {
    this.schema = schema;
    this.latestDocument = latestDocument;
    this.maxDocumentBytes = maxDocumentBytes;
  }

  /// Prepares as far as it can, and returns the fields that must be mapped first, if any.
  Optional<Mapping> prepare(WriteBatch batch) {
    batch.releaseMemory();
    try {
      return prepareRound(batch);
    } finally {
      batch.hold(analyzed);
    }
  }

  private Optional<Mapping> prepareRound(WriteBatch batch) {
    Optional<Mapping> needed = Optional.empty();
    WriteBatch.Item item;
    while (needed.isEmpty()
        && rereadBytes < ROUND_BYTES
        && (item = batch.nextToPrepare()) != null) {
      needed = prepare(item);
      if (analyzed.bytes() > ROUND_MEMORY_BYTES) {
        rereadBytes += analyzed.bytes();
      }
    }
    batch.reread(rereadBytes);
    return needed.map(fields -> withLaterFields(fields, batch));
  }

  /// Adds the fields that the next documents will need, since each request for fields costs a
  /// commit. It stops at an update, whose fields depend on what it finds.
  private Mapping withLaterFields(Mapping fields, WriteBatch batch) {
    Schema first = schema.grow(fields);
    Schema grown = first;
    for (Write write : batch.writesAhead()) {
      if (write instanceof Write.Update) {
        break;
      }
      try {
        if (write instanceof Write.Index(String id, String routing, byte[] source, _)
            && problemWith(id) == null
            && parse(grown, id, routing, source, false)
                instanceof Parsed.NeedsMapping(Mapping more)) {
          grown = grown.grow(more);
        }
      } catch (RuntimeException _) {
        // It will be refused in its turn, and must leave no fields behind.
      }
    }
    batch.askedForSeveral(!grown.equals(first));
    return grown.mapping();
  }

  private Optional<Mapping> prepare(WriteBatch.Item item) {
    String problem = problemWith(item.write.id());
    if (problem != null) {
      return refuse(item, problem);
    }
    return switch (item.write) {
      case Write.Index index -> analyze(item, index.routing(), index.source());
      case Write.Delete _ -> intend(item, new Intent.Remove());
      case Write.Update update -> update(item, update);
    };
  }

  private static @Nullable String problemWith(String id) {
    byte[] bytes = id.getBytes(UTF_8);
    if (bytes.length == 0) {
      return "if _id is specified it must not be empty";
    }
    if (bytes.length > MAX_ID_BYTES) {
      return "id is too long, must be no longer than %s bytes but was: %s"
          .formatted(MAX_ID_BYTES, bytes.length);
    }
    // Half of a surrogate pair is encoded as '?', which would make two ids one on disk.
    return id.equals(new String(bytes, UTF_8)) ? null : "id is not valid Unicode";
  }

  private Optional<Mapping> update(WriteBatch.Item item, Write.Update update) {
    FoundDocument found = latestDocument.apply(update.id()).orElse(null);
    if (found == null) {
      item.basis = Condition.ABSENT;
      return update.upsert() == null
          ? intend(item, new Intent.Miss())
          : analyze(item, update.routing(), update.upsert());
    }
    item.basis = new Condition.IfSeqNo(found.version().seqNo(), found.version().primaryTerm());
    byte[] source = found.document().source();
    if (source == null) {
      return refuse(item, "[" + update.id() + "]: document source missing");
    }
    rereadBytes += source.length;
    PartialUpdate merged;
    try {
      merged = PartialUpdate.apply(source, update.doc());
    } catch (IllegalArgumentException | RejectedExecutionException e) {
      return intend(item, new Intent.Refuse(e));
    }
    if (update.detectNoop() && !merged.changed()) {
      return intend(item, new Intent.Keep(source));
    }
    String routing = update.routing() != null ? update.routing() : found.document().routing();
    return analyze(item, routing, merged.source());
  }

  private Optional<Mapping> analyze(WriteBatch.Item item, @Nullable String routing, byte[] source) {
    Parsed parsed;
    try {
      parsed = parse(schema, item.write.id(), routing, source, true);
    } catch (RuntimeException e) {
      return intend(item, new Intent.Refuse(e));
    }
    return switch (parsed) {
      case Parsed.NeedsMapping(Mapping fields) -> Optional.of(fields);
      case Parsed.Ready(Document document, Mapping mapping, List<String> warnings) ->
          intend(
              item, new Intent.Put(new Content(routing, source, mapping, _ -> document), warnings));
    };
  }

  private Parsed parse(
      Schema under, String id, @Nullable String routing, byte[] source, boolean kept) {
    if (source.length > maxDocumentBytes) {
      throw new IllegalArgumentException(
          "a document of [%d] bytes is over the limit of [%d], which grows with the heap and [indices.memory.index_buffer_size]"
              .formatted(source.length, maxDocumentBytes));
    }
    try (var memory = new WorkingMemory("the document")) {
      Parsed parsed = DocumentParser.parse(under, id, routing, source, memory::charge);
      if (kept && parsed instanceof Parsed.Ready) {
        analyzed.takeOver(memory);
      }
      return parsed;
    }
  }

  private static Optional<Mapping> refuse(WriteBatch.Item item, String problem) {
    return intend(item, new Intent.Refuse(new IllegalArgumentException(problem)));
  }

  private static Optional<Mapping> intend(WriteBatch.Item item, Intent intent) {
    item.intent = intent;
    return Optional.empty();
  }
}
