package shardbook.index.settings;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/// The JSON in our own files: settings, mappings and the cluster state.
///
/// Jackson guards against strangers, and by default refuses some of what it has itself written.
/// Here, that would let one odd name keep a node from ever starting again. So long keys, and many
/// keys with one hash, are read. A key with half of a surrogate pair cannot be, and is not written.
///
/// Invariant: whatever has been written can be read.
public final class StoredJson {
  private static final StreamReadConstraints ANY_LENGTH =
      StreamReadConstraints.builder()
          .maxNameLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .maxNumberLength(Integer.MAX_VALUE)
          .build();

  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(ANY_LENGTH)
                  .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                  .addDecorator((_, out) -> new WholeKeys(out))
                  .build())
          // A record is stored as its components, without what its `is` methods work out.
          .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE);

  private StoredJson() {}

  /// Throws [IllegalArgumentException] for a value that could not be read back.
  public static byte[] write(Object value) {
    try {
      return JSON.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  public static <T> T read(byte[] json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class WholeKeys extends JsonGeneratorDelegate {
    WholeKeys(JsonGenerator out) {
      super(out, /* delegateCopyMethods= */ false);
    }

    @Override
    public void writeFieldName(String key) throws IOException {
      if (key.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
        throw new JsonGenerationException("the name [" + key + "] is not valid Unicode", this);
      }
      super.writeFieldName(key);
    }
  }
}
