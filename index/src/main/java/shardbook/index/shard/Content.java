package shardbook.index.shard;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.DocumentParser;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Parsed;
import shardbook.index.mapping.Schema;
import shardbook.index.memory.Heap;
import shardbook.index.memory.WorkingMemory;
import shardbook.segment.Document;

/// A document that has been accepted. A primary has analyzed it by then. One that comes out of a
/// log is analyzed when it is first needed, so that a replica can confirm it before doing that
/// work.
final class Content {
  private static final int MOST_BYTES_AHEAD = 64 * 1024;

  /// Plain text stays well within this many times its source. N-grams do not.
  private static final int MOST_GROWTH_AHEAD = 32;

  private final @Nullable String routing;
  private final byte[] source;
  private final Mapping mapping;
  private final Function<LongConsumer, Document> analysis;
  private @Nullable Document document;
  private boolean taken;

  /// @param analysis makes the document, and tells its argument of the memory that this takes
  Content(
      @Nullable String routing,
      byte[] source,
      Mapping mapping,
      Function<LongConsumer, Document> analysis) {
    this.routing = routing;
    this.source = source;
    this.mapping = mapping;
    this.analysis = analysis;
  }

  static Content of(LoggedWrite write, Schema schema) {
    byte[] source = requireNonNull(write.source());
    Function<LongConsumer, Document> analysis =
        meter ->
            switch (DocumentParser.parseAccepted(
                schema, write.id(), write.routing(), source, meter)) {
              case Parsed.Ready ready -> ready.document();
              case Parsed.NeedsMapping _ ->
                  throw new IllegalStateException(
                      "the logged mapping does not fit [" + write.id() + "]");
            };
    return new Content(write.routing(), source, schema.mapping(), analysis);
  }

  @Nullable String routing() {
    return routing;
  }

  byte[] source() {
    return source;
  }

  /// The mapping that accepted it; no later one is sure to.
  Mapping mapping() {
    return mapping;
  }

  /// Does the work of [#take] early, on another thread. Nothing counts the result while it waits,
  /// so a document that is large, or that analysis makes large, is left for its turn.
  synchronized void analyzeAhead() {
    if (taken || document != null || source.length > MOST_BYTES_AHEAD || WorkingMemory.isScarce()) {
      return;
    }
    long[] room = {Heap.SMALL_BYTES + (long) MOST_GROWTH_AHEAD * source.length};
    try {
      document =
          analysis.apply(bytes -> {
            room[0] -= bytes;
            if (room[0] < 0) {
              throw new RejectedExecutionException();
            }
          });
    } catch (RejectedExecutionException _) {
      // It will be analyzed when it is indexed.
    }
  }

  synchronized Document document(LongConsumer meter) {
    return document != null ? document : analysis.apply(meter);
  }

  /// For indexing. The document is not kept, or a replica would hold all those of a shipment to the
  /// end.
  synchronized Document take(LongConsumer meter) {
    Document ready = document(meter);
    document = null;
    taken = true;
    return ready;
  }
}
