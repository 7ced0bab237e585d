package shardbook.index.mapping;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.lang.ref.WeakReference;

/// Opens parsers for users' JSON, on any thread, and keeps none of it for long.
///
/// A Jackson factory remembers the last 6,000 keys that it has read, however long they are: a few
/// hundred requests could fill a small heap. Turning that off would also turn off the parser that
/// reads UTF-8 directly. So the factory is held weakly, and its keys go at the next collection.
public final class JsonParsers {
  /// Reads UTF-8 alone, since a source is copied into answers as it is, and refuses a key that is
  /// given twice. A string may be as long as its body.
  public static final JsonParsers STRICT =
      new JsonParsers(
          new JsonFactoryBuilder()
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .disable(JsonFactory.Feature.CHARSET_DETECTION)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build()));

  /// For what [#STRICT] has let in, and for answers, which wrap that a few levels deeper. It has no
  /// limits, since it is too late to refuse. Above all, Jackson refuses a key when too many that it
  /// remembers share a hash, and what it remembers is not the same when a log is replayed.
  public static final JsonParsers ACCEPTED =
      new JsonParsers(
          new JsonFactoryBuilder()
              .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
              .disable(JsonFactory.Feature.CHARSET_DETECTION)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(Integer.MAX_VALUE)
                      .maxStringLength(Integer.MAX_VALUE)
                      .maxNameLength(Integer.MAX_VALUE)
                      .maxNumberLength(Integer.MAX_VALUE)
                      .build()));

  private final JsonFactoryBuilder rules;
  private volatile WeakReference<JsonFactory> lastFactory;

  private JsonParsers(JsonFactoryBuilder rules) {
    // Interning would put the keys in a second cache, which all factories share.
    this.rules = rules.disable(JsonFactory.Feature.INTERN_FIELD_NAMES);
    this.lastFactory = new WeakReference<>(this.rules.build());
  }

  public JsonParser open(byte[] json) throws IOException {
    JsonFactory factory = lastFactory.get();
    if (factory == null) {
      factory = rules.build();
      lastFactory = new WeakReference<>(factory);
    }
    return factory.createParser(json);
  }
}
